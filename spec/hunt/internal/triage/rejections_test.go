package triage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// The rejections of a loom's webhook, by their index in loomCatalog.
const (
	tooNarrow = iota
	tooWide
	badSide
	unparsed
	badMotto
)

var loomCatalog = &gosource.Catalog{Rejections: []gosource.Rejection{
	tooNarrow: {Message: "is out of range", Says: []string{"is out of range"}},
	tooWide:   {Message: "is out of range", Says: []string{"is out of range"}},
	badSide:   {Message: "is frayed", Says: []string{"is frayed"}},
	unparsed:  {Message: "%v"},
	badMotto:  {Message: "bad motto: %w", Says: []string{"bad motto"}, Follows: []int{unparsed}},
}}

// askLoomWebhook answers for that webhook, and for a candidate that accepts everything.
func askLoomWebhook(p probe.Probe) (Witness, bool) {
	before := spec.Outcome{Verdict: spec.Accepted, Trail: &gosource.Trail{}}
	refuse := func(isBad bool, field, message string, rejections ...int) {
		if isBad {
			before.Verdict, before.Layer = spec.Rejected, spec.LayerWebhook
			before.Errors = append(before.Errors, spec.Cause{Field: field, Message: message})
			before.Trail.Refused = lists.Distinct(append(before.Trail.Refused, rejections...))
		}
	}

	motto := word(p.Object, "motto")
	refuse(number(p.Object, "width") < 0, "spec.width", "is out of range", tooNarrow)
	refuse(number(p.Object, "width") > 9, "spec.width", "is out of range", tooWide)
	refuse(word(p.Object, "warp") == "old", "spec.warp", "is frayed", badSide)
	refuse(word(p.Object, "weft") == "old", "", "no: [spec.weft: Forbidden: is frayed]", badSide)
	refuse(motto != "", "spec.motto", "bad motto: "+strings.ToUpper(motto), unparsed, badMotto)

	outcomes := []spec.Outcome{before, {Verdict: spec.Accepted}}
	suite := &spec.Suite{Targets: []spec.Target{{Name: "before"}, {Name: "after"}}}
	result := suite.Judge(spec.Case{}, map[string]spec.Outcome{"before": outcomes[0], "after": outcomes[1]}, "")

	answered := probe.Answered{Probe: p, Result: result, Outcomes: outcomes}
	noGap := func(spec.Difference, spec.Cause) bool { return false }
	return Examine(answered, []string{"before", "after"}, loomCatalog, noGap), true
}

func TestEachRejectionInEachFieldIsOneGroupWithAWitnessOfItsOwn(t *testing.T) {
	base := loom(t, "{width: 4}")
	world := shape.Read(nil)
	kind := world.KindOf(probe.Encode(base))
	world.InferFields(kind, []jsonval.Map{loom(t, "{width: 4, warp: a, weft: a, motto: a}")})

	ledger := NewLedger([]string{"before", "after"})
	for _, p := range []probe.Probe{
		{Object: loom(t, "{width: -7, warp: old, weft: old, motto: onward}")},
		{Object: loom(t, "{width: 4, motto: sideways}")},
		{Old: base, Object: loom(t, "{width: 9000000000, motto: upward}")},
		{Object: loom(t, "{width: 10}")},
	} {
		p.Kind = kind
		w, _ := askLoomWebhook(p)
		ledger.Add([]Witness{w}, func(*shape.Kind) jsonval.Map { return base }, askLoomWebhook)
	}

	got := lists.Map(ledger.Groups(), func(g Group) string {
		return fmt.Sprint(g[0].Field(), g[0].Symptom.Fault, g[0].Sort(), len(g[0].Baseline().Errors))
	})
	want := []string{"spec.motto[3 4]1", "spec.warp[2]1", "spec.weft[2]1", "spec.width[0]1", "spec.width[1]1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACauseThatCannotBePlacedIsNotLostBesideAGap(t *testing.T) {
	base := loom(t, "{width: 4}")
	p := probe.Probe{Kind: shape.Read(nil).KindOf(probe.Encode(base)), Object: base}

	// Neither cause has a rejection's words, so either may be that of the one which ran.
	outcomes := []spec.Outcome{{
		Verdict: spec.Rejected, Layer: spec.LayerWebhook,
		Errors: []spec.Cause{{Message: "is known"}, {Message: "is news"}},
		Trail:  &gosource.Trail{Refused: []int{unparsed}, Unlisted: true},
	}, {Verdict: spec.Accepted}}

	suite := &spec.Suite{
		Targets: []spec.Target{{Name: "before"}, {Name: "after"}},
		Gaps:    []spec.Gap{{Target: "after", Kind: spec.KindVerdict, Message: "is known"}},
	}
	result := suite.Judge(spec.Case{}, map[string]spec.Outcome{"before": outcomes[0], "after": outcomes[1]}, "")
	excuses := func(d spec.Difference, cause spec.Cause) bool { return suite.Excuses(spec.Case{}, d, cause, "") }

	targets := []string{"before", "after"}
	w := Examine(probe.Answered{Probe: p, Result: result, Outcomes: outcomes}, targets, loomCatalog, excuses)

	ledger := NewLedger(targets)
	ledger.excused[ruleKey(p.Kind, w.Symptoms[0])] = true // as if another request had shown the rejection under the gap
	ledger.Add([]Witness{w}, func(*shape.Kind) jsonval.Map { return base }, func(probe.Probe) (Witness, bool) {
		return Witness{}, false
	})

	if groups := ledger.Groups(); len(groups) == 0 || groups[0][0].Symptom.Message != "is news" {
		t.Errorf("want a finding of the cause that has no gap, got %d", len(groups))
	}
}
