package casefile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// member is an entry to add to a map, or with no key, an item to add to a list.
type member struct {
	key   *string
	value jsonval.Value
}

// style is how the members of one collection are written. The YAML library's encoder
// will not do: it wraps long lines, and cannot start in the middle of a file.
type style struct {
	isJSON, isFlow bool
	// indent is that of the members.
	indent string
	// step is what each level adds to the indent within brackets. With none, they stay on one line.
	step string
	// listIndent is how far the file puts a dash beyond its key.
	listIndent string
}

// separator returns what stands between two members.
func (s style) separator() string {
	switch {
	case !s.isFlow:
		return "\n" + s.indent
	case s.step != "":
		return ",\n" + s.indent
	}
	return ", "
}

func (s style) member(m member) string {
	switch {
	case m.key != nil:
		return s.flow(*m.key) + ":" + s.afterColon(m.value)
	case s.isFlow:
		return s.flow(m.value)
	}
	return s.item(nodeOf(m.value), s.indent)
}

// afterColon returns the value of an entry, with the space or line end that comes before it.
func (s style) afterColon(value jsonval.Value) string {
	if s.isFlow {
		return " " + s.flow(value)
	}
	return s.block(nodeOf(value), s.indent)
}

// flow returns a value as it is written within brackets.
func (s style) flow(value jsonval.Value) string {
	switch {
	case !s.isJSON:
		return flowText(nodeOf(value))
	case s.step == "":
		return string(jsonval.Encode(value))
	}

	var out bytes.Buffer
	_ = json.Indent(&out, jsonval.Encode(value), s.indent, s.step) // it was just encoded
	return out.String()
}

// block returns what follows the colon of a key at indent.
func (s style) block(node *yaml.Node, indent string) string {
	if node.Kind == yaml.ScalarNode || isFlow(node) {
		return " " + flowText(node)
	}

	var lines []string
	if node.Kind == yaml.SequenceNode {
		indent += s.listIndent
		for _, item := range node.Content {
			lines = append(lines, s.item(item, indent))
		}
	} else {
		indent += "  "
		for entry := range slices.Chunk(node.Content, 2) {
			lines = append(lines, flowText(entry[0])+":"+s.block(entry[1], indent))
		}
	}

	return eachAfter("\n"+indent, lines)
}

// item returns an item of a block list, from its dash at indent.
func (s style) item(node *yaml.Node, indent string) string {
	if node.Kind == yaml.MappingNode {
		return "- " + strings.TrimLeft(s.block(node, indent), "\n ")
	}
	return "- " + flowText(node)
}

// flowText returns what nodeOf made, on one line.
func flowText(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.SequenceNode:
		return "[" + strings.Join(lists.Map(node.Content, flowText), ", ") + "]"

	case node.Kind == yaml.MappingNode:
		var entries []string
		for entry := range slices.Chunk(node.Content, 2) {
			entries = append(entries, flowText(entry[0])+": "+flowText(entry[1]))
		}
		return "{" + strings.Join(entries, ", ") + "}"

	case node.Style == yaml.DoubleQuotedStyle:
		return strconv.Quote(node.Value) // YAML has all of Go's escapes
	}

	return node.Value
}
