package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/spec"
)

// entry is a case to show, and how many more have nothing to add to its error.
type entry struct {
	spec.Result
	alike int
}

// entries returns the cases that need a reader, in their order.
func (v view) entries() []entry {
	var entries []entry
	first := map[string]int{}
	for _, result := range v.report.Cases {
		if result.Status == spec.StatusPass || (result.Status == spec.StatusGap && !v.verbose) {
			continue
		}
		key := v.onlyError(result)
		if i, seen := first[key]; seen && key != "" {
			entries[i].alike++
			continue
		}
		first[key] = len(entries)
		entries = append(entries, entry{Result: result})
	}
	return entries
}

// onlyError identifies a case's errors. It is empty where the case has more to
// tell, or is itself at fault and so must be named.
func (v view) onlyError(result spec.Result) string {
	var key strings.Builder
	for _, target := range v.report.Targets {
		outcome := result.Outcomes[target.Name]
		switch status := statusOn(result, target.Name); {
		case status == spec.StatusFail || outcome.Fault == spec.FaultCase:
			return ""
		case status == spec.StatusError:
			fmt.Fprintf(&key, "%q %q ", target.Name, outcome.Message)
		}
	}
	return key.String()
}

// statusOn returns how a case ended on one target.
func statusOn(result spec.Result, target string) spec.Status {
	if verdict := result.Outcomes[target].Verdict; verdict != spec.Accepted && verdict != spec.Rejected {
		return spec.StatusError
	}
	var excused []bool
	for _, difference := range result.Differences {
		if difference.Target == target {
			excused = append(excused, difference.Excused())
		}
	}
	for _, failure := range result.Failures {
		if failure.Target == target {
			excused = append(excused, failure.Excused())
		}
	}
	switch {
	case slices.Contains(excused, false):
		return spec.StatusFail
	case len(excused) > 0:
		return spec.StatusGap
	}
	return spec.StatusPass
}
