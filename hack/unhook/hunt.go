package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/report"
)

type huntCommand struct {
	suite   suiteFlags
	output  outputFlags
	options hunt.Options
	write   string
}

func newHunt() *cobra.Command {
	var c huntCommand
	cmd := &cobra.Command{
		Use:   "hunt [SUITE]",
		Short: "Search for differences that the corpus lacks",
		Long: `Hunt changes the corpus's objects and requests as the schemas and rules suggest, and asks every
target. Each difference, crashed expression and panic is shrunk to the smallest change of a valid
object, and reported once. The same --seed and --tries give the same findings. Ctrl-C ends the
hunt, and keeps what it has found.

Exit status: 0 nothing was found; 1 a finding; 2 bad input, or a hunt that proves nothing, as when
a target dies or no try reaches the rules.`,
		Example: `  unhook hunt corpus
  unhook hunt corpus --seed 7 --tries 50000 --write corpus/found.yaml
  unhook hunt corpus --time 10m --against next/crds`,
		RunE: c.run,
	}

	c.suite.addTo(cmd)
	c.output.addTo(cmd)

	flags := cmd.Flags()
	flags.Uint64Var(&c.options.Seed, "seed", 1, "the `number` from which random changes are drawn")
	flags.IntVar(&c.options.Tries, "tries", 0,
		fmt.Sprintf("the `number` of requests to make up (default %d, or no bound with --time)", hunt.DefaultTries))
	flags.DurationVar(&c.options.Time, "time", 0, "stop after this `duration`, such as 90s or 10m")
	flags.StringVar(&c.write, "write", "",
		"write the findings as cases to this new `file`, or to a new file in this folder")

	return cmd
}

func (c *huntCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.checkFlags(cmd); err != nil {
		return err
	}
	path, err := c.caseFile()
	if err != nil {
		return err
	}
	suite, engine, err := c.suite.prepare(args, spec.AllowUnanswered())
	if err != nil {
		return err
	}

	isHunting.Store(true)
	line, log := newProgress(), newLogPace(time.Now())
	c.options.Progress = func(tries, findings int) {
		count := wording.Count(findings, "finding")
		line.printf("%d tries, %s; Ctrl-C stops and keeps them", tries, count)
		if log.isDue(time.Now()) && !isTerminal(os.Stderr) {
			note(cmd, "%d tries, %s so far", tries, count)
		}
	}
	found, err := hunt.Run(cmd.Context(), suite, engine, c.options)
	line.clear()
	if err != nil {
		return err
	}

	// A long hunt is not lost to one file that cannot be written.
	reportErr := c.output.write(cmd, func(w io.Writer, format report.Format, options report.Options) error {
		return hunt.Write(w, format, found, options)
	})
	casesErr := writeFindings(cmd, found, path)

	if !c.output.isText() {
		for _, problem := range found.Problems {
			note(cmd, "%s", problem)
		}
	}

	if err := errors.Join(reportErr, casesErr); err != nil {
		return err
	}
	return exitFor(found.Status())
}

// checkFlags refuses bad flags before any work is done.
func (c *huntCommand) checkFlags(cmd *cobra.Command) error {
	given := cmd.Flags().Changed

	switch {
	case given("tries") && c.options.Tries <= 0:
		return fmt.Errorf("--tries cannot be %d; give at least 1", c.options.Tries)
	case given("time") && c.options.Time <= 0:
		return fmt.Errorf("--time cannot be %s; give a duration such as 90s", c.options.Time)
	case given("write") && c.write == "":
		return errors.New("--write needs the name of a new file, or a folder")
	}
	return nil
}

// caseFile returns the new file that --write asks for, or "".
func (c *huntCommand) caseFile() (string, error) {
	if c.write == "" {
		return "", nil
	}

	path := c.write
	if namesFolder(path) {
		path = unusedName(path)
	}

	if err := casefile.Vacant(path); err != nil {
		return "", fmt.Errorf("--write: %w", err)
	}
	return path, nil
}

// namesFolder takes a new path for a folder unless it ends as case files do, since no other file would be read.
func namesFolder(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return !source.IsData(path)
	}
	return info.IsDir()
}

// unusedName returns the first of found.yaml, found-2.yaml and so on that the folder lacks.
func unusedName(folder string) string {
	path := filepath.Join(folder, "found.yaml")

	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(folder, fmt.Sprintf("found-%d.yaml", n))
	}
}

func writeFindings(cmd *cobra.Command, found *hunt.Report, path string) error {
	if path == "" {
		return nil
	}
	if len(found.Findings) == 0 {
		note(cmd, "there are no findings, so %s was not written", path)
		return nil
	}

	if err := found.WriteCases(path); err != nil {
		return err
	}
	note(cmd, "wrote %s to %s", wording.Count(len(found.Findings), "case"), path)

	return nil
}
