package triage

import (
	"slices"
	"testing"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

func TestTwoPanicsInOneFieldHaveAGapEach(t *testing.T) {
	base := loom(t, "{width: 4}")
	kind := shape.Read(nil).KindOf(probe.Encode(base))
	suite := &spec.Suite{Targets: []spec.Target{{Name: "only"}}}

	// A program's server says the same of every panic, and only the stack has the reason.
	reasons := []string{"panic: the frame broke", "panic: the shuttle is lost"}
	witnesses := lists.Map(reasons, func(reason string) Witness {
		outcome := spec.Outcome{
			Verdict: spec.Errored, Fault: spec.FaultWebhook,
			Message: "it closed the connection with no answer\n" + reason + "\nmain.weave at main.go:7",
		}
		return Examine(probe.Answered{
			Probe:    probe.Probe{Kind: kind, Object: loom(t, "{width: 5}")},
			Result:   suite.Judge(spec.Case{}, map[string]spec.Outcome{"only": outcome}, ""),
			Outcomes: []spec.Outcome{outcome},
		}, []string{"only"}, nil, nil)
	})

	ledger := NewLedger([]string{"only"})
	ledger.Add(witnesses, func(*shape.Kind) jsonval.Map { return base }, func(probe.Probe) (Witness, bool) {
		return Witness{}, false
	})

	got := lists.Map(ledger.Groups(), func(g Group) string { return g.Gaps(0)[0].Message })
	if !slices.Equal(got, reasons) {
		t.Errorf("got gaps for %q, want %q", got, reasons)
	}
}
