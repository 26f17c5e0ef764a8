// Package specginkgo runs a suite from Ginkgo, and has Gomega matchers for the answers.
//
//	var _ = specginkgo.DescribeSuiteFile("parity", "unhook.yaml", envtest.Engine{})
//
// Each case is a spec that makes its own request, so --focus on one asks about that one alone.
// [DescribeHunt] and [DescribeCover] run those features as a spec. In [DescribeTargets], the specs are
// the caller's own, and package spec/typed makes their requests from Go objects:
//
//	Expect(targets.Ask(ctx, typed.Create(scheme, kiln))).To(BeRejected(spec.ExpectedError{Field: "spec.heat"}))
//
// # Matchers
//
// A matcher takes the [Answers] of all targets, or the [spec.Outcome] of one. It matches Answers
// if every target matches, and its negation passes if none does. A target that differs by one of the
// suite's gaps is left out. A failure shows the targets side by side.
//
// A matcher fails, negated or not, where a pass would prove nothing: on a target that gave no verdict,
// an expression that crashed, or an object that could not be decoded. Of Answers, it also fails if the targets
// differ, which only [HaveParity] may ask, or if the schema refused the object for a fault that it does not name.
package specginkgo
