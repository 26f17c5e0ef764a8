package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/scaffold"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec/inprocess"
)

func newInit() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Write a suite for the project in this folder",
		Long: `Init finds the CRDs, webhook registrations and policies that a project ships with kustomize, Helm or
plain manifests, and its samples. It writes unhook.yaml, and in test/admission the first cases, a
program that serves just the webhook, and a copy of today's CRDs and registrations, which is the
baseline. Each further component gets an unhook-NAME.yaml. It overwrites nothing.

It runs "helm template" on a chart, and builds and runs none of the project's own programs.`,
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

	_, err = fmt.Fprint(cmd.OutOrStdout(), wording.Join("\n",
		section("Found", summary.Found), section("Left out", summary.LeftOut), section("Guessed", summary.Guessed),
		section("Wrote", summary.Wrote), section("Next", summary.Next)))

	return err
}

// section is empty if it has no lines.
func section(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString(title + ":\n")

	for _, line := range lines {
		text.WriteString("  " + safetext.Line(line) + "\n")
	}
	return text.String()
}
