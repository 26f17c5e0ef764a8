package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// outputFlags say where reports go.
type outputFlags struct {
	output  string
	reports []string
	verbose bool
}

var formats = []string{"text", "json", "junit", "markdown", "github", "html"}

// addTo also has the flags checked before any work is done.
func (f *outputFlags) addTo(cmd *cobra.Command) {
	cmd.PreRunE = func(*cobra.Command, []string) error { return f.check(cmd) }

	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "text", "the `format` of standard output: "+strings.Join(formats, ", "))
	flags.StringArrayVar(&f.reports, "report", nil, "write a further report, as `FORMAT=FILE`; repeatable")
	flags.BoolVarP(&f.verbose, "verbose", "v", false,
		"also show the cases that a gap excuses, the rejections that are accounted for, and the manifests passed over")
}

func (f *outputFlags) isText() bool { return report.Format(f.output) == report.Text }

func (f *outputFlags) check(cmd *cobra.Command) error {
	if !slices.Contains(formats, f.output) {
		return fmt.Errorf("--output cannot be %q; %s", f.output, wording.Suggest(f.output, formats))
	}

	caseFile, _ := cmd.Flags().GetString("write") // a command with no such flag writes no cases
	var earlier []string

	for _, each := range f.reports {
		format, file, _ := strings.Cut(each, "=")
		if file == "" {
			return fmt.Errorf("--report cannot be %q; write FORMAT=FILE, such as junit=report.xml", each)
		}
		if !slices.Contains(formats, format) {
			return fmt.Errorf("--report has no format %q; %s", format, wording.Suggest(format, formats))
		}

		if err := checkReportFile(file, caseFile, earlier); err != nil {
			return err
		}
		earlier = append(earlier, filepath.Clean(file))
	}

	return nil
}

// checkReportFile refuses a file in which a report would replace something that is needed.
func checkReportFile(file, caseFile string, earlier []string) error {
	info, err := os.Stat(file)
	exists := err == nil

	switch {
	case exists && info.IsDir():
		return fmt.Errorf("--report cannot write %s, which is a folder; name a file", file)
	case exists && !info.Mode().IsRegular(), isStepSummary(file):
		return nil // these take any number of reports
	case filepath.Clean(file) == filepath.Clean(caseFile), exists && isInput(file):
		return fmt.Errorf("--report would replace %s, which is for cases or manifests; name another file", file)
	case slices.Contains(earlier, filepath.Clean(file)):
		return fmt.Errorf(
			"--report names %s twice, and one report would replace the other; give each its own file", file)
	}
	return nil
}

// isInput tells a suite, a case file, a recording or a manifest from an earlier report.
func isInput(file string) bool {
	if !source.IsData(file) {
		return false
	}
	documents, _ := source.Files{}.Read(file) // an earlier report need not be YAML

	return slices.ContainsFunc(documents, func(document source.Node) bool {
		has := func(key string) bool { return document.Get(key).Exists() }
		return !has("findings") && (has("cases") || has("targets") || has("apiVersion"))
	})
}

// renderer writes one command's result in a format.
type renderer func(io.Writer, report.Format, report.Options) error

// write renders each further report, and then standard output, which may wait on its reader.
// A failure of one does not lose the others.
func (f *outputFlags) write(cmd *cobra.Command, render renderer) error {
	plain := report.Options{Verbose: f.verbose, Folder: workspaceFolder()}
	onScreen := plain
	onScreen.Color = isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == ""

	var errs []error
	for _, each := range f.reports {
		format, file, _ := strings.Cut(each, "=")

		var content bytes.Buffer
		err := render(&content, report.Format(format), plain)
		if err == nil {
			err = saveReport(file, content.Bytes())
		}
		errs = append(errs, err)
	}

	errs = append(errs, render(cmd.OutOrStdout(), report.Format(f.output), onScreen))

	// A reader that has left wants no more, and that is no reason to hide the run's own status.
	errs = slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, syscall.EPIPE) })
	return source.Sorted(errs...)
}

// report writes the reports of a run, and returns its exit status.
func (f *outputFlags) report(cmd *cobra.Command, result *spec.Report) error {
	err := f.write(cmd, func(w io.Writer, format report.Format, options report.Options) error {
		return report.Write(w, format, result, options)
	})
	if err != nil {
		return err
	}

	f.repeatErrors(cmd, "", result)
	return exitFor(result.Status())
}

// repeatErrors says on standard error why a run proves nothing, if standard output is for a program.
func (f *outputFlags) repeatErrors(cmd *cobra.Command, prefix string, result *spec.Report) {
	for _, finding := range result.Findings {
		if finding.Status == spec.StatusError && !f.isText() {
			note(cmd, "%s%s", prefix, report.Finding(finding))
		}
	}
}

// workspaceFolder returns the working folder as seen from the checkout of a GitHub job.
func workspaceFolder() string {
	here, _ := os.Getwd() // with none, as outside a job, there is no relative path

	folder, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), here)
	if err != nil || !filepath.IsLocal(folder) {
		return ""
	}
	return folder
}
