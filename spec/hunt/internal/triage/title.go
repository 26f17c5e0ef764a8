package triage

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Title says what is wrong and in which request, such as
// "Kiln update, cel accepts what webhook rejects at spec.heat: must be at most 1300".
func (e *Entry) Title(baseline string) string {
	return wording.Join(": ", e.Heading()+", "+e.describe(baseline), Gist(e.Symptom.Message))
}

// Heading names the kind and the sort of request, such as "Kiln v2 update".
func (e *Entry) Heading() string {
	var version string
	if len(e.Kind.Versions) > 0 {
		version = e.Kind.Version()
	}
	return wording.Join(" ", e.Kind.Name, version, e.Sort())
}

// Brief says what is wrong, as far as the entry's topic does not.
func (e *Entry) Brief() string {
	s := e.Symptom

	var what string
	switch topic := e.Topic(); {
	case e.ratcheted:
		what = "an update may keep a stored fault, such as"
	case s.Kind == Failed:
		what = "no answer from " + s.Target
	case s.Kind == Unordered:
		what = "depends on the order of mutating policies"
	case s.Kind == spec.KindStored:
		what = map[spec.Direction]string{
			spec.Missing: "not added", spec.Extra: "added", spec.Changed: "stored otherwise",
		}[s.directions[0]]
	case topic == StoredObject:
		what = "a mutation spoils it"
	case topic == LostRule || topic == NewRefusal || topic == Crash:
	case s.Direction == spec.Missing:
		what = "lost"
	default:
		what = "new"
	}

	// What leads up to a parser's complaint is often long, and the same in many findings.
	const longLead = 40
	if len(s.complaint.lead) > longLead && s.Fault == nil {
		return wording.Join(": ", what, "… "+Gist(s.complaint.text))
	}
	return wording.Join(": ", what, Gist(s.Message))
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

// bulk is what makes a message long and says little: a long value, a long list, or a pattern that is spelt out.
var bulk = regexp.MustCompile(`"[^" ]{48,}"|\S{100,}|\B\[[^\[\]:,]{60,}\]| \((?:e\.g\. |regex used).*\)`)

// Gist returns a message on one line. A long one loses its bulk first, and only then its end.
func Gist(message string) string {
	const maxBytes = 200

	gist := strings.Join(strings.Fields(strings.Join(wording.Steady(message), "…")), " ")
	gist = strings.TrimSuffix(gist, ":")
	if len(gist) > maxBytes/2 {
		gist = bulk.ReplaceAllStringFunc(gist, func(part string) string {
			if strings.HasPrefix(part, " (") {
				return ""
			}
			return wording.Opening(part, 24)
		})
	}
	return wording.Opening(gist, maxBytes)
}
