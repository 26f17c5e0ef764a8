// Package update writes the baseline's answers into case files, as `unhook check --update` does.
//
// It fills in the cases that lack expect, and mends the expectations that no longer
// hold. It words them so that they hold on each target that tells of the same faults.
// Every other byte of a file stays as it is.
package update

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/unhook/unhook/internal/atomicfile"
	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/update/internal/goal"
)

// Options change how [Run] works. The zero value says nothing while it works.
type Options struct {
	// Progress, if set, is called one call at a time, as answers arrive.
	Progress func(done, total int)
	// Written, if set, is told of each file that was saved, and how many of its cases changed.
	Written func(path string, cases int)
}

// Run runs a suite, writes the baseline's answers into its case files, and returns
// the report of a run of the files as they are left. A case that still lacks expect fails.
//
// load reads the suite, usually by [spec.Load] with [spec.AllowUnanswered]. It is
// called again before and after the files are written.
//
// Nothing is written if the run was stopped, if the baseline's answers do not count
// (see [spec.TargetReport.Trust]), or if the cases changed meanwhile. The error then
// says so, and there is a report all the same. A suite with [spec.Suite.VerdictsOnly] is refused.
func Run(
	ctx context.Context, load func() (*spec.Suite, error), engine spec.Engine, options Options,
) (*spec.Report, error) {
	suite, err := load()
	if err != nil {
		return nil, err
	}
	if suite.VerdictsOnly {
		return nil, source.Position{File: suite.File}.Errorf("an update would overwrite the errors that verdictsOnly " +
			"passes over; remove that key to make the cases your own, or write expect by hand")
	}
	suite = manifest.Snapshot(ctx, suite)

	report, err := check(ctx, *suite, engine, options)
	if err != nil {
		return nil, err
	}
	if err := mayWrite(ctx, suite, report, load); err != nil {
		return report, err
	}

	written, err := write(suite, report, options)
	if err != nil || written == 0 {
		return report, err
	}

	updated, err := load()
	if err != nil {
		return nil, err
	}
	before := suite.Cases
	suite.Cases = updated.Cases

	final, err := check(ctx, *suite, engine, options)
	if err != nil {
		return nil, err
	}

	// What was written came of the first run, so its retries are told too.
	final.Findings = append(final.Findings, report.FindingsOf(spec.FindingRetried)...)
	final.NotShown = append(final.NotShown, wordedApart(suite, before, final)...)
	return final, nil
}

// check runs the suite, and fails the cases that lack expect, which would otherwise pass for lack of a check.
func check(ctx context.Context, suite spec.Suite, engine spec.Engine, options Options) (*spec.Report, error) {
	suite.Cases = slices.Clone(suite.Cases)
	for i, c := range suite.Cases {
		if c.Expect != "" {
			continue
		}

		suite.Cases[i].Check = func(target string, outcome spec.Outcome) error {
			if target != suite.Targets[0].Name {
				return nil
			}
			obstacle := goal.Answered{Case: c, Outcome: outcome}.Obstacle()
			return errors.New("the case still lacks expect, since " +
				cmp.Or(obstacle, "its file was not written; see the error below"))
		}
	}

	if options.Progress == nil {
		return spec.Run(ctx, &suite, engine)
	}
	return spec.Run(ctx, &suite, engine, spec.WithProgress(options.Progress))
}

// mayWrite refuses a run whose answers may not be the baseline's to these cases.
func mayWrite(ctx context.Context, suite *spec.Suite, report *spec.Report, load func() (*spec.Suite, error)) error {
	if ctx.Err() != nil {
		return errors.New("no case was updated, since the run was stopped")
	}

	if err := report.Trust(suite.Targets[0].Name); err != nil {
		advice := "mend its findings first"
		if suite.Partial {
			advice = "mend this, or update with a full run"
		}
		return fmt.Errorf("no case was updated, since the baseline's answers cannot be trusted; %s:\n%w", advice, err)
	}

	now, err := load()
	if err != nil || !slices.EqualFunc(now.Cases, suite.Cases, sameCase) {
		return errors.New("no case was updated, since the cases changed during the run; run it again")
	}

	return nil
}

// sameCase passes over Check, which no file holds, and which is never equal to another.
func sameCase(a, b spec.Case) bool {
	a.Check, b.Check = nil, nil
	return reflect.DeepEqual(a, b)
}

// write saves no file unless it has the new content of all, and returns how many it saved.
func write(suite *spec.Suite, report *spec.Report, options Options) (int, error) {
	answers := make([]goal.Answered, len(suite.Cases))
	for i, c := range suite.Cases {
		result, baseline := report.Cases[i], suite.Targets[0].Name
		answers[i] = goal.Answered{
			Case: c, Outcome: result.Outcomes[baseline],
			Peers: casefile.PeersOf(suite, c, result.Outcomes, report.Targets),
			CrashIsDeclared: slices.ContainsFunc(result.Failures, func(f spec.Failure) bool {
				return f.Target == baseline && f.Kind == spec.KindCrash && f.Excused()
			}),
		}
	}

	files, err := goal.Files(answers)
	if err != nil {
		return 0, errors.Join(err, errors.New("no case was updated"))
	}

	for i, file := range files {
		if err := atomicfile.Write(file.Path, file.Data); err != nil {
			return i, err
		}
		if options.Written != nil {
			options.Written(file.Path, file.Cases)
		}
	}

	return len(files), nil
}
