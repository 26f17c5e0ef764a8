package goal

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// span is a range of bytes.
type span struct{ start, end int }

// layout knows where each value of a file is written. The parser tells only
// where a value starts, and for JSON not even that.
type layout struct {
	text   []byte
	isJSON bool
	// spans start after any anchor or tag.
	spans map[*yaml.Node]span
	// starts include the anchor or tag, and for an item of a block list, its dash.
	starts  map[*yaml.Node]int
	scalars []span
	aliases []*yaml.Node
	// cursor is the last position looked up, since they come in order.
	cursor struct{ line, column, offset int }
}

func newLayout(file writtenFile) *layout {
	l := &layout{text: file.text, spans: map[*yaml.Node]span{}, starts: map[*yaml.Node]int{}}
	end := 0
	for _, document := range file.documents {
		l.isJSON = document.YAML.Column == 0
		end = l.measure(document.YAML, end)
	}
	return l
}

var (
	blanksAndComments = regexp.MustCompile(`^(?:\s|#[^\r\n]*)*`)
	separators        = regexp.MustCompile(`^(?:[\s,:]|#[^\r\n]*)*`)
	properties        = regexp.MustCompile(`^(?:(?:&[\w-]+|!<[^>]*>|![^\s,\]}]*)(?:\s|#[^\r\n]*)*)+`)
	doubleQuoted      = regexp.MustCompile(`^"(?s:[^"\\]|\\.)*"`)
	singleQuoted      = regexp.MustCompile(`^'(?:[^']|'')*'`)
)

func (l *layout) skip(pattern *regexp.Regexp, from int) int {
	return from + len(pattern.Find(l.text[from:]))
}

func (l *layout) has(at int, chars string) bool {
	return at < len(l.text) && strings.IndexByte(chars, l.text[at]) >= 0
}

// measure notes where node is, which is after the offset from, and returns its end.
func (l *layout) measure(node *yaml.Node, from int) int {
	start := l.startOf(node, from)
	l.starts[node] = start
	if node.Anchor != "" || node.Style&yaml.TaggedStyle != 0 {
		if isEmpty(node) {
			from = start + len(bytes.Fields(l.text[start:l.lineEnd(start)])[0])
		}
		if start = l.skip(properties, start); len(node.Content) > 0 && node.Kind == yaml.MappingNode && node.Style&yaml.FlowStyle == 0 {
			start = min(start, l.startOf(node.Content[0], from)) // the last anchor may be the first key's
		}
	}
	var end int
	switch {
	case node.Kind == yaml.AliasNode:
		end, l.aliases = start+len("*"+node.Value), append(l.aliases, node)
	case isEmpty(node):
		if end = from; l.has(l.skip(blanksAndComments, from), ":") {
			end = l.skip(blanksAndComments, from) + 1
		}
		start = end
	case node.Kind == yaml.ScalarNode:
		end = l.measureScalar(node, start)
	default:
		end = l.measureCollection(node, start)
	}
	l.spans[node] = span{start, min(end, len(l.text))}
	return l.spans[node].end
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style&^yaml.TaggedStyle == 0
}

func isBlockScalar(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func (l *layout) measureCollection(node *yaml.Node, start int) int {
	// A lone pair in a flow list is a flow map with no braces.
	bracketed := node.Style&yaml.FlowStyle != 0 && l.has(start, "[{")
	end := start
	if bracketed {
		end++
	}
	for _, child := range node.Content {
		dash := l.skip(blanksAndComments, end)
		if node.Kind == yaml.SequenceNode && !bracketed {
			end = l.measure(child, min(dash+1, len(l.text)))
			l.starts[child] = dash
		} else {
			end = l.measure(child, end)
		}
	}
	if bracketed {
		end = l.skip(separators, end) + 1
	}
	return end
}

func (l *layout) measureScalar(node *yaml.Node, start int) (end int) {
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		end = l.skip(doubleQuoted, start)
	case node.Style&yaml.SingleQuotedStyle != 0:
		end = l.skip(singleQuoted, start)
	default:
		if isBlockScalar(node) {
			start = l.lineEnd(start) // a comment may follow the header
		}
		// With no escapes, the text is the value but for its white space.
		end = start
		for _, word := range strings.FieldsFunc(node.Value, unicode.IsSpace) {
			end += max(bytes.Index(l.text[end:], []byte(word)), 0) + len(word)
			end = min(end, len(l.text))
		}
	}
	l.scalars = append(l.scalars, span{start, end})
	return end
}

// startOf counts lines and columns as the YAML parser does.
func (l *layout) startOf(node *yaml.Node, from int) int {
	if l.isJSON {
		return l.skip(separators, from)
	}
	at := &l.cursor
	if line := node.Line - 1; line < at.line || (line == at.line && node.Column-1 < at.column) {
		at.line, at.column, at.offset = 0, 0, 0
	}
	for at.offset < len(l.text) && (at.line < node.Line-1 || (at.line == node.Line-1 && at.column < node.Column-1)) {
		r, size := utf8.DecodeRune(l.text[at.offset:])
		at.offset += size
		if at.column++; strings.ContainsRune("\n\u0085\u2028\u2029", r) || (r == '\r' && !l.has(at.offset, "\n")) {
			at.line, at.column = at.line+1, 0
		}
	}
	return at.offset
}

func (l *layout) lineEnd(at int) int {
	if n := bytes.IndexAny(l.text[at:], "\r\n"); n >= 0 {
		return at + n
	}
	return len(l.text)
}

func lineStart(text []byte, at int) int { return bytes.LastIndexAny(text[:at], "\r\n") + 1 }

// indentAt returns the white space that starts the line.
func indentAt(text []byte, at int) string {
	line := text[lineStart(text, at):at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// column returns the spaces that reach an offset.
func (l *layout) column(at int) string {
	return strings.Repeat(" ", utf8.RuneCount(l.text[lineStart(l.text, at):at]))
}

// newline returns how the line at an offset ends, or else the one before it.
func (l *layout) newline(at int) string {
	if at = l.lineEnd(at); at == len(l.text) {
		at = max(lineStart(l.text, at)-1, 0)
	}
	switch {
	case bytes.Contains(l.text[max(at-1, 0):min(at+2, len(l.text))], []byte("\r\n")):
		return "\r\n"
	case l.has(at, "\r"):
		return "\r"
	}
	return "\n"
}

// comments returns those within a range.
func (l *layout) comments(within span) (comments []string) {
	for at := within.start; at < within.end; at++ {
		if l.text[at] == '#' && !covers(l.scalars, at) {
			comments = append(comments, string(l.text[at:l.lineEnd(at)]))
			at = l.lineEnd(at)
		}
	}
	return comments
}

func covers(spans []span, at int) bool {
	for _, s := range spans {
		if s.start <= at && at < s.end {
			return true
		}
	}
	return false
}

// openEnded reports whether a line put after node could change it, as when a
// block scalar keeps the blank lines that follow, or ends the file with no line end.
func (l *layout) openEnded(node *yaml.Node) bool {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	blank := node.Value[len(strings.TrimRightFunc(node.Value, unicode.IsSpace)):]
	return isBlockScalar(node) && (strings.Count(blank, "\n") > 1 || blank == node.Value || l.lineEnd(l.spans[node].end) == len(l.text))
}
