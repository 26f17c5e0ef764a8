package scan

import (
	"slices"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/lists"
)

// text is a message, as far as the source has it.
type text []part

// part is constant text, or else a hole that a value fills at run time.
type part struct {
	// shown is the constant, or the hole's verb.
	shown string
	hole  ref
	// aside marks what helps a reader, but may be missing from the webhook's answer.
	aside bool
}

func (p part) isHole() bool { return p.hole.value != nil }

func literal(s string) text { return text{{shown: s}} }

func (t text) String() string {
	return strings.Join(lists.Map(t, func(p part) string { return p.shown }), "")
}

func (t text) asAside() text {
	return lists.Map(t, func(p part) part { p.aside = true; return p })
}

// asLabel returns a field's path from its first word on, as an aside whose holes lead nowhere.
func (t text) asLabel() text {
	for len(t) > 0 && (!t[:1].hasWords() || t[0].isHole()) {
		t = t[1:]
	}
	return lists.Map(t, func(p part) part { return part{shown: p.shown, aside: true} })
}

func (t text) holes() []ref {
	return lists.Map(lists.Filter(t, part.isHole), func(p part) ref { return p.hole })
}

// says returns the runs of constant text that have a letter. A run ends at a line break, which quoting would respell.
func (t text) says() []string {
	var runs strings.Builder
	for _, p := range t {
		if p.isHole() || p.aside {
			p.shown = "\n"
		}
		runs.WriteString(p.shown)
	}

	pieces := lists.Map(strings.FieldsFunc(runs.String(), unicode.IsControl), strings.TrimSpace)
	return lists.Filter(pieces, func(piece string) bool { return strings.ContainsFunc(piece, unicode.IsLetter) })
}

func (t text) hasWords() bool { return len(t.says()) > 0 }

// addsProseTo reports whether a text is another with a reason filled in, and not just a name or a value.
func (t text) addsProseTo(other text) bool {
	return slices.ContainsFunc(t, func(p part) bool {
		isOld := func(old part) bool { return strings.Contains(old.shown, p.shown) }
		return text{p}.isProse() && !slices.ContainsFunc(other, isOld)
	})
}

// isProse reports whether a text reads as a reason, and not as a name or a value. Some scripts have no spaces.
func (t text) isProse() bool {
	isUnspaced := func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	return t.hasWords() && (len(strings.Fields(t.String())) > 1 || strings.ContainsFunc(t.String(), isUnspaced))
}

// joined makes one part of each run of constants.
func joined(t text) text {
	var result text
	for _, p := range t {
		if last := len(result) - 1; last >= 0 && !p.isHole() && !result[last].isHole() {
			result[last].shown += p.shown
		} else {
			result = append(result, p)
		}
	}
	return result
}

// unseen returns holes for values that go into a message at no known place.
func unseen(values ...ref) text {
	return lists.Map(values, func(value ref) part { return part{hole: value} })
}

// sentence joins those of the texts that are not empty with colons.
func sentence(texts ...text) text {
	var result text
	for _, t := range texts {
		if t.String() != "" && result.String() != "" {
			result = append(result, part{shown: ": ", aside: true})
		}
		result = append(result, t...)
	}
	return result
}
