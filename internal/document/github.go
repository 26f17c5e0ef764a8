package document

import (
	"fmt"
	"path/filepath"
	"regexp"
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

// annotations returns a workflow command for each conclusion, finding, entry and mark.
//
// GitHub shows only a step's first ten of each level. So findings come before the entries that they
// may explain, entries take turns with the marks that are errors, and other marks have the warnings to themselves.
func annotations(d *Document, folder string) string {
	a := annotator{folder: folder}

	for _, finding := range d.Conclusions {
		a.finding(finding)
	}
	for _, finding := range slices.Concat(d.shownFindings(), d.notShownFindings()) {
		a.finding(finding)
	}

	marks := a.marks(d)
	for _, entry := range d.shownEntries() {
		a.entry(entry)
		if len(marks) > 0 && marks[0].level == levelError {
			a.write(marks[0])
			marks = marks[1:]
		}
	}
	for _, mark := range marks {
		a.write(mark)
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

// annotation is one workflow command.
type annotation struct {
	level          string
	at             spec.Position
	title, message string
}

const (
	levelError   = "error"
	levelWarning = "warning"
	levelNotice  = "notice"
)

// marks returns an annotation for each mark that is listed, the errors first.
func (a *annotator) marks(d *Document) []annotation {
	var errors, inside, outside []annotation
	for _, list := range d.Source.Lists {
		for _, mark := range list.worstFirst(d.Verbose) {
			title := wording.Join(" in ", mark.Label, mark.Function)
			each := annotation{level: levelWarning, at: mark.Position, title: title, message: plain.mark(mark)}
			if mark.Settled || list.Minor {
				each.level = levelNotice
			}

			// GitHub has no line to show for another module's file, so the entry's must do.
			isOutside := a.isOutside(mark.Position.File)
			if isOutside {
				each.at = mark.Evidence.Position
			}

			switch {
			case mark.Tone == Bad && !d.Headline.Status.Holds():
				each.level = levelError
				errors = append(errors, each)
			case isOutside:
				outside = append(outside, each)
			default:
				inside = append(inside, each)
			}
		}
	}
	return slices.Concat(errors, inside, outside)
}

// moduleVersion is how the module cache, and Go's own messages, name a folder of a dependency.
var moduleVersion = regexp.MustCompile(`[^/]@v\d+\.\d+\.\d+[^/]*/`)

// isOutside reports whether a file is known not to be the repository's.
func (a *annotator) isOutside(file string) bool {
	path := a.fromRoot(file)
	return moduleVersion.MatchString(path) || a.folder != "" && strings.HasPrefix(path, "../")
}

func (a *annotator) finding(finding Finding) {
	title := wording.Join(": ", finding.Target, finding.Kind)
	a.command(finding.Status, finding.Position, title, plain.finding(finding))
}

func (a *annotator) entry(entry Entry) {
	a.command(entry.Status, entry.Position, entry.Title, strings.TrimSuffix(plain.entry(entry), "\n"))
}

func (a *annotator) command(status spec.Status, at spec.Position, title, message string) {
	level := levelError
	if status.Holds() {
		level = levelNotice
	}
	a.write(annotation{level: level, at: at, title: title, message: message})
}

func (a *annotator) write(each annotation) {
	at, message := each.at, messageEscapes.Replace(each.message)

	var properties []string
	if at.File != "" {
		properties = append(properties, "file="+propertyEscapes.Replace(safetext.Line(a.fromRoot(at.File))))
	}
	if at.File != "" && at.Line > 0 {
		properties = append(properties, "line="+strconv.Itoa(at.Line))
	}
	properties = append(properties, "title="+propertyEscapes.Replace(short(each.title)))

	fmt.Fprintf(&a.out, "::%s %s::%s\n", each.level, strings.Join(properties, ","), message)
}

// fromRoot returns a file's path as GitHub reads it: from the root of the repository.
func (a *annotator) fromRoot(file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(a.folder, file)
	}
	return filepath.ToSlash(file)
}
