// Package matrix sets the runs of one suite on several versions of Kubernetes
// side by side, and says from which version each candidate can replace the baseline.
package matrix

import (
	"slices"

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
	// its version refuses or does not serve. Without the baseline, it has only cases that fail.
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

// Status fails if anything that ran fails, or if a target has no Since.
// A version that refuses a target, or does not serve it, is no failure in itself.
func (t *Table) Status() spec.Status {
	seen := map[spec.Status]bool{}
	for _, run := range t.Runs {
		seen[run.Report.Status()] = true
	}

	for _, target := range t.Targets {
		has := func(state State) bool {
			return slices.ContainsFunc(target.Cells, func(cell Cell) bool { return cell.State == state })
		}
		if has(Errored) {
			seen[spec.StatusError] = true
		}
		if target.Since == "" || has(Dropped) {
			seen[spec.StatusFail] = true
		}
	}

	for _, status := range []spec.Status{spec.StatusError, spec.StatusFail, spec.StatusGap} {
		if seen[status] {
			return status
		}
	}
	return spec.StatusPass
}
