// Package report renders what a run found, for people and for CI.
//
// The same report always gives the same bytes. Text from cases, objects and
// webhooks stays text: it cannot act on a terminal, a web page or a CI runner.
package report

import (
	"io"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/spec"
)

// Format is a kind of report.
type Format string

// The formats.
const (
	// Text is for a terminal or a log. It cuts long messages.
	Text Format = "text"
	// JSON holds everything, uncut.
	JSON Format = "json"
	// JUnit has a test suite for each case file.
	JUnit Format = "junit"
	// Markdown is a summary that fits a comment on a pull request.
	Markdown Format = "markdown"
	// GitHub annotates the line of each failed case, and of each rejection that is not accounted for.
	GitHub Format = "github"
	// HTML is one page to sign off on, in a file that needs no other. It has the webhook's
	// source, and the request of each case that differs.
	HTML Format = "html"
)

// Options change how a report reads.
type Options struct {
	// Color allows terminal colours in Text.
	Color bool
	// Verbose adds the cases that a gap excuses, the rejections that are accounted for,
	// and the manifests that were passed over.
	Verbose bool
	// Folder is the working folder as seen from the repository's root, from which
	// GitHub reads an annotation's path. Empty means that they are the same.
	Folder string
}

// Write renders a report.
func Write(w io.Writer, format Format, report *spec.Report, options Options) error {
	if format == JSON {
		return document.WriteJSON(w, describe.JSON(report))
	}
	return write(w, format, runOf(report, format, options).Report(report), options)
}

// Case returns one case as Text shows it, starting with its file:line.
func Case(report *spec.Report, result spec.Result) string {
	return document.EntryText(describe.RunOf(report, false).Entry(result))
}

// Finding returns one finding as Text shows it, with no line end.
func Finding(finding spec.Finding) string { return document.FindingText(describe.Finding(finding)) }

func runOf(report *spec.Report, format Format, options Options) describe.Run {
	run := describe.RunOf(report, options.Verbose)
	run.Page = format == HTML
	return run
}

func write(w io.Writer, format Format, d *document.Document, options Options) error {
	return document.Write(w, document.Format(format), d, document.Options{Color: options.Color, Folder: options.Folder})
}
