package spec_test

import (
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

func TestJudge(t *testing.T) {
	var (
		hot, wet = spec.Cause{Field: "spec.heat[0]", Reason: "FieldValueInvalid", Message: "too hot"}, spec.Cause{Field: "spec.fuel", Message: "too wet"}
		crash    = spec.Cause{Field: "spec.heat", Message: "no such key evaluating rule: too hot", Crashed: true}
		ok       = accepted(`{}`)
		tooHot   = rejected(spec.LayerWebhook, hot)
		both     = rejected(spec.LayerWebhook, hot, wet)
		crashed  = rejected(spec.LayerCEL, crash)
		dead     = spec.Outcome{Verdict: spec.Errored}
		typo     = rejected(spec.LayerDecode, spec.Cause{Field: "spec.haet", Message: "unknown field"})

		accept    = spec.Case{Name: "a kiln", Expect: spec.Accepted, Request: spec.Request{Object: []byte(`{"list":[1],"sent":1}`)}}
		reject    = spec.Case{Name: "a kiln", Expect: spec.Rejected}
		listing   = func(errors ...spec.ExpectedError) spec.Case { return spec.Case{Expect: spec.Rejected, Errors: errors} }
		heat      = listing(spec.ExpectedError{Field: "spec.heat", Message: "hot"})
		storing   = func(stored string) spec.Case { c := accept; c.Stored = []byte(stored); return c }
		warning   = func(texts ...string) spec.Case { c := accept; c.Warnings = append([]string{}, texts...); return c }
		named     = func(kind spec.Kind) spec.Gap { return spec.Gap{Kind: kind, Cases: []string{"a k*"}} }
		heatGap   = spec.Gap{Kind: spec.KindVerdict, Field: "spec.heat[*]", Message: "hot"}
		listGap   = spec.Gap{Kind: spec.KindStored, Field: "list", Only: spec.Missing}
		with      = func(gap spec.Gap, change func(*spec.Gap)) spec.Gap { change(&gap); return gap }
		pass, gap = spec.StatusPass, spec.StatusGap
		fail      = spec.StatusFail
	)
	for name, test := range map[string]struct {
		c               spec.Case
		base, candidate spec.Outcome
		gap             spec.Gap
		verdictOnly     bool
		want            spec.Status
		differences     string
	}{
		"the same":                              {c: accept, base: ok, candidate: ok, want: pass},
		"both miss what is expected":            {c: reject, base: ok, candidate: ok, want: fail},
		"a lost rule":                           {c: reject, base: tooHot, candidate: ok, want: fail, differences: "[verdict missing spec.heat[0]]"},
		"a new rule, with nothing expected":     {base: ok, candidate: tooHot, want: fail, differences: "[verdict extra spec.heat[0]]"},
		"an error is no rejection":              {c: reject, base: dead, candidate: tooHot, want: spec.StatusError},
		"two errors are not the same":           {c: accept, base: dead, candidate: dead, want: spec.StatusError},
		"no outcome is an error":                {c: accept, base: ok, want: spec.StatusError},
		"no gap excuses an error":               {c: reject, base: tooHot, candidate: dead, gap: named(spec.KindVerdict), want: spec.StatusError},
		"a typo is no rejection":                {c: reject, base: typo, candidate: typo, want: fail},
		"unless it is listed":                   {c: listing(spec.ExpectedError{Field: "spec.haet"}), base: typo, candidate: typo, want: pass},
		"a gap by name":                         {c: reject, base: tooHot, candidate: ok, gap: named(spec.KindVerdict), want: gap},
		"a gap of another name":                 {c: heat, base: tooHot, candidate: ok, gap: named(spec.KindVerdict), want: fail},
		"a gap of another kind":                 {c: reject, base: tooHot, candidate: ok, gap: named(spec.KindErrors), want: fail},
		"a gap of another target":               {c: reject, base: tooHot, candidate: ok, gap: with(heatGap, func(g *spec.Gap) { g.Target = "other" }), want: fail},
		"a gap by field and message":            {c: heat, base: tooHot, candidate: ok, gap: heatGap, want: gap},
		"a gap hides no second lost rule":       {c: reject, base: both, candidate: ok, gap: heatGap, want: fail},
		"a gap does not excuse the baseline":    {c: accept, base: tooHot, candidate: ok, gap: heatGap, want: fail},
		"a gap in the other direction":          {c: reject, base: tooHot, candidate: ok, gap: with(heatGap, func(g *spec.Gap) { g.Only = spec.Extra }), want: fail},
		"a gap for legacy objects":              {c: reject, base: tooHot, candidate: ok, gap: with(heatGap, func(g *spec.Gap) { g.Legacy = true }), want: fail},
		"a gap for this version":                {c: reject, base: tooHot, candidate: ok, gap: with(heatGap, func(g *spec.Gap) { g.Kubernetes = ">=1.30 <=1.34" }), want: gap},
		"a gap for a span of versions":          {c: reject, base: tooHot, candidate: ok, gap: with(heatGap, func(g *spec.Gap) { g.Kubernetes = "1.9-1.34" }), want: gap},
		"a gap for older versions":              {c: reject, base: tooHot, candidate: ok, gap: with(heatGap, func(g *spec.Gap) { g.Kubernetes = "<1.34" }), want: fail},
		"a gap for newer versions":              {c: reject, base: tooHot, candidate: ok, gap: with(heatGap, func(g *spec.Gap) { g.Kubernetes = ">1.34" }), want: fail},
		"one error matches several causes":      {c: listing(spec.ExpectedError{Field: "spec"}), base: both, candidate: tooHot, want: pass},
		"a field is no prefix of a name":        {c: listing(spec.ExpectedError{Field: "spec.he"}), base: tooHot, candidate: tooHot, want: fail},
		"a message is not sought in the field":  {c: listing(spec.ExpectedError{Message: "heat"}), base: tooHot, candidate: tooHot, want: fail},
		"another reason":                        {c: listing(spec.ExpectedError{Reason: "FieldValueRequired"}), base: tooHot, candidate: tooHot, want: fail},
		"a surplus error":                       {c: heat, base: tooHot, candidate: both, want: fail, differences: "[errors extra spec.fuel]"},
		"a missing error":                       {c: listing(heat.Errors[0], spec.ExpectedError{Message: "wet"}), base: both, candidate: tooHot, want: fail, differences: "[errors missing ]"},
		"an errors gap":                         {c: heat, base: tooHot, candidate: both, gap: spec.Gap{Kind: spec.KindErrors, Field: "spec.fuel"}, want: gap},
		"verdicts alone":                        {c: heat, base: tooHot, candidate: both, verdictOnly: true, want: pass},
		"the baseline's errors always count":    {c: heat, base: both, candidate: tooHot, verdictOnly: true, want: fail},
		"a crash quotes the message":            {c: heat, base: tooHot, candidate: crashed, want: fail, differences: "[crash extra spec.heat errors missing spec.heat]"},
		"two crashes fail":                      {c: reject, base: crashed, candidate: crashed, want: fail, differences: "[]"},
		"a crash gap":                           {c: heat, base: tooHot, candidate: crashed, gap: spec.Gap{Kind: spec.KindCrash, Field: "spec.heat"}, want: gap},
		"a crash gap excuses no verdict":        {c: accept, base: ok, candidate: crashed, gap: named(spec.KindCrash), want: fail},
		"a verdict gap excuses no crash":        {c: accept, base: ok, candidate: crashed, gap: named(spec.KindVerdict), want: fail},
		"another default":                       {c: accept, base: accepted(`{"a":{"b":1}}`), candidate: accepted(`{"a":{"b":2}}`), want: fail, differences: "[stored changed a.b]"},
		"null is not absent":                    {c: accept, base: accepted(`{"a":null}`), candidate: ok, want: fail, differences: "[stored missing a]"},
		"empty is not absent":                   {c: accept, base: ok, candidate: accepted(`{"a":{}}`), want: fail, differences: "[stored extra a]"},
		"large integers differ":                 {c: accept, base: accepted(`{"a":9007199254740993}`), candidate: accepted(`{"a":9007199254740992}`), want: fail},
		"an item that was not added":            {c: storing(`{"list":[1,2]}`), base: accepted(`{"list":[1,2]}`), candidate: accepted(`{"list":[1]}`), gap: listGap, want: gap},
		"an item that was lost":                 {c: accept, base: accepted(`{"list":[1,2]}`), candidate: accepted(`{"list":[]}`), gap: listGap, want: fail},
		"an item that was changed":              {c: accept, base: accepted(`{"list":[1,2]}`), candidate: accepted(`{"list":[3]}`), gap: listGap, want: fail},
		"a field that was sent and lost":        {c: accept, base: accepted(`{"sent":1}`), candidate: ok, gap: with(listGap, func(g *spec.Gap) { g.Field = "sent" }), want: fail},
		"a difference beside a stored gap":      {c: accept, base: accepted(`{"list":[1,2],"a":1}`), candidate: accepted(`{"list":[1]}`), gap: listGap, want: fail},
		"stored is a subset":                    {c: storing(`{"a":[{"b":1}],"c":null}`), base: accepted(`{"a":[{"b":1,"x":2}]}`), candidate: accepted(`{"a":[{"b":1,"x":2}]}`), want: pass},
		"stored is lacking on both":             {c: storing(`{"a":1}`), base: ok, candidate: ok, want: fail},
		"stored must be absent":                 {c: storing(`{"a":null}`), base: accepted(`{"a":1}`), candidate: accepted(`{"a":1}`), want: fail},
		"warnings in other words":               {c: accept, base: accepted(`{}`, "old"), candidate: accepted(`{}`, "aged"), want: pass},
		"a lost warning":                        {c: accept, base: accepted(`{}`, "old"), candidate: ok, want: fail, differences: "[warnings missing ]"},
		"a warnings gap":                        {c: warning("ol"), base: accepted(`{}`, "old"), candidate: ok, gap: spec.Gap{Kind: spec.KindWarnings, Message: "old"}, want: gap},
		"a warning beside a warnings gap":       {c: accept, base: accepted(`{}`, "old", "slow"), candidate: ok, gap: spec.Gap{Kind: spec.KindWarnings, Message: "old"}, want: fail},
		"a warnings gap for one that both give": {c: accept, base: accepted(`{}`, "old", "slow"), candidate: accepted(`{}`, "old"), gap: spec.Gap{Kind: spec.KindWarnings, Message: "old"}, want: fail},
		"an item that was sent and replaced":    {c: accept, base: accepted(`{"list":[1,2]}`), candidate: accepted(`{"list":[2]}`), gap: listGap, want: fail},
		"a crash gap hides no other lost error": {c: listing(heat.Errors[0], spec.ExpectedError{Field: "spec.fuel"}), base: both, candidate: crashed, gap: spec.Gap{Kind: spec.KindCrash, Field: "spec.heat"}, want: fail},
		"each text has a warning of its own":    {c: warning("o", "old"), base: accepted(`{}`, "old", "slow"), candidate: accepted(`{}`, "old", "slow"), want: pass},
		"one warning is not two":                {c: warning("o", "old"), base: accepted(`{}`, "old"), candidate: accepted(`{}`, "old"), want: fail},
		"no warning is expected":                {c: warning(), base: accepted(`{}`, "old"), candidate: accepted(`{}`, "old"), want: fail},
	} {
		t.Run(name, func(t *testing.T) {
			suite := &spec.Suite{Targets: []spec.Target{{Name: "base"}, {Name: "candidate"}}, CompareErrors: !test.verdictOnly}
			if test.gap.Kind != "" {
				if test.gap.Target == "" {
					test.gap.Target = "candidate"
				}
				suite.Gaps = []spec.Gap{test.gap}
			}
			result := suite.Judge(test.c, map[string]spec.Outcome{"base": test.base, "candidate": test.candidate}, "1.34.3")
			g := NewWithT(t)
			g.Expect(result.Status).To(Equal(test.want), "%+v %+v", result.Differences, result.Failures)
			var differences []string
			for _, d := range result.Differences {
				differences = append(differences, string(d.Kind), string(d.Direction), d.Field)
			}
			if test.differences != "" {
				g.Expect(fmt.Sprint(differences)).To(Equal(test.differences))
			}
		})
	}
}

func TestSchemaOnly(t *testing.T) {
	suite := &spec.Suite{Targets: []spec.Target{{Name: "a"}, {Name: "b"}}}
	for layer, want := range map[spec.Layer]bool{spec.LayerSchema: true, spec.LayerCEL: false} {
		result := suite.Judge(spec.Case{}, map[string]spec.Outcome{"a": rejected(spec.LayerSchema), "b": rejected(layer)}, "")
		NewWithT(t).Expect(result.SchemaOnly).To(Equal(want), "beside %s", layer)
	}
}

func TestAStatusWriteSendsNoSpec(t *testing.T) {
	suite := &spec.Suite{Targets: []spec.Target{{Name: "a"}, {Name: "b"}}}
	request := spec.Request{Subresource: "status", OldObject: []byte(`{"spec":{"list":[]}}`), Object: []byte(`{"spec":{"list":[7]}}`)}
	outcomes := map[string]spec.Outcome{"a": accepted(`{"spec":{"list":[1]}}`), "b": accepted(`{"spec":{"list":[]}}`)}
	if got := suite.Judge(spec.Case{Request: request}, outcomes, "").Differences; len(got) != 1 || got[0].Direction != spec.Missing {
		t.Errorf("b only lacks what a added, and the differences are %+v", got)
	}
}
