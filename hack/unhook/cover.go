package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/report"
)

func init() { commands = append(commands, newCover) }

func newCover() *cobra.Command {
	var flags suiteFlags
	var output outputFlags
	var options cover.Options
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
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(options.Min >= 0 && options.Min <= 100) {
				return fmt.Errorf("--min cannot be %v; give a percentage from 0 to 100", options.Min)
			}
			engine, err := flags.engine()
			if err != nil {
				return err
			}
			suite, err := flags.load(args)
			if err != nil {
				return err
			}
			line := newProgress()
			options.Progress = func(done, total int) { line.printf("%d of %d rules", done, total) }
			result, err := cover.Run(cmd.Context(), suite, engine, options)
			if line.clear(); err != nil {
				return err
			}
			err = output.write(cmd, func(w io.Writer, format report.Format, options report.Options) error {
				return cover.Write(w, format, result, options)
			})
			if err == nil && result.Check != nil && output.output != "text" {
				err = cover.Write(cmd.ErrOrStderr(), report.Text, result, report.Options{})
			}
			if err != nil {
				return err
			}
			return exitFor(result.Status())
		},
	}
	flags.addTo(cmd)
	output.addTo(cmd)
	cmd.Flags().Float64Var(&options.Min, "min", 0, "fail if fewer than this `percentage` of the rules are pinned")
	return cmd
}
