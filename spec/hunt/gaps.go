package hunt

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// reasonToGive stands where a person must say why a difference is acceptable.
const reasonToGive = "TODO"

// proposeGaps gives each finding the gaps that would declare it.
func proposeGaps(groups []triage.Group, findings []Finding) {
	const maxChoices = 3

	covered := func(own int, gaps []spec.Gap) []string {
		var names []string
		for i, group := range groups {
			if i != own && group.IsDeclaredBy(gaps) {
				names = append(names, findings[i].Name)
			}
		}
		return names
	}

	for i, group := range groups {
		f := &findings[i]
		offer := func(gaps []spec.Gap) {
			if others := covered(i, gaps); f.Gaps == nil || len(others) < len(f.GapsCover) {
				f.Gaps, f.GapsCover = gaps, others
			}
		}

		// The first offer stands, unless a later one covers fewer of the other findings.
		for choice := 0; choice < maxChoices && (f.Gaps == nil || f.GapsCover != nil); choice++ {
			gaps := lists.Map(group.Gaps(choice), f.complete)
			offer(lists.Map(gaps, withShortMessage))
			offer(gaps)
		}
	}
}

func (f *Finding) complete(gap spec.Gap) spec.Gap {
	gap.Reason = reasonToGive
	if gap.Kind == spec.KindVerdict && gap.Message == "" {
		gap.Cases = []string{f.Name} // a refusal in no words can only be declared case by case
	}
	return gap
}

func withShortMessage(gap spec.Gap) spec.Gap {
	const enough = 80

	if len(gap.Message) > enough {
		if rest := strings.IndexAny(gap.Message[enough:], " \n"); rest >= 0 {
			gap.Message = gap.Message[:enough+rest]
		}
	}
	return gap
}

// excuseFailure reports whether a gap of [spec.KindError] declares a group, and notes what that gap hid.
// Such a gap has the field that a request changes, which is known only once the request is shrunk.
func (s *search) excuseFailure(group triage.Group) bool {
	gaps := s.targets.suite.Gaps
	i := slices.IndexFunc(gaps, group.HasFailureOf)
	if i < 0 || !group.IsDeclaredBy(gaps) {
		return false
	}

	if s.evidence.hiddenBy[i] == nil {
		s.evidence.hiddenBy[i] = &hidden{fields: map[string]bool{}}
	}
	s.evidence.hiddenBy[i].tries += group.Heard()
	s.evidence.hiddenBy[i].fields[group[0].Field()] = true
	return true
}
