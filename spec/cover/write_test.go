package cover_test

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/report"
)

func writtenAs(t *testing.T, format report.Format, r *cover.Report, verbose bool) string {
	t.Helper()

	var out strings.Builder
	if err := cover.Write(&out, format, r, report.Options{Verbose: verbose}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// halfPinned has a pinned rule, and a long one of which 14 changes survive.
func halfPinned(minimum float64) *cover.Report {
	pinned := cover.Rule{Target: "cel", Object: "Kiln", Path: "spec.heat", Rule: "self <= 1300", Status: cover.Pinned}
	unpinned := cover.Rule{
		Target: "cel", Position: spec.Position{File: "crd.yaml", Line: 9}, Object: "Kiln", Path: "spec.fuel",
		Rule: strings.Repeat("self != '' && ", 60) + "true", Status: cover.Unpinned,
	}
	for i := range 14 {
		survivor := cover.Weakening{Change: fmt.Sprint("change ", i+1), Fate: cover.Survived}
		unpinned.Weakenings = append(unpinned.Weakenings, survivor)
	}

	return &cover.Report{
		Min:     minimum,
		Rules:   []cover.Rule{pinned, unpinned},
		Summary: cover.Summary{Percent: 50, Rules: map[cover.Status]int{cover.Pinned: 1, cover.Unpinned: 1}},
	}
}

func withFailedCheck() *cover.Report {
	stale := spec.Finding{Kind: spec.FindingStaleGap, Status: spec.StatusFail, Message: "remove the gap"}
	return &cover.Report{Check: &spec.Report{Findings: []spec.Finding{stale}}}
}

func TestJSONHasTheStatusAndWhyTheSuiteDidNotHold(t *testing.T) {
	for _, test := range []struct {
		name   string
		report *cover.Report
		want   spec.Status
	}{
		{name: "at the minimum", report: halfPinned(50), want: spec.StatusPass},
		{name: "below the minimum", report: halfPinned(51), want: spec.StatusFail},
		{name: "a suite that does not hold", report: withFailedCheck(), want: spec.StatusError},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got struct {
				Status spec.Status
				Check  json.RawMessage
			}
			if err := json.Unmarshal([]byte(writtenAs(t, report.JSON, test.report, false)), &got); err != nil {
				t.Fatal(err)
			}

			var wantCheck strings.Builder
			if test.report.Check != nil {
				if err := report.Write(&wantCheck, report.JSON, test.report.Check, report.Options{}); err != nil {
					t.Fatal(err)
				}
			}

			if got.Status != test.want {
				t.Errorf("status is %q, want %s", got.Status, test.want)
			}
			unindented := strings.ReplaceAll(string(got.Check), "\n  ", "\n")
			if unindented != strings.TrimSpace(wantCheck.String()) {
				t.Errorf("check is %q, want %q", unindented, wantCheck.String())
			}
		})
	}
}

func TestWhatEachFormatTells(t *testing.T) {
	wholeRule := halfPinned(0).Rules[1].Rule

	for _, test := range []struct {
		name    string
		format  report.Format
		report  *cover.Report
		verbose bool
		says    string
	}{
		{"no verdict without a minimum", report.Text, halfPinned(0), false, "\n\n1 of 2 rules pinned (50%);"},
		{"a verdict with one", report.Text, halfPinned(50), false, "\n\nPASS  1 of 2 rules pinned (50%);"},
		{"the first survivors", report.Text, halfPinned(0), false, "change 12\n    and 2 more, which --verbose"},
		{"every survivor when verbose", report.Text, halfPinned(0), true, "    survived  change 14\n"},
		{"the whole rule when verbose", report.Text, halfPinned(0), true, wholeRule + "\n"},
		{"advice at the minimum", report.GitHub, halfPinned(50), false, "::notice file=crd.yaml,line=9,"},
		{"an error below it", report.GitHub, halfPinned(51), false, "::error file=crd.yaml,line=9,"},
		{"a test for the pinned rule", report.JUnit, halfPinned(50), false, `tests="1" failures="0"`},
		{"failures for the unpinned rule and the gate", report.JUnit, halfPinned(51), false, `tests="3" failures="2"`},
		{"every survivor on the page", report.HTML, halfPinned(0), false, "survived  change 14</pre>"},
		{"the whole rule on the page", report.HTML, halfPinned(0), false, html.EscapeString(wholeRule)},
		{"no verdict on the page without a minimum", report.HTML, halfPinned(0), false, "<h1><span>1 of 2 rules"},
		{"the failed check on the page", report.HTML, withFailedCheck(), false, "<p>remove the gap</p>"},
		{"the failed check in Text", report.Text, withFailedCheck(), false, "fail: remove the gap"},
		{"the failed check in Markdown", report.Markdown, withFailedCheck(), false, "fail: remove the gap"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := writtenAs(t, test.format, test.report, test.verbose); !strings.Contains(got, test.says) {
				t.Errorf("%q is not in:\n%s", test.says, got)
			}
		})
	}
}
