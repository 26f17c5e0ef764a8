package hunt_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	_ "github.com/unhook/unhook/internal/fixture/quiet"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
)

// picky has three rules, and repeats the values that it refuses.
var picky = side{judge: func(l loom) string {
	wool := strings.ReplaceAll(l.Spec.Wool, "\n", "")

	return wording.Join("\n",
		refuseIf(l.Spec.Width < 0, "spec.width: %d is negative", l.Spec.Width),
		refuseIf(l.Spec.Height < 0, "spec.height: %d is negative", l.Spec.Height),
		refuseIf(strings.Contains(wool, " "), "spec.wool: the wool %s has a space", wool))
}}

func wantRequests(t *testing.T, report *hunt.Report, want ...string) {
	t.Helper()

	if got := requests(report.Findings); !slices.Equal(got, want) || len(report.Problems) > 0 {
		t.Errorf("found %q, want %q; problems: %q", got, want, report.Problems)
	}
}

func TestEachFaultIsOneFindingThatFailsUntilFixed(t *testing.T) {
	t.Parallel()

	report := run(t, looms(picky, side{}), 2000)
	wantRequests(t, report,
		"{patch: {spec: {height: -1}}}", "{patch: {spec: {width: -1}}}", "{patch: {spec: {wool: A b}}}")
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

	for want, candidate := range map[spec.Status]side{spec.StatusFail: {}, spec.StatusPass: picky} {
		suite := looms(picky, candidate)
		suite.Cases = cases

		checked, err := spec.Run(t.Context(), suite, inprocess.Engine{})
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range checked.Cases {
			if result.Status != want || result.StatusOf("before") != spec.StatusPass {
				t.Errorf("want %s, with the baseline passing; got %+v", want, result)
			}
		}
	}
}

func TestACorrectMigrationHasNoFindings(t *testing.T) {
	t.Parallel()

	policy := side{rule: "$s.width >= 0 && $s.?height.orValue(0) >= 0 && !$s.?wool.orValue('').contains(' ')"}
	report := run(t, looms(picky, policy), 600)

	wantRequests(t, report)
	if report.Status() != spec.StatusPass || report.Reached < report.Tries/2 {
		t.Errorf("%s, with %d of %d tries reaching the rules", report.Status(), report.Reached, report.Tries)
	}
}

func TestEachRuleOfALostScopeIsAFinding(t *testing.T) {
	t.Parallel()

	createOnly := picky
	createOnly.match = on("CREATE", "looms")
	report := run(t, looms(picky, createOnly), 400)

	updates := lists.Filter(report.Findings, func(f hunt.Finding) bool {
		return !f.Legacy && f.Operation == spec.Update
	})
	fields := lists.Map(updates, func(f hunt.Finding) string { return f.Field })
	if len(fields) < 2 || len(lists.Distinct(fields)) != len(fields) {
		t.Errorf("want one update for each rule, got %q", requests(report.Findings))
	}
}

func TestGapsHideNothingElse(t *testing.T) {
	t.Parallel()

	suite := looms(picky, side{})
	suite.Cases = append(suite.Cases, creating("inside out", `{"width":4,"height":-1}`))
	suite.Gaps = []spec.Gap{
		{Target: "after", Kind: spec.KindVerdict, Field: "spec.wool", Message: "has a space", Reason: "Known."},
		{Target: "after", Kind: spec.KindVerdict, Cases: []string{"inside*"}, Reason: "Known for this case."},
	}

	report := run(t, suite, 400)
	got, want := placesOf(report.Findings), []string{"lost spec.height", "lost spec.width"}
	if !slices.Equal(got, want) {
		t.Fatalf("found %q, want %q", got, want)
	}

	// The gap excuses its case's own request, and no other: this one is of another version or namespace.
	height, excused := report.Findings[0], suite.Cases[1].Request
	if jsonval.Equal(jsonval.Object(height.Object), jsonval.Object(excused.Object)) {
		t.Errorf("the excused case is reported: %s", height.Object)
	}
}

func TestAGapHidesOnlyItsOwnCause(t *testing.T) {
	t.Parallel()

	both := side{judge: func(l loom) string {
		return refuseIf(l.Spec.Width < 0, "spec.width: is negative\nspec.height: needs a width")
	}}
	suite := looms(both, side{})
	suite.Gaps = []spec.Gap{
		{Target: "after", Kind: spec.KindVerdict, Field: "spec.width", Message: "negative", Reason: "Known."},
	}

	findings := run(t, suite, 100).Findings
	if len(findings) != 1 || !strings.HasSuffix(findings[0].Name, "at spec.height: needs a width") {
		t.Errorf("want only the cause that has no gap, got %+v", findings)
	}
}

func TestASeedThatDiffersHidesNothing(t *testing.T) {
	t.Parallel()

	after := side{rule: "$s.width != 4", schema: map[string]string{"height": "default: 5"}}
	report := run(t, looms(side{rule: narrow}, after), 300)

	var names []string
	for _, finding := range report.Findings {
		names = append(append(names, finding.Name), finding.Also...)
	}
	for _, want := range []string{
		"after rejects what before accepts", "after accepts what before rejects", "after stores spec.height",
	} {
		if !anyContains(names, want) {
			t.Errorf("no finding says %q: %q", want, names)
		}
	}
}

func TestTheSameSeedFindsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))

	var hunts []string
	for _, cores := range []int{1, 16} {
		runtime.GOMAXPROCS(cores)

		engine := &recorder{Engine: inprocess.Engine{}}
		report := runOn(t, engine, looms(picky, side{rule: narrow}), 300)
		if len(report.Findings) == 0 {
			t.Fatal("there are no findings to compare")
		}
		hunts = append(hunts, string(jsonval.Encode(report))+engine.asked())
	}

	if hunts[0] != hunts[1] {
		t.Error("the requests or the reports differ")
	}
}

func TestAManifestCommandRunsOnce(t *testing.T) {
	t.Parallel()

	dir := t.TempDir()
	suite := looms(side{}, side{})
	for i := range suite.Targets {
		suite.Targets[i].Dir = dir
		suite.Targets[i].Manifests = []spec.Manifest{
			{Command: []string{"sh", "-c", `echo ran >> runs; echo "$0"`, side{}.crd()}},
		}
	}

	wantRequests(t, run(t, suite, 10))
	if runs, err := os.ReadFile(filepath.Join(dir, "runs")); string(runs) != "ran\n" {
		t.Errorf("the command left %q, %v", runs, err)
	}
}

func TestAFindingPrintsWhole(t *testing.T) {
	finding := hunt.Finding{
		Request: spec.Request{Object: json.RawMessage(`{"kind":"Loom"}`)},
		Result:  spec.Result{Name: "too wide", Position: spec.Position{File: "unhook.yaml", Line: 9}},
		Also:    []string{"too tall"},
	}

	whole := fmt.Sprintf("%+v", finding)
	for _, want := range []string{`Object:{"kind":"Loom"}`, "Name:too wide", "Also:[too tall]"} {
		if !strings.Contains(whole, want) {
			t.Errorf("%s lacks %s", whole, want)
		}
	}
	if short := fmt.Sprint(finding); short != "unhook.yaml:9" {
		t.Errorf("without the plus, it prints as %s", short)
	}
}

func TestAHuntThatCannotStartIsRefused(t *testing.T) {
	recorded := looms(side{}, side{})
	recorded.Targets[0] = spec.Target{Name: "before", Recording: "before.json"}

	withoutBaseline, err := looms(picky, side{}).Select("after")
	if err != nil {
		t.Fatal(err)
	}

	for _, test := range []struct {
		name    string
		suite   *spec.Suite
		options hunt.Options
		want    string
	}{
		{"a target is a recording", recorded, hunt.Options{Tries: 1}, "before is a recording"},
		{"the baseline is left out", withoutBaseline, hunt.Options{Tries: 1}, "would compare nothing"},
		{"the tries are negative", looms(side{}, side{}), hunt.Options{Tries: -1}, "cannot be negative"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := hunt.Run(t.Context(), test.suite, inprocess.Engine{}, test.options)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got the error %v, want %q", err, test.want)
			}
		})
	}
}
