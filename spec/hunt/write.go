package hunt

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// Write renders what a hunt found. With Verbose, Text cuts no request and no list.
func Write(w io.Writer, format report.Format, found *Report, options report.Options) error {
	asRun := &spec.Report{Suite: found.Suite, Targets: found.Targets}
	switch format {
	case report.JSON:
		return writeHuntJSON(w, found)
	case report.Text:
		_, err := io.WriteString(w, huntText(asRun, found, options.Verbose))
		return err
	}
	// These formats show cases and no requests, so each request goes into its case's last sentence.
	for _, finding := range found.Findings {
		result := finding.Result
		result.Failures = append(result.Failures[:len(result.Failures):len(result.Failures)], spec.Failure{
			Kind: spec.KindVerdict, Message: "the request is " + safetext.Cut(casefile.RequestLine(finding.Base, finding.Request), 1000),
		})
		asRun.Cases = append(asRun.Cases, result)
	}
	if found.Status().Holds() {
		whole := spec.Result{Name: "hunt", Position: spec.Position{File: found.Suite}, Status: spec.StatusPass, Outcomes: map[string]spec.Outcome{}}
		for _, target := range found.Targets {
			whole.Outcomes[target.Name] = spec.Outcome{Verdict: spec.Accepted}
		}
		asRun.Cases = []spec.Result{whole}
	}
	asRun.Findings = []spec.Finding{{Kind: "summary", Position: spec.Position{File: found.Suite}, Status: spec.StatusPass, Message: huntSummary(found)}}
	for _, problem := range found.Problems {
		asRun.Findings = append(asRun.Findings, spec.Finding{Kind: spec.FindingBroken, Position: spec.Position{File: found.Suite}, Status: spec.StatusError, Message: problem})
	}
	return report.Write(w, format, asRun, options)
}

func writeHuntJSON(w io.Writer, found *Report) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(struct {
		Status spec.Status `json:"status"`
		*Report
	}{found.Status(), found})
	if err == nil {
		_, err = w.Write(safetext.JSON(encoded.Bytes()))
	}
	return err
}

func huntText(asRun *spec.Report, found *Report, verbose bool) string {
	var out strings.Builder
	// list shows the first lines, or with --verbose all of them.
	list := func(indent string, lines []string, most int) {
		for i, line := range lines {
			if verbose {
				out.WriteString(safetext.Line(indent+line) + "\n")
			} else if i == most && len(lines) > most+1 {
				fmt.Fprintf(&out, "%s%d more, which --verbose shows\n", indent, len(lines)-most)
				return
			} else {
				out.WriteString(safetext.Line(indent+safetext.Cut(line, 400)) + "\n")
			}
		}
	}
	request := func(base json.RawMessage, request spec.Request) []string {
		return strings.Split(casefile.Request(base, request), "\n")
	}
	var bases []json.RawMessage
	shown := map[string]bool{"": true}
	for _, finding := range found.Findings {
		title, outcomes, _ := strings.Cut(report.Case(asRun, finding.Result), "\n")
		out.WriteString(title + "\n")
		list("    | ", request(finding.Base, finding.Request), 30)
		out.WriteString(outcomes)
		list("  Also: ", finding.Also, 3)
		if out.WriteString("\n"); !shown[string(finding.Base)] {
			shown[string(finding.Base)], bases = true, append(bases, finding.Base)
		}
	}
	for _, base := range bases {
		out.WriteString("The patches above are of this valid\n")
		list("    | ", request(nil, spec.Request{Object: base}), 40)
		out.WriteString("\n")
	}
	for _, problem := range found.Problems {
		out.WriteString(report.Finding(spec.Finding{Kind: spec.FindingBroken, Position: spec.Position{File: asRun.Suite}, Status: spec.StatusError, Message: problem}) + "\n\n")
	}
	word := map[spec.Status]string{spec.StatusPass: "PASS", spec.StatusFail: "FAIL", spec.StatusError: "ERROR"}[found.Status()]
	return out.String() + word + "  " + huntSummary(found) + "\n"
}

func huntSummary(found *Report) string {
	summary := fmt.Sprintf("%s in %d tries with seed %d: %d reached the rules, %d could not be made or had no answer",
		wording.Count(len(found.Findings), "finding"), found.Tries, found.Seed, found.Reached, found.Unanswered)
	if len(found.Targets) == 1 {
		summary += "; with one target nothing is compared, and only crashes are sought"
	}
	if len(found.PassedOver) > 0 {
		summary += "; not hunted, for lack of a case: " + strings.Join(found.PassedOver, ", ")
	}
	if found.Stopped {
		summary += "; stopped early"
	}
	return summary
}
