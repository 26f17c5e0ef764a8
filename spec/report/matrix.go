package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/matrix"
)

// WriteMatrix renders a suite's runs on several versions of Kubernetes.
func WriteMatrix(w io.Writer, format Format, table *matrix.Table, options Options) error {
	if format == JSON {
		return document.WriteJSON(w, matrixJSON(table))
	}
	return write(w, format, matrixDocument(table, format, options), options)
}

func matrixDocument(table *matrix.Table, format Format, options Options) *document.Document {
	d := &document.Document{Name: "versions", Summary: []document.Table{grid(table)}, Conclusions: conclusions(table)}
	d.Source, d.NotShown, d.Verbose = joinedSource(table), joinedNotShown(table), options.Verbose

	cases := 0
	for i, run := range table.Runs {
		part := versionPart(table, i, runOf(run.Report, format, options))
		d.Parts, d.Subject = append(d.Parts, part), part.Document.Subject
		cases = max(cases, len(run.Report.Cases))
	}

	d.Headline = document.Headline{
		Status:  table.Status(),
		Summary: wording.Count(cases, "case") + " on " + wording.Count(len(table.Runs), "version"),
	}
	return d
}

// versionPart tells of one run. Unless it is verbose, a reader is shown only why targets did not
// start and what fails, and none of the cases that only show again that rules were dropped.
func versionPart(table *matrix.Table, index int, run describe.Run) document.Part {
	version, report, verbose := table.Runs[index].Kubernetes, table.Runs[index].Report, run.Verbose
	part := document.Part{Title: "Kubernetes " + version, Label: version}

	var enforcing []string
	for _, target := range table.Targets {
		cell := target.Cells[index]
		switch cell.State {
		case matrix.Refused, matrix.NotServed:
			part.Absences = append(part.Absences, document.Finding{
				Status: spec.StatusPass, Kind: string(cell.State), Target: target.Name, Message: cell.Reason,
			})
		case matrix.Dropped:
		default:
			enforcing = append(enforcing, target.Name)
		}
	}

	// What fails is told under its version, and not only at the end.
	run.NotShown = lists.Filter(run.NotShown, func(finding spec.Finding) bool { return finding.Status.Holds() })

	cases := run.Cases(report)
	for i, result := range report.Cases {
		fails := slices.ContainsFunc(enforcing, func(target string) bool { return !result.StatusOf(target).Holds() })
		if !fails && !verbose {
			cases[i].Folded = true
		}
	}

	findings := lists.Map(report.Findings, describe.Finding)
	for i, finding := range report.Findings {
		findings[i].Folded = isMinor(finding) && !verbose
	}

	part.Document = run.Document(report.Status(), cases, findings)
	part.Document.Source = document.Source{} // the whole tells it once
	return part
}

// isMinor reports whether a finding is advice that takes nothing from a cell's "holds". That a manifest
// ran at another apiVersion, or that no case reached a policy, limits what the cell proves.
func isMinor(finding spec.Finding) bool {
	return finding.Status.Holds() && finding.Kind != spec.FindingTranslated && finding.Kind != spec.FindingUnreached
}

var toneOfState = map[matrix.State]document.Tone{
	matrix.Holds:   document.Good,
	matrix.Differs: document.Bad,
	matrix.Dropped: document.Bad,
	matrix.Errored: document.Bad,
}

// grid has a row for each version, and a column for each target.
func grid(table *matrix.Table) document.Table {
	grid := document.Table{Header: []string{"kubernetes"}}
	for _, run := range table.Runs {
		grid.Rows = append(grid.Rows, document.Cells(run.Kubernetes))
	}

	for _, target := range table.Targets {
		grid.Header = append(grid.Header, target.Name)
		for i, cell := range target.Cells {
			grid.Rows[i] = append(grid.Rows[i], document.Cell{Text: string(cell.State), Tone: toneOfState[cell.State]})
		}
	}

	return grid
}

// conclusions says from which version each target serves, and on what terms.
func conclusions(table *matrix.Table) []document.Finding {
	var findings []document.Finding
	for i, target := range table.Targets {
		baseline, isBaseline := table.Targets[0].Name, i == 0
		does, doesNot := "can replace "+baseline, "cannot replace "+baseline
		if isBaseline {
			does, doesNot = "holds", "does not hold"
		}

		runs := decidingRuns(table, target)
		translation := rewriteSentences(runs, target.Name)
		finding := document.Finding{Kind: "oldest version", Target: target.Name}

		switch {
		case target.Since == "":
			finding.Status = spec.StatusFail
			finding.Message = wording.Join(" ",
				fmt.Sprintf("%s %s on %s, the newest version tried.", target.Name, doesNot, runs[0].Kubernetes),
				translation)
		case isBaseline && len(table.Targets) > 1 && translation == "":
			continue // beside candidates, a baseline that holds as it is written is no news
		default:
			finding.Status = spec.StatusPass
			finding.Message = wording.Join(" ",
				fmt.Sprintf("%s %s from Kubernetes %s.", target.Name, does, target.Since),
				openSentence(runs),
				flagSentences(runs, target.Name),
				translation)
		}

		findings = append(findings, finding)
	}
	return findings
}

// decidingRuns returns the runs that a target's conclusion speaks of: those
// from its oldest version on, or else the newest alone.
func decidingRuns(table *matrix.Table, target matrix.Target) []matrix.Run {
	first := slices.IndexFunc(table.Runs, func(run matrix.Run) bool { return run.Kubernetes == target.Since })
	if first < 0 {
		first = len(table.Runs) - 1
	}
	return table.Runs[first:]
}

// openSentence keeps a conclusion from speaking for the rules that no case shows.
func openSentence(runs []matrix.Run) string {
	newest := runs[len(runs)-1].Report

	open := newest.Count(spec.RejectionUnreached) + newest.Count(spec.RejectionMasked)
	if open == 0 {
		return ""
	}
	return fmt.Sprintf("That leaves out %s of which the cases show nothing.", wording.Count(open, "rejection"))
}

// flagSentences gives the flags with which a target's servers ran. They go together:
// with a gate and not its API, kube-apiserver never becomes ready.
func flagSentences(runs []matrix.Run, target string) string {
	needs := overVersions(runs, func(report *spec.Report) []string {
		// A run's report lacks the targets that its version cannot start, so only a name finds one.
		ran, _ := report.Target(target)
		flags := wording.Join(" ", flag("feature-gates", ran.FeatureGates), flag("runtime-config", ran.RuntimeConfig))
		if flags == "" {
			return nil
		}
		return []string{flags}
	})

	return strings.Join(lists.Map(needs, func(need sighting[string]) string {
		return fmt.Sprintf("On %s kube-apiserver needs %s.", need.when(), need.what)
	}), " ")
}

func flag(name string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	return "--" + name + "=" + strings.Join(values, ",")
}

// rewriteSentences says on which versions a target's manifests did not run as they
// are written. By default a cluster of such a version refuses them.
func rewriteSentences(runs []matrix.Run, target string) string {
	rewrites := overVersions(runs, func(report *spec.Report) []string {
		translated := lists.Filter(report.FindingsOf(spec.FindingTranslated), func(finding spec.Finding) bool {
			return finding.Target == target
		})

		apiVersions := lists.Distinct(lists.Map(translated, func(f spec.Finding) string { return f.APIVersion }))
		return lists.Map(apiVersions, func(apiVersion string) string {
			alike := lists.Filter(translated, func(f spec.Finding) bool { return f.APIVersion == apiVersion })
			places := lists.Distinct(lists.Map(alike, func(f spec.Finding) string { return f.Position.String() }))

			return fmt.Sprintf("%s would have to be rewritten with %s",
				cmp.Or(wording.Join(", ", places...), "its manifests"), cmp.Or(apiVersion, "another apiVersion"))
		})
	})

	return strings.Join(lists.Map(rewrites, func(rewrite sighting[string]) string {
		return fmt.Sprintf("For %s, %s.", rewrite.when(), rewrite.what)
	}), " ")
}
