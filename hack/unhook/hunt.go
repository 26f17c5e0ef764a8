package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/report"
)

func init() { commands = append(commands, newHunt) }

func newHunt() *cobra.Command {
	var flags suiteFlags
	var output outputFlags
	var options hunt.Options
	var write string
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
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := checkHuntFlags(cmd, options, write)
			if err != nil {
				return err
			}
			engine, err := flags.engine()
			if err != nil {
				return err
			}
			suite, err := flags.load(args, spec.AllowUnanswered())
			if err != nil {
				return err
			}
			suite.Partial = len(flags.cases) > 0 || flags.run != "" || flags.shard != "" // --against leaves out no kind
			line := newProgress()
			options.Progress = func(tries, findings int) {
				line.printf("%d tries, %s; Ctrl-C stops and keeps them", tries, wording.Count(findings, "finding"))
			}
			found, err := hunt.Run(cmd.Context(), suite, engine, options)
			if line.clear(); err != nil {
				return err
			}
			return printHunt(cmd, &output, found, path)
		},
	}
	flags.addTo(cmd)
	output.addTo(cmd)
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "the `number` from which random changes are drawn")
	cmd.Flags().IntVar(&options.Tries, "tries", 0, fmt.Sprintf("the `number` of requests to make up (default %d, or no bound with --time)", hunt.DefaultTries))
	cmd.Flags().DurationVar(&options.Time, "time", 0, "stop after this `duration`, such as 90s or 10m")
	cmd.Flags().StringVar(&write, "write", "", "write the findings as cases to this new `file`, or to a new file in this folder")
	return cmd
}

// checkHuntFlags refuses bad flags before any work is done, and returns the file to write, if any.
func checkHuntFlags(cmd *cobra.Command, options hunt.Options, write string) (string, error) {
	switch given := cmd.Flags().Changed; {
	case given("tries") && options.Tries <= 0:
		return "", fmt.Errorf("--tries cannot be %d; give at least 1", options.Tries)
	case given("time") && options.Time <= 0:
		return "", fmt.Errorf("--time cannot be %s; give a duration such as 90s", options.Time)
	case given("write") && write == "":
		return "", errors.New("--write needs the name of a new file, or a folder")
	case write == "":
		return "", nil
	}
	// A file with no such ending would not be read as cases.
	if info, err := os.Stat(write); (err == nil && info.IsDir()) || (err != nil && !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(write))) {
		folder := write
		write = filepath.Join(folder, "found.yaml")
		for n := 2; ; n++ {
			if _, err := os.Lstat(write); err != nil {
				break
			}
			write = filepath.Join(folder, fmt.Sprintf("found-%d.yaml", n))
		}
	}
	if err := casefile.Vacant(write); err != nil {
		return "", fmt.Errorf("--write: %w", err)
	}
	return write, nil
}

// printHunt writes the cases and the reports. A failure of one does not lose the others.
func printHunt(cmd *cobra.Command, output *outputFlags, found *hunt.Report, path string) error {
	var notes []string
	var notWritten error
	if path != "" && len(found.Findings) == 0 {
		notes = append(notes, "there are no findings, so "+path+" was not written")
	} else if path != "" {
		if notWritten = found.WriteCases(path); notWritten == nil {
			notes = append(notes, "wrote "+wording.Count(len(found.Findings), "case")+" to "+path)
		}
	}
	err := output.write(cmd, func(w io.Writer, format report.Format, options report.Options) error {
		return hunt.Write(w, format, found, options)
	})
	if output.output != string(report.Text) {
		notes = append(notes, found.Problems...)
	}
	if len(notes) > 0 {
		_, _ = fmt.Fprintln(cmd.ErrOrStderr(), safetext.Lines(strings.Join(notes, "\n")))
	}
	if err = errors.Join(err, notWritten); err != nil {
		return err
	}
	return exitFor(found.Status())
}
