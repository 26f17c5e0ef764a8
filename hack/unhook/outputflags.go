package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/unhook/unhook/internal/atomicfile"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec/report"
)

// outputFlags say where reports go.
type outputFlags struct {
	output  string
	reports []string
	verbose bool
}

var formats = []string{"text", "json", "junit", "markdown", "github"}

// addTo also has the flags checked before any work is done.
func (f *outputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "text", "the `format` of standard output: "+strings.Join(formats, ", "))
	flags.StringArrayVar(&f.reports, "report", nil, "write a further report, as `FORMAT=FILE`; repeatable")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "also show the cases that a gap excuses, and the manifests that were passed over")
	cmd.PreRunE = func(*cobra.Command, []string) error { return f.check(cmd.Flags().Lookup("write")) }
}

func (f *outputFlags) check(write *pflag.Flag) error {
	if !slices.Contains(formats, f.output) {
		return fmt.Errorf("--output cannot be %q; %s", f.output, wording.Suggest(f.output, formats))
	}
	taken := map[string]bool{}
	for _, each := range f.reports {
		format, file, _ := strings.Cut(each, "=")
		if file == "" {
			return fmt.Errorf("--report cannot be %q; write FORMAT=FILE, such as junit=report.xml", each)
		}
		if !slices.Contains(formats, format) {
			return fmt.Errorf("--report has no format %q; %s", format, wording.Suggest(format, formats))
		}
		info, err := os.Stat(file)
		if err == nil && info.IsDir() {
			return fmt.Errorf("--report cannot write %s, which is a folder; name a file", file)
		}
		if (write != nil && filepath.Clean(write.Value.String()) == filepath.Clean(file)) || (err == nil && info.Mode().IsRegular() && isInput(file)) {
			return fmt.Errorf("--report would replace %s, which is for cases or manifests; name another file", file)
		}
		if taken[filepath.Clean(file)] && (err != nil || info.Mode().IsRegular()) {
			return fmt.Errorf("--report names %s twice, and one report would replace the other; give each its own file", file)
		}
		taken[filepath.Clean(file)] = true
	}
	return nil
}

// isInput knows a suite, a case file, a recording or a manifest from an earlier report.
func isInput(file string) bool {
	if !source.IsData(file) {
		return false
	}
	documents, _ := source.Files{}.Read(file) // an earlier report need not be YAML
	return slices.ContainsFunc(documents, func(d source.Node) bool {
		return !d.Get("findings").Exists() && (d.Get("cases").Exists() || d.Get("targets").Exists() || d.Get("apiVersion").Exists())
	})
}

// write calls render for standard output and for each further report.
func (f *outputFlags) write(cmd *cobra.Command, render func(io.Writer, report.Format, report.Options) error) error {
	color := term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	errs := []error{render(cmd.OutOrStdout(), report.Format(f.output), report.Options{Color: color, Verbose: f.verbose, Folder: workspaceFolder()})}
	for _, each := range f.reports {
		format, file, _ := strings.Cut(each, "=")
		var content bytes.Buffer
		err := render(&content, report.Format(format), report.Options{Verbose: f.verbose, Folder: workspaceFolder()})
		if err == nil {
			err = atomicfile.Write(file, content.Bytes())
		}
		errs = append(errs, err)
	}
	return source.Sorted(errs...)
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
