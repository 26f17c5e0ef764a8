// Package describe puts the results of a run into words and tables, as a [document.Document].
//
// [Run.Report] describes a whole report. A feature that has more or less to tell takes
// the steps itself: it makes a [Case] of each result with [Run.Case], or with [Passed]
// for a test that has no result, and hands them with its findings to [Run.Document].
package describe

import (
	"fmt"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Run is what results refer to: their suite, its targets and its gaps.
type Run struct {
	// Suite is the suite's file, if it has one.
	Suite string
	// Targets holds the baseline first.
	Targets []spec.TargetReport
	Gaps    []spec.GapUse
	// GapsCount names what the gaps count, if that is not cases.
	GapsCount string
	Account   spec.Account
	// NotShown is as in [spec.Report].
	NotShown []spec.Finding
	// Verbose shows the cases that a gap excuses, the manifests that were skipped, and all that is not shown.
	Verbose bool
	// Page adds what only the page has room for: requests, the cases that a gap excuses, and those
	// that pass and show a rejection.
	Page bool
}

// RunOf returns the run of a report.
func RunOf(report *spec.Report, verbose bool) Run {
	return Run{
		Suite: report.Suite, Targets: report.Targets, Gaps: report.Gaps, Account: report.Account,
		NotShown: report.NotShown, Verbose: verbose,
	}
}

// Report describes all of a report.
func (r Run) Report(report *spec.Report) *document.Document {
	cases := r.Cases(report)
	if len(report.Times) == len(cases) {
		for i := range cases {
			cases[i].Time = report.Times[i]
		}
	}

	return r.Document(report.Status(), cases, lists.Map(report.Findings, Finding))
}

// Finding describes a finding.
func Finding(finding spec.Finding) document.Finding {
	return document.Finding{
		Position: finding.Position,
		Status:   finding.Status,
		Kind:     string(finding.Kind),
		Target:   finding.Target,
		Message:  finding.Message,
	}
}

// NotShown describes what a run does not show. It keeps an empty list, which is
// to be told, apart from the nil of a report that does not know.
func NotShown(findings []spec.Finding) []document.Finding {
	if findings == nil {
		return nil
	}
	return append([]document.Finding{}, lists.Map(findings, Finding)...)
}

// Document lists cases and findings, and sums them up in tables and a headline with the given status.
func (r Run) Document(status spec.Status, cases []Case, findings []document.Finding) *document.Document {
	files := lists.Distinct(lists.Map(cases, func(c Case) string { return c.Position.File }))
	topics := topicNames(r.Suite, files)

	entries := foldRepeatedErrors(cases)
	for i, entry := range entries {
		entries[i].Topic = topics[entry.Position.File]
	}

	d := &document.Document{
		Name:     "unhook",
		Subject:  r.Subject(),
		Headline: document.Headline{Status: status, Summary: r.summary(cases, findings)},
		Entries:  entries,
		Findings: findings,
		Source:   r.Source(),
		Summary:  []document.Table{r.topicTable(files, topics, cases)},
		Appendix: []document.Table{r.callTable(), r.skippedTable()},
		NotShown: NotShown(r.NotShown),
		Verbose:  r.Verbose,
	}

	if r.Page {
		d.Excuses = []document.Table{r.gapTable(), r.waiverTable()}
	} else {
		d.Summary = append(d.Summary, r.gapTable())
	}
	return d
}

// Subject returns such as "unhook.yaml: cel, policy against webhook".
func (r Run) Subject() string {
	names := lists.Map(r.Targets, func(target spec.TargetReport) string { return target.Name })

	switch len(names) {
	case 0:
		return r.Suite
	case 1:
		return wording.Join(": ", r.Suite, names[0]+" alone")
	}
	return wording.Join(": ", r.Suite, strings.Join(names[1:], ", ")+" against "+names[0])
}

// foldRepeatedErrors returns the entries of the cases, in which each error is told
// once: a webhook that has died ends a thousand cases in the same words.
func foldRepeatedErrors(cases []Case) []document.Entry {
	entries := make([]document.Entry, len(cases))
	firstWith := map[string]int{}
	repeats := map[int]int{}

	for i, c := range cases {
		entries[i] = c.Entry
		if c.Folded || c.onlyErrors == "" {
			continue
		}

		if first, seen := firstWith[c.onlyErrors]; seen {
			entries[i].Folded = true
			repeats[first]++
		} else {
			firstWith[c.onlyErrors] = i
		}
	}

	for first, count := range repeats {
		entries[first].StandsFor = fmt.Sprintf("The same error ends %s.", wording.Count(count, "more case"))
	}
	return entries
}

// summary returns such as "4 cases: 3 pass, 1 fail; 1 finding to mend (inprocess 1.37)".
func (r Run) summary(cases []Case, findings []document.Finding) string {
	all, schemaOnly := tally{}, 0
	for _, c := range cases {
		all[c.Status]++
		if c.schemaOnly {
			schemaOnly++
		}
	}

	byStatus := all.list(spec.StatusPass, spec.StatusGap, spec.StatusFail, spec.StatusError)
	summary := wording.Join(": ", wording.Count(len(cases), "case"), byStatus)
	if schemaOnly > 0 {
		summary += fmt.Sprintf("; only the schema decided %d", schemaOnly)
	}

	failing := lists.Filter(findings, func(finding document.Finding) bool { return !finding.Status.Holds() })
	if len(failing) > 0 {
		summary += "; " + wording.Count(len(failing), "finding") + " to mend"
	}

	servers := lists.Map(r.Targets, func(target spec.TargetReport) string {
		return wording.Join(" ", target.Engine, target.Kubernetes)
	})
	if list := wording.Join(", ", lists.Distinct(servers)...); list != "" {
		summary += " (" + list + ")"
	}

	return summary
}

// tally counts statuses.
type tally map[spec.Status]int

// list returns such as "3 pass, 1 fail", of the given statuses that occur.
func (t tally) list(statuses ...spec.Status) string {
	var parts []string
	for _, status := range statuses {
		if t[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", t[status], status))
		}
	}
	return strings.Join(parts, ", ")
}
