package casefile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
)

// editor gathers changes to the text of a file, all placed in the text as it was.
type editor struct {
	*layout
	// overridesShared lets a case get its own value for a key that it takes from an anchor.
	overridesShared bool
	// listIndent is how far the file puts a dash beyond its key.
	listIndent string

	changes []change
	// keptAnchors are on values that are replaced.
	keptAnchors map[*yaml.Node]bool
}

// change puts text in place of a span. The text's line ends are \n, whatever the file's are.
type change struct {
	span
	text string
	// comments were within the span, and move to the lines above it.
	comments []string
}

func newEditor(file parsedFile, overridesShared bool) *editor {
	e := &editor{layout: newLayout(file), overridesShared: overridesShared, keptAnchors: map[*yaml.Node]bool{}}
	if root := file.documents[0]; root.Get("cases").YAML.Column != root.YAML.Column {
		e.listIndent = "  "
	}
	return e
}

// replace keeps the comments within old.
func (e *editor) replace(old span, text string) {
	e.changes = append(e.changes, change{old, text, e.comments(old)})
}

// overwrite is for a caller that has put the comments within old into the text.
func (e *editor) overwrite(old span, text string) {
	e.changes = append(e.changes, change{span: old, text: text})
}

// styleOf returns how a collection that is not empty writes its members.
func (e *editor) styleOf(node *yaml.Node) style {
	s := style{isJSON: e.isJSON, isFlow: isFlow(node), listIndent: e.listIndent}
	opening := e.spans[node].start
	if !s.isFlow {
		s.indent = e.text.spacesTo(opening)
		return s
	}

	// Brackets hold one member on each line if the last member starts a line.
	members := e.members(node)
	last := members[len(members)-1].start
	if bytes.ContainsAny(e.text[opening:last], "\r\n") && e.text.startsLine(last) {
		s.indent = e.text.indentAt(last)
		s.step = cmp.Or(strings.TrimPrefix(s.indent, e.text.indentAt(opening)), "  ")
	}
	return s
}

// replaceValue replaces the whole value of a map's entry. Its anchor, its quotes and the spaces before it stay.
func (e *editor) replaceValue(parent *yaml.Node, entry int, value jsonval.Value) {
	key, old := entryKey(parent, entry), entryValue(parent, entry)

	text := e.styleOf(parent).afterColon(value)
	if word, isText := value.(string); isText && text == " "+word {
		text = " " + quoteOf(old) + word + quoteOf(old)
	}
	if old.Anchor != "" {
		text = " &" + old.Anchor + text
		e.keptAnchors[old] = true
	}

	keyEnd := e.spans[key].end
	colon := e.text.skip(blanksAndComments, keyEnd)
	if !e.text.has(colon, ":") { // as in {key}
		e.replace(emptySpan(keyEnd), ":"+text)
		return
	}

	start := colon + 1
	if text[0] == ' ' && !isEmpty(old) && len(bytes.Trim(e.text[start:e.starts[old]], " \t")) == 0 {
		start, text = e.starts[old], text[1:] // both values start on the key's line
	}
	e.replace(span{start, max(start, e.spans[old].end)}, text)
}

func quoteOf(node *yaml.Node) string {
	switch node.Style {
	case yaml.DoubleQuotedStyle:
		return `"`
	case yaml.SingleQuotedStyle:
		return "'"
	default:
		return ""
	}
}

// memberEdit drops members of a collection by index, and adds others at its end. At least one must stay.
type memberEdit struct {
	drop map[int]bool
	add  []member
}

func newMemberEdit() memberEdit { return memberEdit{drop: map[int]bool{}} }

func (e *editor) splice(node *yaml.Node, edit memberEdit) {
	members := e.members(node)
	last := len(members) - 1 // the last that stays
	for last > 0 && edit.drop[last] {
		last--
	}

	// A member that is followed by one that stays takes its comma or its line end with it.
	for i := 0; i < last; i++ {
		first := i
		for i < last && edit.drop[i] {
			i++
		}
		if i > first {
			e.replace(span{members[first].start, members[i].start}, "")
		}
	}

	s := e.styleOf(node)
	added := lists.Map(edit.add, s.member)
	tail := span{members[last].end, members[len(members)-1].end}

	switch {
	case s.isFlow:
		e.replace(tail, eachAfter(s.separator(), added))

	case node.Kind == yaml.MappingNode && e.isOpenEnded(entryValue(node, last)):
		e.replace(emptySpan(members[last].start), eachBefore(added, s.separator()))
		if dropped := members[last+1:]; len(dropped) > 0 {
			e.removeLines(span{dropped[0].start, tail.end}, s.indent)
		}

	default:
		// A comment at the end of the last member's line stays there.
		tail = span{e.text.lineEnd(tail.start), e.text.lineEnd(tail.end)}
		e.overwrite(tail, eachAfter(s.separator(), slices.Concat(e.comments(tail), added)))
	}
}

// removeLines removes all of each line that a span touches, but for its comments.
func (e *editor) removeLines(old span, indent string) {
	end := min(e.text.lineEnd(old.end)+len(e.text.newline(old.end)), len(e.text))
	comments := lists.Map(e.comments(span{old.start, end}), func(comment string) string { return indent + comment })

	e.overwrite(span{e.text.lineStart(old.start), end}, eachBefore(comments, "\n"))
}

func eachAfter(separator string, parts []string) string {
	return strings.Join(slices.Concat([]string{""}, parts), separator)
}

func eachBefore(parts []string, separator string) string {
	return strings.Join(slices.Concat(parts, []string{""}), separator)
}

// spellOutOrphans writes the old value in place of each alias whose anchor is removed.
func (e *editor) spellOutOrphans() {
	removed := lists.Map(e.changes, func(c change) span { return c.span })

	for _, alias := range e.aliases {
		anchor := alias.Alias
		losesAnchor := !e.keptAnchors[anchor] &&
			covers(removed, e.starts[anchor]) && covers(removed, e.spans[anchor].end-1)

		if losesAnchor && !covers(removed, e.spans[alias].start) {
			written, _ := source.Node{YAML: alias}.JSON() // a value that is lost fails the next parse
			e.overwrite(e.spans[alias], flowText(nodeOf(jsonval.ValueOf(written))))
		}
	}
}

// apply returns the changed text.
func (e *editor) apply() []byte {
	e.spellOutOrphans()
	slices.SortStableFunc(e.changes, func(a, b change) int { return cmp.Compare(a.start, b.start) })

	var out fileText
	copied := 0
	for _, c := range e.changes {
		out = append(out, e.text[copied:max(copied, c.start)]...)
		copied = max(copied, c.end)

		newline := e.text.newline(c.start)
		for _, comment := range c.comments {
			line := out.indentAt(len(out)) + comment + newline
			out = slices.Insert(out, out.lineStart(len(out)), []byte(line)...)
		}
		out = append(out, strings.ReplaceAll(c.text, "\n", newline)...)
	}

	return append(out, e.text[copied:]...)
}
