package matrix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// Check runs a suite on each of the versions, such as "1.30", and tabulates the reports.
// The versions take turns, since each target has a server of its own.
func Check(
	ctx context.Context, suite *spec.Suite, versions []string, engineFor func(kubernetes string) spec.Engine,
	options ...spec.RunOption,
) (*Table, error) {
	suite = manifest.Snapshot(ctx, suite)

	var runs []Run
	for _, kubernetes := range lists.Distinct(versions) {
		report, err := spec.Run(ctx, suite, engineFor(kubernetes), options...)
		if err != nil {
			return nil, err
		}
		runs = append(runs, Run{kubernetes, report})
	}

	return New(suite, runs)
}

// New tabulates reports that [spec.Run] made of suite. It changes none of them.
func New(suite *spec.Suite, runs []Run) (*Table, error) {
	runs, err := oldestFirst(suite, runs)
	if err != nil {
		return nil, err
	}

	table := &Table{Targets: lists.Map(suite.Targets, func(t spec.Target) Target { return Target{Name: t.Name} })}
	for _, run := range runs {
		report, err := withoutAbsent(suite, run.Report)
		if err != nil {
			return nil, err
		}
		table.Runs = append(table.Runs, Run{run.Kubernetes, report})

		for i, ran := range run.Report.Targets {
			cell := Cell{Kubernetes: run.Kubernetes, State: stateOf(run.Report, ran)}
			if ran.Err != nil {
				cell.Reason = ran.Err.Error()
			}
			table.Targets[i].add(cell)
		}
	}

	return table, nil
}

func (t *Target) add(cell Cell) {
	t.Cells = append(t.Cells, cell)

	if cell.State != Holds {
		t.Since = ""
	} else if t.Since == "" {
		t.Since = cell.Kubernetes
	}
}

// oldestFirst sorts the runs, and refuses one that is not of the suite.
func oldestFirst(suite *spec.Suite, runs []Run) ([]Run, error) {
	if len(runs) == 0 {
		return nil, errors.New("there is no run to tabulate")
	}
	sameName := func(ran spec.TargetReport, target spec.Target) bool { return ran.Name == target.Name }

	for _, run := range runs {
		if _, err := version.ParseGeneric(run.Kubernetes); err != nil {
			return nil, err
		}

		report := run.Report
		if report == nil || len(report.Cases) != len(suite.Cases) ||
			!slices.EqualFunc(report.Targets, suite.Targets, sameName) {
			return nil, fmt.Errorf("the report on %s is not of this suite", run.Kubernetes)
		}
	}

	return slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int {
		order, _ := version.MustParseGeneric(a.Kubernetes).Compare(b.Kubernetes) // both were parsed above
		return order
	}), nil
}

func stateOf(report *spec.Report, target spec.TargetReport) State {
	hasFinding := func(is func(spec.Finding) bool) bool {
		return slices.ContainsFunc(report.Findings, func(f spec.Finding) bool {
			return f.Target == target.Name && is(f)
		})
	}
	isDropped := func(f spec.Finding) bool { return f.Kind == spec.FindingDropped }
	// A stale gap fails the run, but it is the suite that is wrong, not the target.
	failsTarget := func(f spec.Finding) bool { return !f.Status.Holds() && f.Kind != spec.FindingStaleGap }

	switch {
	case errors.Is(target.Err, spec.ErrNotServed):
		return NotServed
	case errors.Is(target.Err, spec.ErrRefused):
		return Refused
	case provesNothing(report, target):
		return Errored
	case hasFinding(isDropped):
		return Dropped
	case provesNothing(report, report.Targets[0]):
		return NoBaseline
	case anyCaseIs(report, target, spec.StatusFail) || hasFinding(failsTarget):
		return Differs
	}
	return Holds
}

// provesNothing reports whether a target lacks an answer, or gave answers that are too
// doubtful even to differ. A dangling registration is a doubt that only fails.
func provesNothing(report *spec.Report, target spec.TargetReport) bool {
	isError := func(f spec.Finding) bool { return f.Target == target.Name && f.Status == spec.StatusError }

	return slices.ContainsFunc(report.Findings, isError) || anyCaseIs(report, target, spec.StatusError)
}

func anyCaseIs(report *spec.Report, target spec.TargetReport, status spec.Status) bool {
	return slices.ContainsFunc(report.Cases, func(r spec.Result) bool { return r.StatusOf(target.Name) == status })
}

func isPresent(target spec.TargetReport) bool {
	return !errors.Is(target.Err, spec.ErrNotServed) && !errors.Is(target.Err, spec.ErrRefused)
}

// withoutAbsent judges the cases again, as if the suite had only the targets that this version can run.
func withoutAbsent(suite *spec.Suite, whole *spec.Report) (*spec.Report, error) {
	report := &spec.Report{Suite: whole.Suite, Targets: lists.Filter(whole.Targets, isPresent)}
	if len(report.Targets) == len(whole.Targets) {
		return whole, nil
	}

	names := lists.Map(report.Targets, func(ran spec.TargetReport) string { return ran.Name })
	report.Findings = lists.Filter(whole.Findings, func(finding spec.Finding) bool {
		return finding.Target == "" || slices.Contains(names, finding.Target)
	})
	if !isPresent(whole.Targets[0]) {
		return report, nil // with nothing to compare with, no case has a result
	}

	present, err := suite.Select(names...)
	if err != nil {
		return nil, err
	}

	// Every run lists every gap, so that an index means the same on each version.
	present.Gaps, report.Gaps = suite.Gaps, whole.Gaps

	var kubernetes string
	for i, ran := range report.Targets {
		if present.Targets[i].Recording == "" && ran.Kubernetes != "" {
			kubernetes = ran.Kubernetes
		}
	}

	for i, result := range whole.Cases {
		outcomes := map[string]spec.Outcome{}
		for _, name := range names {
			outcomes[name] = result.Outcomes[name]
		}
		report.Cases = append(report.Cases, present.Judge(suite.Cases[i], outcomes, kubernetes))
	}

	return report, nil
}
