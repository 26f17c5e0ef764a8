package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

func init() { commands = append(commands, newCheck) }

func newCheck() *cobra.Command {
	var flags suiteFlags
	var output outputFlags
	var rewrite bool
	cmd := &cobra.Command{
		Use:   "check [SUITE]",
		Short: "Run the corpus against every target, and compare the answers",
		Long: `Check asks every target about every case, holds each answer to what the case expects, and
compares it with the baseline's. SUITE is unhook.yaml or its folder, by default the current one.

Exit status: 0 all holds; 1 a failed case, a difference or a finding; 2 bad input, or a
request that got no answer.`,
		Example: `  unhook check corpus --run taints            # some cases, in this process
  unhook check corpus --kubernetes 1.30,1.34  # all of them, on two real servers
  unhook check corpus --update                # write the baseline's answers into the cases
  unhook check corpus --shard 2/4 --output github --report junit=report.xml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if rewrite {
				return checkAndUpdate(cmd, args, &flags, &output)
			}
			if len(flags.kubernetes) > 1 {
				return checkMatrix(cmd, args, &flags, &output)
			}
			engine, err := flags.engine()
			if err != nil {
				return err
			}
			suite, err := flags.load(args)
			if err != nil {
				return err
			}
			result, err := runSuite(cmd.Context(), suite, engine)
			if err != nil {
				return err
			}
			return printReport(cmd, &output, result)
		},
	}
	flags.addTo(cmd)
	output.addTo(cmd)
	cmd.Flags().BoolVar(&rewrite, "update", false, "write the baseline's answers into the cases that lack expect or no longer hold")
	return cmd
}

// runSuite runs a suite, and shows its progress.
func runSuite(ctx context.Context, suite *spec.Suite, engine spec.Engine) (*spec.Report, error) {
	line := newProgress()
	defer line.clear()
	starting := time.AfterFunc(time.Second, func() { line.printf("starting the targets") })
	defer starting.Stop()
	return spec.Run(ctx, suite, engine, spec.WithProgress(func(done, total int) {
		starting.Stop()
		line.printf("%d of %d answers", done, total)
	}))
}

// printReport writes the reports, and returns the exit status.
func printReport(cmd *cobra.Command, output *outputFlags, result *spec.Report) error {
	err := output.write(cmd, func(w io.Writer, format report.Format, options report.Options) error {
		return report.Write(w, format, result, options)
	})
	if err != nil {
		return err
	}
	for _, finding := range result.Findings {
		if finding.Status == spec.StatusError && output.output != "text" {
			_, _ = fmt.Fprintln(cmd.ErrOrStderr(), report.Finding(finding))
		}
	}
	return exitFor(result.Status())
}
