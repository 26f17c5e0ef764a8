package report_test

import (
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

var tag = regexp.MustCompile(`(?s)<(style|script)>.*?</(style|script)>|<[^>]*>`)

// words returns the text of some HTML, on one line.
func words(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(markup, " "))), " ")
}

// follow returns the words of the case to which the first rejection with a status leads.
func follow(t *testing.T, page, status string) string {
	t.Helper()

	mark := regexp.MustCompile(`class="mark" [^>]*data-status="` + status + `".*href="#([^"]+)"`)
	link := mark.FindStringSubmatch(page)
	if link == nil {
		t.Fatalf("no rejection is %s and has a link", status)
	}
	return words(regexp.MustCompile(`(?s)<details class="entry" id="` + link[1] + `".*?</details>`).FindString(page))
}

func TestEachRejectionLeadsToItsCase(t *testing.T) {
	r := accountedRun()
	for _, result := range r.Cases {
		r.Asked = append(r.Asked, &spec.Case{
			Note:    "About " + result.Name,
			Base:    json.RawMessage(`{"kind":"Kiln","spec":{"heat":1}}`),
			Request: spec.Request{Object: json.RawMessage(`{"kind":"Kiln","spec":{"heat":2}}`)},
		})
	}

	page := render(t, report.HTML, r, report.Options{})

	for status, want := range map[string]string{
		"matched": "# About peat patch: {spec: {heat: 2}} webhook rejected spec.fuel: unknown fuel cel rejected",
		"lost":    "patch: {spec: {heat: 2}} webhook rejected spec.heat: at most 1300 cel fail accepted",
		"gap":     "A gap allows it: No default can.",
	} {
		if got := follow(t, page, status); !strings.Contains(got, want) {
			t.Errorf("%s leads to %q, want %q", status, got, want)
		}
	}

	if times := strings.Count(words(page), "object: {kind: Kiln, spec: {heat: 1}}"); times != 1 {
		t.Errorf("the base is there %d times", times)
	}
	if page != render(t, report.HTML, r, report.Options{Color: true, Folder: "elsewhere"}) {
		t.Error("the same report gave another page")
	}
}

func TestThePageOfOneTargetClaimsNoComparison(t *testing.T) {
	r := accountedRun()
	r.Targets = r.Targets[:1]

	got := words(render(t, report.HTML, r, report.Options{}))

	if !strings.Contains(got, "webhook alone") || strings.Contains(got, "every candidate") {
		t.Error(got)
	}
}

func TestOnTheMatrixsPageARejectionLeadsToItsOwnVersion(t *testing.T) {
	table := tabulate(t, script{version: "1.25", accepts: "cel"}, script{version: "1.30"}, script{version: "1.34"})
	for i, status := range []spec.RejectionStatus{spec.RejectionLost, spec.RejectionMatched, spec.RejectionMatched} {
		run := table.Runs[i].Report
		run.Rejections = []spec.Rejection{rejectionAt(7, status, "at most 1300", run.Cases[0])}
	}

	page := renderMatrix(t, report.HTML, table, report.Options{})

	for status, want := range map[string]string{"lost": "cel fail accepted", "matched": "cel rejected"} {
		if got := follow(t, page, status); !strings.Contains(got, want) {
			t.Errorf("%s leads to %q, want %q", status, got, want)
		}
	}
	if got := words(page); !strings.Contains(got, "Results on 1.30, 1.34") {
		t.Errorf("versions that fared alike share no table: %s", got)
	}
}
