package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

type recordCommand struct {
	suite  suiteFlags
	target string
	to     string
}

func newRecord() *cobra.Command {
	var c recordCommand
	cmd := &cobra.Command{
		Use:   "record [SUITE] --target NAME --to FILE",
		Short: "Save a target's answers, so that the suite outlives the webhook",
		Long: `Record asks one target about every case, and saves its answers. A target with "recording: FILE" in
place of its manifests and webhook replays them. Nothing is written if a case gets no answer, or
if the answers do not count, as when no case reaches a webhook.

FILE is replaced only if it is a recording of the same target, and never by a partial run that
would lose some of its answers.

Exit status: 0 recorded; 2 bad input, or a request that got no answer.`,
		Example: `  unhook record --target webhook --to webhook.recording.json`,
		RunE:    c.run,
	}

	c.suite.addTo(cmd)
	cmd.Flags().StringVar(&c.target, "target", "", "the `name` of the target to record; by default the baseline")
	cmd.Flags().StringVar(&c.to, "to", "", "the `file` to write")

	return cmd
}

func (c *recordCommand) run(cmd *cobra.Command, args []string) error {
	if c.to == "" {
		return errors.New("--to is missing; name the file to write, such as --to webhook.recording.json")
	}
	suite, engine, err := c.suite.prepare(args, spec.AllowUnanswered())
	if err != nil {
		return err
	}
	baseline := suite.Targets[0].Name
	target := cmp.Or(c.target, baseline)
	suite.ReadSource = !suite.Partial

	line := newRunProgress()
	result, err := spec.RecordFile(cmd.Context(), suite, engine, target, c.to, spec.WithProgress(line.answers))
	line.clear()
	if err != nil {
		return err
	}

	// A candidate may differ from what a case expects, where a gap allows it.
	for _, each := range result.Cases {
		if target == baseline && !each.Status.Holds() {
			note(cmd, "%s  It is recorded all the same, and check will fail on it.", report.Case(result, each))
		}
	}
	for _, retry := range result.FindingsOf(spec.FindingRetried) {
		note(cmd, "%s", report.Finding(retry))
	}
	noteUnrecorded(cmd, result)
	note(cmd, "recorded %s in %s (cases: %d)", target, c.to, len(result.Cases))

	return nil
}

// noteUnrecorded says what of the webhook will be gone with it, while there is still time to add cases.
func noteUnrecorded(cmd *cobra.Command, result *spec.Report) {
	for _, finding := range result.NotShown {
		if finding.IsOfAccount() && finding.Kind != spec.FindingRejections {
			note(cmd, "%s", report.Finding(finding))
		}
	}
	if len(result.Rejections) == 0 {
		return
	}

	line := fmt.Sprintf("%s: the recording does not reach %d of %s", result.Targets[0].Name,
		result.Count(spec.RejectionUnreached), wording.Count(len(result.Rejections), "rejection"))
	if masked := result.Count(spec.RejectionMasked); masked > 0 {
		line += fmt.Sprintf(", and %d more only beside other faults", masked)
	}
	note(cmd, "%s", line)
}
