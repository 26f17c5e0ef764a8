package hunt_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/report"
)

func TestWhatEachFormatTells(t *testing.T) {
	suite := spec.Suite{Targets: []spec.Target{{Name: "webhook"}, {Name: "cel"}}}
	finding := hunt.Finding{
		Request: spec.Request{Object: json.RawMessage(`{"kind":"Loom","spec":{"width":-1}}`)},
		Base:    json.RawMessage(`{"kind":"Loom","spec":{"width":1}}`),
		Also:    []string{"height", "depth", "weight", "age", "price"},
		Result: suite.Judge(spec.Case{Name: "too narrow"}, map[string]spec.Outcome{
			"webhook": {Verdict: spec.Rejected, Layer: spec.LayerWebhook},
			"cel":     {Verdict: spec.Accepted},
		}, ""),
	}

	passed := hunt.Report{Suite: "unhook.yaml", Targets: []spec.TargetReport{{Name: "webhook"}, {Name: "cel"}}}
	failed, broken := passed, passed
	failed.Findings = []hunt.Finding{finding, finding}
	broken.Problems = []string{"the webhook died"}
	failed.Rejections = []spec.Rejection{{
		Position: spec.Position{File: "loom.go", Line: 9}, Function: "validate", Message: "no width",
		Status: spec.RejectionLost, Case: "too narrow",
	}}

	const request = "the request is {patch: {spec: {width: -1}}}"
	const oneTest = `<testsuites name="unhook" tests="1" failures="0" `

	for _, test := range []struct {
		name    string
		format  report.Format
		found   hunt.Report
		verbose bool
		says    string
		times   int
	}{
		{"each request", report.Text, failed, false, "too narrow\n    | patch: {spec: {width: -1}}\n    webhook", 2},
		{"a shared base once", report.Text, failed, false, "    | object: {kind: Loom, spec: {width: 1}}\n", 1},
		{"the first like faults", report.Text, failed, false, "weight\n  Also: 2 more, which --verbose shows\n", 2},
		{"all of them when verbose", report.Text, failed, true, "  Also: price\n", 2},
		{"a problem", report.Text, broken, false, "unhook.yaml: error: the webhook died\n\nERROR  0 findings", 1},
		{"each request in Markdown", report.Markdown, failed, false, request, 2},
		{"each request in an annotation", report.GitHub, failed, false, request, 2},
		{"a failure for each finding", report.JUnit, failed, false, "<failure ", 2},
		{"one test for a pass", report.JUnit, passed, false, oneTest + `errors="0"`, 1},
		{"no pass beside a problem", report.JUnit, broken, false, oneTest + `errors="1"`, 1},
		{"a rejection", report.Text, failed, false, "\nloom.go:9: lost: validate: no width; case \"too narrow\"\n", 1},
		{"their count", report.Text, failed, false, "\nwebhook: 0 of 1 rejections matched, 1 lost\n\nFAIL", 1},
		{"a rejection's line", report.GitHub, failed, false, "::error file=loom.go,line=9,", 1},
		{"each request on the page", report.HTML, failed, false, "<pre>patch: {spec: {width: -1}}</pre>", 2},
		{"all like faults on the page", report.HTML, failed, false, "<p>Also: price</p>", 2},
		{"a link to a rejection's finding", report.HTML, failed, false, `<a href="#case-1">case: too narrow</a>`, 1},
		{"an index on the page", report.HTML, failed, false, "<h2>Index</h2>", 1},
		{"a problem on the page", report.HTML, broken, false, "<p>the webhook died</p>", 1},
		{"empty lists", report.JSON, passed, false, "\"rejections\": [],\n  \"defaults\": [],", 1},
		{"the status", report.JSON, broken, false, "{\n  \"status\": \"error\",", 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			var out strings.Builder
			if err := hunt.Write(&out, test.format, &test.found, report.Options{Verbose: test.verbose}); err != nil {
				t.Fatal(err)
			}

			if times := strings.Count(out.String(), test.says); times != test.times {
				t.Errorf("%q is there %d times, want %d:\n%s", test.says, times, test.times, out.String())
			}
		})
	}
}
