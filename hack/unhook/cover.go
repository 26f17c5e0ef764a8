package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/report"
)

type coverCommand struct {
	suite  suiteFlags
	output outputFlags
	min    float64
}

func newCover() *cobra.Command {
	var c coverCommand
	cmd := &cobra.Command{
		Use:   "cover [SUITE]",
		Short: "Show which rules no case pins, and what each CEL rule costs",
		Long: `Weaken each CEL rule, schema constraint, default and policy expression in turn,
and show the changes that no case notices. A rule is pinned when every change to
it makes some case fail. The suite's waivers excuse a change that no input could
notice.

The report also has each CEL rule's estimated cost, the highest that the corpus
reached, and the bounds that a CRD lacks if it is refused for cost.

The exit status is 1 below --min, and 2 if the suite does not hold as it is.`,
		Example: `  unhook cover
  unhook cover corpus --min 100 --report junit=cover.xml
  unhook cover --output json | jq '.rules[] | select(.pinned | not)'`,
		RunE: c.run,
	}

	c.suite.addTo(cmd)
	c.output.addTo(cmd)
	cmd.Flags().Float64Var(&c.min, "min", 0, "fail if fewer than this `percentage` of the rules are pinned")

	return cmd
}

func (c *coverCommand) run(cmd *cobra.Command, args []string) error {
	if isPercentage := c.min >= 0 && c.min <= 100; !isPercentage {
		return fmt.Errorf("--min cannot be %v; give a percentage from 0 to 100", c.min)
	}
	suite, engine, err := c.suite.prepare(args)
	if err != nil {
		return err
	}

	line := newProgress()
	result, err := cover.Run(cmd.Context(), suite, engine, cover.Options{
		Min:      c.min,
		Progress: func(done, total int) { line.printf("%d of %d rules", done, total) },
	})
	line.clear()
	if err != nil {
		return err
	}

	err = c.output.write(cmd, func(w io.Writer, format report.Format, options report.Options) error {
		return cover.Write(w, format, result, options)
	})
	if err != nil {
		return err
	}

	// A person who reads a CI log must see why the suite does not hold.
	if result.Check != nil && !c.output.isText() {
		if err := cover.Write(cmd.ErrOrStderr(), report.Text, result, report.Options{}); err != nil {
			return err
		}
	}
	return exitFor(result.Status())
}
