package audit

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unique"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// notJudged stands in for the status of an object that no target was asked about.
const notJudged spec.Status = "not judged"

// line is all that is kept of each object for the text.
type line struct {
	// name is such as "Kiln yard/north".
	name   string
	at     spec.Position
	status spec.Status
	// tried is the same for most objects of a long input, and so is shared.
	tried unique.Handle[string]
}

// lineOf returns the line of an object that has not been judged.
func lineOf(node source.Node) line {
	metadata := node.Get("metadata")
	name := cmp.Or(metadata.Get("name").Text(), metadata.Get("generateName").Text())

	return line{
		name:   node.Get("kind").Text() + " " + strings.TrimPrefix(metadata.Get("namespace").Text()+"/"+name, "/"),
		at:     spec.Position(node.Position()),
		status: notJudged,
		tried:  unique.Make("nothing: no target knows this kind"),
	}
}

func (l line) judged(status spec.Status, tried, changedFields []string) line {
	text := strings.Join(tried, ", ")

	// One field keeps the line short. The object's findings have them all.
	if len(changedFields) > 0 {
		text += "; would change " + changedFields[0]
	}
	if len(changedFields) > 1 {
		text += fmt.Sprintf(" and %d more", len(changedFields)-1)
	}

	l.status, l.tried = status, unique.Make(text)
	return l
}

// statusNote marks a request that did not pass.
func statusNote(status spec.Status) string {
	if status == spec.StatusPass {
		return ""
	}
	return " (" + string(status) + ")"
}

// Write renders the result. Every format but the text is that of any other report.
func (r *Result) Write(w io.Writer, format report.Format, options report.Options) error {
	if format != report.Text {
		return report.Write(w, format, r.Report, options)
	}

	d := describe.RunOf(r.Report, options.Verbose).Report(r.Report)
	d.Preface = []document.Table{r.table()}
	d.Headline.Summary = r.counts() + "; " + d.Headline.Summary
	if !options.Verbose {
		r.keepWhatFails(d)
	}

	return document.Write(w, document.Format(format), d, document.Options{Color: options.Color})
}

func (r *Result) table() document.Table {
	return document.Table{
		Header: []string{"object", "at", "result", "tried"},
		Rows: lists.Map(r.lines, func(l line) []document.Cell {
			row := document.Cells(l.name, l.at.String(), string(l.status), l.tried.Value())
			row[2].Tone = cmp.Or(document.ToneOf(l.status), document.Unseen)
			return row
		}),
	}
}

// counts returns such as "3 objects: 2 pass, 1 not judged".
func (r *Result) counts() string {
	count := map[spec.Status]int{}
	for _, l := range r.lines {
		count[l.status]++
	}

	var parts []string
	order := []spec.Status{spec.StatusPass, spec.StatusGap, spec.StatusFail, spec.StatusError, notJudged}
	for _, status := range order {
		if count[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count[status], status))
		}
	}

	return wording.Count(len(r.lines), "object") + ": " + strings.Join(parts, ", ")
}

// keepWhatFails drops the tables, which count requests, and the changes to objects that need no reader.
func (r *Result) keepWhatFails(d *document.Document) {
	d.Summary, d.Appendix = nil, nil

	failed := map[spec.Position]bool{}
	for _, l := range r.lines {
		if l.status == spec.StatusFail {
			failed[l.at] = true
		}
	}

	d.Findings = slices.DeleteFunc(d.Findings, func(finding document.Finding) bool {
		return finding.Kind == string(FindingChanged) && !failed[finding.Position]
	})
}
