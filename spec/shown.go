package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// shown is what one case shows of one rejection.
type shown struct {
	status RejectionStatus
	// reason is as in [Rejection].
	reason string
	// nearly marks a masked rejection that refused alone, so that its reason is the one to mend.
	nearly bool
}

var (
	dropped = shown{status: RejectionMasked, reason: "Its error was not in the webhook's answer."}
	beside  = shown{status: RejectionMasked, reason: "The request has another fault too."}
)

func nearlyMatched(subject, doubt string) shown {
	return shown{status: RejectionMasked, reason: subject + " " + doubt + ".", nearly: true}
}

// outweighs orders what cases show of one rejection. The weightiest is its status.
func (s shown) outweighs(other shown) bool {
	order := []RejectionStatus{RejectionUnreached, RejectionMasked, RejectionMatched, RejectionGap, RejectionLost}
	if s.status == other.status {
		return s.nearly && !other.nearly
	}
	return slices.Index(order, s.status) > slices.Index(order, other.status)
}

// noteCases raises each rejection to the most that a case shows of it.
func (s *Suite) noteCases(rejections []Rejection, runners []*runner, results []Result) {
	cases, baseline := s.casesByID(), s.Targets[0].Name
	harmless := ranWhenAccepted(baseline, results, func(trail *gosource.Trail) []int { return trail.Ran })
	most := slices.Repeat([]shown{{status: RejectionUnreached}}, len(rejections))

	for _, result := range results {
		trail := result.Outcomes[baseline].Trail
		if trail == nil {
			continue
		}

		c := cases[result.id()]
		ofRefusers := s.shows(c, result)
		if ofRefusers.status == RejectionMatched {
			hidden := lists.Filter(without(trail.Ran, trail.Refused), func(i int) bool { return !harmless[i] })
			ofRefusers = cmp.Or(hiddenFault(rejections, hidden), baseFault(runners[1:], c, result), ofRefusers)
		}

		for _, i := range trail.Ran {
			now := dropped
			if slices.Contains(trail.Refused, i) {
				now = ofRefusers
			}

			if r := &rejections[i]; now.outweighs(most[i]) {
				most[i] = now
				r.Status, r.Reason, r.Case, r.CaseAt = now.status, now.reason, result.Name, result.Position
			}
		}
	}
}

// hiddenFault allows for a webhook that gathers its errors and tells only the first. hidden
// are those that it made and did not tell, and has never made for a request that it accepted.
func hiddenFault(rejections []Rejection, hidden []int) shown {
	if hidden == nil {
		return shown{}
	}

	other := rejections[hidden[0]].Position
	return nearlyMatched(other.String(),
		"ran too, and was not told; if that is no fault, add an accepted case that runs it")
}

// baseFault finds a candidate that would have refused the case for its base, whatever it changed.
func baseFault(candidates []*runner, c Case, result Result) shown {
	for _, r := range candidates {
		ofBase := r.tally.bases.causes(c)
		if c.changesBase() && ofBase != nil && without(result.Outcomes[r.target.Name].Errors, ofBase) == nil {
			return nearlyMatched(r.target.Name, "refuses the case only for what it refuses in its base")
		}
	}
	return shown{}
}

// Shows returns what one case shows, by itself, of the rejections that refused it: that
// they are lost, lost by a gap, or matched. If it shows none of that, they are masked.
func (s *Suite) Shows(c Case, result Result) RejectionStatus { return s.shows(c, result).status }

func (s *Suite) shows(c Case, result Result) shown {
	baseline := result.Outcomes[s.Targets[0].Name]
	if baseline.Verdict != Rejected || baseline.Trail == nil {
		return dropped
	}

	each := lists.Map(s.Targets[1:], func(candidate Target) shown { return s.showsOn(candidate.Name, c, result) })

	// A gap in one candidate must not stand for another, of which nothing is known.
	for _, status := range []RejectionStatus{RejectionLost, RejectionMasked, RejectionGap} {
		if i := slices.IndexFunc(each, func(one shown) bool { return one.status == status }); i >= 0 {
			return each[i]
		}
	}

	if !baseline.Trail.Alone {
		return beside
	}
	return shown{status: RejectionMatched}
}

// showsOn is for one candidate. Its refusal counts only if nothing says that it was for another fault.
func (s *Suite) showsOn(candidate string, c Case, result Result) shown {
	baseline, own := result.Outcomes[s.Targets[0].Name], result.Outcomes[candidate]

	lost := slices.IndexFunc(result.Differences, func(d Difference) bool {
		return d.Target == candidate && d.losesRejection()
	})
	lacksErrors := slices.ContainsFunc(result.Failures, func(f Failure) bool {
		return f.Target == candidate && f.Kind == KindErrors && !f.Excused()
	})

	switch {
	case lost >= 0 && result.Differences[lost].Excused():
		return shown{status: RejectionGap, reason: s.reasonsOf(result.Differences[lost].Gaps)}
	case lost >= 0:
		return shown{status: RejectionLost}
	case !baseline.Trail.Alone:
		return beside
	case own.Verdict != Rejected:
		return nearlyMatched(candidate, "gave no answer")
	case own.Crashed && len(own.crashes()) == len(own.Errors):
		return nearlyMatched(candidate, "refuses the case only by a crash")
	case lacksErrors:
		return nearlyMatched(candidate, "does not give the case's errors")
	case !s.comparesErrorsOf(c) && own.namesOtherFields(baseline):
		return nearlyMatched(candidate,
			"refuses the case at another field; if that is the same rule, list its errors under compare: errors")
	}
	return shown{status: RejectionMatched}
}

func (s *Suite) reasonsOf(gaps []int) string {
	reasons := lists.Map(gaps, func(gap int) string { return strings.TrimSpace(s.Gaps[gap].Reason) })
	return strings.Join(lists.Distinct(reasons), " ")
}
