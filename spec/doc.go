// Package spec proves that several ways of enforcing an API's rules behave the same.
//
// A [Suite] has cases and targets. A [Case] is a request, and what must come of
// it. A [Target] is one way of enforcing the rules: a webhook, the CEL rules of
// a CRD, or admission policies. The first target is the baseline, and the others
// are candidates to replace it. A [Gap] is a difference that is known and allowed.
//
//	suite, err := spec.Load("unhook.yaml")
//	...
//	report, err := spec.Run(ctx, suite, inprocess.Engine{})
//	...
//	if !report.Status().Holds() { ... }
//
// To run a suite from a test, see packages spec/spectest and spec/specginkgo.
// To build one from Go types and validators, see spec/typed.
//
// # How a run works
//
// Data flows one way, through five steps:
//
//  1. Load. [Load] reads a suite, or Go code builds one. [Suite.Filter],
//     [Suite.Shard], [Suite.Select] and [Suite.Against] narrow it.
//  2. Ask. An [Engine] starts each target, and each request gets an [Outcome]:
//     accepted, rejected, or an error, which is never taken for either. [Run] asks
//     about the suite's cases. A [Session] asks about any, for as long as it is open.
//  3. Judge. [Suite.Judge] holds the outcomes of one case to what it expects and
//     to the baseline's, and gives a [Result]. It is a pure function.
//  4. Trust. Targets that agree prove nothing if their rules never ran.
//     [TargetReport.Trust] says whether a target's answers count, and nothing is
//     recorded or updated from those that do not.
//  5. Report. A [Report] has the results, and a [Finding] for each thing that is
//     wrong with the suite as a whole. Package spec/report renders it.
//
// # For engine writers
//
// [Engine], [Server], [Setup], [Enforcer], [Scope] and [Call] are how packages
// envtest and spec/inprocess tell the runner what they run and what each request
// reached. Those who write suites or read reports need none of them.
package spec
