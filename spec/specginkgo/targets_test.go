package specginkgo_test

import (
	"context"
	"errors"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/internal/fixture/kilns"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/specginkgo"
	"github.com/unhook/unhook/spec/typed"
)

func kilnSuite(validator kilns.Validator) *spec.Suite {
	return typed.Must(typed.Suite(project+"/crd.yaml", typed.Validator(scheme, &kilns.Kiln{}, validator)))
}

func fire(fuel string, heat int) spec.Request { return typed.Create(scheme, kilns.New(fuel, heat)) }

// quirky has the CRD's rules, and at some heats does what the CRD does not.
func quirky(old, kiln *kilns.Kiln) (admission.Warnings, error) {
	switch kiln.Spec.Heat {
	case 1:
		return nil, errors.New("spec.heat: is too cold")
	case 2:
		return nil, errors.New("spec.heat: is excused")
	case 3:
		return admission.Warnings{"spec.heat is lukewarm"}, nil
	case 2000:
		return nil, errors.New("spec.heat: melts the shelves")
	}
	return kilns.Rules(1300)(old, kiln)
}

// failureOf returns the message with which an assertion fails, or "" if it passes.
func failureOf(assert func()) string {
	if err := InterceptGomegaFailure(assert); err != nil {
		return err.Error()
	}
	return ""
}

var _ = Describe("matchers of answers", func() {
	suite := kilnSuite(quirky)
	suite.Gaps = []spec.Gap{
		{Target: "cel", Kind: spec.KindVerdict, Field: "spec.heat", Message: "is excused", Reason: "A test."},
		{Target: "cel", Kind: spec.KindWarnings, Cases: []string{"a warning*"}, Reason: "A test."},
	}

	heat, fuel := spec.ExpectedError{Field: "spec.heat"}, spec.ExpectedError{Field: "spec.fuel"}
	twoFaults := typed.Update(scheme, kilns.New("gas", 900), kilns.New("wood", 1301))
	typo := spec.Request{Object: []byte(`{"apiVersion": "pottery.example.com/v1", "kind": "Kiln", "spek": {}}`)}

	specginkgo.DescribeTargets("", suite, inprocess.Engine{}, func(targets *specginkgo.Targets) {
		DescribeTable("match", func(ctx SpecContext, request spec.Request, yes, no OmegaMatcher) {
			answers := targets.Ask(ctx, request)

			Expect(answers).To(yes)
			Expect(answers).NotTo(no)
			Expect(failureOf(func() { Expect(answers).NotTo(yes) })).To(MatchRegexp(`webhook .*\n(.*\n)* +cel `))
			Expect(failureOf(func() { Expect(answers).To(no) })).To(MatchRegexp(`webhook .*\n(.*\n)* +cel `))
		},
			Entry("an acceptance", fire("gas", 900), specginkgo.BeAccepted(), specginkgo.BeRejected()),
			Entry("a rejection", fire("gas", 1301), specginkgo.BeRejected(), specginkgo.BeAccepted()),
			Entry("parity", fire("gas", 1301), specginkgo.HaveParity(), specginkgo.ContainErrors(fuel)),
			Entry("all errors", twoFaults, specginkgo.BeRejected(heat, fuel), specginkgo.BeRejected(heat)),
			Entry("some errors", twoFaults, specginkgo.ContainErrors(heat),
				specginkgo.ContainErrors(heat, spec.ExpectedError{Field: "spec.shelves"})),
			Entry("the baseline's layer", fire("gas", 1301),
				specginkgo.BeRejectedBy(spec.LayerWebhook), specginkgo.BeRejectedBy(spec.LayerCEL)),
			Entry("stored fields", fire("gas", 900),
				specginkgo.HaveStored(`{spec: {shelves: 3}, status: null}`),
				specginkgo.HaveStored(`spec: {shelves: 4}`)),
			Entry("no warning", fire("gas", 900), specginkgo.HaveWarnings(), specginkgo.HaveWarnings("lukewarm")),
			Entry("a warning that a gap excuses", fire("gas", 3),
				specginkgo.HaveWarnings("lukewarm"), specginkgo.HaveWarnings()),
			Entry("a verdict that a gap excuses", fire("gas", 2), specginkgo.BeRejected(heat), specginkgo.BeAccepted()),
		)

		DescribeTable("fail either way", func(ctx SpecContext, request spec.Request, matcher OmegaMatcher, why string) {
			answers := targets.Ask(ctx, request)

			Expect(failureOf(func() { Expect(answers).To(matcher) })).To(ContainSubstring(why))
			Expect(failureOf(func() { Expect(answers).NotTo(matcher) })).To(ContainSubstring(why))
			Expect(failureOf(func() { Expect(answers).To(Not(matcher)) })).To(ContainSubstring(why))
		},
			Entry("on another verdict", fire("gas", 1), specginkgo.BeAccepted(), "cel accepts what webhook rejects"),
			Entry("on a lost warning", fire("gas", 3), specginkgo.BeAccepted(), "cel gives 0 warnings"),
			Entry("on another error", fire("gas", 2000),
				specginkgo.ContainErrors(spec.ExpectedError{Message: "melts"}), "which fails on cel"),
			Entry("on the schema", fire("coal", 900), specginkgo.BeRejected(), "no rule under test ran"),
			Entry("on the schema, for parity", fire("coal", 900), specginkgo.HaveParity(), "no rule under test ran"),
			Entry("on the schema, for another fault", fire("coal", 1301), specginkgo.ContainErrors(heat), "no rule"),
			Entry("on a typo", typo, specginkgo.HaveParity(), "usually a typo"),
			Entry("on nothing stored", fire("gas", 1301), specginkgo.HaveStored(`{status: null}`), "stored nothing"),
			Entry("on no fields", fire("gas", 900), specginkgo.HaveStored(`{}`), "needs one object with a field"),
			Entry("on bad YAML", fire("gas", 900), specginkgo.HaveStored(`{spec: `), "HaveStored:"),
			Entry("on an empty error", twoFaults, specginkgo.ContainErrors(spec.ExpectedError{}), "match anything"),
		)

		It("match a fault of the schema that they name", func(ctx SpecContext) {
			Expect(targets.Ask(ctx, fire("coal", 900))).
				To(And(specginkgo.BeRejected(fuel), specginkgo.BeRejectedBy(spec.LayerSchema)))
		})

		It("show a difference", func(ctx SpecContext) {
			answers := targets.Ask(ctx, fire("gas", 1))

			Expect(answers).NotTo(specginkgo.HaveParity())
			Expect(answers.Outcomes["cel"]).To(specginkgo.BeAccepted())
			Expect(specginkgo.HaveParity().FailureMessage(answers)).To(MatchRegexp(
				`^targets_test.go:\d+: show a difference
    webhook  rejected  spec.heat: is too cold
    cel      accepted
  cel accepts what webhook rejects. Add the rule, or declare a gap in the suite.
$`))
		})

		It("show what was stored", func(ctx SpecContext) {
			Expect(specginkgo.HaveStored(`{spec: {shelves: 4}}`).FailureMessage(targets.Ask(ctx, fire("gas", 900)))).
				To(ContainSubstring("cel stores 3 at spec.shelves"))
		})
	})

	alone := typed.Must(suite.Select("cel"))
	specginkgo.DescribeTargets("of one target", alone, inprocess.Engine{}, func(targets *specginkgo.Targets) {
		It("have no parity", func(ctx SpecContext) {
			Expect(specginkgo.HaveParity().Match(targets.Ask(ctx, fire("gas", 900)))).Error().
				To(MatchError(ContainSubstring("compare nothing")))
		})
	})

	It("refuse answers that no target gave", func() {
		Expect(specginkgo.HaveParity().Match(specginkgo.Answers{})).Error().To(HaveOccurred())
		Expect(specginkgo.BeAccepted().Match(spec.Result{})).Error().To(HaveOccurred())
	})
})

// declareMistakes declares, in a child process, specs that must fail for the reason that is their text.
func declareMistakes() {
	ask := func(text string, suite *spec.Suite, request spec.Request) {
		specginkgo.DescribeTargets("mistake", suite, inprocess.Engine{}, func(targets *specginkgo.Targets) {
			It(text, func(ctx context.Context) { Expect(targets.Ask(ctx, request)).NotTo(specginkgo.BeRejected()) })
			PIt("leaves the run partial")
		})
	}

	panics := func(_, _ *kilns.Kiln) (admission.Warnings, error) { panic("boom") }
	ask("gave no answer", kilnSuite(panics), fire("gas", 9))

	registration := fixture.Files()["webhook.yaml"] + "    objectSelector: {matchLabels: {a: b}}\n"
	unselected := kilnSuite(kilns.Rules(1300))
	unselected.Targets[0].Manifests[1].Data = []byte(registration)
	ask("do not count: no case reached the webhook", unselected, fire("gas", 9))

	otherKind := kilnSuite(kilns.Rules(1300))
	for i, target := range otherKind.Targets {
		pools := spec.Manifest{Path: "../../apis/crds/*nodepools.yaml"}
		otherKind.Targets[i].Manifests = append(slices.Clip(target.Manifests), pools)
	}
	ask("no webhook of webhook is for NodePool", otherKind, typed.Create(scheme, tainted()))

	stale := kilnSuite(kilns.Rules(1300))
	stale.Gaps = []spec.Gap{{Target: "cel", Kind: spec.KindStored, Field: "spec.door", Reason: "None."}}
	specginkgo.DescribeTargets("stale", stale, inprocess.Engine{}, func(targets *specginkgo.Targets) {
		It("asks", func(ctx context.Context) { targets.Ask(ctx, fire("gas", 9)) })
		It("asks again", Label("again"), func(ctx context.Context) { targets.Ask(ctx, fire("gas", 10)) })
	})

	lax := kilnSuite(kilns.Rules(1299))
	lax.Cases = []spec.Case{{Name: "warm", Request: fire("gas", 900), Expect: spec.Accepted}}
	Describe("mistake", func() {
		specginkgo.DescribeHunt("cel accepts what webhook rejects", lax, inprocess.Engine{}, hunt.Options{Tries: 100})
		specginkgo.DescribeCover("self <= 1300", lax, inprocess.Engine{}, cover.Options{})
	})
}

var _ = Describe("a user's own specs", func() {
	It("fail where a pass would prove nothing", func() {
		ran := runSerially("mistakes", "^specginkgo mistake")

		Expect(ran.failures()).To(HaveLen(5))
		for _, failed := range ran.failures() {
			Expect(failed.Failure.Message).To(ContainSubstring(failed.LeafNodeText))
		}
		Expect(ran.failures()).To(ContainElements(
			HaveField("LeafNodeLabels", ConsistOf("hunt")), HaveField("LeafNodeLabels", ConsistOf("cover"))))
	})

	It("have their gaps judged only if all ran", func() {
		Expect(runSerially("mistakes", "^specginkgo stale").failures()).
			To(ConsistOf(HaveField("Failure.Message", ContainSubstring("gap matches no difference"))))

		some := runSerially("mistakes", "^specginkgo stale", "-ginkgo.label-filter=!again")
		Expect(some.failures()).To(BeEmpty())
		Expect(some.specs.CountWithState(types.SpecStatePassed)).To(Equal(2))
	})
})
