package spec_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
)

func TestOnVerdictsOnlyTargetsAreStillCompared(t *testing.T) {
	suite := &spec.Suite{Targets: []spec.Target{{Name: "base"}, {Name: "new"}}, CompareErrors: true, VerdictsOnly: true}
	otherWords := listing(spec.ExpectedError{Message: "molten"})

	for name, test := range map[string]struct {
		c               spec.Case
		base, candidate spec.Outcome
		want            spec.Status
	}{
		"other words":            {otherWords, tooHot, hotAndWet, spec.StatusPass},
		"other stored fields":    {storing(`{"door":1}`), fine, fine, spec.StatusPass},
		"an implied verdict":     {spec.Case{Errors: otherWords.Errors}, fine, fine, spec.StatusFail},
		"a typo":                 {otherWords, typo, typo, spec.StatusFail},
		"a crash in both":        {otherWords, crashed, crashed, spec.StatusPass},
		"a new crash":            {otherWords, tooHot, crashed, spec.StatusFail},
		"a crash unasked for":    {spec.Case{}, crashed, crashed, spec.StatusFail},
		"a default that is lost": {accept, accepted(`{"door":1}`), fine, spec.StatusFail},
		"a warning that is lost": {accept, accepted(`{}`, "old"), fine, spec.StatusFail},
	} {
		t.Run(name, func(t *testing.T) {
			result := suite.Judge(test.c, map[string]spec.Outcome{"base": test.base, "new": test.candidate}, "1.34.3")
			NewWithT(t).Expect(result.Status).To(Equal(test.want))
		})
	}
}

func TestOnVerdictsOnlyAGapInWordingIsNotStale(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)
	suite.VerdictsOnly = true
	suite.Gaps = []spec.Gap{
		{Target: "cel", Kind: spec.KindErrors, Field: "spec.heat", Reason: "It says more."},
		{Target: "cel", Kind: spec.KindStored, Field: "spec.heat", Reason: "It stores more."},
	}

	report := run(t, suite)

	g.Expect(findings(report, spec.FindingStaleGap)).To(ConsistOf(ContainSubstring("this stored gap")))
	g.Expect(report.NotShown).To(ContainElement(HaveField("Kind", spec.FindingVerdictsOnly)))
}

func TestOnVerdictsOnlyACrashThatRejectsIsTold(t *testing.T) {
	g := NewWithT(t)
	suite := only(kilns(t), "the heat may not be 1301")
	suite.VerdictsOnly = true
	suite.Targets = suite.Targets[1:2]
	suite.Targets[0].Manifests[0] = edited("crd.yaml", "self <= 1300", "self / (self - 1301) > 0")

	report := run(t, suite)

	g.Expect(report.Status()).To(Equal(spec.StatusPass))
	g.Expect(report.NotShown).To(ContainElement(HaveField("Message", ContainSubstring("crashed in 1 case"))))
}
