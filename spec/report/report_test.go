package report_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

var everyFormat = []report.Format{report.Text, report.JSON, report.JUnit, report.Markdown, report.GitHub}

func render(t *testing.T, format report.Format, r *spec.Report, options report.Options) string {
	t.Helper()

	var out strings.Builder
	if err := report.Write(&out, format, r, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// junitTests returns a JUnit report's totals, and then a line for each test.
func junitTests(t *testing.T, content string) []string {
	t.Helper()

	var parsed struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Cases    []struct {
			Name    string   `xml:"name,attr"`
			Class   string   `xml:"classname,attr"`
			Failure []string `xml:"failure"`
			Error   []string `xml:"error"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(content), &parsed); err != nil {
		t.Fatalf("%v in:\n%s", err, content)
	}

	lines := []string{fmt.Sprintf("%d tests, %d failures, %d errors", parsed.Tests, parsed.Failures, parsed.Errors)}
	for _, c := range parsed.Cases {
		result := strings.Repeat("failure", len(c.Failure)) + strings.Repeat("error", len(c.Error))
		if result == "" {
			result = "pass"
		}
		lines = append(lines, c.Class+": "+c.Name+": "+result)
	}
	return lines
}

func storing(object string) spec.Outcome {
	return spec.Outcome{Verdict: spec.Accepted, Stored: json.RawMessage(object)}
}

func rejecting(layer spec.Layer, field, message string) spec.Outcome {
	causes := []spec.Cause{{Field: field, Message: message}}
	return spec.Outcome{Verdict: spec.Rejected, Layer: layer, Message: message, Errors: causes}
}

var pairSuite = spec.Suite{
	Targets: []spec.Target{{Name: "webhook"}, {Name: "cel"}},
	Gaps: []spec.Gap{{
		Position: spec.Position{File: "corpus/unhook.yaml", Line: 9},
		Target:   "cel", Kind: spec.KindStored, Field: "door", Reason: "No default can.",
	}},
}

func judged(file string, line int, name string, expect spec.Verdict, webhook, cel spec.Outcome) spec.Result {
	c := spec.Case{Position: spec.Position{File: file, Line: line}, Name: name, Expect: expect}
	return pairSuite.Judge(c, map[string]spec.Outcome{"webhook": webhook, "cel": cel}, "")
}

func sampleRun() *spec.Report {
	const heat, defaults = "corpus/kiln/heat.yaml", "corpus/kiln/defaults.yaml"
	tooHot := rejecting(spec.LayerWebhook, "spec.heat", "at most 1300")
	noFuel := rejecting(spec.LayerSchema, "spec.fuel", "Required value")
	twoShelves, oneShelf := storing(`{"shelves":["a","b"]}`), storing(`{"shelves":["a"]}`)

	creates := spec.Scope{Operation: spec.Create, Group: "example.com", Version: "v1", Resource: "kilns"}
	updates := creates
	updates.Operation = spec.Update

	webhook := spec.TargetReport{
		Name:  "webhook",
		Setup: spec.Setup{Engine: "inprocess", Kubernetes: "1.37", Skipped: []string{"Deployment stoker"}},
		Calls: []spec.CallCount{
			{Kind: spec.MutatingWebhook, Name: "stoke", Scope: creates, Calls: 3, Changed: 2},
			{Kind: spec.MutatingWebhook, Name: "stoke", Scope: updates},
		},
	}

	return &spec.Report{
		Suite:   "corpus/unhook.yaml",
		Targets: []spec.TargetReport{webhook, {Name: "cel"}},
		Cases: []spec.Result{
			judged(heat, 4, "too hot", spec.Rejected, tooHot, storing(`{}`)),
			judged(heat, 8, "no fuel", spec.Rejected, noFuel, noFuel),
			judged(defaults, 3, "shelves", spec.Accepted, twoShelves, oneShelf),
			judged(defaults, 7, "a door", spec.Accepted, storing(`{"door":1}`), storing(`{}`)),
		},
		Gaps: []spec.GapUse{{Gap: pairSuite.Gaps[0], Matched: 1}},
		Findings: []spec.Finding{
			adviceOn("webhook", spec.FindingUnexercised, "add an update"),
			{Kind: spec.FindingStaleGap, Status: spec.StatusFail, Message: "remove the gap"},
		},
	}
}

func TestText(t *testing.T) {
	want := `corpus/kiln/heat.yaml:4: too hot
    webhook  rejected  spec.heat: at most 1300
    cel      accepted
  cel accepts what webhook rejects. Add the rule, or declare a gap in corpus/unhook.yaml.

corpus/kiln/defaults.yaml:3: shelves
    webhook  accepted
    cel      accepted
  cel stores less at shelves than webhook. Add the default or the mutation, or declare a gap in corpus/unhook.yaml.
      --- webhook  +++ cel
        "a"
      - "b"

webhook.yaml:1: advice: webhook: add an update
fail: remove the gap

target   webhook or policy       resource              calls
webhook  mutating webhook stoke  example.com/v1 kilns  CREATE 3 (2 changed), UPDATE 0

topic          cases  schema only  webhook  cel
kiln/heat      2      1            ok       1 fail
kiln/defaults  2      0            ok       1 fail, 1 gap
total          4      1            ok       2 fail, 1 gap

gap                   target  kind    cases  reason
corpus/unhook.yaml:9  cel     stored  1      No default can.

FAIL  4 cases: 1 pass, 1 gap, 2 fail; only the schema decided 1; 1 finding to mend (inprocess 1.37)
`
	if diff := cmp.Diff(want, render(t, report.Text, sampleRun(), report.Options{})); diff != "" {
		t.Error(diff)
	}

	colored := render(t, report.Text, sampleRun(), report.Options{Color: true})
	if colored == want || regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(colored, "") != want {
		t.Errorf("colour must change nothing else:\n%s", colored)
	}
}

func TestEveryFormatCarriesFindingsAndCalls(t *testing.T) {
	for _, format := range everyFormat {
		got := render(t, format, sampleRun(), report.Options{Verbose: true})

		for _, want := range []string{
			"too hot", "a door", "add an update", "remove the gap", "stoke", "kilns", "UPDATE",
			"No default can.", "Deployment stoker",
		} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, got)
			}
		}

		if again := render(t, format, sampleRun(), report.Options{Verbose: true}); again != got {
			t.Errorf("%s differs from run to run", format)
		}
	}
}

func TestAFailuresFieldsDecideWhatIsTold(t *testing.T) {
	for _, test := range []struct {
		name     string
		failures []spec.Failure
		want     string
	}{
		{
			name:     "advice, whatever the message holds",
			failures: []spec.Failure{{Message: "it stores a; b", Advice: "Store c."}},
			want:     "  it stores a; b. Store c.\n",
		},
		{
			name:     "no advice where the failure has none",
			failures: []spec.Failure{{Message: "list the error"}},
			want:     "  list the error.\n",
		},
		{
			name:     "the same advice once",
			failures: []spec.Failure{{Message: "one", Advice: "Fix it."}, {Message: "two", Advice: "Fix it."}},
			want:     "  one. Fix it.\n  two.\n",
		},
		{
			name:     "nothing of a repeat",
			failures: []spec.Failure{{Message: "one"}, {Message: "two", Repeats: true}},
			want:     "  one.\n",
		},
		{
			name:     "nothing that a gap excuses, beside what fails",
			failures: []spec.Failure{{Message: "one", Gaps: []int{0}}, {Message: "two"}},
			want:     "  two.\n",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := report.Case(&spec.Report{}, spec.Result{Status: spec.StatusFail, Failures: test.failures})
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestStoredValuesAreShownAsADiff(t *testing.T) {
	for _, test := range []struct {
		name, baseline, value string
		want                  []string
	}{
		{name: "an absent value", baseline: `3`, want: []string{"- 3", "+ (absent)"}},
		{name: "a list and its only item", baseline: `["a"]`, value: `"a"`, want: []string{`- ["a"]`, `+ "a"`}},
		{
			name: "a long run of equal items", baseline: `[1,2,3,4,5,6]`, value: `[1,2,3,4,9,6]`,
			want: []string{"  1", "  2", "  …", "- 5", "+ 9", "  6"},
		},
		{name: "another order", baseline: `[1,2]`, value: `[2,1]`, want: []string{"+ 2", "  1", "- 2"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			difference := spec.Difference{Target: "cel", Kind: spec.KindStored}
			difference.Baseline = json.RawMessage(test.baseline)
			if test.value != "" {
				difference.Value = json.RawMessage(test.value)
			}

			told := report.Case(&spec.Report{}, spec.Result{Differences: []spec.Difference{difference}})
			_, got, _ := strings.Cut(strings.TrimSpace(told), "+++ cel\n      ")

			if diff := cmp.Diff(test.want, strings.Split(got, "\n      ")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPlacesAndNamesMayBeEmpty(t *testing.T) {
	result := judged("", 0, "", "", storing(`{}`), rejecting(spec.LayerCEL, "", "no"))
	r := &spec.Report{Targets: sampleRun().Targets, Cases: []spec.Result{result}}

	want := `    webhook  accepted
    cel      rejected  no
  cel rejects what webhook accepts. Loosen the rule, or declare a gap in the suite.
`
	if diff := cmp.Diff(want, report.Case(r, result)); diff != "" {
		t.Error(diff)
	}

	for _, format := range everyFormat {
		got := render(t, format, r, report.Options{}) + render(t, format, &spec.Report{}, report.Options{})
		if strings.Contains(got, "null") || strings.Contains(got, "file=") {
			t.Errorf("%s has a null or an empty file:\n%s", format, got)
		}
	}
}

func TestOneErrorIsToldOnce(t *testing.T) {
	r := sampleRun()
	dead := spec.Outcome{Verdict: spec.Errored, Fault: spec.FaultWebhook, Message: "the fire went out"}
	for i := range 500 {
		r.Cases = append(r.Cases, judged("dead.yaml", i+1, fmt.Sprint("case ", i), spec.Accepted, dead, storing(`{}`)))
	}
	r.Cases = append(r.Cases, judged("dead.yaml", 600, "has more to tell", spec.Rejected, dead, storing(`{}`)))

	for _, format := range []report.Format{report.Text, report.Markdown, report.GitHub} {
		got := render(t, format, r, report.Options{})
		if times := strings.Count(got, dead.Message); times != 2 {
			t.Errorf("%s tells the error %d times, want 2", format, times)
		}
		if !strings.Contains(got, "The same error ends 499 more cases.") || !strings.Contains(got, "has more to tell") {
			t.Errorf("%s must count the like cases, and show the other:\n%.3000s", format, got)
		}
	}

	junit := render(t, report.JUnit, r, report.Options{})
	if strings.Count(junit, dead.Message) != 501 || strings.Contains(junit, "The same error") {
		t.Errorf("in JUnit each case must tell its own error:\n%.3000s", junit)
	}
}

func TestHugeRunsAreCutButNotInJSON(t *testing.T) {
	r, huge := sampleRun(), strings.Repeat("ash ", 1<<16)
	buried := func(word string) spec.Outcome { return storing(`{"a":"` + huge + word + huge + `"}`) }
	r.Cases[0] = judged("a.yaml", 1, "message", "", rejecting(spec.LayerWebhook, "", huge), storing(`{}`))
	r.Cases[1] = judged("a.yaml", 2, "value", "", buried("LEFT"), buried("RIGHT"))

	text := render(t, report.Text, r, report.Options{})
	if len(text) > 5000 || !strings.Contains(text, "LEFT") || !strings.Contains(text, "RIGHT") {
		t.Errorf("Text must be short and show the change; it has %d bytes:\n%.5000s", len(text), text)
	}
	if !strings.Contains(render(t, report.JSON, r, report.Options{}), huge) {
		t.Error("JSON was cut")
	}

	for range 1000 {
		r.Cases = append(r.Cases, r.Cases[2])
	}
	markdown := render(t, report.Markdown, r, report.Options{})
	if len(markdown) > 65536 || !strings.Contains(markdown, "more, which the text and JSON reports show") {
		t.Errorf("Markdown must fit a comment and say that it was cut; it has %d bytes", len(markdown))
	}
}

func TestJSONFollowsTheContract(t *testing.T) {
	const firstCase = `{
		"name": "too hot", "file": "corpus/kiln/heat.yaml", "line": 4, "status": "fail",
		"differences": [{"target": "cel", "kind": "verdict", "field": "spec.heat", "direction": "missing",
			"message": "cel accepts what webhook rejects"}],
		"failures": [{"target": "cel", "kind": "verdict", "message": "the case must be rejected, and cel accepted it"}],
		"outcomes": {
			"cel": {"verdict": "accepted", "crashed": false, "errors": [], "warnings": [], "stored": {}},
			"webhook": {"verdict": "rejected", "layer": "webhook", "crashed": false, "message": "at most 1300",
				"errors": [{"field": "spec.heat", "message": "at most 1300"}], "warnings": []}}}`

	var want map[string]any
	if err := json.Unmarshal([]byte(firstCase), &want); err != nil {
		t.Fatal(err)
	}

	var got struct{ Cases []map[string]any }
	if err := json.Unmarshal([]byte(render(t, report.JSON, sampleRun(), report.Options{})), &got); err != nil {
		t.Fatal(err)
	}

	if diff := cmp.Diff(want, got.Cases[0]); diff != "" {
		t.Error(diff)
	}
}

func TestJUnitCountsCasesAndFailingFindings(t *testing.T) {
	r, dead := sampleRun(), spec.Outcome{Verdict: spec.Errored}
	r.Cases = append(r.Cases, judged("corpus/dead.yaml", 1, "no answer", spec.Accepted, dead, storing(`{}`)))

	want := []string{
		"6 tests, 3 failures, 1 errors",
		"kiln/heat: too hot: failure",
		"kiln/heat: no fuel: pass",
		"kiln/defaults: shelves: failure",
		"kiln/defaults: a door: pass",
		"dead: no answer: error",
		"unhook: stale-gap: failure",
	}
	if diff := cmp.Diff(want, junitTests(t, render(t, report.JUnit, r, report.Options{}))); diff != "" {
		t.Error(diff)
	}
}

func TestAnnotationsAreOnTheCasesLine(t *testing.T) {
	r := sampleRun()
	r.Cases[0].File, r.Cases[0].Name = "a,b.yaml", "100%: hot"

	got := render(t, report.GitHub, r, report.Options{Folder: "api"})

	for _, want := range []string{
		"\n::error file=api/a%2Cb.yaml,line=4,title=100%25%3A hot::a,b.yaml:4: 100%25: hot%0A    webhook  rejected",
		"::notice file=api/webhook.yaml,line=1,",
		"\n::error title=stale-gap::fail: remove the gap\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	var out strings.Builder

	for name, err := range map[string]error{
		"Write":       report.Write(&out, "yaml", sampleRun(), report.Options{}),
		"WriteMatrix": report.WriteMatrix(&out, "yaml", tabulate(t, script{version: "1.34"}), report.Options{}),
	} {
		if err == nil || !strings.Contains(err.Error(), `no report has the format "yaml"`) || out.Len() > 0 {
			t.Errorf("%s gave %v, and wrote %q", name, err, out.String())
		}
	}
}
