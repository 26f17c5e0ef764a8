// Package report renders what a run found.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/unhook/unhook/spec"
)

// Format is a kind of report.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
)

// Options change how a report reads.
type Options struct {
	// Color allows terminal colours in Text.
	Color bool
	// Verbose adds the calls to each webhook and policy, and the manifests that were passed over.
	Verbose bool
}

// Write renders a report.
func Write(w io.Writer, format Format, report *spec.Report, _ Options) error {
	if format == JSON {
		return json.NewEncoder(w).Encode(report)
	}
	var out strings.Builder
	counts := map[spec.Status]int{}
	for _, result := range report.Cases {
		if counts[result.Status]++; !result.Status.Holds() && counts[result.Status] <= 100 && result.Outcomes[report.Targets[0].Name].Fault != spec.FaultTarget {
			out.WriteString(Case(report, result) + "\n")
		}
	}
	for _, finding := range report.Findings {
		out.WriteString(Finding(finding) + "\n")
	}
	_, err := fmt.Fprintln(w, out.String(), counts)
	return err
}

// Case returns one case as Text shows it, starting with its file:line.
func Case(report *spec.Report, result spec.Result) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n", result.Position, result.Name)
	for _, target := range report.Targets {
		outcome := result.Outcomes[target.Name]
		fmt.Fprintf(&out, "    %-8s %s %s %.600s\n", target.Name, outcome.Verdict, outcome.Layer, outcome.Message)
	}
	for _, difference := range result.Differences {
		if !difference.Excused() {
			fmt.Fprintf(&out, "  %s.\n", difference.Message)
		}
	}
	for _, failure := range result.Failures {
		if !failure.Excused() {
			fmt.Fprintf(&out, "  %s.\n", failure.Message)
		}
	}
	return out.String()
}

// Finding returns one finding as Text shows it.
func Finding(finding spec.Finding) string {
	return fmt.Sprintf("%s: %s: %s: %s", finding.Position, finding.Status, finding.Target, finding.Message)
}
