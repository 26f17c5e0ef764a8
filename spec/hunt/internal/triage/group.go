package triage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Group is the entries that come of one cause, the plainest first.
type Group []*Entry

// Groups returns one group for each cause, in the order in which to work through them.
func (l *Ledger) Groups() []Group {
	entries := lists.Filter(l.entries, func(e *Entry) bool { return !l.isMoot(e) && !l.onlyJoins(e) })
	slices.SortStableFunc(entries, func(a, b *Entry) int {
		return cmp.Or(
			falseFirst(!a.shrunk, !b.shrunk), falseFirst(l.IsUnguarded(a), l.IsUnguarded(b)),
			compareWitnesses(a, b), falseFirst(a.overflows(), b.overflows()),
			cmp.Compare(len(a.Field()), len(b.Field())),
			cmp.Compare(a.Kind.APIVersion, b.Kind.APIVersion))
	})

	var groups []Group
	for _, e := range entries {
		if i := slices.IndexFunc(groups, func(g Group) bool { return g.takes(e) }); i >= 0 {
			groups[i] = append(groups[i], e)
		} else {
			groups = append(groups, Group{e})
		}
	}

	// A verdict is the worst that a round trip can change, so one of those stands for its group.
	for _, g := range groups {
		if g[0].OfRoundTrip() {
			slices.SortStableFunc(g, func(a, b *Entry) int {
				return falseFirst(a.Symptom.isMild(), b.Symptom.isMild())
			})
		}
	}

	slices.SortStableFunc(groups, func(a, b Group) int { return l.compareForReading(a[0], b[0]) })
	return groups
}

// Count returns how many groups there are, without grouping anew each time.
func (l *Ledger) Count() int {
	if l.groupCount == 0 {
		l.groupCount = len(l.Groups())
	}
	return l.groupCount
}

// takes reports whether an entry has the group's cause. Two fields of one kind never have,
// unless one error names both. Each needs a rule of its own.
func (g Group) takes(e *Entry) bool {
	first := g[0]
	if first.ratcheted || e.ratcheted {
		return first.ratcheted == e.ratcheted && first.Symptom.Kind == e.Symptom.Kind
	}
	if first.OfRoundTrip() || e.OfRoundTrip() {
		return first.OfRoundTrip() == e.OfRoundTrip()
	}
	if !slices.ContainsFunc(g, e.hasRuleOf) {
		return false
	}

	ofKind := lists.Filter(g, func(member *Entry) bool { return member.Kind.Name == e.Kind.Name })
	if len(ofKind) > 0 {
		return slices.ContainsFunc(ofKind, func(member *Entry) bool {
			return member.hasFieldOf(e) || member.isNamedWith(e)
		})
	}
	return slices.ContainsFunc(g, e.hasFieldLike)
}

func (e *Entry) hasRuleOf(other *Entry) bool {
	return e.Symptom.sameRule(other.Symptom) || e.Symptom.sameParser(other.Symptom)
}

// repeatedIndex is what a webhook makes of a path to which it adds an index for each item that it has seen.
var repeatedIndex = regexp.MustCompile(`(?:\[\*\]){2,}`)

// hasFieldOf is for entries of one rule and kind, in whichever version and target.
func (e *Entry) hasFieldOf(other *Entry) bool {
	if e.Symptom.roams && other.Symptom.roams {
		return e.changed.includes(other.changed) || other.changed.includes(e.changed)
	}

	once := func(field string) string { return repeatedIndex.ReplaceAllLiteralString(field, "[*]") }
	return once(e.Symptom.Field) == once(other.Symptom.Field)
}

// isNamedWith reports whether one error names both entries' fields, as "expected exactly one of a, b" does.
func (e *Entry) isNamedWith(other *Entry) bool {
	return e.Symptom.Kind == spec.KindVerdict && e.Symptom.Field != other.Symptom.Field &&
		e.shows(other.Symptom) && other.shows(e.Symptom)
}

// hasFieldLike is for entries of one rule in two kinds. Without the source, the same
// words may be those of two rules, so the fields must also seem to be of one Go type.
func (e *Entry) hasFieldLike(other *Entry) bool {
	s := e.Symptom
	switch {
	case !s.roams && s.Field == "" && other.Symptom.Field == "":
		return true
	case !areAlike(e.Field(), other.Field()):
		return false
	}
	return s.Fault != nil || e.signature() == other.signature()
}

// onlyJoins reports whether an entry's message is those of other entries, run together as in "[a b]".
func (l *Ledger) onlyJoins(e *Entry) bool {
	s := e.Symptom
	if s.Fault != nil || s.Kind != spec.KindVerdict || len(e.changed) < 2 {
		return false
	}

	whole := letters(s.rule[0])
	var parts []string
	for _, other := range l.entries {
		o := other.Symptom
		isSameDifference := o.Target == s.Target && o.Kind == s.Kind && o.Direction == s.Direction
		if isSameDifference && o.Fault == nil && other.Kind.Name == e.Kind.Name {
			parts = append(parts, letters(o.rule[0]), letters(o.Field+o.rule[0]))
		}
	}
	parts = lists.Filter(parts, func(part string) bool { return part != "" && part != whole })

	return whole != "" && isJoinOf(whole, parts)
}

// isJoinOf reports whether text is parts, one after the other. The second may lack a heading that they share.
func isJoinOf(text string, parts []string) bool {
	longest := 0
	for _, part := range parts {
		if strings.HasPrefix(text, part) {
			longest = max(longest, len(part))
		}
	}

	for heading := 0; longest > 0 && heading <= longest/2; heading++ {
		if rest := text[:heading] + text[longest:]; longest == len(text) || slices.Contains(parts, rest) {
			return true
		}
	}
	return longest > 0 && isJoinOf(text[longest:], parts)
}

func letters(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
