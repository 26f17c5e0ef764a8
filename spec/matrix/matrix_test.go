package matrix_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/matrix"
)

// scripted is a version on which each target does what its word says. The
// command's tests run the matrix on real servers.
type scripted struct {
	kubernetes string
	words      map[string]string
	word       string
}

func (s scripted) Start(_ context.Context, target spec.Target) (spec.Server, error) {
	s.word = s.words[target.Name]
	return s, map[string]error{
		"refused": fmt.Errorf("the CRD is %w", spec.ErrRefused), "unserved": fmt.Errorf("policies are %w", spec.ErrNotServed), "broken": errors.New("no binaries"),
	}[s.word]
}

func (s scripted) Ask(context.Context, spec.Request) spec.Outcome {
	switch s.word {
	case "lax":
		return spec.Outcome{Verdict: spec.Accepted}
	case "dead":
		return spec.Outcome{Verdict: spec.Errored}
	}
	return spec.Outcome{Verdict: spec.Rejected, Layer: spec.LayerCEL}
}

func (s scripted) Setup() spec.Setup {
	setup := spec.Setup{Kubernetes: s.kubernetes}
	if s.word == "dropped" {
		setup.Findings = []spec.Finding{{Kind: spec.FindingDropped, Status: spec.StatusFail}}
	}
	return setup
}

func (scripted) Close() error { return nil }

func TestTable(t *testing.T) {
	gap := []spec.Gap{{Target: "cel", Kind: spec.KindVerdict, Cases: []string{"bad"}, Kubernetes: "<1.30", Reason: "old servers"}}
	for name, test := range map[string]struct {
		// runs are "version baseline candidate".
		runs   []string
		gaps   []spec.Gap
		states []matrix.State
		since  string
		status spec.Status
	}{
		"absent on old versions": {
			runs:   []string{"1.30 ok ok", "1.9 ok unserved", "1.34 ok ok", "1.25 ok refused"},
			states: []matrix.State{matrix.NotServed, matrix.Refused, matrix.Holds, matrix.Holds}, since: "1.30", status: spec.StatusPass,
		},
		"a relapse moves the oldest version": {
			runs:   []string{"1.25 ok ok", "1.30 ok lax", "1.34 ok ok"},
			states: []matrix.State{matrix.Holds, matrix.Differs, matrix.Holds}, since: "1.34", status: spec.StatusFail,
		},
		"refused by the newest": {
			runs: []string{"1.30 ok ok", "1.34 ok refused"}, states: []matrix.State{matrix.Holds, matrix.Refused}, status: spec.StatusFail,
		},
		"dropped, though no case shows it": {
			runs: []string{"1.23 ok dropped", "1.34 ok ok"}, states: []matrix.State{matrix.Dropped, matrix.Holds}, since: "1.34", status: spec.StatusFail,
		},
		"a refused baseline proves nothing": {
			runs: []string{"1.25 refused ok", "1.34 ok ok"}, states: []matrix.State{matrix.NoBaseline, matrix.Holds}, since: "1.34", status: spec.StatusPass,
		},
		"nor does a dead one": {
			runs: []string{"1.25 dead ok", "1.34 ok ok"}, states: []matrix.State{matrix.NoBaseline, matrix.Holds}, since: "1.34", status: spec.StatusError,
		},
		"any other failure to start is an error": {
			runs: []string{"1.25 ok broken", "1.34 ok ok"}, states: []matrix.State{matrix.Errored, matrix.Holds}, since: "1.34", status: spec.StatusError,
		},
		"a gap holds on its versions": {
			runs: []string{"1.25 ok lax", "1.34 ok ok"}, gaps: gap, states: []matrix.State{matrix.Holds, matrix.Holds}, since: "1.25", status: spec.StatusGap,
		},
		"and on no others": {
			runs: []string{"1.25 ok lax", "1.34 ok lax"}, gaps: gap, states: []matrix.State{matrix.Holds, matrix.Differs}, status: spec.StatusFail,
		},
	} {
		t.Run(name, func(t *testing.T) {
			manifests := []spec.Manifest{{Path: "unread"}}
			suite := &spec.Suite{
				Cases: []spec.Case{{Name: "bad", Expect: spec.Rejected, Request: spec.Request{Object: []byte(`{"apiVersion":"v1","kind":"A"}`)}}}, Gaps: test.gaps,
				Targets: []spec.Target{{Name: "webhook", Manifests: manifests}, {Name: "cel", Manifests: manifests}, {Name: "policy", Manifests: manifests}},
			}
			var runs []matrix.Run
			for _, run := range test.runs {
				words := strings.Fields(run)
				engine := scripted{kubernetes: words[0], words: map[string]string{"webhook": words[1], "cel": words[2]}}
				if words[0] == "1.25" {
					engine.words["policy"] = "unserved"
				}
				report, err := spec.Run(t.Context(), suite, engine)
				if err != nil {
					t.Fatal(err)
				}
				runs = append(runs, matrix.Run{Kubernetes: words[0], Report: report})
			}
			table, err := matrix.New(suite, runs)
			if err != nil {
				t.Fatal(err)
			}
			var states []matrix.State
			for _, cell := range table.Targets[1].Cells {
				states = append(states, cell.State)
			}
			if !slices.Equal(states, test.states) || table.Targets[1].Since != test.since || table.Status() != test.status {
				t.Errorf("got %q since %q, %s; want %q since %q, %s", states, table.Targets[1].Since, table.Status(), test.states, test.since, test.status)
			}
		})
	}
}

func TestAReportOfAnotherSuiteIsRefused(t *testing.T) {
	suite := &spec.Suite{Targets: []spec.Target{{Name: "webhook"}}}
	if _, err := matrix.New(suite, []matrix.Run{{Kubernetes: "1.34", Report: &spec.Report{}}}); err == nil {
		t.Error("a report with no targets was tabulated")
	}
}
