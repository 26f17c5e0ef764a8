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
		gaps := lists.Map(group.Gaps(), func(gap spec.Gap) spec.Gap {
			gap.Reason = reasonToGive
			if gap.Kind == spec.KindVerdict && gap.Message == "" {
				gap.Cases = []string{findings[i].Name} // a refusal in no words can only be declared case by case
			}
			return gap
		})

		findings[i].Gaps, findings[i].GapsCover = gaps, covered(i, gaps)
		if short := lists.Map(gaps, withShortMessage); len(covered(i, short)) == len(findings[i].GapsCover) {
			findings[i].Gaps = short
		}
	}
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
