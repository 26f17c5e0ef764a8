package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const (
	helmAdvice  = "this looks like an unrendered Helm template; list `{command: [helm, template, CHART]}` under manifests instead"
	depthAdvice = "nested deeper than the limit of %d levels; flatten it"
)

var (
	yamlError     = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced$`)
	// helmLine knows an action by what Go's templates put in one, since {{ may be JSON's or a script's.
	helmLine     = regexp.MustCompile(`^[^#'"]*\{\{(?:-|/\*| *(?:[.$]|(?:if|range|with|end|else|define|include|template|tpl|toYaml|printf|default|required|quote)\b))`)
	tabLine      = regexp.MustCompile(`^ *\t\s*[^\s#]`)
	conflictLine = regexp.MustCompile(`^<{7} `)
	fenceLine    = regexp.MustCompile("^```")
	oddSpaceLine = regexp.MustCompile(`^[ -]*(?:[\w./-]+:)?[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]`)
	controlLine  = regexp.MustCompile(`[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\x{fffe}\x{ffff}]`)
)

// explain turns the YAML parser's complaint into one that names the likely cause.
func explain(file string, text []byte, err error) error {
	at, complaint := Position{file, 1}, err.Error()
	if parts := yamlError.FindStringSubmatch(complaint); parts != nil {
		line, _ := strconv.Atoi(parts[1])
		at.Line, complaint = max(line, 1), parts[2]
	}
	found := func(pattern *regexp.Regexp) bool {
		line := firstLine(text, pattern.Match)
		if line > 0 {
			at.Line = line
		}
		return line > 0
	}
	anchor := unknownAnchor.FindStringSubmatch(complaint)
	switch {
	case strings.Contains(complaint, "exceeded max depth"):
		return at.Errorf(depthAdvice, MaxDepth)
	case found(conflictLine):
		return at.Errorf("a merge conflict starts here; resolve it")
	case found(fenceLine):
		return at.Errorf("this is a Markdown code fence; remove it")
	case strings.Contains(complaint, "control characters") && found(controlLine):
		return at.Errorf(`this line holds a control character; remove it, or write it as an escape such as "\u001b"`)
	case anchor != nil && found(regexp.MustCompile(`^[^#]*\*`+regexp.QuoteMeta(anchor[1])+`(?:[^\w-]|$)`)):
		return at.Errorf("no anchor &%s comes before this alias; define it above, or put the value in quotes if it is text", anchor[1])
	case found(helmLine):
		return at.Errorf(helmAdvice)
	case found(oddSpaceLine):
		return at.Errorf("this line has a no-break space or the like, as text from a web page may; type a plain space")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok && strings.EqualFold(filepath.Ext(file), ".json") {
		at.Line = 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
		return at.Errorf("not valid JSON: %w", syntax)
	}
	// A tab is sound inside a block scalar, so one above the complaint is not its cause.
	if line := at.Line; strings.Contains(complaint, "tab") || strings.Contains(complaint, "cannot start any token") {
		number := 0
		if tabbed := firstLine(text, func(text []byte) bool { number++; return number >= line && tabLine.Match(text) }); tabbed > 0 &&
			(tabbed == line || strings.Contains(complaint, "tab")) {
			return Position{file, tabbed}.Errorf("a tab indents this line, which YAML forbids; indent with spaces")
		}
	}
	return at.Errorf("not valid YAML: %s", complaint)
}

func firstLine(text []byte, matches func([]byte) bool) int {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; matches(line) {
			return number
		}
	}
	return 0
}
