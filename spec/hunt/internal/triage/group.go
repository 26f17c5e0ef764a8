package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// Group is the entries that come of one fault, the plainest first.
type Group []*Entry

// Groups returns one group for each fault. baseline is the first target's name.
func (l *Ledger) Groups(baseline string) []Group {
	entries := slices.Clone(l.entries)
	slices.SortStableFunc(entries, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(len(a.Sort()), len(b.Sort())), cmp.Compare(len(a.Symptoms), len(b.Symptoms)))
	})
	var groups []Group
	index := map[string]int{}
	for _, entry := range entries {
		keys := l.faultKeys(entry, baseline)
		at := len(groups)
		if i := slices.IndexFunc(keys, func(key string) bool { return index[key] > 0 }); i >= 0 {
			at = index[keys[i]] - 1
		} else {
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], entry)
		for _, key := range keys {
			index[key] = cmp.Or(index[key], at+1)
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(a[0].Kind.Name, b[0].Kind.Name), cmp.Compare(a[0].Symptom.Node.Path, b[0].Symptom.Node.Path))
	})
	return groups
}

// faultKeys returns what entries have in common if they come of one fault.
func (l *Ledger) faultKeys(e *Entry, baseline string) []string {
	s := e.Symptom
	var together []cause
	for _, other := range e.Symptoms {
		together = append(together, l.causeOf(other))
	}
	slices.Sort(together)
	keys := []string{fmt.Sprint(probe.IDOf(e.Request())), fmt.Sprint(together, e.Sort(), e.trait)}
	sides := fmt.Sprint(s.Target, s.Kind, s.Direction)
	if scope := l.scope(e, baseline); scope != "" {
		return append(keys, sides+scope)
	}
	// A rule that is amiss on a create is so on the updates that follow it. One
	// that is amiss on a delete and on a status write has two faults.
	sort := e.Sort()
	if l.byLead[lead{l.causeOf(s), "", e.trait}] != nil {
		sort = ""
	}
	for _, template := range s.templates {
		if head, _, _ := strings.Cut(template, ": "); s.Kind == spec.KindVerdict && s.Node.Parent != nil && strings.Count(head, " ") >= 2 {
			template = head // the rest is a parser's own complaint
		}
		keys = append(keys, fmt.Sprint(sides, "|", likeness(s.Node), "|", template, "|", sort, "|", e.trait))
	}
	return keys
}

// likeness is the same for fields that seem to be one field of one Go type: a name, among the same siblings.
func likeness(n *shape.Node) string {
	likeness := n.Name
	for n.Parent != nil && n.Parent.Type != shape.Object {
		n = n.Parent
	}
	if n.Parent != nil {
		for _, sibling := range n.Parent.Fields {
			likeness += " " + sibling.Name
		}
	}
	return likeness
}

// scope names the requests that a target treats otherwise, if the fault is in
// that and not in a rule: when all rules are lost on a status write, that is one fault.
func (l *Ledger) scope(e *Entry, baseline string) string {
	s := e.Symptom
	if s.Kind == spec.KindWarnings && s.Direction == spec.Extra && e.Legacy {
		return "ratcheting"
	}
	rejecting := s.Target
	if s.Direction == spec.Missing {
		rejecting = baseline
	}
	var kinds []*shape.Kind
	for _, template := range s.templates {
		kinds = append(kinds, l.agreed[agreement{rejecting, s.Node.Path, template}]...)
	}
	switch here := slices.Contains(kinds, e.Kind); {
	case s.Kind != spec.KindVerdict:
	case here && e.Sort() != "" && l.byLead[lead{l.causeOf(s), "", e.trait}] == nil:
		return e.Kind.Name + " " + e.Sort()
	case !here && slices.ContainsFunc(e.Kind.Versions, func(other *shape.Kind) bool { return slices.Contains(kinds, other) }):
		return e.Kind.Name + " " + e.Kind.APIVersion
	}
	return ""
}

// Title says what is amiss and in which request.
func (e *Entry) Title(baseline string) string {
	subject := e.Kind.Name
	if len(e.Kind.Versions) > 0 {
		subject += " " + e.Kind.APIVersion[strings.IndexByte(e.Kind.APIVersion, '/')+1:]
	}
	title := strings.TrimSpace(subject+" "+e.Sort()) + ", " + e.Symptom.Describe(baseline)
	if e.trait != "" {
		title += ", with " + e.trait
	}
	return title
}

// Count returns about how many groups there are, without grouping anew each time.
func (l *Ledger) Count(baseline string) int {
	if l.count == 0 {
		l.count = len(l.Groups(baseline))
	}
	return l.count
}
