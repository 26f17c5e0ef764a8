package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/lists"
)

// addCompletions has a shell complete a command's suite, and the values of the flags that commands share.
func addCompletions(cmd *cobra.Command) {
	const noFiles = cobra.ShellCompDirectiveNoFileComp
	reportStarts := lists.Map(formats, func(format string) string { return format + "=" })

	for name, complete := range map[string]cobra.CompletionFunc{
		"output":     cobra.FixedCompletions(formats, noFiles),
		"report":     cobra.FixedCompletions(reportStarts, noFiles|cobra.ShellCompDirectiveNoSpace),
		"engine":     cobra.FixedCompletions(engineNames, noFiles),
		"kubernetes": cobra.NoFileCompletions,
		"run":        cobra.NoFileCompletions,
		"shard":      cobra.NoFileCompletions,
		"label":      cobra.NoFileCompletions,
	} {
		_ = cmd.RegisterFlagCompletionFunc(name, complete) // the command may lack the flag
	}

	if strings.Contains(cmd.Use, "[SUITE]") {
		endings := []string{"yaml", "yml", "json"}
		cmd.ValidArgsFunction = cobra.FixedCompletions(endings, cobra.ShellCompDirectiveFilterFileExt)
	}
}
