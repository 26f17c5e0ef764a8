package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unhook/unhook/internal/wording"
)

// version is set by a release build, with -ldflags "-X main.version=v1.2.3".
var version string

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "unhook",
		Short: "Prove that an admission webhook can be removed",
		Long: `unhook proves that an admission webhook can be removed. One YAML corpus runs against
the webhook, the CRD's CEL rules and the admission policies, and every difference is reported.

Exit status: 0 all holds; 1 a failed case, a difference or a finding; 2 bad input, or a
request that got no answer.`,
		Example: `  unhook init                    # write a suite for the project in this folder
  unhook check                   # run it
  unhook hunt --time 1m          # look for differences that the cases lack`,
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		Args:          refuseUnknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetFlagErrorFunc(explainFlagError)

	root.AddCommand(newAudit(), newCheck(), newCover(), newHunt(), newInit(), newRecord())
	for _, command := range root.Commands() {
		addCompletions(command)
	}
	addBuiltInCommands(root)

	return root
}

// addBuiltInCommands adds cobra's own. Left alone, they answer a misspelt shell or topic with help and status 0.
func addBuiltInCommands(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()

	for _, command := range root.Commands() {
		switch command.Name() {
		case "completion":
			command.Args, command.RunE = refuseUnknownCommand, root.RunE
		case "help":
			command.Args = func(_ *cobra.Command, args []string) error { return refuseUnknownCommand(root, args) }
		}
	}
}

// buildVersion falls back on what the go command knew of the module.
func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func refuseUnknownCommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, command := range cmd.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}

	if len(args) == 0 || slices.Contains(names, args[0]) {
		return nil
	}
	return fmt.Errorf("unknown command %q for %s; %s", args[0], cmd.CommandPath(), wording.Suggest(args[0], names))
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if mistake := refuseUnknownCommand(cmd, cmd.Flags().Args()); mistake != nil && cmd.HasSubCommands() {
		return mistake // the flag is unknown only because the command is
	}

	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if near, ok := nearestFlag(cmd, unknown); ok {
			return fmt.Errorf("%w; did you mean --%s?", err, near)
		}
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

func nearestFlag(cmd *cobra.Command, unknown *pflag.NotExistError) (string, bool) {
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })

	// With one dash, -engine is read as a row of short flags.
	word := cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName())
	near, ok := wording.Nearest(word, names)

	return near, ok && len(word) > 1
}
