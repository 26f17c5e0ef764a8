package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/scaffold"
	"github.com/unhook/unhook/spec/inprocess"
)

func newInit() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Write a suite for the project in this folder",
		Long: `Init finds the CRDs, webhook registrations, policies and samples of a kubebuilder project, a Helm
chart or a folder of manifests. It writes unhook.yaml, and in test/admission the first cases and a
copy of today's CRDs and registrations, which is the baseline. It overwrites nothing.

It runs "helm template" on a chart, and none of the project's own programs.`,
		Example: `  unhook init && unhook check`,
		Args:    cobra.MaximumNArgs(1),
		RunE:    runInit,
	}
}

func runInit(cmd *cobra.Command, args []string) error {
	summary, err := scaffold.Write(cmd.Context(), pathIn(args), inprocess.Engine{})
	if err != nil {
		return err
	}

	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n%s\n%s",
		section("Found", summary.Found), section("Wrote", summary.Wrote), section("Next", summary.Next))

	return err
}

func section(title string, lines []string) string {
	var text strings.Builder
	text.WriteString(title + ":\n")

	for _, line := range lines {
		text.WriteString("  " + safetext.Line(line) + "\n")
	}
	return text.String()
}
