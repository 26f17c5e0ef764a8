package spec_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
)

func accepted(stored string, warnings ...string) spec.Outcome {
	return spec.Outcome{Verdict: spec.Accepted, Stored: []byte(stored), Warnings: warnings}
}

func rejected(layer spec.Layer, causes ...spec.Cause) spec.Outcome {
	crashed := slices.ContainsFunc(causes, func(c spec.Cause) bool { return c.Crashed })
	return spec.Outcome{Verdict: spec.Rejected, Layer: layer, Errors: causes, Crashed: crashed}
}

// Outcomes.
var (
	hot = spec.Cause{Field: "spec.heat[0]", Reason: "FieldValueInvalid", Message: "too hot"}
	wet = spec.Cause{Field: "spec.fuel", Message: "too wet"}

	fine      = accepted(`{}`)
	tooHot    = rejected(spec.LayerWebhook, hot)
	hotAndWet = rejected(spec.LayerWebhook, hot, wet)
	dead      = spec.Outcome{Verdict: spec.Errored}
	typo      = rejected(spec.LayerDecode, spec.Cause{Field: "spec.haet", Message: "unknown field"})
	crashed   = rejected(spec.LayerCEL,
		spec.Cause{Field: "spec.heat", Message: "no such key evaluating rule: too hot", Crashed: true})
)

// Cases.
var (
	accept = spec.Case{
		Name: "a kiln", Expect: spec.Accepted, Request: spec.Request{Object: []byte(`{"list":[1],"sent":1}`)},
	}
	reject    = spec.Case{Name: "a kiln", Expect: spec.Rejected}
	heatError = spec.ExpectedError{Field: "spec.heat", Message: "hot"}
)

func listing(errors ...spec.ExpectedError) spec.Case {
	return spec.Case{Expect: spec.Rejected, Errors: errors}
}

func storing(stored string) spec.Case {
	c := accept
	c.Stored = []byte(stored)
	return c
}

func warning(texts ...string) spec.Case {
	c := accept
	c.Warnings = append([]string{}, texts...)
	return c
}

func gapByName(kind spec.Kind) spec.Gap { return spec.Gap{Kind: kind, Cases: []string{"a k*"}} }

// judgement is one case on a baseline, named base, and a candidate, named new.
type judgement struct {
	name            string
	c               spec.Case
	base, candidate spec.Outcome
	// gap is the candidate's, unless it names another target.
	gap         spec.Gap
	verdictOnly bool

	// want is the status. It is a failure if why is set.
	want spec.Status
	// why has a part of each difference and then of each failure that a report would show, in order.
	why []string
}

func judgeAll(t *testing.T, tests []judgement) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			suite := &spec.Suite{Targets: []spec.Target{{Name: "base"}, {Name: "new"}}}
			suite.CompareErrors = !test.verdictOnly
			if test.gap.Kind != "" {
				test.gap.Target = cmp.Or(test.gap.Target, "new")
				suite.Gaps = []spec.Gap{test.gap}
			}

			result := suite.Judge(test.c, map[string]spec.Outcome{"base": test.base, "new": test.candidate}, "1.34.3")

			var why []any
			for _, part := range test.why {
				why = append(why, ContainSubstring(part))
			}
			g := NewWithT(t)
			g.Expect(reasons(result)).To(HaveExactElements(why...))
			g.Expect(result.Status).To(Equal(cmp.Or(test.want, spec.StatusFail)))
			if fails := result.Status == spec.StatusFail; fails != (why != nil) {
				t.Error("a row that fails says why, and no other does")
			}
		})
	}
}

func reasons(result spec.Result) []string {
	var lines []string
	for _, d := range result.Differences {
		if !d.Excused() {
			lines = append(lines, fmt.Sprintf("%s %s %s: %s", d.Kind, d.Direction, d.Field, d.Message))
		}
	}
	for _, f := range result.Failures {
		if !f.Excused() && !f.Repeats {
			lines = append(lines, f.Message)
		}
	}
	return lines
}

func because(parts ...string) []string { return parts }

const lostHeat = "verdict missing spec.heat[0]: new accepts what base rejects"

func TestJudgeVerdicts(t *testing.T) {
	const isTypo = "base could not decode the object"

	judgeAll(t, []judgement{
		{name: "the same", c: accept, base: fine, candidate: fine, want: spec.StatusPass},
		{name: "both miss what is expected", c: reject, base: fine, candidate: fine,
			why: because("must be rejected, and base accepted it")},
		{name: "a lost rule", c: reject, base: tooHot, candidate: fine, why: because(lostHeat)},
		{name: "a new rule, with nothing expected", base: fine, candidate: tooHot,
			why: because("verdict extra spec.heat[0]: new rejects what base accepts")},

		{name: "an error is no rejection", c: reject, base: dead, candidate: tooHot, want: spec.StatusError},
		{name: "two errors are not the same", c: accept, base: dead, candidate: dead, want: spec.StatusError},
		{name: "no outcome is an error", c: accept, base: fine, want: spec.StatusError},
		{name: "no gap excuses an error", c: reject, base: tooHot, candidate: dead, gap: gapByName(spec.KindVerdict),
			want: spec.StatusError},

		{name: "a typo is no rejection", c: reject, base: typo, candidate: typo, why: because(isTypo)},
		{name: "nor is one beneath a listed field", c: listing(spec.ExpectedError{Field: "spec"}),
			base: typo, candidate: typo, why: because(isTypo)},
		{name: "a typo that is listed by its field", c: listing(spec.ExpectedError{Field: "spec.haet"}),
			base: typo, candidate: typo, want: spec.StatusPass},
		{name: "a typo that is listed by its message", c: listing(spec.ExpectedError{Message: "unknown field"}),
			base: typo, candidate: typo, want: spec.StatusPass},
	})
}

func TestJudgeCasesBuiltInGo(t *testing.T) {
	refuseNew := func(target string, _ spec.Outcome) error {
		if target == "new" {
			return errors.New("not to my taste")
		}
		return nil
	}

	judgeAll(t, []judgement{
		{name: "errors imply a rejection", c: spec.Case{Errors: []spec.ExpectedError{heatError}},
			base: fine, candidate: fine, why: because("must be rejected, and base accepted it")},
		{name: "stored implies an acceptance", c: spec.Case{Stored: []byte(`{"a":1}`)},
			base: tooHot, candidate: tooHot, why: because("must be accepted, and base rejected it")},
		{name: "an empty error would match anything", c: listing(spec.ExpectedError{}),
			base: tooHot, candidate: tooHot, why: because("the case cannot hold on base")},
		{name: "an accepted case has no errors",
			c:    spec.Case{Expect: spec.Accepted, Errors: []spec.ExpectedError{heatError}},
			base: fine, candidate: fine, why: because("an accepted case has no errors")},
		{name: "a check of its own", c: spec.Case{Check: refuseNew},
			base: fine, candidate: fine, why: because("not to my taste")},
		{name: "no gap excuses a defeated purpose", c: spec.Case{Name: "a kiln", Purpose: "to delete it"},
			base: fine, candidate: tooHot, gap: gapByName(spec.KindVerdict),
			why: because("new would refuse to delete it")},
	})
}

func TestJudgeVerdictGaps(t *testing.T) {
	lost := func(name string, change func(*spec.Gap), want spec.Status) judgement {
		test := judgement{name: name, c: reject, base: tooHot, candidate: fine, want: want}
		test.gap = spec.Gap{Kind: spec.KindVerdict, Field: "spec.heat[*]", Message: "hot"}
		change(&test.gap)

		if want == spec.StatusFail {
			test.why = because(lostHeat)
		}
		return test
	}
	heatGap := spec.Gap{Kind: spec.KindVerdict, Field: "spec.heat[*]", Message: "hot"}
	const excused, fails = spec.StatusGap, spec.StatusFail

	judgeAll(t, []judgement{
		lost("by field and message", func(*spec.Gap) {}, excused),
		lost("by name", func(g *spec.Gap) { *g = gapByName(spec.KindVerdict) }, excused),
		lost("of another name", func(g *spec.Gap) { g.Cases = []string{"an oven"} }, fails),
		lost("of another kind", func(g *spec.Gap) { g.Kind = spec.KindErrors }, fails),
		lost("of another target", func(g *spec.Gap) { g.Target = "other" }, fails),
		lost("in the other direction", func(g *spec.Gap) { g.Only = spec.Extra }, fails),
		lost("for legacy objects", func(g *spec.Gap) { g.Legacy = true }, fails),
		lost("for this version", func(g *spec.Gap) { g.Kubernetes = ">=1.30 <=1.34" }, excused),
		lost("for a span of versions", func(g *spec.Gap) { g.Kubernetes = "1.9-1.34" }, excused),
		lost("for older versions", func(g *spec.Gap) { g.Kubernetes = "<1.34" }, fails),
		lost("for newer versions", func(g *spec.Gap) { g.Kubernetes = ">1.34" }, fails),

		{name: "it covers the listed errors too", c: listing(heatError), base: tooHot, candidate: fine, gap: heatGap,
			want: excused},
		{name: "a name matches no case that lacks one", c: listing(heatError), base: tooHot, candidate: fine,
			gap: spec.Gap{Kind: spec.KindVerdict, Cases: []string{"*"}}, why: because(lostHeat)},
		{name: "it hides no second lost rule", c: reject, base: hotAndWet, candidate: fine, gap: heatGap,
			why: because(lostHeat)},
		{name: "it does not excuse the baseline", c: accept, base: tooHot, candidate: fine, gap: heatGap,
			why: because("must be accepted, and base rejected it")},
	})
}

func TestJudgeErrors(t *testing.T) {
	heat := listing(heatError)
	unmatched := func(name string, expected spec.ExpectedError) judgement {
		return judgement{name: name, c: listing(expected), base: tooHot, candidate: tooHot, why: because(
			"base lacks the error "+expected.String(), "base gives an error that the case does not list: spec.heat[0]")}
	}

	judgeAll(t, []judgement{
		{name: "one error matches several causes", c: listing(spec.ExpectedError{Field: "spec"}),
			base: hotAndWet, candidate: tooHot, want: spec.StatusPass},
		unmatched("a field is no prefix of a name", spec.ExpectedError{Field: "spec.he"}),
		unmatched("a message is not sought in the field", spec.ExpectedError{Message: "heat"}),
		unmatched("another reason", spec.ExpectedError{Reason: "FieldValueRequired"}),

		{name: "a surplus error", c: heat, base: tooHot, candidate: hotAndWet, why: because("errors extra spec.fuel")},
		{name: "a missing error", c: listing(heatError, spec.ExpectedError{Message: "wet"}),
			base: hotAndWet, candidate: tooHot, why: because(`errors missing : new lacks the error {message: "wet"}`)},
		{name: "an errors gap", c: heat, base: tooHot, candidate: hotAndWet,
			gap: spec.Gap{Kind: spec.KindErrors, Field: "spec.fuel"}, want: spec.StatusGap},
		{name: "verdicts alone", c: heat, base: tooHot, candidate: hotAndWet, verdictOnly: true, want: spec.StatusPass},
		{name: "the baseline's errors always count", c: heat, base: hotAndWet, candidate: tooHot, verdictOnly: true,
			why: because("base gives an error that the case does not list: spec.fuel")},
	})
}

func TestJudgeCrashes(t *testing.T) {
	heatCrash := spec.Gap{Kind: spec.KindCrash, Field: "spec.heat"}

	judgeAll(t, []judgement{
		{name: "a crash that quotes the message", c: listing(heatError), base: tooHot, candidate: crashed,
			why: because("crash extra spec.heat", "errors missing spec.heat")},
		{name: "two crashes fail", c: reject, base: crashed, candidate: crashed,
			why: because("an expression crashes in base")},
		{name: "a crash gap", c: listing(heatError), base: tooHot, candidate: crashed, gap: heatCrash,
			want: spec.StatusGap},
		{name: "a crash gap excuses no verdict", c: accept, base: fine, candidate: crashed,
			gap: gapByName(spec.KindCrash), why: because("verdict extra spec.heat")},
		{name: "a verdict gap excuses no crash", c: accept, base: fine, candidate: crashed,
			gap: gapByName(spec.KindVerdict), why: because("crash extra spec.heat")},
		{name: "a crash gap hides no other lost error", c: listing(heatError, spec.ExpectedError{Field: "spec.fuel"}),
			base: hotAndWet, candidate: crashed, gap: heatCrash, why: because("errors missing spec.fuel")},
	})
}

func TestJudgeStoredObjects(t *testing.T) {
	stores := func(name string, c spec.Case, base, candidate string, why ...string) judgement {
		test := judgement{name: name, c: c, base: accepted(base), candidate: accepted(candidate), why: why}
		if why == nil {
			test.want = spec.StatusPass
		}
		return test
	}
	lacksOnly := func(field string, test judgement) judgement {
		test.gap = spec.Gap{Kind: spec.KindStored, Field: field, Only: spec.Missing}
		if test.why == nil {
			test.want = spec.StatusGap
		}
		return test
	}
	const subset, superset = `{"a":[{"b":1}],"c":null}`, `{"a":[{"b":1,"x":2}]}`

	judgeAll(t, []judgement{
		stores("another default", accept, `{"a":{"b":1}}`, `{"a":{"b":2}}`, "stored changed a.b"),
		stores("null is not absent", accept, `{"a":null}`, `{}`, "stored missing a"),
		stores("empty is not absent", accept, `{}`, `{"a":{}}`, "stored extra a"),
		stores("large integers", accept, `{"a":9007199254740993}`, `{"a":9007199254740992}`, "stored changed a"),

		stores("stored is a subset", storing(subset), superset, superset),
		stores("stored is lacking on both", storing(`{"a":1}`), `{}`, `{}`, "must store 1 at a, and stores nothing"),
		stores("null means absent", storing(`{"a":null}`), `{"a":1}`, `{"a":1}`, "store nothing at a, and stores 1"),

		// The request has sent: 1, and list: [1].
		lacksOnly("list", stores("an item that was not added",
			storing(`{"list":[1,2]}`), `{"list":[1,2]}`, `{"list":[1]}`)),
		lacksOnly("list", stores("a lost item", accept, `{"list":[1,2]}`, `{"list":[]}`, "stored changed list")),
		lacksOnly("list", stores("a changed item", accept, `{"list":[1,2]}`, `{"list":[3]}`, "stored changed list")),
		lacksOnly("list", stores("a replaced item", accept, `{"list":[1,2]}`, `{"list":[2]}`, "stored changed list")),
		lacksOnly("sent", stores("a lost field", accept, `{"sent":1}`, `{}`, "stored changed sent")),
		lacksOnly("list", stores("beside a gap", accept, `{"list":[1,2],"a":1}`, `{"list":[1]}`, "stored missing a")),
	})
}

func TestJudgeWarnings(t *testing.T) {
	old, oldAndSlow := accepted(`{}`, "old"), accepted(`{}`, "old", "slow")
	oldGap := spec.Gap{Kind: spec.KindWarnings, Message: "old"}

	judgeAll(t, []judgement{
		{name: "in other words", c: accept, base: old, candidate: accepted(`{}`, "aged"), want: spec.StatusPass},
		{name: "a lost warning", c: accept, base: old, candidate: fine,
			why: because("warnings missing : new gives 0 warnings where base gives 1")},
		{name: "a gap", c: warning("ol"), base: old, candidate: fine, gap: oldGap, want: spec.StatusGap},
		{name: "another beside a gap", c: accept, base: oldAndSlow, candidate: fine, gap: oldGap,
			why: because("new gives 0 warnings where base gives 2")},
		{name: "a gap for one that both give", c: accept, base: oldAndSlow, candidate: old, gap: oldGap,
			why: because("new gives 1 warning where base gives 2")},
		{name: "each text has a warning of its own", c: warning("o", "old"), base: oldAndSlow, candidate: oldAndSlow,
			want: spec.StatusPass},
		{name: "one warning is not two", c: warning("o", "old"), base: old, candidate: old,
			why: because("base lacks a warning with")},
		{name: "none is expected", c: warning(), base: old, candidate: old,
			why: because("base gives a warning that the case does not list: old")},
	})
}

func TestSchemaOnly(t *testing.T) {
	suite := &spec.Suite{Targets: []spec.Target{{Name: "a"}, {Name: "b"}}}

	for layer, want := range map[spec.Layer]bool{spec.LayerSchema: true, spec.LayerCEL: false} {
		outcomes := map[string]spec.Outcome{"a": rejected(spec.LayerSchema), "b": rejected(layer)}
		NewWithT(t).Expect(suite.Judge(spec.Case{}, outcomes, "").SchemaOnly).To(Equal(want), "beside %s", layer)
	}
}

func TestAStatusWriteSendsNoSpec(t *testing.T) {
	suite := &spec.Suite{Targets: []spec.Target{{Name: "a"}, {Name: "b"}}}
	request := spec.Request{
		Subresource: "status", OldObject: []byte(`{"spec":{"list":[]}}`), Object: []byte(`{"spec":{"list":[7]}}`),
	}
	outcomes := map[string]spec.Outcome{"a": accepted(`{"spec":{"list":[1]}}`), "b": accepted(`{"spec":{"list":[]}}`)}

	got := suite.Judge(spec.Case{Request: request}, outcomes, "").Differences
	if len(got) != 1 || got[0].Direction != spec.Missing {
		t.Errorf("b only lacks what a added, and the differences are %+v", got)
	}
}

func TestAResultPrintsWhole(t *testing.T) {
	at := spec.Position{File: "kiln.yaml", Line: 9}
	c := spec.Case{Position: at, Name: "too hot", Request: spec.Request{Object: []byte(`{"heat":1301}`)}}
	suite := &spec.Suite{Targets: []spec.Target{{Name: "a"}}}
	result := suite.Judge(c, map[string]spec.Outcome{"a": tooHot}, "")

	g := NewWithT(t)
	g.Expect(fmt.Sprintf("%+v", c)).To(And(ContainSubstring("too hot"), ContainSubstring(`{"heat":1301}`)))
	g.Expect(fmt.Sprintf("%+v", result)).To(And(ContainSubstring("kiln.yaml"), ContainSubstring("spec.heat[0]")))
	g.Expect(fmt.Sprintf("%v %s", result, c)).To(Equal("kiln.yaml:9 kiln.yaml:9"))
}
