package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
)

// How much of one case is shown. JSON has the rest.
const (
	maxMessageBytes = 600
	maxListed       = 12
	// An error may quote the last lines of a program's output.
	maxErrorBytes = 6000
)

// short makes a message fit for one line.
func short(text string) string { return safetext.Line(safetext.Cut(text, maxMessageBytes)) }

// firstOf keeps the first lines, and counts the others.
func firstOf(lines []string, limit int) []string {
	if len(lines) <= limit+1 {
		return lines
	}
	return append(lines[:limit:limit], fmt.Sprintf("… and %d more", len(lines)-limit))
}

// joinPresent joins the parts that are not empty.
func joinPresent(separator string, parts ...string) string {
	var present []string
	for _, part := range parts {
		if part != "" {
			present = append(present, part)
		}
	}
	return strings.Join(present, separator)
}

func (v view) entry(e entry) string {
	heading := short(joinPresent(": ", e.String(), e.Name))
	if heading != "" {
		heading = v.paint(inBold, heading) + "\n"
	}
	return heading + v.answers(e.Result) + v.explanation(e)
}

// answers gives a line to each target, and more for further errors and warnings.
func (v view) answers(result spec.Result) string {
	var rows [][]tableCell
	for _, target := range v.report.Targets {
		outcome := result.Outcomes[target.Name]
		verdict := tableCell{text: string(cmp.Or(outcome.Verdict, spec.Errored)), ink: inkFor[statusOn(result, target.Name)]}
		rows = append(rows, []tableCell{{text: target.Name}, verdict, {}})
		for i, detail := range details(outcome) {
			if i > 0 {
				rows = append(rows, make([]tableCell, 3))
			}
			rows[len(rows)-1][2].text = detail
		}
	}
	return v.aligned("    ", rows)
}

func details(outcome spec.Outcome) []string {
	if outcome.Verdict != spec.Accepted && outcome.Verdict != spec.Rejected {
		return strings.Split(safetext.Lines(safetext.Cut(strings.TrimSpace(outcome.Message), maxErrorBytes)), "\n")
	}
	var layer string
	if outcome.Layer == spec.LayerSchema || outcome.Layer == spec.LayerDecode {
		layer = "(" + string(outcome.Layer) + ") "
	}
	var causes, warnings []string
	for _, cause := range outcome.Errors {
		if cause.Crashed {
			causes = append(causes, "(crash) "+cause.String())
		} else {
			causes = append(causes, layer+cause.String())
		}
	}
	if causes == nil && outcome.Message != "" {
		causes = []string{layer + outcome.Message}
	}
	for _, warning := range outcome.Warnings {
		warnings = append(warnings, "warning: "+warning)
	}
	lines := append(firstOf(causes, maxListed), firstOf(warnings, maxListed)...)
	for i, line := range lines {
		lines[i] = short(line)
	}
	return lines
}

func (v view) explanation(e entry) string {
	var blocks []string
	for _, r := range v.remarks(e.Result) {
		block := safetext.Line(joinPresent(" ", strings.TrimSuffix(safetext.Cut(r.what, maxMessageBytes), ".")+".", safetext.Cut(r.advice, maxMessageBytes)))
		if r.stored != nil {
			block += "\n      " + strings.Join(v.storedDiff(*r.stored), "\n      ")
		}
		blocks = append(blocks, block)
	}
	if blocks = firstOf(blocks, maxListed); e.alike > 0 {
		blocks = append(blocks, fmt.Sprintf("The same error ends %s.", counted(e.alike, "more case")))
	}
	if len(blocks) == 0 {
		return ""
	}
	return "  " + strings.Join(blocks, "\n  ") + "\n"
}

func (v view) finding(finding spec.Finding) string {
	label := "advice"
	if !finding.Status.Holds() {
		label = v.paint(inkFor[finding.Status], string(finding.Status))
	}
	message := strings.ReplaceAll(safetext.Lines(safetext.Cut(strings.TrimSpace(finding.Message), maxErrorBytes)), "\n", "\n    ")
	return joinPresent(": ", short(finding.String()), label, short(finding.Target), message)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
