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

func storing(object string) spec.Outcome {
	return spec.Outcome{Verdict: spec.Accepted, Stored: json.RawMessage(object)}
}

func rejecting(layer spec.Layer, field, message string) spec.Outcome {
	return spec.Outcome{Verdict: spec.Rejected, Layer: layer, Message: message, Errors: []spec.Cause{{Field: field, Message: message}}}
}

var pairSuite = spec.Suite{
	Targets: []spec.Target{{Name: "webhook"}, {Name: "cel"}},
	Gaps:    []spec.Gap{{Position: spec.Position{File: "corpus/unhook.yaml", Line: 9}, Target: "cel", Kind: spec.KindStored, Field: "door", Reason: "No default can."}},
}

func judged(file string, line int, name string, expect spec.Verdict, webhook, cel spec.Outcome) spec.Result {
	c := spec.Case{Position: spec.Position{File: file, Line: line}, Name: name, Expect: expect}
	return pairSuite.Judge(c, map[string]spec.Outcome{"webhook": webhook, "cel": cel}, "")
}

func sampleRun() *spec.Report {
	schema := rejecting(spec.LayerSchema, "spec.fuel", "Required value")
	kilns := spec.Scope{Operation: spec.Create, Group: "example.com", Version: "v1", Resource: "kilns"}
	updates := kilns
	updates.Operation = spec.Update
	return &spec.Report{
		Suite: "corpus/unhook.yaml",
		Targets: []spec.TargetReport{
			{Name: "webhook", Setup: spec.Setup{Engine: "inprocess", Kubernetes: "1.37", Skipped: []string{"Deployment stoker"}}, Calls: []spec.CallCount{
				{Kind: spec.MutatingWebhook, Name: "stoke", Scope: kilns, Calls: 3, Changed: 2}, {Kind: spec.MutatingWebhook, Name: "stoke", Scope: updates},
			}},
			{Name: "cel"},
		},
		Cases: []spec.Result{
			judged("corpus/kiln/heat.yaml", 4, "too hot", spec.Rejected, rejecting(spec.LayerWebhook, "spec.heat", "at most 1300"), storing(`{}`)),
			judged("corpus/kiln/heat.yaml", 8, "no fuel", spec.Rejected, schema, schema),
			judged("corpus/kiln/defaults.yaml", 3, "shelves", spec.Accepted, storing(`{"shelves":["a","b"]}`), storing(`{"shelves":["a"]}`)),
			judged("corpus/kiln/defaults.yaml", 7, "a door", spec.Accepted, storing(`{"door":1}`), storing(`{}`)),
		},
		Gaps: []spec.GapUse{{Gap: pairSuite.Gaps[0], Matched: 1}},
		Findings: []spec.Finding{
			{Kind: spec.FindingUnexercised, Target: "webhook", Position: spec.Position{File: "hook.yaml", Line: 1}, Status: spec.StatusPass, Message: "add an update"},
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

hook.yaml:1: advice: webhook: add an update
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
		for _, want := range []string{"too hot", "a door", "add an update", "remove the gap", "stoke", "kilns", "UPDATE", "No default can.", "Deployment stoker"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, got)
			}
		}
		if again := render(t, format, sampleRun(), report.Options{Verbose: true}); again != got {
			t.Errorf("%s differs from run to run", format)
		}
	}
}

func TestPlacesAndNamesMayBeEmpty(t *testing.T) {
	r := &spec.Report{Targets: sampleRun().Targets, Cases: []spec.Result{judged("", 0, "", "", storing(`{}`), rejecting(spec.LayerCEL, "", "no"))}}
	want := "    webhook  accepted\n    cel      rejected  no\n  cel rejects what webhook accepts. Loosen the rule, or declare a gap in the suite.\n"
	if diff := cmp.Diff(want, report.Case(r, r.Cases[0])); diff != "" {
		t.Error(diff)
	}
	for _, format := range everyFormat {
		if got := render(t, format, r, report.Options{}) + render(t, format, &spec.Report{}, report.Options{}); strings.Contains(got, "null") || strings.Contains(got, "file=") {
			t.Errorf("%s:\n%s", format, got)
		}
	}
}

func TestOneErrorIsToldOnce(t *testing.T) {
	r, dead := sampleRun(), spec.Outcome{Verdict: spec.Errored, Fault: spec.FaultWebhook, Message: "the fire went out"}
	for i := range 500 {
		r.Cases = append(r.Cases, judged("corpus/dead.yaml", i+1, fmt.Sprint("case ", i), spec.Accepted, dead, storing(`{}`)))
	}
	r.Cases = append(r.Cases, judged("corpus/dead.yaml", 600, "has more to tell", spec.Rejected, dead, storing(`{}`)))
	for _, format := range []report.Format{report.Text, report.Markdown, report.GitHub} {
		got := render(t, format, r, report.Options{})
		if strings.Count(got, dead.Message) != 2 || !strings.Contains(got, "The same error ends 499 more cases.") || !strings.Contains(got, "has more to tell") {
			t.Errorf("%s:\n%.3000s", format, got)
		}
	}
}

func TestHugeRunsAreCutButNotInJSON(t *testing.T) {
	r, huge := sampleRun(), strings.Repeat("ash ", 1<<16)
	r.Cases[0] = judged("a.yaml", 1, "message", "", rejecting(spec.LayerWebhook, "", huge), storing(`{}`))
	r.Cases[1] = judged("a.yaml", 2, "value", "", storing(`{"a":"`+huge+`LEFT`+huge+`"}`), storing(`{"a":"`+huge+`RIGHT`+huge+`"}`))
	if got := render(t, report.Text, r, report.Options{}); len(got) > 5000 || !strings.Contains(got, "LEFT") || !strings.Contains(got, "RIGHT") {
		t.Errorf("%d bytes:\n%.5000s", len(got), got)
	}
	if !strings.Contains(render(t, report.JSON, r, report.Options{}), huge) {
		t.Error("JSON was cut")
	}
	for range 1000 {
		r.Cases = append(r.Cases, r.Cases[2])
	}
	if got := render(t, report.Markdown, r, report.Options{}); len(got) > 65536 || !strings.Contains(got, "more, which the text and JSON reports show") {
		t.Errorf("Markdown has %d bytes", len(got))
	}
}

func TestJSONFollowsTheContract(t *testing.T) {
	var got struct{ Cases []json.RawMessage }
	var first, want any
	_ = json.Unmarshal([]byte(`{"name": "too hot", "file": "corpus/kiln/heat.yaml", "line": 4, "status": "fail",
		"differences": [{"target": "cel", "kind": "verdict", "field": "spec.heat", "direction": "missing", "message": "cel accepts what webhook rejects"}],
		"failures": [{"target": "cel", "kind": "verdict", "message": "the case must be rejected, and cel accepted it"}],
		"outcomes": {"cel": {"verdict": "accepted", "crashed": false, "errors": [], "warnings": [], "stored": {}},
			"webhook": {"verdict": "rejected", "layer": "webhook", "crashed": false, "message": "at most 1300",
				"errors": [{"field": "spec.heat", "message": "at most 1300"}], "warnings": []}}}`), &want)
	if err := json.Unmarshal([]byte(render(t, report.JSON, sampleRun(), report.Options{})), &got); err != nil || json.Unmarshal(got.Cases[0], &first) != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, first); diff != "" {
		t.Error(diff)
	}
}

type parsedJUnit struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Cases    []struct {
		Name    string   `xml:"name,attr"`
		Failure []string `xml:"failure"`
		Error   []string `xml:"error"`
	} `xml:"testsuite>testcase"`
}

func TestJUnitCountsCasesAndFailingFindings(t *testing.T) {
	r := sampleRun()
	r.Cases = append(r.Cases, judged("corpus/dead.yaml", 1, "dead", spec.Accepted, spec.Outcome{Verdict: spec.Errored}, storing(`{}`)))
	var got parsedJUnit
	if err := xml.Unmarshal([]byte(render(t, report.JUnit, r, report.Options{})), &got); err != nil {
		t.Fatal(err)
	}
	summary := fmt.Sprint(got.Tests, got.Failures, got.Errors)
	for _, c := range got.Cases {
		summary += fmt.Sprintf(", %s %d %d", c.Name, len(c.Failure), len(c.Error))
	}
	if want := "6 3 1, too hot 1 0, no fuel 0 0, shelves 1 0, a door 0 0, dead 0 1, stale-gap 1 0"; summary != want {
		t.Errorf("got %s, want %s", summary, want)
	}
}

func TestAnnotationsAreOnTheCasesLine(t *testing.T) {
	r := sampleRun()
	r.Cases[0].File, r.Cases[0].Name = "a,b.yaml", "100%: hot"
	got := render(t, report.GitHub, r, report.Options{Folder: "api"})
	for _, want := range []string{
		"\n::error file=api/a%2Cb.yaml,line=4,title=100%25%3A hot::a,b.yaml:4: 100%25: hot%0A    webhook  rejected",
		"::notice file=api/hook.yaml,line=1,", "\n::error title=stale-gap::fail: remove the gap\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const odd = "::warning::a\n::warning::b\r##[warning]\x1b[2J\u009b\u202e\x00\xff\ufffe</pre><b>]]>&c; | ``` [d](https://example.com) @e"
	quoted, _ := json.Marshal(odd)
	suite, at := spec.Suite{Targets: []spec.Target{{Name: odd}, {Name: "b"}}}, spec.Position{File: odd, Line: 1}
	r := &spec.Report{
		Suite: odd, Gaps: []spec.GapUse{{Gap: spec.Gap{Position: at, Target: odd, Reason: odd}, Matched: 1}},
		Targets: []spec.TargetReport{
			{Name: odd, Setup: spec.Setup{Engine: odd, Skipped: []string{odd}}, Calls: []spec.CallCount{{Name: odd, Scope: spec.Scope{Resource: odd}}}}, {Name: "b"},
		},
		Findings: []spec.Finding{{Target: odd, Position: at, Status: spec.StatusError, Message: odd}},
	}
	for _, outcome := range []spec.Outcome{
		rejecting(spec.LayerWebhook, odd, odd), {Verdict: spec.Errored, Message: odd},
		{Verdict: spec.Accepted, Warnings: []string{odd}, Stored: fmt.Appendf(nil, `{%s:%s}`, quoted, quoted)},
	} {
		r.Cases = append(r.Cases, suite.Judge(spec.Case{Position: at, Name: odd}, map[string]spec.Outcome{odd: outcome, "b": storing(`{}`)}, ""))
	}
	active := regexp.MustCompile(`(?m)^\s*::warning|##\[|[\x00-\x09\x0b-\x1f\x{9b}\x{202e}\x{fffe}]`)
	got := map[report.Format]string{}
	for _, format := range everyFormat {
		if got[format] = render(t, format, r, report.Options{Verbose: true}); active.MatchString(got[format]) {
			t.Errorf("%s holds %q:\n%s", format, active.FindString(got[format]), got[format])
		}
	}
	var parsed parsedJUnit
	if err := xml.Unmarshal([]byte(got[report.JUnit]), &parsed); err != nil || len(parsed.Cases) != 4 || !json.Valid([]byte(got[report.JSON])) {
		t.Errorf("JUnit (%v) or JSON does not parse", err)
	}
	if commands := strings.Count("\n"+got[report.GitHub], "\n::"); commands != 4 {
		t.Errorf("%d workflow commands for three cases and a finding", commands)
	}
	outside := regexp.MustCompile(`(?s)<pre>\n[^<]*</pre>|\\.`).ReplaceAllString(got[report.Markdown], "")
	if strings.ContainsAny(outside, "<`[") || strings.Contains(outside, "@e") || strings.Contains(outside, "://") {
		t.Errorf("markup is left in:\n%s", outside)
	}
	for table := range strings.SplitSeq(outside, "\n\n") {
		rows := strings.Split(strings.TrimSpace(table), "\n")
		if strings.HasPrefix(table, "|") && strings.Count(table, "|") != len(rows)*strings.Count(rows[0], "|") {
			t.Errorf("a table is broken:\n%s", table)
		}
	}
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	if err := report.Write(new(strings.Builder), "yaml", sampleRun(), report.Options{}); err == nil {
		t.Error("no error")
	}
}
