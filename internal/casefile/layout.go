package casefile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// layout knows where each value of a file is written. The parser tells only
// where a value starts, and for JSON not even that.
type layout struct {
	text   fileText
	isJSON bool
	// spans start after any anchor or tag.
	spans map[*yaml.Node]span
	// starts include the anchor or tag, and for an item of a block list, its dash.
	starts map[*yaml.Node]int
	// scalars are where a # starts no comment.
	scalars []span
	aliases []*yaml.Node
	cursor  cursor
}

func newLayout(file parsedFile) *layout {
	l := &layout{
		text:   file.text,
		isJSON: file.documents[0].IsJSON(),
		spans:  map[*yaml.Node]span{},
		starts: map[*yaml.Node]int{},
	}

	end := 0
	for _, document := range file.documents {
		end = l.measure(document.YAML, end)
	}
	return l
}

var (
	blanksAndComments = regexp.MustCompile(`^(?:\s|#[^\r\n]*)*`)
	separators        = regexp.MustCompile(`^(?:[\s,:]|#[^\r\n]*)*`)
	anchorsAndTags    = regexp.MustCompile(`^(?:(?:&[\w-]+|!<[^>]*>|![^\s,\]}]*)(?:\s|#[^\r\n]*)*)+`)
	doubleQuoted      = regexp.MustCompile(`^"(?s:[^"\\]|\\.)*"`)
	singleQuoted      = regexp.MustCompile(`^'(?:[^']|'')*'`)
)

// isEmpty reports whether node is a null that is written as nothing, as in "key:".
func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style&^yaml.TaggedStyle == 0
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func isBlockScalar(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func hasAnchorOrTag(node *yaml.Node) bool {
	return node.Anchor != "" || node.Style&yaml.TaggedStyle != 0
}

// measure notes where node is, which is after the offset from, and returns its end.
func (l *layout) measure(node *yaml.Node, from int) int {
	l.starts[node] = l.startOf(node, from)
	start := l.contentStart(node, from)

	var end int
	switch {
	case node.Kind == yaml.AliasNode:
		end = start + len("*"+node.Value)
		l.aliases = append(l.aliases, node)
	case isEmpty(node):
		start = l.placeOfEmpty(node, from)
		end = start
	case node.Kind == yaml.ScalarNode:
		end = l.measureScalar(node, start)
	default:
		end = l.measureCollection(node, start)
	}

	end = min(end, len(l.text))
	l.spans[node] = span{start, end}
	return end
}

func (l *layout) startOf(node *yaml.Node, from int) int {
	if l.isJSON {
		return l.text.skip(separators, from)
	}
	return l.cursor.seek(l.text, node.Line, node.Column)
}

// contentStart returns where node starts, after its anchor and its tag.
func (l *layout) contentStart(node *yaml.Node, from int) int {
	if !hasAnchorOrTag(node) {
		return l.starts[node]
	}

	start := l.text.skip(anchorsAndTags, l.starts[node])
	if node.Kind == yaml.MappingNode && !isFlow(node) && len(node.Content) > 0 {
		return min(start, l.startOf(node.Content[0], from)) // the last anchor may be the first key's
	}
	return start
}

// placeOfEmpty returns where the text of an empty value would go: after its anchor or tag, or else its key's colon.
func (l *layout) placeOfEmpty(node *yaml.Node, from int) int {
	if hasAnchorOrTag(node) {
		start := l.starts[node]
		from = start + len(bytes.Fields(l.text[start:l.text.lineEnd(start)])[0])
	}

	if next := l.text.skip(blanksAndComments, from); l.text.has(next, ":") {
		return next + 1
	}
	return from
}

func (l *layout) measureCollection(node *yaml.Node, start int) int {
	// A lone pair in a flow list, as in [a: b], is a flow map with no braces.
	hasBrackets := isFlow(node) && l.text.has(start, "[{")
	hasDashes := node.Kind == yaml.SequenceNode && !hasBrackets

	end := start
	if hasBrackets {
		end++
	}

	for _, child := range node.Content {
		if !hasDashes {
			end = l.measure(child, end)
			continue
		}

		dash := l.text.skip(blanksAndComments, end)
		end = l.measure(child, min(dash+1, len(l.text)))
		l.starts[child] = dash
	}

	if hasBrackets {
		end = l.text.skip(separators, end) + 1
	}
	return end
}

func (l *layout) measureScalar(node *yaml.Node, start int) int {
	if isBlockScalar(node) {
		start = l.text.lineEnd(start) // a comment may follow the | or >
	}

	end := start
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		end = l.text.skip(doubleQuoted, start)
	case node.Style&yaml.SingleQuotedStyle != 0:
		end = l.text.skip(singleQuoted, start)
	default:
		// With no escapes, the text is the value but for its white space.
		for word := range strings.FieldsSeq(node.Value) {
			wordStart := end + max(bytes.Index(l.text[end:], []byte(word)), 0)
			end = min(wordStart+len(word), len(l.text))
		}
	}

	l.scalars = append(l.scalars, span{start, end})
	return end
}

// members returns where each entry of a map or item of a list is.
func (l *layout) members(node *yaml.Node) []span {
	size := 1
	if node.Kind == yaml.MappingNode {
		size = 2
	}

	var spans []span
	for nodes := range slices.Chunk(node.Content, size) {
		spans = append(spans, span{l.starts[nodes[0]], l.spans[nodes[size-1]].end})
	}
	return spans
}

// comments returns those that start within a span.
func (l *layout) comments(within span) []string {
	var comments []string
	for at := within.start; at < within.end; at++ {
		if l.text[at] == '#' && !covers(l.scalars, at) {
			end := l.text.lineEnd(at)
			comments = append(comments, string(l.text[at:end]))
			at = end
		}
	}
	return comments
}

// isOpenEnded reports whether a line put after node could change it. So it is with a block
// scalar that is blank, or keeps the blank lines that follow, or ends the file with no line end.
func (l *layout) isOpenEnded(node *yaml.Node) bool {
	for len(node.Content) > 0 {
		node = node.Content[len(node.Content)-1]
	}
	if !isBlockScalar(node) {
		return false
	}

	words := strings.TrimRightFunc(node.Value, unicode.IsSpace)
	keepsBlankLines := strings.Count(node.Value[len(words):], "\n") > 1
	endsFile := l.text.lineEnd(l.spans[node].end) == len(l.text)
	return words == "" || keepsBlankLines || endsFile
}
