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
			return nil, fmt.Errorf("the report on %s %w", run.Kubernetes, err)
		}
		table.Runs = append(table.Runs, Run{run.Kubernetes, report})

		for i, ran := range run.Report.Targets {
			cell := Cell{Kubernetes: run.Kubernetes, State: stateOf(suite, run.Report, report, ran)}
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
	sameCase := func(result spec.Result, c spec.Case) bool { return result.Name == c.Name }

	for _, run := range runs {
		if _, err := version.ParseGeneric(run.Kubernetes); err != nil {
			return nil, err
		}

		report := run.Report
		if report == nil || !slices.EqualFunc(report.Cases, suite.Cases, sameCase) ||
			!slices.EqualFunc(report.Targets, suite.Targets, sameName) {
			return nil, fmt.Errorf("the report on %s %w", run.Kubernetes, errOtherSuite)
		}
	}

	return slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int {
		order, _ := version.MustParseGeneric(a.Kubernetes).Compare(b.Kubernetes) // both were parsed above
		return order
	}), nil
}

// stateOf takes a run's report, and the same [withoutAbsent]. Only the latter has run the cases' own checks.
func stateOf(suite *spec.Suite, report, rejudged *spec.Report, target spec.TargetReport) State {
	hasFinding := func(is func(spec.Finding) bool) bool {
		return slices.ContainsFunc(report.Findings, func(f spec.Finding) bool {
			return f.Target == target.Name && is(f)
		})
	}
	isDropped := func(f spec.Finding) bool { return f.Kind == spec.FindingDropped }
	// A stale gap fails the run, but it is the suite that is wrong, not the target.
	failsTarget := func(f spec.Finding) bool { return !f.Status.Holds() && f.Kind != spec.FindingStaleGap }
	failsAlone := func(result spec.Result) bool { return failsUncompared(suite, result, target.Name) }

	switch {
	case errors.Is(target.Err, spec.ErrNotServed):
		return NotServed
	case errors.Is(target.Err, spec.ErrRefused):
		return Refused
	case provesNothing(report, target):
		return Errored
	case hasFinding(isDropped):
		return Dropped
	case !isPresent(report.Targets[0]) && slices.ContainsFunc(rejudged.Cases, failsAlone):
		return Differs
	case provesNothing(report, report.Targets[0]):
		return NoBaseline
	case anyCaseIs(rejudged, target, spec.StatusFail) || hasFinding(failsTarget):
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
