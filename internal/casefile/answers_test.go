package casefile_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// refusal takes each cause as "field|message" or "field|message|reason".
func refusal(causes ...string) spec.Outcome {
	return spec.Outcome{Verdict: spec.Rejected, Errors: lists.Map(causes, func(text string) spec.Cause {
		parts := strings.Split(text+"|", "|")
		return spec.Cause{Field: parts[0], Message: parts[1], Reason: parts[2]}
	})}
}

func bySchema(causes ...string) spec.Outcome {
	outcome := refusal(causes...)
	outcome.Layer = spec.LayerSchema
	return outcome
}

func warns(warnings ...string) spec.Outcome {
	return spec.Outcome{Verdict: spec.Accepted, Warnings: warnings}
}

// answering returns a suite that compares errors, with a target for each outcome: webhook, cel and policy.
func answering(outcomes ...spec.Outcome) (*spec.Suite, map[string]spec.Outcome) {
	suite, byTarget := &spec.Suite{CompareErrors: true}, map[string]spec.Outcome{}
	for i, name := range []string{"webhook", "cel", "policy"}[:len(outcomes)] {
		suite.Targets, byTarget[name] = append(suite.Targets, spec.Target{Name: name}), outcomes[i]
	}
	return suite, byTarget
}

// expecting returns the errors and warnings that a case is given, written as for refusal, and how it then ends.
func expecting(suite *spec.Suite, outcomes map[string]spec.Outcome) (string, spec.Status) {
	c := spec.Case{Name: "a case"}
	answers := casefile.Answers{Baseline: outcomes["webhook"], Peers: casefile.PeersOf(suite, c, outcomes, nil)}

	e := answers.Expectation(c.Request)
	c.Expect, c.Errors, c.Warnings = e.Verdict, e.Errors, e.Warnings

	listed := lists.Map(e.Errors, func(e spec.ExpectedError) string {
		return strings.TrimSuffix(e.Field+"|"+e.Message+"|"+e.Reason, "|")
	})
	return strings.Join(append(listed, e.Warnings...), " + "), suite.Judge(c, outcomes, "").Status
}

type agreement struct {
	name     string
	outcomes []spec.Outcome
	want     string
}

func all(outcomes ...spec.Outcome) []spec.Outcome { return outcomes }

func testAgreements(t *testing.T, wantStatus spec.Status, tests []agreement) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got, status := expecting(answering(test.outcomes...)); got != test.want || status != wantStatus {
				t.Errorf("got %s, with the status %s; want %s, with %s", got, status, test.want, wantStatus)
			}
		})
	}
}

func TestTargetsThatTellOfOneFaultPass(t *testing.T) {
	item, list := refusal("spec.pots[1].clay|is wet"), refusal("spec.pots|is wet")

	testAgreements(t, spec.StatusPass, []agreement{
		{"all is alike", all(item, item), "spec.pots[1].clay|is wet"},
		{"a peer is more exact", all(list, item), "spec.pots|is wet"},
		{"a peer names the list", all(item, item, list), "spec.pots|is wet"},
		{"a peer names no field", all(item, refusal("|is wet")), "|is wet"},
		{"a webhook's path starts below the spec", all(refusal("pots|is wet"), list), "|is wet"},
		{"a key has dots", all(refusal("spec.tags[a.b/c]|is wet"), refusal("spec.tags|is wet")), "spec.tags|is wet"},
		{
			"many items are told once",
			all(refusal("spec.pots[0]|is wet", "spec.pots[1]|is wet"), list), "spec.pots|is wet",
		},
		{
			"a policy names only the first item",
			all(refusal("spec.pots[0]|is wet", "spec.pots[1]|is wet"), refusal("spec.pots[0]|is wet")),
			"spec.pots|is wet + spec.pots[0]|is wet",
		},
		{"a policy lacks the lead", all(refusal("spec.pots|Forbidden: is wet"), list), "spec.pots|is wet"},
		{
			"only the error that needs it is widened",
			all(refusal("spec.heat|too hot", "spec.pots[1]|is wet"), refusal("spec|too hot", "spec.pots[1]|is wet")),
			"spec|too hot + spec.pots[1]|is wet",
		},
		{
			"a webhook adds the value",
			all(refusal("|the clay is wet (50%)"), refusal("spec|the clay is wet")), "|the clay is wet",
		},
		{
			"some words are shared",
			all(refusal("spec.heat|this would melt the kiln"), refusal("spec.heat|do not melt the kiln")),
			"spec.heat|melt the kiln",
		},
		{
			"only the field and the reason are shared",
			all(refusal("spec.heat|too hot|FieldValueInvalid"), refusal("spec.heat|at most 9|FieldValueInvalid")),
			"spec.heat||FieldValueInvalid",
		},
		{"one word is shared", all(item, refusal("spec.pots|no wet pots")), "spec.pots|wet"},
		{
			"a duplicate is not unique",
			all(refusal("spec.pots[1]|Duplicate value: 7"), refusal("spec.pots|must be unique")), "spec.pots|",
		},
		{
			"a webhook leaves out a list's name",
			all(refusal("spec.pots[1][0]|is wet"), refusal("spec.pots[1].lids[0]|is wet")), "spec.pots[1]|is wet",
		},
		{"a list's rule names the item's field", all(item, refusal("spec.pots|dry the clay")), "spec.pots|"},
		{
			"the server's words are not quoted",
			all(bySchema("spec.heat|not an int32|FieldValueInvalid", "spec.heat|over 9|FieldValueInvalid")),
			"spec.heat||FieldValueInvalid",
		},
		{
			"a keyword beside another cause is quoted",
			all(bySchema("spec.heat|not an int32|Invalid", "spec.heat|heat in body is over 9|Invalid")),
			"spec.heat||Invalid + spec.heat|heat in body is over 9",
		},
		{"a warning has a lead", all(warns("spec.fuel: gas is costly"), warns("gas is costly")), "gas is costly"},
		{"a warning ends otherwise", all(warns("gas is costly now"), warns("gas is costly today")), "gas is costly"},
	})
}

func TestARealDifferenceStillFails(t *testing.T) {
	item, list := refusal("spec.pots[1]|is wet"), refusal("spec.pots|is wet")
	two := refusal("spec.pots[1]|is wet", "spec.pots[2]|is cracked")

	testAgreements(t, spec.StatusFail, []agreement{
		{"a peer accepts", all(item, list, warns()), "spec.pots|is wet"},
		{"another field", all(item, refusal("spec.lids|is wet")), "spec.pots[1]|is wet"},
		{"another item", all(item, refusal("spec.pots[0]|is wet")), "spec.pots[1]|is wet"},
		{"another rule of the list", all(item, refusal("spec.pots|too many")), "spec.pots[1]|is wet"},
		{"another rule of the spec", all(refusal("spec|is wet"), refusal("spec|too hot")), "spec|is wet"},
		{
			"another bound",
			all(refusal("spec.heat|must be at most 10"), refusal("spec.heat|must be at most 12")),
			"spec.heat|must be at most 10",
		},
		{
			"another bound in the schema",
			all(bySchema("spec.heat|at most 10|FieldValueInvalid"), bySchema("spec.heat|at most 12|FieldValueInvalid")),
			"spec.heat|at most 10",
		},
		{"one of two errors is lost", all(two, list), "spec.pots|is wet + spec.pots[2]|is cracked"},
		{
			"one of two errors in one message is lost",
			all(refusal("|the clay is wet; too hot"), refusal("spec|the clay is wet")), "|the clay is wet; too hot",
		},
		{
			"a field alone would take in an extra error",
			all(refusal("spec.pots|is wet"), refusal("spec.pots|dry it", "spec.pots|too many")), "spec.pots|is wet",
		},
		{
			"what is widened for one peer would pass another",
			all(item, list, refusal("spec.pots[0]|is wet")), "spec.pots[1]|is wet",
		},
		{"another warning", all(warns("gas is deprecated"), warns("coal is deprecated")), "gas is deprecated"},
	})
}

func TestWithoutCompareErrorsTheBaselinesAreWrittenWhole(t *testing.T) {
	suite, outcomes := answering(refusal("spec.pots[1]|is wet"), refusal("spec.pots|dry the pots"))
	suite.CompareErrors = false

	got, status := expecting(suite, outcomes)

	NewWithT(t).Expect(got + " " + string(status)).To(Equal("spec.pots[1]|is wet pass"))
}

func TestADeclaredGapStaysInUse(t *testing.T) {
	suite, outcomes := answering(
		refusal("spec.pots[1]|is wet"), refusal("spec.pots[1]|cannot be read"), refusal("spec.pots|is wet"))
	suite.Gaps = []spec.Gap{{Target: "cel", Kind: spec.KindErrors, Cases: []string{"a case"}}}

	got, status := expecting(suite, outcomes)

	NewWithT(t).Expect(got + " " + string(status)).To(Equal("spec.pots|is wet gap"))
}

func TestANewFileIsWordedForThePeers(t *testing.T) {
	write := func(peer spec.Outcome, mustHold bool) string {
		suite, outcomes := answering(refusal("spec.pots[1]|is wet"), peer)
		data, err := casefile.Marshal([]casefile.Case{{
			Name: "a case", Request: spec.Request{Object: widget(`{}`)}, MustHold: mustHold,
			Outcome: outcomes["webhook"], Peers: casefile.PeersOf(suite, spec.Case{}, outcomes, nil),
		}})
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}

	g := NewWithT(t)
	g.Expect(write(refusal("spec.pots|is wet"), true)).To(ContainSubstring("{field: spec.pots, message: is wet}"))
	g.Expect(write(refusal("spec|no"), false)).To(ContainSubstring("spec.pots[1]"))
	g.Expect(write(refusal("spec|no"), true)).To(HaveSuffix("expect: rejected\n"))
}

func TestANewCaseNotesTheErrorsThatWereTakenForOne(t *testing.T) {
	write := func(peer spec.Outcome) string {
		suite, outcomes := answering(refusal("spec.clay|is too wet to fire"), peer)
		data, err := casefile.Marshal([]casefile.Case{{
			Name: "a case", Note: "Found.", Request: spec.Request{Object: widget(`{}`)},
			Outcome: outcomes["webhook"], Peers: casefile.PeersOf(suite, spec.Case{}, outcomes, nil),
		}})
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}

	g := NewWithT(t)
	g.Expect(write(refusal("spec.clay|is too wet to fire"))).To(ContainSubstring("note: Found.\n"))
	g.Expect(write(refusal("spec.clay|has no supplier"))).To(ContainSubstring(
		"Check that these are one rule: `spec.clay: is too wet to fire`, and cel's `spec.clay: has no supplier`."))
}
