package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unhook/unhook/internal/atomicfile"
	"github.com/unhook/unhook/internal/source"
)

// saveReport replaces a file, or adds to GitHub's step summary, which the step's other commands write too.
func saveReport(file string, content []byte) error {
	if !isStepSummary(file) {
		return atomicfile.Write(file, content)
	}

	if info, err := os.Stat(file); err == nil && info.Size() > 0 {
		content = append([]byte("\n\n"), content...) // or the heading could join another's last line
	}
	return atomicfile.Append(file, content)
}

func isStepSummary(file string) bool {
	summary := os.Getenv("GITHUB_STEP_SUMMARY")
	if summary == "" {
		return false
	}

	named, namedErr := os.Stat(file)
	actual, actualErr := os.Stat(summary)
	if namedErr != nil || actualErr != nil {
		return filepath.Clean(file) == filepath.Clean(summary)
	}
	return os.SameFile(named, actual)
}

// dropOldReports empties the reports that args would replace, so that an earlier PASS is not taken
// for the result of a run that ends early, even if it is killed. An emptied file keeps its mode
// and its links for the new report. The function that it returns removes those that got none.
func dropOldReports(root *cobra.Command, args []string) (removeEmpty func()) {
	var emptied []string
	for _, file := range reportFiles(root, args) {
		// A file that cannot be emptied cannot be written either, which is reported then.
		if isOldReport(file) && os.Truncate(file, 0) == nil {
			emptied = append(emptied, file)
		}
	}

	return func() {
		for _, file := range emptied {
			if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
				_ = os.Remove(file) // an empty file claims nothing
			}
		}
	}
}

// reportFiles returns the files that --report names. It reads args itself, since cobra stops at the first bad flag.
func reportFiles(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil || cmd.Flags().Lookup("report") == nil {
		return nil
	}

	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	reports := flags.StringArray("report", nil, "")
	help := flags.BoolP("help", "h", false, "")

	// Every other flag with one dash is declared, or the h in -ogithub would ask for help.
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Shorthand != "" && flag.Name != "help" {
			flags.StringP(flag.Name, flag.Shorthand, "", "")
			flags.Lookup(flag.Name).NoOptDefVal = flag.NoOptDefVal
		}
	})

	_ = flags.Parse(args) // cobra reports the mistakes
	if *help {
		return nil
	}

	var files []string
	for _, each := range *reports {
		if format, file, _ := strings.Cut(each, "="); slices.Contains(formats, format) {
			files = append(files, file)
		}
	}
	return files
}

// isOldReport is false of YAML or JSON that is no report, since that may be an input with a mistake in it.
func isOldReport(file string) bool {
	if !atomicfile.Replaces(file) || isStepSummary(file) {
		return false
	}
	if !source.IsData(file) {
		return true
	}

	content, _ := os.ReadFile(file) // what cannot be read is no report
	return json.Valid(content) && !isInput(file)
}
