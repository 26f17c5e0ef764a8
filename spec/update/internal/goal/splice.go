package goal

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
)

// editor gathers changes to the text of a file, all placed in the text as it was.
type editor struct {
	*layout
	listIndent string
	changes    []change
	// keptAnchors are on values that are replaced.
	keptAnchors map[*yaml.Node]bool
}

type change struct {
	span
	text string
	// comments were within the span, and move to the lines above it.
	comments []string
}

func newEditor(file writtenFile) *editor {
	e := &editor{layout: newLayout(file), listIndent: "  ", keptAnchors: map[*yaml.Node]bool{}}
	if root := file.documents[0]; root.Get("cases").YAML.Column == root.YAML.Column {
		e.listIndent = ""
	}
	return e
}

func (e *editor) replace(old span, text string) {
	e.changes = append(e.changes, change{old, text, e.comments(old)})
}

// members returns where each entry of a map or item of a list is, and its last value.
func (e *editor) members(node *yaml.Node) (spans []span, values []*yaml.Node) {
	size := 1
	if node.Kind == yaml.MappingNode {
		size = 2
	}
	for nodes := range slices.Chunk(node.Content, size) {
		spans, values = append(spans, span{e.starts[nodes[0]], e.spans[nodes[size-1]].end}), append(values, nodes[size-1])
	}
	return spans, values
}

// styleOf returns how a collection that is not empty writes its members.
func (e *editor) styleOf(node *yaml.Node) style {
	s := style{isJSON: e.isJSON, flow: node.Style&yaml.FlowStyle != 0, listIndent: e.listIndent}
	if !s.flow {
		s.indent = e.column(e.spans[node].start)
		return s
	}
	members, _ := e.members(node)
	last, opening := members[len(members)-1].start, e.spans[node].start
	if bytes.ContainsAny(e.text[opening:last], "\r\n") && lineStart(e.text, last)+len(indentAt(e.text, last)) == last {
		s.indent = indentAt(e.text, last)
		s.step = cmp.Or(strings.TrimPrefix(s.indent, indentAt(e.text, opening)), "  ")
	}
	return s
}

func (e *editor) replaceValue(parent *yaml.Node, entry int, value any) {
	key, old := parent.Content[2*entry], parent.Content[2*entry+1]
	text := e.styleOf(parent).afterColon(value)
	if word, isText := value.(string); isText && !e.isJSON && old.Kind == yaml.ScalarNode && text == " "+word {
		quote := map[yaml.Style]string{yaml.DoubleQuotedStyle: `"`, yaml.SingleQuotedStyle: "'"}[old.Style]
		text = " " + quote + word + quote
	}
	if old.Anchor != "" {
		text, e.keptAnchors[old] = " &"+old.Anchor+text, true
	}
	from := e.skip(blanksAndComments, e.spans[key].end)
	if !e.has(from, ":") { // {key} has no colon
		e.replace(span{e.spans[key].end, e.spans[key].end}, ":"+text)
		return
	}
	if from++; text[0] == ' ' && !isEmpty(old) && len(bytes.Trim(e.text[from:e.starts[old]], " \t")) == 0 {
		from, text = e.starts[old], text[1:] // the spacing stays
	}
	e.replace(span{from, max(from, e.spans[old].end)}, text)
}

// splice drops members of a collection by index, and adds others at its end. At least one must stay.
func (e *editor) splice(node *yaml.Node, drop map[int]bool, add []member) {
	members, values := e.members(node)
	s, last := e.styleOf(node), len(members)-1
	for last > 0 && drop[last] {
		last--
	}
	for i := 0; i < last; i++ {
		if first := i; drop[i] {
			for drop[i] {
				i++
			}
			e.replace(span{members[first].start, members[i].start}, "")
		}
	}
	tail := span{members[last].end, members[len(members)-1].end}
	var added strings.Builder
	switch {
	case s.flow:
		separator := ", "
		if s.step != "" {
			separator = ",\n" + s.indent
		}
		for _, m := range add {
			added.WriteString(separator + s.member(m))
		}
		e.replace(tail, added.String())
	case e.openEnded(values[last]) && node.Kind == yaml.MappingNode:
		for _, m := range add {
			added.WriteString(s.member(m) + "\n" + s.indent)
		}
		e.replace(span{members[last].start, members[last].start}, added.String())
		if last < len(members)-1 {
			end := min(e.lineEnd(tail.end)+len(e.newline(tail.end)), len(e.text))
			e.changes = append(e.changes, change{span: span{lineStart(e.text, members[last+1].start), end}})
			for _, comment := range e.comments(span{members[last+1].start, end}) {
				e.changes[len(e.changes)-1].text += s.indent + comment + "\n"
			}
		}
	default:
		tail = span{e.lineEnd(tail.start), e.lineEnd(tail.end)}
		for _, comment := range e.comments(tail) {
			added.WriteString("\n" + s.indent + comment)
		}
		for _, m := range add {
			added.WriteString("\n" + s.indent + s.member(m))
		}
		e.changes = append(e.changes, change{span: tail, text: added.String()})
	}
}

// spellOutOrphans writes the old value in place of each alias whose anchor is removed.
func (e *editor) spellOutOrphans() {
	var removed []span
	for _, c := range e.changes {
		removed = append(removed, c.span)
	}
	for _, alias := range e.aliases {
		at := e.spans[alias]
		if !e.keptAnchors[alias.Alias] && covers(removed, e.spans[alias.Alias].end-1) && covers(removed, e.starts[alias.Alias]) && !covers(removed, at.start) {
			written, _ := source.Node{YAML: alias}.JSON() // a value that is lost fails the reload
			value, _ := jsonval.Decode(written)
			e.changes = append(e.changes, change{span: at, text: style{}.inline(value)})
		}
	}
}

// apply returns the changed text.
func (e *editor) apply() []byte {
	e.spellOutOrphans()
	slices.SortStableFunc(e.changes, func(a, b change) int { return cmp.Compare(a.start, b.start) })
	var out []byte
	done := 0
	for _, c := range e.changes {
		out = append(out, e.text[done:max(done, c.start)]...)
		newline := e.newline(c.start)
		for _, comment := range c.comments {
			out = slices.Insert(out, lineStart(out, len(out)), []byte(indentAt(out, len(out))+comment+newline)...)
		}
		out, done = append(out, strings.ReplaceAll(c.text, "\n", newline)...), max(done, c.end)
	}
	return append(out, e.text[done:]...)
}
