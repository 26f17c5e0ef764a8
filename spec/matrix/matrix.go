// Package matrix sets the runs of one suite on several versions of Kubernetes
// side by side, and says from which version each candidate can replace the baseline.
package matrix

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/spec"
)

// Run is a suite's report on one version.
type Run struct {
	// Kubernetes is the version that was asked for, such as 1.30.
	Kubernetes string
	Report     *spec.Report
}

// Table is how each target fared on each version. It is plain data; package spec/report renders it.
type Table struct {
	// Runs holds the oldest version first. Each report leaves out the targets that
	// its version refuses or does not serve.
	Runs []Run
	// Targets holds the baseline first.
	Targets []Target
}

// Target is how one target fared.
type Target struct {
	Name string `json:"name"`
	// Cells has one for each of the table's runs.
	Cells []Cell `json:"cells"`
	// Since is the oldest version on which the target holds, as it does on every
	// later one tried. It is empty if there is none.
	Since string `json:"since,omitempty"`
}

// Cell is how one target fared on one version.
type Cell struct {
	Kubernetes string `json:"kubernetes"`
	State      State  `json:"state"`
	// Reason is why the target did not start.
	Reason string `json:"reason,omitempty"`
}

// State is what a cell says.
type State string

// The states.
const (
	// Holds means that the target gives what the cases expect and what the baseline gives, gaps aside.
	Holds State = "holds"
	// Differs means that it does not.
	Differs State = "differs"
	// Dropped means that the server takes a CRD and ignores its CEL rules.
	Dropped State = "rules silently dropped"
	// Refused means that the server refuses a CRD or a policy.
	Refused State = "CRD refused"
	// NotServed means that the server lacks an API that the target needs.
	NotServed State = "not served"
	// NoBaseline means that the target ran, and the baseline gave nothing to compare it with.
	NoBaseline State = "no baseline"
	// Errored means that an answer is lacking for any other reason.
	Errored State = "error"
)

// New tabulates reports that [spec.Run] made of suite. It changes none of them.
func New(suite *spec.Suite, runs []Run) (*Table, error) {
	if len(runs) == 0 {
		return nil, errors.New("there is no run to tabulate")
	}
	versions := map[string]*version.Version{}
	for _, run := range runs {
		var err error
		if versions[run.Kubernetes], err = version.ParseGeneric(run.Kubernetes); err != nil {
			return nil, err
		}
		sameName := func(ran spec.TargetReport, target spec.Target) bool { return ran.Name == target.Name }
		if run.Report == nil || len(run.Report.Cases) != len(suite.Cases) || !slices.EqualFunc(run.Report.Targets, suite.Targets, sameName) {
			return nil, fmt.Errorf("the report on %s is not of this suite", run.Kubernetes)
		}
	}
	runs = slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int {
		order, _ := versions[a.Kubernetes].Compare(b.Kubernetes) // it was parsed above
		return order
	})
	table := &Table{Targets: make([]Target, len(suite.Targets))}
	for _, run := range runs {
		table.Runs = append(table.Runs, Run{run.Kubernetes, withoutAbsent(suite, run.Report)})
		for i, ran := range run.Report.Targets {
			cell := Cell{Kubernetes: run.Kubernetes, State: stateOf(run.Report, i)}
			if ran.Err != nil {
				cell.Reason = ran.Err.Error()
			}
			target := &table.Targets[i]
			target.Name, target.Cells = ran.Name, append(target.Cells, cell)
			if cell.State != Holds {
				target.Since = ""
			} else if target.Since == "" {
				target.Since = run.Kubernetes
			}
		}
	}
	return table, nil
}

// Status fails if anything that ran fails, or if a target has no Since.
// A version that refuses a target, or does not serve it, is no failure in itself.
func (t *Table) Status() spec.Status {
	var all spec.Report
	for _, run := range t.Runs {
		all.Findings = append(all.Findings, spec.Finding{Status: run.Report.Status()})
	}
	for _, target := range t.Targets {
		if target.Since == "" || slices.ContainsFunc(target.Cells, func(cell Cell) bool { return cell.State == Dropped }) {
			all.Findings = append(all.Findings, spec.Finding{Status: spec.StatusFail})
		}
	}
	return all.Status()
}

func absent(target spec.TargetReport) bool {
	return errors.Is(target.Err, spec.ErrNotServed) || errors.Is(target.Err, spec.ErrRefused)
}

func stateOf(report *spec.Report, index int) State {
	switch err := report.Targets[index].Err; {
	case errors.Is(err, spec.ErrNotServed):
		return NotServed
	case errors.Is(err, spec.ErrRefused):
		return Refused
	case errored(report, index):
		return Errored
	}
	name := report.Targets[index].Name
	found := func(is func(spec.Finding) bool) bool {
		return slices.ContainsFunc(report.Findings, func(f spec.Finding) bool { return f.Target == name && is(f) })
	}
	differs := func(result spec.Result) bool {
		return slices.ContainsFunc(result.Differences, func(d spec.Difference) bool { return d.Target == name && !d.Excused() }) ||
			slices.ContainsFunc(result.Failures, func(f spec.Failure) bool { return f.Target == name && !f.Excused() })
	}
	switch {
	case found(func(f spec.Finding) bool { return f.Kind == spec.FindingDropped }):
		return Dropped
	case errored(report, 0):
		return NoBaseline
	// A stale gap fails the run, but it is the suite that is wrong, not the target.
	case slices.ContainsFunc(report.Cases, differs) || found(func(f spec.Finding) bool { return !f.Status.Holds() && f.Kind != spec.FindingStaleGap }):
		return Differs
	}
	return Holds
}

func errored(report *spec.Report, index int) bool {
	name := report.Targets[index].Name
	return slices.ContainsFunc(report.Findings, func(f spec.Finding) bool { return f.Target == name && f.Status == spec.StatusError }) ||
		slices.ContainsFunc(report.Cases, func(result spec.Result) bool { return result.Outcomes[name].Verdict == spec.Errored })
}

// withoutAbsent judges the cases again, as if the suite had only the targets that this version can run.
func withoutAbsent(suite *spec.Suite, whole *spec.Report) *spec.Report {
	if !slices.ContainsFunc(whole.Targets, absent) {
		return whole
	}
	report, present := &spec.Report{Suite: whole.Suite, Gaps: whole.Gaps}, *suite
	present.Targets = nil
	var kubernetes string
	for i, ran := range whole.Targets {
		if absent(ran) {
			continue
		}
		report.Targets, present.Targets = append(report.Targets, ran), append(present.Targets, suite.Targets[i])
		if suite.Targets[i].Recording == "" && ran.Kubernetes != "" {
			kubernetes = ran.Kubernetes
		}
	}
	for _, finding := range whole.Findings {
		if !slices.ContainsFunc(whole.Targets, func(ran spec.TargetReport) bool { return ran.Name == finding.Target && absent(ran) }) {
			report.Findings = append(report.Findings, finding)
		}
	}
	if absent(whole.Targets[0]) {
		report.Gaps = nil
		return report // with nothing to compare with, no case has a result
	}
	for i, result := range whole.Cases {
		outcomes := map[string]spec.Outcome{}
		for _, target := range present.Targets {
			outcomes[target.Name] = result.Outcomes[target.Name]
		}
		report.Cases = append(report.Cases, present.Judge(suite.Cases[i], outcomes, kubernetes))
	}
	return report
}
