package spec_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
)

// withTwins returns a suite whose candidate has lost its rules, and whose two rejections have one name in two files.
func withTwins(t *testing.T) *spec.Suite {
	suite, _ := kilns(t).Select("webhook", "cel")
	suite.Targets[1].StripCEL = true

	for name, file := range map[string]string{"the heat may not be 1301": "heat", "the fuel cannot change": "fuel"} {
		c := &suite.Cases[slices.IndexFunc(suite.Cases, func(c spec.Case) bool { return c.Name == name })]
		c.Name, c.File = "is refused", "cases/kiln/"+file+".yaml"
	}
	return suite
}

func TestAGapsCaseNameInSeveralFiles(t *testing.T) {
	for _, test := range []struct {
		name    string
		cases   []string
		status  spec.Status
		finding string
	}{
		{"fails", []string{"is refused"}, spec.StatusFail, `^fail cel: .* ".*heat.yaml: is refused"`},
		{"is advice for a pattern", []string{"is ref*"}, spec.StatusGap, `^pass cel: `},
		{"may name each file", []string{"heat.yaml: is refused", "kiln/fuel.yaml: is *"}, spec.StatusGap, ""},
		{"may name longer paths", []string{"kiln/heat.yaml: *", "kiln/fuel.yaml: *"}, spec.StatusGap, ""},
		{"may name all files", []string{"*.yaml: is refused"}, spec.StatusGap, ""},
		{"excuses only the file that it names", []string{"heat.yaml: is refused"}, spec.StatusFail, ""},
		{"names no file by the end of its name", []string{"heat.yaml: *", "uel.yaml: *"}, spec.StatusFail, ""},
		{"is broad with all files and all names", []string{"*.yaml: *"}, spec.StatusFail, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			suite := withTwins(t)
			suite.Gaps = []spec.Gap{{Target: "cel", Kind: spec.KindVerdict, Cases: test.cases, Reason: "Later."}}

			report := run(t, suite)
			g.Expect(report.Status()).To(Equal(test.status))

			if told := findings(report, spec.FindingAmbiguousGap); test.finding == "" {
				g.Expect(told).To(BeEmpty())
			} else {
				g.Expect(told).To(ConsistOf(MatchRegexp(test.finding)))
			}
		})
	}
}

func TestAGapWhoseKeysLeaveNothingOut(t *testing.T) {
	for _, gap := range []spec.Gap{
		{Cases: []string{"kiln.yaml: *"}}, {Cases: []string{"*"}, Field: "spec"}, {Field: "spec", Message: "e"},
	} {
		suite := kilns(t)
		gap.Target, gap.Kind, gap.Reason = "cel", spec.KindVerdict, "Later."
		suite.Gaps = []spec.Gap{gap}

		NewWithT(t).Expect(findings(run(t, suite), spec.FindingBroadGap)).To(HaveLen(1), "%+v", gap)
	}
}

func TestAVerdictGapWithOnlyAMessage(t *testing.T) {
	for denial, want := range map[string]spec.Status{
		"the potters are away":            spec.StatusGap,
		"spec.heat: the potters are away": spec.StatusFail,
	} {
		suite, _ := kilns(t).Select("webhook", "cel")
		suite.Targets[0].Webhook = answering(`"allowed": false, "status": {"message": "` + denial + `"}`)
		suite.Cases = casesOn(t, "{fuel: gas}", `[{name: on a Sunday, expect: rejected}]`)
		suite.Gaps = []spec.Gap{{Target: "cel", Kind: spec.KindVerdict, Message: "are away", Reason: "Later."}}

		NewWithT(t).Expect(run(t, suite).Status()).To(Equal(want), denial)
	}
}

func TestAWaiverThatNarrowsNothingFails(t *testing.T) {
	for _, test := range []struct {
		waiver spec.Waiver
		want   spec.Status
	}{
		{spec.Waiver{Path: "*"}, spec.StatusFail},
		{spec.Waiver{Path: "*.*", Change: " "}, spec.StatusFail},
		{spec.Waiver{Rule: "."}, spec.StatusFail},
		{spec.Waiver{Path: "spec.*"}, spec.StatusPass},
		{spec.Waiver{Path: "*", Rule: "1300"}, spec.StatusPass},
	} {
		suite := kilns(t)
		test.waiver.Reason = "No input could."
		suite.Waivers = []spec.Waiver{test.waiver}

		NewWithT(t).Expect(run(t, suite).Status()).To(Equal(test.want), "%+v", test.waiver)
	}
}
