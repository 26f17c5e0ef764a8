package spec

import (
	"bytes"

	"github.com/unhook/unhook/internal/lists"
)

// oldObjectsStoredOtherwise finds the differences that show only in how a case's old
// object was created. That creation is no case, so nothing else holds it to the baseline's.
func (s *Suite) oldObjectsStoredOtherwise(results []Result, kubernetes string) []Finding {
	if s.BaselineLeftOut {
		return nil
	}

	type place struct{ target, field string }
	told := map[place]bool{}
	for _, result := range results {
		for _, difference := range lists.Filter(result.Differences, Difference.isStored) {
			told[place{difference.Target, difference.Field}] = true
		}
	}

	cases := s.casesByID()

	var findings []Finding
	for _, result := range results {
		for _, difference := range s.compareOld(cases[result.id()], result, kubernetes) {
			if at := (place{difference.Target, difference.Field}); !difference.Excused() && !told[at] {
				told[at] = true
				findings = append(findings, caveat(FindingOldObject, difference.Target, result.Position,
					"in the old object of %q, %s; add a case that creates that object",
					result.Name, difference.Message))
			}
		}
	}
	return findings
}

func (d Difference) isStored() bool { return d.Kind == KindStored }

// compareOld judges the creation of a case's old object as if it were the case.
func (s *Suite) compareOld(c Case, result Result, kubernetes string) []Difference {
	baseline := result.Outcomes[s.Targets[0].Name].StoredOld

	outcomes, differs := map[string]Outcome{}, false
	for name, outcome := range result.Outcomes {
		if outcome.StoredOld != nil {
			outcomes[name] = Outcome{Verdict: Accepted, Stored: outcome.StoredOld}
			differs = differs || !bytes.Equal(outcome.StoredOld, baseline)
		}
	}
	if !differs {
		return nil
	}

	creation := Case{Position: c.Position, Name: c.Name, Request: Request{Object: c.Request.OldObject}}
	return s.Judge(creation, outcomes, kubernetes).Differences
}
