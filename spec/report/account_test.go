package report_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

func rejectionAt(line int, status spec.RejectionStatus, message string, shownBy spec.Result) spec.Rejection {
	return spec.Rejection{
		Target: "webhook", Position: spec.Position{File: "api/kiln.go", Line: line}, Function: "Kiln.validate",
		Message: message, Status: status, Case: shownBy.Name, CaseAt: shownBy.Position,
	}
}

// accountedRun has a rejection of each status, and a default.
func accountedRun() *spec.Report {
	r := sampleRun()
	noFuel := rejecting(spec.LayerWebhook, "spec.fuel", "unknown fuel")
	r.Cases = append(r.Cases, judged("corpus/kiln/fuel.yaml", 2, "peat", spec.Rejected, noFuel, noFuel))

	r.Rejections = []spec.Rejection{
		rejectionAt(3, spec.RejectionUnreached, "fuel is immutable", spec.Result{}),
		rejectionAt(5, spec.RejectionMatched, "unknown fuel %s", r.Cases[4]),
		rejectionAt(7, spec.RejectionLost, "at most 1300", r.Cases[0]),
		rejectionAt(9, spec.RejectionWaived, "not a kiln", spec.Result{}),
		rejectionAt(11, spec.RejectionMasked, "too many shelves", r.Cases[0]),
		rejectionAt(13, spec.RejectionGap, "no door", r.Cases[3]),
	}
	r.Rejections[3].Reason, r.Rejections[5].Reason = "The server sends\nonly kilns.", "No default can."

	r.Defaults = []spec.Branch{{
		Target: "webhook", Position: spec.Position{File: "api/kiln.go", Line: 20},
		Function: "Kiln.Default", Condition: "if k.Shelves == 0",
	}}
	return r
}

const countLine = "webhook: 1 of 6 rejections matched, 1 lost, 1 gap, 1 masked, 1 unreached, 1 waived\n"

func TestTextListsWhatIsNotAccountedFor(t *testing.T) {
	const open = `
Rejections
api/kiln.go:7: lost: Kiln.validate: at most 1300; case "too hot" at corpus/kiln/heat.yaml:4
api/kiln.go:3: unreached: Kiln.validate: fuel is immutable
api/kiln.go:11: masked: Kiln.validate: too many shelves; case "too hot" at corpus/kiln/heat.yaml:4
`
	const settled = `api/kiln.go:5: matched: Kiln.validate: unknown fuel %s; case "peat" at corpus/kiln/fuel.yaml:2
api/kiln.go:9: waived: Kiln.validate: not a kiln; The server sends only kilns.
api/kiln.go:13: gap: Kiln.validate: no door; case "a door" at corpus/kiln/defaults.yaml:7; No default can.
`
	const defaults = `
Defaults that were not compared
api/kiln.go:20: not compared: Kiln.Default: if k.Shelves == 0
`
	for verbose, want := range map[bool]string{false: open + defaults, true: open + settled + defaults} {
		got := render(t, report.Text, accountedRun(), report.Options{Verbose: verbose})

		if !strings.Contains(got, want) || !strings.Contains(got, "\n"+countLine+"\nFAIL  ") {
			t.Errorf("verbose is %t; want the count, and%s\nin:\n%s", verbose, want, got)
		}
	}
}

func TestEveryFormatForPeopleCountsTheRejectionsOnce(t *testing.T) {
	for _, format := range []report.Format{report.Text, report.Markdown, report.GitHub} {
		if got := render(t, format, accountedRun(), report.Options{}); strings.Count(got, countLine) != 1 {
			t.Errorf("%s does not count them once:\n%s", format, got)
		}
		if got := render(t, format, sampleRun(), report.Options{}); strings.Contains(got, "rejections") {
			t.Errorf("%s speaks of rejections, though no source was read:\n%s", format, got)
		}
	}
}

func TestOneTargetIsComparedWithNothing(t *testing.T) {
	alone := accountedRun()
	alone.Targets = alone.Targets[:1]

	for r, want := range map[*spec.Report]bool{alone: true, accountedRun(): false} {
		got := render(t, report.Text, r, report.Options{})
		if strings.Contains(got, countLine+"With one target nothing was compared") != want {
			t.Errorf("with %d targets:\n%s", len(r.Targets), got)
		}
	}
}

func TestJSONAlwaysListsRejectionsAndDefaults(t *testing.T) {
	for r, want := range map[*spec.Report][2]int{sampleRun(): {0, 0}, accountedRun(): {6, 1}} {
		var got struct{ Rejections, Defaults []json.RawMessage }
		if err := json.Unmarshal([]byte(render(t, report.JSON, r, report.Options{})), &got); err != nil {
			t.Fatal(err)
		}

		if got.Rejections == nil || got.Defaults == nil || [2]int{len(got.Rejections), len(got.Defaults)} != want {
			t.Errorf("got %s, want lists of the lengths %v", got, want)
		}
	}
}

func TestRejectionsFailNoJUnitTest(t *testing.T) {
	r := accountedRun()
	got := render(t, report.JUnit, r, report.Options{})

	r.Account = spec.Account{}
	without := junitTests(t, render(t, report.JUnit, r, report.Options{}))[0]
	if without != "6 tests, 3 failures, 0 errors" {
		t.Errorf("without them: %s", without)
	}
	if with := junitTests(t, got)[0]; with != "13 tests, 3 failures, 0 errors" {
		t.Errorf("with them: %s", with)
	}

	want := []string{`<skipped message="unreached"`, `<skipped message="lost"`, `<skipped message="masked"`,
		`<skipped message="not compared"`}
	if diff := cmp.Diff(want, regexp.MustCompile(`<skipped message="[^"]*"`).FindAllString(got, -1)); diff != "" {
		t.Error(diff)
	}
}

func TestAnnotationsLandOnTheGoLine(t *testing.T) {
	r := accountedRun()
	r.Findings = nil
	r.Rejections[0].File = "/go/pkg/mod/example.com/clay@v1.2.0/clay.go"
	r.Rejections[4].File = "../../glaze/glaze.go"
	r.Rejections = append(r.Rejections, rejectionAt(15, spec.RejectionUnreached, "no lid", spec.Result{}))

	want := []string{
		"::error file=pots/corpus/kiln/heat.yaml,line=4,title=too hot",
		"::error file=pots/api/kiln.go,line=7,title=lost in Kiln.validate",
		"::error file=pots/corpus/kiln/defaults.yaml,line=3,title=shelves",
		"::warning file=pots/api/kiln.go,line=15,title=unreached in Kiln.validate",
		"::notice file=pots/api/kiln.go,line=20,title=not compared in Kiln.Default",
		"::warning title=unreached in Kiln.validate",
		"::warning file=pots/corpus/kiln/heat.yaml,line=4,title=masked in Kiln.validate",
	}

	got := render(t, report.GitHub, r, report.Options{Folder: "pots"})
	if diff := cmp.Diff(want, regexp.MustCompile(`(?m)^::[^:]*`).FindAllString(got, -1)); diff != "" {
		t.Error(diff)
	}
}

func TestManyRejectionsFitAComment(t *testing.T) {
	r := accountedRun()
	for line := range 2000 {
		many := rejectionAt(100+line, spec.RejectionUnreached, strings.Repeat("<", 40), spec.Result{})
		r.Rejections = append([]spec.Rejection{many}, r.Rejections...)
	}

	got := render(t, report.Markdown, r, report.Options{})

	rest := fmt.Sprintf("… and %d more", 2003-strings.Count(got, ": Kiln.validate: "))
	for _, want := range []string{"<pre>\napi/kiln.go:7: lost", rest, "if k.Shelves == 0", "too hot\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is lacking", want)
		}
	}
	if len(got) > 65536 {
		t.Errorf("%d bytes", len(got))
	}
}

func TestTheMatrixTellsEachRejectionOnce(t *testing.T) {
	table := tabulate(t, script{version: "1.25", accepts: "cel"}, script{version: "1.34"})
	for i, status := range []spec.RejectionStatus{spec.RejectionLost, spec.RejectionMatched} {
		run := table.Runs[i].Report
		run.Rejections = []spec.Rejection{
			rejectionAt(3, spec.RejectionUnreached, "immutable", spec.Result{}),
			rejectionAt(7, status, "at most 1300", run.Cases[0]),
		}
	}

	got := renderMatrix(t, report.Text, table, report.Options{})
	for _, want := range []string{
		"api/kiln.go:7: lost on 1.25: Kiln.validate", "api/kiln.go:3: unreached: Kiln.validate",
		"on 1.25: webhook: 0 of 2 rejections matched, 1 lost, 1 unreached\n",
		"on 1.34: webhook: 1 of 2 rejections matched, 1 unreached\n",
		"cel can replace webhook from Kubernetes 1.34. That leaves out 1 rejection of which the cases show nothing.",
	} {
		if strings.Count(got, want) != 1 {
			t.Errorf("want %q once in:\n%s", want, got)
		}
	}

	const listed = "\"kubernetes\": \"1.34\",\n      \"target\": \"webhook\",\n      \"file\": \"api/kiln.go\""
	if got := renderMatrix(t, report.JSON, table, report.Options{}); strings.Count(got, listed) != 2 {
		t.Errorf("want two rejections on 1.34 in:\n%s", got)
	}
}
