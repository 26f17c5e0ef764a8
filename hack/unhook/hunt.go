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
	// write is where the findings go, and writeMatched where the matches do.
	write, writeMatched string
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
	flags.StringVar(&c.writeMatched, "write-matched", "",
		"write a passing case for each rejection that only a try matched to this new `file` or folder")

	return cmd
}

func (c *huntCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.checkFlags(cmd); err != nil {
		return err
	}
	path, matchesPath, err := c.caseFiles()
	if err != nil {
		return err
	}
	c.options.KeepMatches = matchesPath != ""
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
	casesErr := errors.Join(
		writeCases(cmd, path, found.Findings, "there are no findings", found.WriteCases),
		writeCases(cmd, matchesPath, found.Matches, "no rejection was matched by a try alone", found.WriteMatches))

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
	case given("write-matched") && c.writeMatched == "":
		return errors.New("--write-matched needs the name of a new file, or a folder")
	}
	return nil
}

// caseFiles returns the new files that --write and --write-matched ask for. Either may be "".
func (c *huntCommand) caseFiles() (found, matched string, err error) {
	found, foundErr := caseFile("--write", c.write, "found")
	matched, matchedErr := caseFile("--write-matched", c.writeMatched, "matched")

	if found != "" && filepath.Clean(found) == filepath.Clean(matched) {
		return "", "", errors.New("--write and --write-matched name one file; give each its own, or both a folder")
	}
	return found, matched, errors.Join(foundErr, matchedErr)
}

// caseFile returns the new file that a flag's value names. In a folder, its name starts with stem.
func caseFile(flag, path, stem string) (string, error) {
	if path == "" {
		return "", nil
	}
	if namesFolder(path) {
		path = unusedName(path, stem)
	}

	if err := casefile.Vacant(path); err != nil {
		return "", fmt.Errorf("%s: %w", flag, err)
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

// unusedName returns the first of such names as found.yaml and found-2.yaml that the folder lacks.
func unusedName(folder, stem string) string {
	path := filepath.Join(folder, stem+".yaml")

	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = filepath.Join(folder, fmt.Sprintf("%s-%d.yaml", stem, n))
	}
}

// writeCases has write save the cases, unless there is no path. ifNone says why there are none.
func writeCases(cmd *cobra.Command, path string, cases []hunt.Finding, ifNone string, write func(string) error) error {
	if path == "" {
		return nil
	}
	if len(cases) == 0 {
		note(cmd, "%s, so %s was not written", ifNone, path)
		return nil
	}

	if err := write(path); err != nil {
		return err
	}
	note(cmd, "wrote %s to %s", wording.Count(len(cases), "case"), path)

	return nil
}
