package main

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/atomicfile"
	"github.com/unhook/unhook/internal/plain"
	"github.com/unhook/unhook/internal/update"
	"github.com/unhook/unhook/spec"
)

// checkAndUpdate writes the baseline's answers into the cases. What it then
// reports is a run of the files as they are left, so that no difference is lost.
func checkAndUpdate(cmd *cobra.Command, args []string, flags *suiteFlags, output *outputFlags) error {
	if len(flags.kubernetes) > 1 {
		return errors.New("--update records the answers of one version; give --kubernetes one")
	}
	engine, err := flags.engine()
	if err != nil {
		return err
	}
	load := func() (*spec.Suite, error) { return flags.load(args, spec.AllowUnanswered()) }
	suite, err := load()
	if err != nil {
		return err
	}
	result, err := runSuite(cmd.Context(), suite, engine)
	if err != nil {
		return err
	}
	written, failure := 0, fitToRecord(cmd, suite, result, load)
	if failure == nil {
		written, failure = writeAnswers(cmd, answersOf(suite, result))
	}
	if written > 0 && failure == nil {
		if suite, err = load(); err != nil {
			return err
		}
		if result, err = runSuite(cmd.Context(), suite, engine); err != nil {
			return err
		}
	}
	noteUnanswered(suite, result)
	if err := printReport(cmd, output, result); failure == nil {
		return err
	}
	return failure
}

// fitToRecord refuses a run whose answers may not be the baseline's to these cases.
func fitToRecord(cmd *cobra.Command, suite *spec.Suite, result *spec.Report, load func() (*spec.Suite, error)) error {
	if cmd.Context().Err() != nil {
		return errors.New("no case was updated, since the run was stopped")
	}
	// A webhook that no case reached accepts everything. One that broke has said so in the outcomes.
	if slices.ContainsFunc(result.Findings, func(f spec.Finding) bool {
		return f.Target == suite.Targets[0].Name && !f.Status.Holds() && f.Kind != spec.FindingBroken && f.Kind != spec.FindingStaleGap
	}) {
		return errors.New("no case was updated, since the baseline's answers cannot be trusted; mend its findings first")
	}
	// A partial run has no such finding, and may be right to reach nothing, but not to undo a rejection.
	for _, answer := range answersOf(suite, result) {
		if result.Targets[0].Unreached() && answer.Case.Expect == spec.Rejected && answer.Outcome.Verdict == spec.Accepted {
			return errors.New("no case was updated, since none reached the baseline's webhook or policies; check their rules, or update with a full run")
		}
	}
	if now, err := load(); err != nil || !reflect.DeepEqual(now.Cases, suite.Cases) {
		return errors.New("no case was updated, since the cases changed during the run; run it again")
	}
	return nil
}

func answersOf(suite *spec.Suite, result *spec.Report) []update.Answered {
	answers := make([]update.Answered, len(suite.Cases))
	for i, c := range suite.Cases {
		answers[i] = update.Answered{Case: c, Outcome: result.Cases[i].Outcomes[suite.Targets[0].Name]}
	}
	return answers
}

// writeAnswers writes no file unless it has the new content of all.
func writeAnswers(cmd *cobra.Command, answers []update.Answered) (written int, err error) {
	files, err := update.Files(answers)
	if err != nil {
		return 0, errors.Join(err, errors.New("no case was updated"))
	}
	for _, file := range files {
		if err := atomicfile.Write(file.Path, file.Data); err != nil {
			return written, err
		}
		written++
		noun := "cases"
		if file.Cases == 1 {
			noun = "case"
		}
		cmd.PrintErrf("%s: updated %d %s\n", plain.Line(file.Path), file.Cases, noun)
	}
	return written, nil
}

// noteUnanswered fails the cases that still lack expect, which would otherwise pass for lack of a check.
func noteUnanswered(suite *spec.Suite, result *spec.Report) {
	for i, answer := range answersOf(suite, result) {
		if answer.Case.Expect != "" || result.Cases[i].Status == spec.StatusError {
			continue
		}
		result.Cases[i].Status = spec.StatusFail
		result.Cases[i].Failures = append(result.Cases[i].Failures, spec.Failure{
			Target: suite.Targets[0].Name, Kind: spec.KindVerdict,
			Message: "the case still lacks expect, since " + cmp.Or(answer.Obstacle(), "its file was not written; see the error below"),
		})
	}
}
