package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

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
	for _, command := range commands {
		root.AddCommand(withCompletions(command()))
	}
	// Left alone, cobra answers a misspelt shell or topic with help and status 0.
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
	return root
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
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		word := unknown.GetSpecifiedShortnames() // such as -engine, with one dash
		if word == "" {
			word = unknown.GetSpecifiedName()
		}
		if near, ok := wording.Nearest(word, names); ok && len(word) > 1 {
			return fmt.Errorf("%w; did you mean --%s?", err, near)
		}
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// withCompletions has a shell complete the values of the flags that commands share.
func withCompletions(cmd *cobra.Command) *cobra.Command {
	for name, complete := range map[string]cobra.CompletionFunc{
		"output":     cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp),
		"report":     cobra.FixedCompletions(strings.Fields(strings.Join(formats, "= ")+"="), cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace),
		"engine":     cobra.FixedCompletions([]string{"inprocess", "envtest"}, cobra.ShellCompDirectiveNoFileComp),
		"kubernetes": cobra.NoFileCompletions,
		"run":        cobra.NoFileCompletions,
		"shard":      cobra.NoFileCompletions,
	} {
		_ = cmd.RegisterFlagCompletionFunc(name, complete) // the command may lack the flag, or complete it itself
	}
	if cmd.ValidArgsFunction == nil && strings.Contains(cmd.Use, "[SUITE]") {
		cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)
	}
	return cmd
}
