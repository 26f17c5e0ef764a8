package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/matrix"
	"github.com/unhook/unhook/spec/report"
	"github.com/unhook/unhook/spec/update"
)

type checkCommand struct {
	suite        suiteFlags
	output       outputFlags
	update       bool
	verdictsOnly bool
	min          float64
}

func newCheck() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check [SUITE]",
		Short: "Run the corpus against every target, and compare the answers",
		Long: `Check asks every target about every case, holds each answer to what the case expects, and
compares it with the baseline's. SUITE is unhook.yaml or its folder, by default the current one.

If the baseline's webhook is a go run command, a full check also lists each rejection in its Go
source, and says whether the cases show that the candidates have it.

Exit status: 0 all holds; 1 a failed case, a difference or a finding; 2 bad input, or a
request that got no answer.`,
		Example: `  unhook check corpus --run taints            # some cases, in this process
  unhook check corpus --kubernetes 1.30,1.34  # all of them, on two real servers
  unhook check corpus --update                # write the baseline's answers into the cases
  unhook check corpus --min 100               # fail unless every rejection is accounted for
  unhook check corpus --shard 2/4 --output github --report junit=report.xml`,
		RunE: c.run,
	}

	c.suite.addTo(cmd)
	c.output.addTo(cmd)
	cmd.Flags().BoolVar(&c.update, "update", false,
		"write the baseline's answers into the cases that lack expect or no longer hold")
	cmd.Flags().BoolVar(&c.verdictsOnly, "verdicts-only", false,
		"hold the targets to each case's verdict alone, for cases that were written for another webhook")
	cmd.Flags().Float64Var(&c.min, "min", 0,
		"fail if fewer than this `percentage` of the webhook's rejections are matched, excused or waived")

	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	severalVersions := len(c.suite.kubernetes) > 1

	switch isPercentage := c.min >= 0 && c.min <= 100; {
	case !isPercentage:
		return fmt.Errorf("--min cannot be %v; give a percentage from 0 to 100", c.min)
	case c.update && severalVersions:
		return errors.New("--update records the answers of one version; give --kubernetes one")
	case c.update && c.verdictsOnly:
		return errors.New("--update writes the errors that --verdicts-only passes over; leave out one")
	case c.update:
		return c.runUpdate(cmd, args)
	case severalVersions:
		return c.runMatrix(cmd, args)
	}
	return c.runOnce(cmd, args)
}

// configure gives the suite check's own flags. Only a full run lists the webhook's
// rejections: part of the corpus would show too little to pay for that.
func (c *checkCommand) configure(suite *spec.Suite) error {
	if suite.Partial && c.min > 0 {
		return errors.New("--min needs every case; leave out --run, --label, --shard and --cases")
	}

	suite.ReadSource, suite.MinAccounted = !suite.Partial, c.min
	suite.VerdictsOnly = suite.VerdictsOnly || c.verdictsOnly
	return nil
}

func (c *checkCommand) runOnce(cmd *cobra.Command, args []string) error {
	suite, engine, err := c.suite.prepare(args)
	if err != nil {
		return err
	}
	if err := c.configure(suite); err != nil {
		return err
	}

	line := newRunProgress()
	result, err := spec.Run(cmd.Context(), suite, engine, spec.WithProgress(line.answers))
	line.clear()
	if err != nil {
		return err
	}

	return c.output.report(cmd, result)
}

func (c *checkCommand) runUpdate(cmd *cobra.Command, args []string) error {
	_, engine, err := c.suite.prepare(args, spec.AllowUnanswered())
	if err != nil {
		return err
	}
	load := func() (*spec.Suite, error) {
		suite, err := c.suite.load(args, spec.AllowUnanswered())
		if err != nil {
			return nil, err
		}
		return suite, c.configure(suite)
	}

	line := newRunProgress()
	result, err := update.Run(cmd.Context(), load, engine, update.Options{
		Progress: line.answers,
		Written: func(path string, cases int) {
			line.clear()
			note(cmd, "%s: updated %s", path, wording.Count(cases, "case"))
		},
	})
	line.clear()
	if result == nil || (err != nil && result.Status().Holds()) {
		return err // a PASS would explain nothing, and outlive the failure
	}

	// The report shows why nothing could be written.
	return cmp.Or(err, c.output.report(cmd, result))
}

func (c *checkCommand) runMatrix(cmd *cobra.Command, args []string) error {
	versions, err := c.suite.versions()
	if err != nil {
		return err
	}
	suite, err := c.suite.load(args)
	if err != nil {
		return err
	}
	if err := c.configure(suite); err != nil {
		return err
	}

	line := newRunProgress()
	table, err := matrix.Check(cmd.Context(), suite, versions, realServer, spec.WithProgress(line.answers))
	line.clear()
	if err != nil {
		return err
	}

	err = c.output.write(cmd, func(w io.Writer, format report.Format, options report.Options) error {
		return report.WriteMatrix(w, format, table, options)
	})
	if err != nil {
		return err
	}

	for _, run := range table.Runs {
		c.output.repeatErrors(cmd, "Kubernetes "+run.Kubernetes+": ", run.Report)
	}
	return exitFor(table.Status())
}
