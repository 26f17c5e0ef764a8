package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/audit"
)

func init() { commands = append(commands, newAudit) }

func newAudit() *cobra.Command {
	var flags suiteFlags
	var output outputFlags
	var paths []string
	var write string
	cmd := &cobra.Command{
		Use:   "audit [SUITE] -f FILE",
		Short: "Say which of your objects each target would refuse or change",
		Long: `Audit asks every target to create each object in plain manifests or a cluster export. An object
from a cluster is also tried as a stored one: an unchanged update, the removal of its finalizers,
a status write and its deletion. Other kinds are counted and passed over. The input is YAML or
JSON of any length. The suite needs no cases, and no cluster is contacted.

Exit status: 0 every target takes every object, and all store the same; 1 a target would refuse
one, or targets differ; 2 bad input, nothing to judge, or a request that got no answer.`,
		Example: `  unhook audit -f deploy/
  kubectl get nodepools -A -o yaml | unhook audit corpus -f -
  unhook audit corpus -f export.json --write corpus/audited.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(paths) == 0 {
				return errors.New("there is nothing to audit; name a file or a folder with -f, or standard input with -f -")
			}
			if len(flags.cases) > 0 || flags.run != "" || flags.shard != "" {
				return errors.New("audit runs none of the suite's cases; leave out --cases, --run and --shard")
			}
			engine, err := flags.engine()
			if err == nil && write != "" {
				err = casefile.Vacant(write)
			}
			if err != nil {
				return err
			}
			suite, err := flags.load(args, spec.WithCases())
			if err != nil {
				return err
			}
			line := newProgress()
			result, err := audit.Run(cmd.Context(), suite, engine, audit.Options{
				Paths: paths, Stdin: cmd.InOrStdin(), KeepFailed: write != "", Progress: func(objects int) { line.printf("%d objects read", objects) },
			})
			if line.clear(); err != nil {
				return err
			}
			status := printReport(cmd, &output, result.Report)
			if write != "" {
				if err := writeAudited(cmd, write, result.Failed); err != nil {
					return err
				}
			}
			return status
		},
	}
	flags.addTo(cmd)
	output.addTo(cmd)
	cmd.Flags().StringArrayVarP(&paths, "filename", "f", nil, "a file or folder of objects at this `path`, or - for standard input; repeatable")
	cmd.Flags().StringVar(&write, "write", "", "write what fails as cases, with the baseline's answers, to this new `file`")
	for _, name := range []string{"cases", "run", "shard"} {
		cmd.Flags().Lookup(name).Hidden = true
	}
	return cmd
}

func writeAudited(cmd *cobra.Command, path string, failed []audit.Failed) error {
	if len(failed) == 0 {
		_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "no object fails, so %s was not written\n", path)
		return nil
	}
	cases := make([]casefile.Case, len(failed))
	for i, each := range failed {
		cases[i] = casefile.Case{Name: each.Case.Name, Note: "Found by unhook audit.", Request: each.Case.Request, Outcome: each.Baseline}
	}
	if err := casefile.Write(path, cases); err != nil {
		return err
	}
	_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s, which holds whole objects; read it before you commit it\n", path)
	return nil
}
