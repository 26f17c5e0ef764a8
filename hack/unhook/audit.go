package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/audit"
	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/spec"
)

type auditCommand struct {
	suite  suiteFlags
	output outputFlags
	paths  []string
	write  string
}

func newAudit() *cobra.Command {
	var c auditCommand
	cmd := &cobra.Command{
		Use:   "audit [SUITE] -f FILE",
		Short: "Say which of your objects each target would refuse or change",
		Long: `Audit asks every target to create each object in plain manifests or a cluster export. An object
from a cluster is also tried as a stored one: an unchanged update, the removal of its finalizers,
a status write and its deletion. Each object gets a line, which also says if it was not judged, and
details follow for what fails. The input is YAML or JSON of any length. The suite needs no cases,
and no cluster is contacted.

Exit status: 0 every target takes every object, and stores what the baseline does, unless that is a
recording; 1 a target would refuse one, or targets differ; 2 bad input, nothing to judge, or a
request that got no answer.`,
		Example: `  unhook audit -f deploy/
  kubectl get nodepools -A -o yaml | unhook audit corpus -f -
  unhook audit corpus -f export.json --write corpus/audited.yaml`,
		RunE: c.run,
	}

	c.suite.addTo(cmd)
	c.output.addTo(cmd)

	flags := cmd.Flags()
	flags.StringArrayVarP(&c.paths, "filename", "f", nil,
		"a file or folder of objects at this `path`, or - for standard input; repeatable")
	flags.StringVar(&c.write, "write", "",
		"write what fails as cases, with the baseline's answers, to this new `file`")
	for _, name := range []string{"cases", "run", "label", "shard"} {
		flags.Lookup(name).Hidden = true
	}

	return cmd
}

func (c *auditCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.checkFlags(); err != nil {
		return err
	}
	suite, engine, err := c.suite.prepare(args, spec.WithCases())
	if err != nil {
		return err
	}

	line := newProgress()
	result, err := audit.Run(cmd.Context(), suite, engine, audit.Options{
		Paths: c.paths, Stdin: cmd.InOrStdin(), KeepFailed: c.write != "",
		Progress: func(objects int) { line.printf("%d objects read", objects) },
	})
	line.clear()
	if err != nil {
		return err
	}

	status := c.report(cmd, result)
	if c.write == "" {
		return status
	}

	written, err := result.WriteCases(c.write)
	switch {
	case err != nil:
		return err
	case written == 0:
		note(cmd, "no object fails, so %s was not written", c.write)
	default:
		note(cmd, "wrote %s, which holds whole objects; read it before you commit it", c.write)
	}
	return status
}

func (c *auditCommand) report(cmd *cobra.Command, result *audit.Result) error {
	if err := c.output.write(cmd, result.Write); err != nil {
		return err
	}

	c.output.repeatErrors(cmd, "", result.Report)
	return exitFor(result.Report.Status())
}

// checkFlags refuses bad flags before any work is done.
func (c *auditCommand) checkFlags() error {
	switch {
	case len(c.paths) == 0:
		return errors.New("there is nothing to audit; name a file or a folder with -f, or standard input with -f -")
	case len(c.suite.cases) > 0 || c.suite.run != "" || c.suite.shard != "":
		return errors.New("audit runs none of the suite's cases; leave out --cases, --run and --shard")
	case c.write != "":
		return casefile.Vacant(c.write)
	}
	return nil
}
