package hunt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

var effectTitles = [...]string{
	triage.Refused:   "Refused without it",
	triage.Dropped:   "Dropped if empty",
	triage.Added:     "Added empty (or defaulted so)",
	triage.Respelled: "Respelled",
}

// asRoundTrip makes the finding of a group's first entry stand for all that the baseline's round trip does.
func (s *search) asRoundTrip(finding Finding, group triage.Group) Finding {
	alone := lists.Map(group, func(e *triage.Entry) triage.Group { return triage.Group{e} })
	members := lists.Map(alone, func(one triage.Group) Finding { return s.findingOf(one, spec.Outcome{}) })
	members[0].again = finding.again
	finding.Also = lists.Distinct(lists.Map(members, func(member Finding) string { return member.Name }))
	s.nameApart(alone, members)

	baseline, fields := s.targets.names[0], wording.Count(len(fieldsOf(group)), "field")
	finding.Name = fmt.Sprintf("%s, the round trip of %s through Go types shows in %s",
		finding.told.heading, baseline, fields)
	finding.told.brief = "one cause of differences in " + fields
	finding.told.members, finding.told.effects = members, effectsOf(group)

	return finding
}

// effectsOf explains a round trip, and lists its fields by what it does to them and by their kind.
func effectsOf(group triage.Group) []document.Remark {
	remarks := []document.Remark{{Text: "A mutating webhook decodes each object and encodes it again, " +
		"before the schema and the rules see it. That ends when the webhook goes."}}
	kinds := lists.Distinct(lists.Map(group, func(e *triage.Entry) string { return e.Kind.Name }))

	for effect, title := range effectTitles {
		for _, kind := range kinds {
			affected := lists.Filter(group, func(e *triage.Entry) bool {
				return e.Effect() == triage.Effect(effect) && e.Kind.Name == kind
			})
			if affected != nil {
				fields := slices.Sorted(slices.Values(lists.Map(affected, (*triage.Entry).Field)))
				text := fmt.Sprintf("%s, in %s: %s", title, kind, strings.Join(slices.Compact(fields), ", "))
				remarks = append(remarks, document.Remark{Text: text})
			}
		}
	}
	return remarks
}

// fieldsOf returns each field of each kind once.
func fieldsOf(group triage.Group) []string {
	return lists.Distinct(lists.Map(group, func(e *triage.Entry) string { return e.Kind.Name + " " + e.Field() }))
}
