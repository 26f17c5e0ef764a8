package report

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (v view) annotations(folder string) string {
	var out strings.Builder
	annotate := func(status spec.Status, at spec.Position, title, message string) {
		command := "::error "
		if status.Holds() {
			command = "::notice "
		}
		if at.File != "" {
			if !filepath.IsAbs(at.File) {
				at.File = filepath.Join(folder, at.File)
			}
			command += "file=" + commandProperty.Replace(safetext.Line(filepath.ToSlash(at.File))) + ","
		}
		if at.File != "" && at.Line > 0 {
			command += "line=" + strconv.Itoa(at.Line) + ","
		}
		out.WriteString(command + "title=" + commandProperty.Replace(short(title)) + "::" + commandData.Replace(strings.TrimSuffix(message, "\n")) + "\n")
	}
	// Findings come first: they may explain the cases, and GitHub shows only a step's first ten errors.
	for _, finding := range v.report.Findings {
		annotate(finding.Status, finding.Position, joinPresent(": ", finding.Target, string(finding.Kind)), v.finding(finding))
	}
	for _, e := range v.entries() {
		// The message repeats the place, since the log shows nothing else of an annotation.
		annotate(e.Status, e.Position, e.Name, v.entry(e))
	}
	return out.String()
}
