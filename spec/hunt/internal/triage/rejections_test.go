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
	refuse(word(p.Object, "weft") == "old", "spec.weft", "is frayed", badSide)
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
