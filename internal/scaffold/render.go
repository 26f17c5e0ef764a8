package scaffold

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/scaffold/draft"
)

//go:embed *.tmpl
var templateFiles embed.FS

// templates are those of the files that have comments for the user. They are named after their own files.
var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"scalar":  casefile.Scalar,
	"list":    flowList,
	"yaml":    blockOf,
	"comment": comment,
}).ParseFS(templateFiles, "*.tmpl"))

// render returns the file that a template makes of its data.
func render[T suiteData | casesData](path, name string, data T) (draft.File, error) {
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, name, data)

	return draft.File{Path: path, Content: out.String()}, err
}

// flowList returns strings as a YAML list on one line.
func flowList(items []string) string {
	return "[" + strings.Join(lists.Map(items, casefile.Scalar), ", ") + "]"
}

// blockOf returns an object as indented YAML, with no line break at its end.
func blockOf(indentation int, object json.RawMessage) (string, error) {
	text, err := yaml.JSONToYAML(object)

	var out strings.Builder
	for line := range strings.Lines(string(text)) {
		if line != "\n" {
			out.WriteString(strings.Repeat(" ", indentation))
		}
		out.WriteString(line)
	}
	return strings.TrimSuffix(out.String(), "\n"), err
}

// comment returns text as an indented YAML comment, wrapped. Nothing in the text can end the comment.
func comment(indentation int, text string) string {
	const width = 118
	start := strings.Repeat(" ", indentation) + "#"

	hanging := ""
	if strings.HasPrefix(text, "- ") {
		hanging = "  "
	}

	lines := []string{start}
	for word := range strings.FieldsSeq(text) {
		if last := lines[len(lines)-1]; last != start && len(last)+len(word) >= width {
			lines = append(lines, start+hanging)
		}
		lines[len(lines)-1] += " " + safetext.Line(word)
	}
	return strings.Join(lines, "\n")
}

// firstFew joins some names, and counts the rest.
func firstFew(names []string) string {
	const few = 3
	if len(names) <= few+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}
