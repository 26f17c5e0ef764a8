package source

import (
	"errors"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const helmAdvice = "this looks like an unrendered Helm template; " +
	"list `{command: [helm, template, CHART]}` under manifests instead"

// The YAML parser's errors have no fields, so these read its words.
var (
	yamlError     = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced$`)
)

// These match lines that are the likely cause of whatever the parser complains of.
var (
	// helmLine knows an action by what Go's templates put in one, since {{ may be JSON's or a script's.
	helmLine = regexp.MustCompile(`^[^#'"]*\{\{(?:-|/\*| *(?:[.$]|` +
		`(?:if|range|with|end|else|define|include|template|tpl|toYaml|printf|default|required|quote)\b))`)
	tabLine      = regexp.MustCompile(`^ *\t\s*[^\s#]`)
	conflictLine = regexp.MustCompile(`^<{7} `)
	fenceLine    = regexp.MustCompile("^```")
	oddSpaceLine = regexp.MustCompile(`^[ -]*(?:[\w./-]+:)?[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]`)
	controlLine  = regexp.MustCompile(`[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\x{fffe}\x{ffff}]`)
)

// explain returns the mistake to report for text that is neither YAML nor JSON. It names the likely cause where it
// can, since the YAML parser's complaint is often of a later line.
func explain(file string, text []byte, notYAML, notJSON error) error {
	at, complaint := Position{file, 1}, notYAML.Error()
	if parts := yamlError.FindStringSubmatch(complaint); parts != nil {
		line, _ := strconv.Atoi(parts[1]) // a complaint of the first line has no number
		at.Line, complaint = max(line, 1), parts[2]
	}

	if strings.Contains(complaint, "exceeded max depth") {
		return tooDeep(at)
	}
	for _, cause := range likelyCauses(complaint) {
		if line := firstLine(text, 1, cause.line.Match); line > 0 {
			return &Error{Position{file, line}, cause.err}
		}
	}

	// The name has no say in how a file is read, but it tells which complaint its writer will understand.
	if notJSON != nil && strings.EqualFold(filepath.Ext(file), ".json") {
		return notJSON
	}

	// A tab is valid inside a block scalar, so one above the complaint is not its cause.
	tabbed := firstLine(text, at.Line, tabLine.Match)
	blamesTab := strings.Contains(complaint, "tab") ||
		(strings.Contains(complaint, "cannot start any token") && tabbed == at.Line)
	if tabbed > 0 && blamesTab {
		return Position{file, tabbed}.Errorf("a tab indents this line, which YAML forbids; indent with spaces")
	}

	return at.Errorf("not valid YAML: %s", complaint)
}

// likelyCause is a kind of line that breaks a file, and what to say of it.
type likelyCause struct {
	line *regexp.Regexp
	err  error
}

// likelyCauses returns what may lie behind a complaint, the most certain first.
func likelyCauses(complaint string) []likelyCause {
	var causes []likelyCause
	add := func(line *regexp.Regexp, advice string) {
		causes = append(causes, likelyCause{line, errors.New(advice)})
	}

	add(conflictLine, "a merge conflict starts here; resolve it")
	add(fenceLine, "this is a Markdown code fence; remove it")

	if strings.Contains(complaint, "control characters") {
		add(controlLine, `this line holds a control character; remove it, or write it as an escape such as "\u001b"`)
	}
	if anchor := unknownAnchor.FindStringSubmatch(complaint); anchor != nil {
		aliasLine := regexp.MustCompile(`^[^#]*\*` + regexp.QuoteMeta(anchor[1]) + `(?:[^\w-]|$)`)
		causes = append(causes, likelyCause{aliasLine, missingAnchorError(anchor[1])})
	}

	add(helmLine, helmAdvice)
	add(oddSpaceLine, "this line has a no-break space or the like, as text from a web page may; type a plain space")

	return causes
}

// missingAnchorError is the name of an alias that has no anchor.
type missingAnchorError string

func (name missingAnchorError) Error() string {
	return "no anchor &" + string(name) +
		" comes before this alias; define it above, or put the value in quotes if it is text"
}
