package matrix_test

import (
	"context"
	"errors"
	"fmt"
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
		"refused":  fmt.Errorf("the CRD is %w", spec.ErrRefused),
		"unserved": fmt.Errorf("policies are %w", spec.ErrNotServed),
		"broken":   errors.New("no binaries"),
	}[s.word]
}

func (s scripted) Ask(context.Context, spec.Request) spec.Outcome {
	switch s.word {
	case "lax", "uncalled":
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
	if s.word == "uncalled" {
		setup.Enforcers = []spec.Enforcer{{Kind: spec.ValidatingWebhook, Name: "selective"}}
	}
	return setup
}

func (scripted) Close() error { return nil }

func TestTable(t *testing.T) {
	gap := []spec.Gap{
		{Target: "cel", Kind: spec.KindVerdict, Cases: []string{"bad"}, Kubernetes: "<1.30", Reason: "old servers"},
	}

	for name, test := range map[string]struct {
		// runs are "version baseline candidate".
		runs []string
		gaps []spec.Gap
		// want is the candidate's states, the version since which it holds, and the table's status.
		want string
	}{
		"absent on old versions": {
			runs: []string{"1.30 ok ok", "1.9 ok unserved", "1.34 ok ok", "1.25 ok refused"},
			want: `["not served" "CRD refused" "holds" "holds"] since "1.30": pass`,
		},
		"a relapse moves the oldest version": {
			runs: []string{"1.25 ok ok", "1.30 ok lax", "1.34 ok ok"},
			want: `["holds" "differs" "holds"] since "1.34": fail`,
		},
		"refused by the newest": {
			runs: []string{"1.30 ok ok", "1.34 ok refused"}, want: `["holds" "CRD refused"] since "": fail`,
		},
		"dropped, though no case shows it": {
			runs: []string{"1.23 ok dropped", "1.34 ok ok"},
			want: `["rules silently dropped" "holds"] since "1.34": fail`,
		},
		"a refused baseline proves nothing": {
			runs: []string{"1.25 refused ok", "1.34 ok ok"}, want: `["no baseline" "holds"] since "1.34": pass`,
		},
		"a refused baseline hides no failure": {
			runs: []string{"1.25 refused lax", "1.34 ok ok"}, want: `["differs" "holds"] since "1.34": fail`,
		},
		"but for one that a gap may be for": {
			runs: []string{"1.25 refused lax", "1.34 ok ok"}, gaps: gap,
			want: `["no baseline" "holds"] since "1.34": pass`,
		},
		"an absent target hides no failure of another": {
			runs: []string{"1.25 ok lax", "1.34 ok ok"}, want: `["differs" "holds"] since "1.34": fail`,
		},
		"a dead baseline proves nothing": {
			runs: []string{"1.25 dead ok", "1.34 ok ok"}, want: `["no baseline" "holds"] since "1.34": error`,
		},
		"any other failure to start is an error": {
			runs: []string{"1.25 ok broken", "1.34 ok ok"}, want: `["error" "holds"] since "1.34": error`,
		},
		"a gap holds on its versions": {
			runs: []string{"1.25 ok lax", "1.34 ok ok"}, gaps: gap, want: `["holds" "holds"] since "1.25": gap`,
		},
		"and on no others": {
			runs: []string{"1.25 ok lax", "1.34 ok lax"}, gaps: gap, want: `["holds" "differs"] since "": fail`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			table := tabulate(t, test.runs, test.gaps)

			var states []matrix.State
			for _, cell := range table.Targets[1].Cells {
				states = append(states, cell.State)
			}

			got := fmt.Sprintf("%q since %q: %s", states, table.Targets[1].Since, table.Status())
			if got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

// suiteOf returns one invalid case, and three targets.
func suiteOf(gaps []spec.Gap) *spec.Suite {
	request := spec.Request{Object: []byte(`{"apiVersion":"v1","kind":"A"}`)}
	suite := &spec.Suite{Cases: []spec.Case{{Name: "bad", Expect: spec.Rejected, Request: request}}, Gaps: gaps}
	for _, name := range []string{"webhook", "cel", "policy"} {
		suite.Targets = append(suite.Targets, spec.Target{Name: name, Manifests: []spec.Manifest{{Data: []byte("\n")}}})
	}
	return suite
}

// tabulate runs suiteOf. The third target is not served on 1.25, and otherwise holds.
func tabulate(t *testing.T, runs []string, gaps []spec.Gap) *matrix.Table {
	var versions []string
	engines := map[string]spec.Engine{}
	for _, run := range runs {
		words := strings.Fields(run)
		engine := scripted{kubernetes: words[0], words: map[string]string{"webhook": words[1], "cel": words[2]}}
		if engine.kubernetes == "1.25" {
			engine.words["policy"] = "unserved"
		}
		versions, engines[engine.kubernetes] = append(versions, engine.kubernetes), engine
	}

	engineFor := func(version string) spec.Engine { return engines[version] }
	table, err := matrix.Check(t.Context(), suiteOf(gaps), versions, engineFor)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// A shard may be right to reach little, on several versions as on one.
func TestAShardNeedNotReachEveryWebhook(t *testing.T) {
	request := spec.Request{Object: []byte(`{"apiVersion":"v1","kind":"A"}`)}
	engine := scripted{kubernetes: "1.34", words: map[string]string{"webhook": "uncalled"}}

	for partial, want := range map[bool]matrix.State{true: matrix.Holds, false: matrix.Errored} {
		suite := &spec.Suite{
			Cases:   []spec.Case{{Name: "good", Expect: spec.Accepted, Request: request}},
			Targets: []spec.Target{{Name: "webhook", Manifests: []spec.Manifest{{Data: []byte("\n")}}}},
			Partial: partial,
		}

		table, err := matrix.Check(t.Context(), suite, []string{"1.34"}, func(string) spec.Engine { return engine })
		if err != nil {
			t.Fatal(err)
		}
		if got := table.Targets[0].Cells[0].State; got != want {
			t.Errorf("partial is %t: got %s, want %s", partial, got, want)
		}
	}
}

// A case's own check runs only once every target has answered, which an absent one never does.
func TestACheckCountsWhereATargetIsAbsent(t *testing.T) {
	check := func(target string, _ spec.Outcome) error {
		return map[string]error{"cel": errors.New("not to my taste")}[target]
	}
	suite, engine := suiteOf(nil), scripted{kubernetes: "1.25", words: map[string]string{"policy": "unserved"}}
	suite.Cases[0].Check = check

	table, err := matrix.Check(t.Context(), suite, []string{"1.25"}, func(string) spec.Engine { return engine })
	if err != nil {
		t.Fatal(err)
	}
	if cel := table.Targets[1]; cel.Cells[0].State != matrix.Differs || cel.Since != "" {
		t.Errorf("got %+v, want it to differ", cel)
	}
}

func TestAFailureIsNotJudgedAwayByAnotherSuitesGaps(t *testing.T) {
	engine := scripted{kubernetes: "1.25", words: map[string]string{"cel": "lax", "policy": "unserved"}}
	report, err := spec.Run(t.Context(), suiteOf(nil), engine)
	if err != nil {
		t.Fatal(err)
	}

	lenient := suiteOf([]spec.Gap{{Target: "cel", Kind: spec.KindVerdict, Cases: []string{"bad"}, Reason: "lax"}})
	_, err = matrix.New(lenient, []matrix.Run{{Kubernetes: "1.25", Report: report}})
	if want := "the report on 1.25 is not of this suite"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAReportOfAnotherSuiteIsRefused(t *testing.T) {
	suite := &spec.Suite{Targets: []spec.Target{{Name: "webhook"}}}
	if _, err := matrix.New(suite, []matrix.Run{{Kubernetes: "1.34", Report: &spec.Report{}}}); err == nil {
		t.Error("a report with no targets was tabulated")
	}
}
