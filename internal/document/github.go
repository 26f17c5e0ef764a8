package document

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// What a workflow command must escape in its message, and in the properties before it.
var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// annotations returns a workflow command for each conclusion, finding and entry. Findings
// come before entries: they may explain them, and GitHub shows only a step's first ten errors.
func annotations(d *Document, folder string) string {
	a := annotator{folder: folder}

	for _, finding := range d.Conclusions {
		a.finding(finding)
	}
	for _, finding := range slices.Concat(d.shownFindings(), d.notShownFindings()) {
		a.finding(finding)
	}
	for _, entry := range d.shownEntries() {
		a.entry(entry)
	}

	// An annotation stands under no heading, so each must name its part.
	for _, part := range d.Parts {
		for _, finding := range part.shownFindings() {
			finding.Message = "on " + part.Label + ": " + finding.Message
			a.finding(finding)
		}
		for _, entry := range part.Document.shownEntries() {
			entry.Title += " (on " + part.Label + ")"
			a.entry(entry)
		}
	}

	return a.out.String()
}

// annotator collects workflow commands. Their messages repeat the position, since the
// log shows nothing else of an annotation.
type annotator struct {
	out    strings.Builder
	folder string
}

func (a *annotator) finding(finding Finding) {
	title := wording.Join(": ", finding.Target, finding.Kind)
	a.command(finding.Status, finding.Position, title, plain.finding(finding))
}

func (a *annotator) entry(entry Entry) {
	a.command(entry.Status, entry.Position, entry.Title, strings.TrimSuffix(plain.entry(entry), "\n"))
}

func (a *annotator) command(status spec.Status, at spec.Position, title, message string) {
	level := "error"
	if status.Holds() {
		level = "notice"
	}

	var properties []string
	if at.File != "" {
		properties = append(properties, "file="+propertyEscapes.Replace(safetext.Line(a.fromRoot(at.File))))
	}
	if at.File != "" && at.Line > 0 {
		properties = append(properties, "line="+strconv.Itoa(at.Line))
	}
	properties = append(properties, "title="+propertyEscapes.Replace(short(title)))

	fmt.Fprintf(&a.out, "::%s %s::%s\n", level, strings.Join(properties, ","), messageEscapes.Replace(message))
}

// fromRoot returns a file's path as GitHub reads it: from the root of the repository.
func (a *annotator) fromRoot(file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(a.folder, file)
	}
	return filepath.ToSlash(file)
}
