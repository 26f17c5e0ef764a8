package hunt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// hidden is what one gap excused in the tries. A gap is written for the
// few cases that someone saw, and a hunt may find that it covers far more.
type hidden struct {
	tries  int
	fields map[string]bool
}

func (e *evidence) addExcused(result spec.Result) {
	if e.hiddenBy == nil {
		e.hiddenBy = map[int]*hidden{}
	}
	counted := map[int]bool{}

	for _, difference := range result.Differences {
		for _, gap := range difference.Gaps {
			if e.hiddenBy[gap] == nil {
				e.hiddenBy[gap] = &hidden{fields: map[string]bool{}}
			}
			if !counted[gap] {
				e.hiddenBy[gap].tries++
			}

			counted[gap] = true
			e.hiddenBy[gap].fields[difference.Field] = true
		}
	}
}

// notShown returns [Report.NotShown]. accounted is the report that the rejections are taken from.
func (s *search) notShown(accounted *spec.Report) []spec.Finding {
	session := s.targets.first.Report(nil)

	// An upgrade that fails is no request, so it cannot be a finding; and the search is none the worse for it.
	failing := lists.Filter(session.FindingsOf(spec.FindingUpgrade), fails)
	advice := lists.Filter(session.NotShown, func(f spec.Finding) bool {
		// What is unreached is among the problems, and a finding may be the case that a selector lacks.
		isTold := f.Kind == spec.FindingUnreached || (f.Kind == spec.FindingSelector && len(s.report.Findings) > 0)
		return f.Status.Holds() && !isTold && !f.IsOfAccount()
	})
	if len(s.report.Findings) > 0 {
		advice = append(advice, s.neverAccepted()...)
	}

	unseen := lists.Filter(accounted.NotShown, spec.Finding.IsOfAccount)
	untried := lists.Map(s.report.Untried, Untried.finding)
	return append([]spec.Finding{}, slices.Concat(failing, unseen, advice, untried, s.excused())...)
}

func fails(finding spec.Finding) bool { return !finding.Status.Holds() }

func (s *search) excused() []spec.Finding {
	const maxFields = 5

	// Text shows only the first few, and a hidden verdict matters most.
	var verdicts, others []spec.Finding
	for i, gap := range s.targets.suite.Gaps {
		hid := s.evidence.hiddenBy[i]
		if hid == nil {
			continue
		}
		message := fmt.Sprintf("this %s gap hid a difference in %d of the tries", gap.Kind, hid.tries)

		delete(hid.fields, "")
		fields, omitted := describe.Abridge(slices.Sorted(maps.Keys(hid.fields)), maxFields)
		if fields != nil {
			message += ", at " + strings.Join(fields, ", ")
		}
		if omitted > 0 {
			message += " and " + wording.Count(omitted, "more field")
		}

		finding := spec.Finding{
			Kind: spec.FindingExcused, Target: gap.Target, Position: gap.Position, Status: spec.StatusPass,
			Message: message,
		}
		if gap.Kind == spec.KindVerdict {
			verdicts = append(verdicts, finding)
		} else {
			others = append(others, finding)
		}
	}
	return append(verdicts, others...)
}
