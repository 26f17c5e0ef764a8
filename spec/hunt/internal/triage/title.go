package triage

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Title says what is wrong and in which request, such as
// "Kiln update, cel accepts what webhook rejects at spec.heat: must be at most 1300".
func (e *Entry) Title(baseline string) string {
	var version string
	if len(e.Kind.Versions) > 0 {
		version = e.Kind.Version()
	}

	title := wording.Join(" ", e.Kind.Name, version, e.Sort()) + ", " + e.describe(baseline)
	return wording.Join(": ", title, e.Gist())
}

// describe says what is wrong, in a sentence with no full stop.
func (e *Entry) describe(baseline string) string {
	var what string
	switch s, missing := e.Symptom, e.Symptom.Direction == spec.Missing; {
	case s.Kind == Failed:
		what = s.Target + " gives no answer"
	case s.Kind == Unordered:
		what = "the answer of " + s.Target + " depends on the order of its mutating policies"
	case s.Kind == spec.KindCrash:
		what = "an expression crashes in " + s.Target
	case s.Kind == spec.KindStored:
		return fmt.Sprintf("%s stores %s otherwise than %s", s.Target, s.Field, baseline)
	case s.Kind == spec.KindWarnings && missing:
		what = s.Target + " lacks a warning"
	case s.Kind == spec.KindWarnings:
		what = s.Target + " adds a warning"
	case missing:
		what = s.Target + " accepts what " + baseline + " rejects"
	default:
		what = s.Target + " rejects what " + baseline + " accepts"
	}

	if strings.HasPrefix(e.Symptom.Message, e.Field()) {
		return what // a warning may start with its field
	}
	return wording.Join(" at ", what, e.Field())
}

// Ratcheted reports whether the entry stands for all rules that an update of a stored fault gets past.
func (e *Entry) Ratcheted() bool { return e.ratcheted }

// bulk is what makes a message long and says little: a long value, a long list, or a pattern that is spelt out.
var bulk = regexp.MustCompile(`"[^" ]{48,}"|\S{100,}|\B\[[^\[\]:,]{60,}\]| \((?:e\.g\. |regex used).*\)`)

// Gist returns the symptom's message on one line. A long one loses its bulk first, and only then its end.
func (e *Entry) Gist() string {
	const maxBytes = 200

	gist := strings.Join(strings.Fields(strings.Join(wording.Steady(e.Symptom.Message), "…")), " ")
	gist = strings.TrimSuffix(gist, ":")
	if len(gist) > maxBytes/2 {
		gist = bulk.ReplaceAllStringFunc(gist, func(part string) string {
			if strings.HasPrefix(part, " (") {
				return ""
			}
			return cutAt(part, 24) + "…"
		})
	}
	if len(gist) <= maxBytes {
		return gist
	}

	gist = cutAt(gist, maxBytes)
	if sentence := strings.LastIndex(gist, ". "); sentence > maxBytes/3 {
		return gist[:sentence]
	}
	return gist[:max(strings.LastIndex(gist, " "), 0)] + " …"
}

// cutAt returns the start of a text that is longer than limit, and cuts no character in two.
func cutAt(text string, limit int) string {
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
