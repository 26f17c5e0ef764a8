package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/update"
)

func checkAndUpdate(cmd *cobra.Command, args []string, flags *suiteFlags, output *outputFlags) error {
	if len(flags.kubernetes) > 1 {
		return errors.New("--update records the answers of one version; give --kubernetes one")
	}
	engine, err := flags.engine()
	if err != nil {
		return err
	}
	load := func() (*spec.Suite, error) { return flags.load(args, spec.AllowUnanswered()) }
	result, err := update.Run(cmd.Context(), load, engine, update.Options{Written: func(path string, cases int) {
		cmd.PrintErrf("%s: updated %s\n", safetext.Line(path), wording.Count(cases, "case"))
	}})
	if result == nil {
		return err
	}
	return cmp.Or(err, printReport(cmd, output, result))
}
