package hunt_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

// picky has three rules, and repeats the values that it refuses.
var picky = side{judge: func(l loom) string {
	var refusals []string
	for _, refusal := range []string{
		refuseIf(l.Spec.Width < 0, "spec.width: %d is negative", l.Spec.Width),
		refuseIf(l.Spec.Height < 0, "spec.height: %d is negative", l.Spec.Height),
		refuseIf(strings.Contains(l.Spec.Wool, " "), "spec.wool: the wool %s has a space", strings.ReplaceAll(l.Spec.Wool, "\n", "")),
	} {
		if refusal != "" {
			refusals = append(refusals, refusal)
		}
	}
	return strings.Join(refusals, "\n")
}}

func wantRequests(t *testing.T, report *hunt.Report, want ...string) {
	t.Helper()
	if got := requests(report); got != strings.Join(want, "\n") || len(report.Problems) > 0 {
		t.Errorf("found\n%s\nwant\n%s\nproblems: %q", got, strings.Join(want, "\n"), report.Problems)
	}
}

func TestEachFaultIsOneFindingThatFailsUntilMended(t *testing.T) {
	t.Parallel()
	suite := looms(picky, side{})
	report := run(t, suite, 2000)
	wantRequests(t, report, "{patch: {spec: {height: -1}}}", "{patch: {spec: {width: -1}}}", "{patch: {spec: {wool: A b}}}")
	if report.Tries != 2000 || report.Status() != spec.StatusFail {
		t.Errorf("%d tries ended in %s", report.Tries, report.Status())
	}
	dir := t.TempDir()
	if err := report.WriteCases(filepath.Join(dir, "found.yaml")); err != nil {
		t.Fatal(err)
	}
	cases, err := spec.LoadCases(os.DirFS(dir))
	if err != nil || len(cases) != len(report.Findings) {
		t.Fatalf("loaded %d cases: %v", len(cases), err)
	}
	for want, suite := range map[spec.Status]*spec.Suite{spec.StatusFail: suite, spec.StatusPass: looms(picky, picky)} {
		suite.Cases = cases
		checked, err := spec.Run(t.Context(), suite, inprocess.Engine{})
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range checked.Cases {
			if result.Status != want {
				t.Errorf("%s: %s, want %s: %v", result.Name, result.Status, want, result.Failures)
			}
		}
	}
}

func TestASoundMigrationHasNoFindings(t *testing.T) {
	t.Parallel()
	report := run(t, looms(picky, side{rule: "$s.width >= 0 && $s.?height.orValue(0) >= 0 && !$s.?wool.orValue('').contains(' ')"}), 1000)
	if wantRequests(t, report); report.Status() != spec.StatusPass || report.Reached < report.Tries/2 {
		t.Errorf("%s, with %d of %d tries reaching the rules", report.Status(), report.Reached, report.Tries)
	}
}

func TestALostScopeIsOneFinding(t *testing.T) {
	t.Parallel()
	createOnly := picky
	createOnly.match = on("CREATE", "looms")
	suite := looms(picky, createOnly)
	var updates []hunt.Finding
	for _, finding := range run(t, suite, 800).Findings {
		if !finding.Legacy {
			updates = append(updates, finding)
		}
	}
	if len(updates) != 1 || updates[0].Operation != spec.Update || len(updates[0].Also) == 0 {
		t.Errorf("want one update that names the other rules, got\n%s", requests(&hunt.Report{Findings: updates}))
	}
}

func TestGapsHideNothingElse(t *testing.T) {
	t.Parallel()
	suite := looms(picky, side{})
	suite.Cases = append(suite.Cases, seed("inside out", `{"width":4,"height":-1}`))
	suite.Gaps = []spec.Gap{
		{Target: "after", Kind: spec.KindVerdict, Field: "spec.wool", Message: "has a space", Reason: "Known."},
		{Target: "after", Kind: spec.KindVerdict, Cases: []string{"*"}, Reason: "Known for the corpus's own requests."},
	}
	report := run(t, suite, 700)
	got := requests(report)
	if len(report.Findings) != 2 || !strings.Contains(got, "width: -1") || !strings.Contains(got, "height: -") {
		t.Fatalf("want the width and the height, got\n%s", got)
	}
	if excused := jsonval.Canonical(suite.Cases[1].Request.Object); string(report.Findings[0].Object) == string(excused) {
		t.Error("the excused case is reported")
	}
}

func TestASeedThatDiffersHidesNothing(t *testing.T) {
	t.Parallel()
	report := run(t, looms(side{rule: narrow}, side{rule: "$s.width != 4", schema: map[string]string{"height": "default: 5"}}), 500)
	for _, want := range []string{"after rejects what before accepts", "after accepts what before rejects", "after stores spec.height"} {
		if encoded, _ := json.Marshal(report); !strings.Contains(string(encoded), want) {
			t.Errorf("no finding says %q:\n%s", want, requests(report))
		}
	}
}

func TestAPanicIsAFindingAndMasksNothing(t *testing.T) {
	t.Parallel()
	report := run(t, looms(side{judge: func(l loom) string {
		if l.Spec.Height > 100 {
			panic("the frame is too tall")
		}
		return refuseIf(l.Spec.Width < 0, "spec.width: is negative")
	}}, side{}), 500)
	wantRequests(t, report, "{patch: {spec: {height: 101}}}", "{patch: {spec: {width: -1}}}")
}

func TestTheSameSeedFindsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var reports []string
	for _, cores := range []int{1, 16} {
		runtime.GOMAXPROCS(cores)
		engine := &recorder{Engine: inprocess.Engine{}}
		report, err := hunt.Run(t.Context(), looms(picky, side{rule: narrow}), engine, hunt.Options{Seed: 7, Tries: 600})
		if err != nil || len(report.Findings) == 0 {
			t.Fatalf("nothing to compare: %v", err)
		}
		encoded, _ := json.Marshal(report)
		reports = append(reports, string(encoded)+engine.asked())
	}
	if reports[0] != reports[1] {
		t.Error("the requests or the reports differ")
	}
}

func TestAHuntThatProvesNothingIsAnError(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	for name, c := range map[string]struct {
		suite *spec.Suite
		want  string
	}{
		"nothing passes the schema": {looms(in("width", "minimum: 2, maximum: 1"), in("width", "minimum: 2, maximum: 1")), "no try reached the rules"},
		"a policy matches nothing":  {looms(side{}, side{rule: narrow, match: on("CREATE", "wheels")}), "no case reached the policies of after"},
		"a webhook stops for good": {looms(side{judge: func(loom) string {
			if calls.Add(1) > 100 {
				panic("worn out")
			}
			return ""
		}}, side{}), "before stopped answering"},
	} {
		report := run(t, c.suite, 200)
		if report.Status() != spec.StatusError || !strings.Contains(strings.Join(report.Problems, "\n"), c.want) {
			t.Errorf("%s: %s, with problems %q; want %q", name, report.Status(), report.Problems, c.want)
		}
	}
}

func TestAStoppedHuntWithNoFindingsDoesNotPass(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	report, err := hunt.Run(ctx, looms(side{}, side{}), inprocess.Engine{}, hunt.Options{Progress: func(int, int) { stop() }})
	if err != nil || !report.Stopped || report.Status() != spec.StatusError {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestARecordingIsRefused(t *testing.T) {
	suite := looms(side{}, side{})
	suite.Targets[0] = spec.Target{Name: "before", Recording: "before.json"}
	if _, err := hunt.Run(t.Context(), suite, inprocess.Engine{}, hunt.Options{}); err == nil || !strings.Contains(err.Error(), "is a recording") {
		t.Errorf("got %v", err)
	}
}
