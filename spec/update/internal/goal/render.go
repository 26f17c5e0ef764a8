package goal

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
)

// member is an entry to add to a map, or with no key, an item to add to a list.
type member struct {
	key   *string
	value any
}

// style is how values are written at one place. The YAML library's encoder
// will not do: it wraps long lines, and cannot start in the middle of a file.
type style struct {
	isJSON, flow bool
	// indent is that of the members. step is what JSON adds for each level; with none, it stays on one line.
	indent, step string
	// listIndent is how far the file puts a dash beyond its key.
	listIndent string
}

func (s style) member(m member) string {
	switch {
	case m.key != nil:
		return s.inline(*m.key) + ":" + s.afterColon(m.value)
	case s.flow:
		return s.inline(m.value)
	}
	return s.item(casefile.Value(m.value), s.indent)
}

func (s style) afterColon(value any) string {
	if s.flow {
		return " " + s.inline(value)
	}
	return s.block(casefile.Value(value), s.indent)
}

func (s style) inline(value any) string {
	if !s.isJSON {
		return flowText(casefile.Value(value))
	}
	if s.step == "" {
		return string(jsonval.Encode(value))
	}
	var out bytes.Buffer
	_ = json.Indent(&out, jsonval.Encode(value), s.indent, s.step) // it was just encoded
	return out.String()
}

// block returns what follows the colon of a key at indent.
func (s style) block(node *yaml.Node, indent string) string {
	if node.Kind == yaml.ScalarNode || node.Style == yaml.FlowStyle {
		return " " + flowText(node)
	}
	var out strings.Builder
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			out.WriteString("\n" + indent + s.listIndent + s.item(item, indent+s.listIndent))
		}
		return out.String()
	}
	for i := 0; i < len(node.Content); i += 2 {
		out.WriteString("\n" + indent + "  " + flowText(node.Content[i]) + ":" + s.block(node.Content[i+1], indent+"  "))
	}
	return out.String()
}

func (s style) item(node *yaml.Node, indent string) string {
	if node.Kind == yaml.MappingNode {
		return "- " + strings.TrimLeft(s.block(node, indent), "\n ")
	}
	return "- " + flowText(node)
}

func flowText(node *yaml.Node) string {
	parts := make([]string, len(node.Content))
	for i, child := range node.Content {
		parts[i] = flowText(child)
	}
	switch {
	case node.Kind == yaml.SequenceNode:
		return "[" + strings.Join(parts, ", ") + "]"
	case node.Kind == yaml.MappingNode:
		var entries []string
		for i := 0; i < len(parts); i += 2 {
			entries = append(entries, parts[i]+": "+parts[i+1])
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case node.Style != 0:
		return strconv.Quote(node.Value) // YAML has all of Go's escapes
	}
	return node.Value
}
