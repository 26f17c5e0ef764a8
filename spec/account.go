package spec

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// byWeight orders what cases show of one rejection. The last that any case shows is its status.
var byWeight = []RejectionStatus{RejectionUnreached, RejectionMasked, RejectionMatched, RejectionGap, RejectionLost}

func (s RejectionStatus) outweighs(other RejectionStatus) bool {
	return slices.Index(byWeight, s) > slices.Index(byWeight, other)
}

// Shows returns what one case shows of the rejections that refused it: that they are lost,
// lost by a gap, or matched. If it shows none of that, they are masked.
func (s *Suite) Shows(c Case, result Result) RejectionStatus {
	baseline := result.Outcomes[s.Targets[0].Name]
	if baseline.Verdict != Rejected || baseline.Trail == nil {
		return RejectionMasked
	}

	shown := map[RejectionStatus]bool{}
	for _, candidate := range s.Targets[1:] {
		shown[s.showsOn(candidate.Name, c, result)] = true
	}

	// A gap in one candidate must not stand for another, of which nothing is known.
	switch {
	case shown[RejectionLost]:
		return RejectionLost
	case shown[RejectionMasked]:
		return RejectionMasked
	case shown[RejectionGap]:
		return RejectionGap
	case baseline.Trail.Alone:
		return RejectionMatched
	}
	return RejectionMasked
}

func (s *Suite) showsOn(candidate string, c Case, result Result) RejectionStatus {
	for _, difference := range result.Differences {
		switch {
		case difference.Target != candidate || !difference.losesRejection():
		case difference.Excused():
			return RejectionGap
		default:
			return RejectionLost
		}
	}

	if result.Outcomes[s.Targets[0].Name].Trail.Alone && s.refusesAlike(candidate, c, result) {
		return RejectionMatched
	}
	return RejectionMasked
}

// refusesAlike reports whether a candidate refused a case, and gave no sign that it was for another fault.
func (s *Suite) refusesAlike(candidate string, c Case, result Result) bool {
	baseline, own := result.Outcomes[s.Targets[0].Name], result.Outcomes[candidate]

	onlyCrashed := own.Crashed && len(own.crashes()) == len(own.Errors)
	lacksErrors := slices.ContainsFunc(result.Failures, func(failure Failure) bool {
		return failure.Target == candidate && failure.Kind == KindErrors && !failure.Excused()
	})
	if own.Verdict != Rejected || onlyCrashed || lacksErrors {
		return false
	}

	return s.comparesErrorsOf(c) || !own.namesOtherFields(baseline)
}

// account gives each rejection of the baseline's catalog the status that the results show.
func (s *Suite) account(runners []*runner, results []Result) Account {
	baseline := runners[0]
	catalog := baseline.setup.Source.Catalog
	if catalog == nil {
		return Account{}
	}

	account := Account{Sources: map[string]string{}}
	shownAs := map[string]string{}
	for file, text := range catalog.Files {
		shownAs[file] = fromWorkingFolder(file)
		account.Sources[shownAs[file]] = text
	}

	account.Rejections = lists.Map(catalog.Rejections, func(r gosource.Rejection) Rejection {
		return Rejection{
			Target: baseline.target.Name, Position: Position{shownAs[r.File], r.Line},
			Function: r.Function, Message: r.Message, Status: RejectionUnreached,
		}
	})
	s.noteCases(account.Rejections, runners, results)
	s.waive(account.Rejections)

	taken := takenBranches(baseline.target.Name, results)
	for i, b := range catalog.Branches {
		if !taken[i] {
			account.Defaults = append(account.Defaults, Branch{
				Target: baseline.target.Name, Position: Position{shownAs[b.File], b.ConditionLine},
				Function: b.Function, Condition: b.Condition,
			})
		}
	}

	return account
}

// noteCases raises each rejection to the most that a case shows of it.
func (s *Suite) noteCases(rejections []Rejection, runners []*runner, results []Result) {
	cases := s.casesByID()

	for _, result := range results {
		trail := result.Outcomes[s.Targets[0].Name].Trail
		if trail == nil {
			continue
		}

		c := cases[result.id()]
		shown := s.Shows(c, result)
		if shown == RejectionMatched && slices.ContainsFunc(runners[1:], refusesOnlyBase(c, result)) {
			shown = RejectionMasked
		}

		for _, i := range trail.Ran {
			status := RejectionMasked
			if slices.Contains(trail.Refused, i) {
				status = shown
			}

			if r := &rejections[i]; status.outweighs(r.Status) {
				r.Status, r.Case, r.CaseAt, r.Reason = status, result.Name, result.Position, ""
				if status == RejectionGap {
					r.Reason = s.reasonForLoss(result)
				}
			}
		}
	}
}

// refusesOnlyBase tests for a target that would have refused the case for its base, whatever it changed.
func refusesOnlyBase(c Case, result Result) func(*runner) bool {
	return func(r *runner) bool {
		ofBase := r.tally.bases.causes(c)
		return c.changesBase() && ofBase != nil && len(without(result.Outcomes[r.target.Name].Errors, ofBase)) == 0
	}
}

func (s *Suite) reasonForLoss(result Result) string {
	var reasons []string
	for _, difference := range lists.Filter(result.Differences, Difference.losesRejection) {
		for _, gap := range difference.Gaps {
			reasons = append(reasons, strings.TrimSpace(s.Gaps[gap].Reason))
		}
	}
	return strings.Join(lists.Distinct(reasons), " ")
}

// takenBranches counts only the requests that were accepted, since no other has a stored object to compare.
func takenBranches(baseline string, results []Result) map[int]bool {
	taken := map[int]bool{}
	for _, result := range results {
		if outcome := result.Outcomes[baseline]; outcome.Verdict == Accepted {
			for _, i := range cmp.Or(outcome.Trail, &gosource.Trail{}).Taken {
				taken[i] = true
			}
		}
	}
	return taken
}

// fromWorkingFolder names a file as reports name case files, unless it shares no folder with the working one.
func fromWorkingFolder(file string) string {
	working, _ := os.Getwd() // without it, no path is relative
	working, _ = filepath.EvalSymlinks(working)
	resolved, _ := filepath.EvalSymlinks(file)

	path, err := filepath.Rel(working, resolved)
	if err != nil || strings.HasSuffix(path, ".."+resolved) {
		return file
	}
	return path
}
