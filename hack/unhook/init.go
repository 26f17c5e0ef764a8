package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/scaffold"
	"github.com/unhook/unhook/spec/inprocess"
)

func init() { commands = append(commands, newInit) }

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
		RunE: func(cmd *cobra.Command, args []string) error {
			summary, err := scaffold.Write(cmd.Context(), append(args, ".")[0], inprocess.Engine{})
			if err != nil {
				return err
			}
			var out strings.Builder
			for i, lines := range [][]string{summary.Found, summary.Wrote, summary.Next} {
				out.WriteString([]string{"Found:\n", "\nWrote:\n", "\nNext:\n"}[i])
				for _, line := range lines {
					out.WriteString("  " + safetext.Line(line) + "\n")
				}
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), out.String())
			return err
		},
	}
}
