package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/matrix"
	"github.com/unhook/unhook/spec/report"
)

// checkMatrix is check on several versions. They take turns, since each target has a server of its own.
func checkMatrix(cmd *cobra.Command, args []string, flags *suiteFlags, output *outputFlags) error {
	engines, err := flags.engines()
	if err != nil {
		return err
	}
	suite, err := flags.load(args)
	if err != nil {
		return err
	}
	var runs []matrix.Run
	for _, engine := range engines {
		run := matrix.Run{Kubernetes: engine.(envtest.Engine).Kubernetes}
		if slices.ContainsFunc(runs, func(earlier matrix.Run) bool { return earlier.Kubernetes == run.Kubernetes }) {
			continue
		}
		if run.Report, err = runSuite(cmd.Context(), suite, engine); err != nil {
			return err
		}
		runs = append(runs, run)
	}
	table, err := matrix.New(suite, runs)
	if err != nil {
		return err
	}
	err = output.write(cmd, func(w io.Writer, format report.Format, options report.Options) error {
		return report.WriteMatrix(w, format, table, options)
	})
	if err != nil {
		return err
	}
	for _, run := range table.Runs {
		for _, finding := range run.Report.Findings {
			if finding.Status == spec.StatusError && output.output != "text" {
				_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "Kubernetes %s: %s\n", run.Kubernetes, report.Finding(finding))
			}
		}
	}
	return exitFor(table.Status())
}
