package report_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// odd has what would act on a terminal, a CI runner, XML and Markdown.
const odd = "::warning::a\n::warning::b\r##[warning]\x1b[2J\u009b\u202e\x00\xff\ufffe" +
	"</pre><b>]]>&c; | ``` [d](https://example.com) @e"

// oddRun has three cases that fail, a finding and a rejection, with odd in every string.
func oddRun(t *testing.T) *spec.Report {
	t.Helper()

	quoted, err := json.Marshal(odd)
	if err != nil {
		t.Fatal(err)
	}

	at := spec.Position{File: odd, Line: 1}
	baseline := spec.TargetReport{
		Name:  odd,
		Setup: spec.Setup{Engine: odd, Skipped: []string{odd}},
		Calls: []spec.CallCount{{Name: odd, Scope: spec.Scope{Resource: odd}}},
	}
	r := &spec.Report{
		Suite:    odd,
		Targets:  []spec.TargetReport{baseline, {Name: "b"}},
		Gaps:     []spec.GapUse{{Gap: spec.Gap{Position: at, Target: odd, Reason: odd}, Matched: 1}},
		Findings: []spec.Finding{{Target: odd, Position: at, Status: spec.StatusError, Message: odd}},
	}

	r.Rejections = []spec.Rejection{
		{Position: at, Function: odd, Message: odd, Status: spec.RejectionLost, Case: odd, CaseAt: at, Reason: odd},
	}
	r.Sources = map[string]string{odd: odd}

	suite := spec.Suite{Targets: []spec.Target{{Name: odd}, {Name: "b"}}}
	for _, outcome := range []spec.Outcome{
		rejecting(spec.LayerWebhook, odd, odd),
		{Verdict: spec.Errored, Message: odd},
		{Verdict: spec.Accepted, Warnings: []string{odd}, Stored: fmt.Appendf(nil, `{%s:%s}`, quoted, quoted)},
	} {
		outcomes := map[string]spec.Outcome{odd: outcome, "b": storing(`{}`)}
		r.Cases = append(r.Cases, suite.Judge(spec.Case{Position: at, Name: odd}, outcomes, ""))
	}

	return r
}

func TestTextStaysText(t *testing.T) {
	active := regexp.MustCompile(`(?m)^\s*::warning|##\[|[\x00-\x09\x0b-\x1f\x{9b}\x{202e}\x{fffe}]`)

	got := map[report.Format]string{}
	for _, format := range everyFormat {
		got[format] = render(t, format, oddRun(t), report.Options{Verbose: true})
		if found := active.FindString(got[format]); found != "" {
			t.Errorf("%s holds %q:\n%s", format, found, got[format])
		}
	}

	if tests := junitTests(t, got[report.JUnit])[1:]; len(tests) != 5 {
		t.Errorf("%d tests for three cases, a finding and a rejection", len(tests))
	}
	if !json.Valid([]byte(got[report.JSON])) {
		t.Errorf("JSON does not parse:\n%s", got[report.JSON])
	}
	if commands := strings.Count("\n"+got[report.GitHub], "\n::"); commands != 5 {
		t.Errorf("%d workflow commands for three cases, a finding and a rejection", commands)
	}

	// What is left of Markdown without its preformatted blocks and its escapes must have no markup.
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
