// Package typed builds suites from an operator's own Go: its types, its scheme and its validators.
// It needs no Ginkgo.
//
//	suite := typed.Must(typed.Suite("config/crd/bases", typed.Validator(scheme, &v1.Kiln{}, validator)))
//	suite.Cases = []spec.Case{
//		{Name: "a kiln may be warm", Request: typed.Create(scheme, kiln(900)), Expect: spec.Accepted},
//		{Name: "a kiln may not cool", Request: typed.Update(scheme, kiln(900), kiln(20)), Expect: spec.Rejected},
//	}
//	spectest.Run(t, suite, inprocess.Engine{})
//
// A [Hook] is one webhook that runs in the test's process. [Suite] compares hooks with a folder
// of CRDs, and [WithBaseline] puts them behind the baseline of any suite, such as one from a file.
package typed
