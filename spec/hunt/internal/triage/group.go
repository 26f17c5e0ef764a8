package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// Group is the entries that come of one fault, the plainest first.
type Group []*Entry

// Groups returns one group for each fault, by kind and field.
func (l *Ledger) Groups() []Group {
	entries := slices.Clone(l.entries)
	slices.SortStableFunc(entries, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(len(a.Sort()), len(b.Sort())), cmp.Compare(len(a.Symptoms), len(b.Symptoms)))
	})

	// An entry joins the group that has the first of its keys, or starts one. A key stays with its first group.
	var groups []Group
	groupOf := map[string]int{}
	isKnown := func(key string) bool {
		_, known := groupOf[key]
		return known
	}

	for _, entry := range entries {
		keys := l.faultKeys(entry)

		group := len(groups)
		if i := slices.IndexFunc(keys, isKnown); i >= 0 {
			group = groupOf[keys[i]]
		} else {
			groups = append(groups, nil)
		}

		groups[group] = append(groups[group], entry)
		for _, key := range keys {
			if !isKnown(key) {
				groupOf[key] = group
			}
		}
	}

	slices.SortStableFunc(groups, func(a, b Group) int {
		first, second := a[0], b[0]
		return cmp.Or(
			cmp.Compare(first.Kind.Name, second.Kind.Name),
			cmp.Compare(first.Symptom.Node.Path, second.Symptom.Node.Path))
	})
	return groups
}

// Count returns about how many groups there are, without grouping anew each time.
func (l *Ledger) Count() int {
	if l.groupCount == 0 {
		l.groupCount = len(l.Groups())
	}
	return l.groupCount
}

// faultKeys returns what entries have in common if they come of one fault. It may be the
// request, the set of causes, a scope in which all rules are lost, or the message on like fields.
func (l *Ledger) faultKeys(e *Entry) []string {
	s := e.Symptom

	causes := lists.Map(e.Symptoms, l.causeOf)
	slices.Sort(causes)
	keys := []string{fmt.Sprint(e.ID()), fmt.Sprint(causes, e.Sort(), e.trait)}

	difference := fmt.Sprint(s.Target, s.Kind, s.Direction)
	if scope := l.faultyScope(e); scope != "" {
		return append(keys, difference+scope)
	}

	// A rule that is wrong on a create is so on the updates that follow it. One
	// that is wrong on a delete and on a status write has two faults.
	sort := e.Sort()
	if l.showsOnCreate(e) {
		sort = ""
	}

	for _, template := range s.templates {
		parts := []string{difference, fieldSignature(s.Node), withoutDetail(s, template), sort, string(e.trait)}
		keys = append(keys, strings.Join(parts, "|"))
	}
	return keys
}

// showsOnCreate reports whether a plain create has the entry's symptom too.
func (l *Ledger) showsOnCreate(e *Entry) bool {
	return l.byKey[entryKey{cause: l.causeOf(e.Symptom), trait: e.trait}] != nil
}

// withoutDetail drops a parser's own complaint from a rejection: "is no schedule: too many fields" has
// the same fault as "is no schedule: bad hour". Under three words before the colon say too little to stand alone.
func withoutDetail(s Symptom, template string) string {
	head, _, _ := strings.Cut(template, ": ")
	if s.Kind == spec.KindVerdict && !s.Node.IsRoot() && strings.Count(head, " ") >= 2 {
		return head
	}
	return template
}

// fieldSignature is the same for fields that seem to be one field of one Go type: a name, among the same siblings.
func fieldSignature(n *shape.Node) string {
	for !n.IsRoot() && n.Parent.Type != shape.Object {
		n = n.Parent
	}
	if n.IsRoot() {
		return ""
	}

	siblings := lists.Map(n.Parent.Fields, func(field *shape.Node) string { return field.Name })
	return n.Name + " " + strings.Join(siblings, " ")
}

// ruleKey is a rule of one target, as its rejections show it.
type ruleKey struct{ target, path, template string }

// noteAgreement notes the rules behind a plain create that every target rejected.
func (l *Ledger) noteAgreement(a probe.Answered) {
	baseline := a.Baseline()
	if a.Sort() != "" || a.VerdictsDiffer() || baseline.Verdict != spec.Rejected || baseline.Layer == spec.LayerSchema {
		return
	}

	for i, outcome := range a.Outcomes {
		// Of several causes, any may be the only one that has its match.
		if len(outcome.Errors) != 1 || outcome.Layer == spec.LayerSchema {
			continue
		}

		cause := outcome.Errors[0]
		for _, template := range a.Templates(probe.Message(cause)) {
			key := ruleKey{l.targets[i], a.Kind.Root.Nearest(cause.Field).Path, template}
			if !slices.Contains(l.agreed[key], a.Kind) {
				l.agreed[key] = append(l.agreed[key], a.Kind)
			}
		}
	}
}

// faultyScope names the requests that a target treats otherwise, if the fault is in that and not in
// a rule. When the targets agree on a rule for a create, and not for a status write, the rule is right.
// All rules that are lost on a status write are then one fault.
func (l *Ledger) faultyScope(e *Entry) string {
	s := e.Symptom
	if s.Kind == spec.KindWarnings && s.Direction == spec.Extra && e.Legacy {
		return "ratcheting"
	}
	if s.Kind != spec.KindVerdict {
		return ""
	}

	rejecting := s.Target
	if s.Direction == spec.Missing {
		rejecting = l.targets[0]
	}
	agreedOn := func(kind *shape.Kind) bool {
		return slices.ContainsFunc(s.templates, func(template string) bool {
			return slices.Contains(l.agreed[ruleKey{rejecting, s.Node.Path, template}], kind)
		})
	}

	switch {
	case agreedOn(e.Kind) && e.Sort() != "" && !l.showsOnCreate(e):
		return e.Kind.Name + " " + e.Sort()
	case !agreedOn(e.Kind) && slices.ContainsFunc(e.Kind.Versions, agreedOn):
		return e.Kind.Name + " " + e.Kind.APIVersion
	}
	return ""
}

// Title says what is wrong and in which request, such as
// "Kiln update, cel accepts what webhook rejects at spec.heat: must be at most 1300".
func (e *Entry) Title(baseline string) string {
	const maxMessage = 100

	var version string
	if len(e.Kind.Versions) > 0 {
		version = e.Kind.Version()
	}

	title := wording.Join(" ", e.Kind.Name, version, e.Sort()) + ", " + e.Symptom.describe(baseline)
	if e.trait != "" {
		title += ", with " + string(e.trait)
	}

	firstLine, _, _ := strings.Cut(e.Symptom.Message, "\n")
	return strings.TrimSuffix(title+": "+safetext.Cut(firstLine, maxMessage), ": ")
}
