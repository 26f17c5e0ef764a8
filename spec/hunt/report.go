package hunt

import (
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// Report is what a hunt found.
type Report struct {
	// Suite is the suite's file.
	Suite string `json:"-"`
	Seed  uint64 `json:"seed"`

	// Tries counts the requests that were made up. Of those, Reached got past the
	// schema to the rules, and Unanswered lack some target's verdict: mostly
	// updates whose old object is refused.
	Tries      int `json:"tries"`
	Reached    int `json:"reached"`
	Unanswered int `json:"unanswered"`
	// Shrinks counts the further requests that made the findings small.
	Shrinks int `json:"shrinks"`
	// Retried counts the requests that were answered only when they were sent again.
	Retried int `json:"retried,omitempty"`

	// Stopped says that the hunt's context ended before its bound was reached.
	Stopped bool `json:"stopped,omitempty"`
	// PassedOver names the kinds that have rules and were not hunted, since a partial suite has no case of them.
	PassedOver []string `json:"passedOver,omitempty"`

	// Targets holds the baseline first. Their calls are those of the whole hunt, over any restarts.
	Targets []spec.TargetReport `json:"targets"`
	// Findings are in the order of their topics, and then by kind and field.
	Findings []Finding `json:"findings"`
	// Account is over all the hunt's requests. A rejection's case is a finding, or a case of the corpus.
	spec.Account
	// Examples are the cases of the corpus that rejections name. They need show no fault.
	Examples []Finding `json:"-"`
	// Matches are, with [Options.KeepMatches], a small request for each rejection that is
	// matched or lost by a gap, and that no case of the corpus shows. They show no fault.
	Matches []Finding `json:"-"`
	// Gaps are the suite's, each with the number of tries in which it hid a difference.
	Gaps []spec.GapUse `json:"-"`
	// Problems say why a lack of findings proves nothing, such as a target that died.
	Problems []string `json:"problems,omitempty"`
	// NotShown is as in [spec.Report], with what each gap hid. It also has the faults of the CRDs' upgrade.
	NotShown []spec.Finding `json:"notShown"`
	// Untried has in full what NotShown says of untried fields, the kinds that the baseline is registered for first.
	Untried []Untried `json:"untried,omitempty"`

	// suite says what the cases that are written will be held to.
	suite *spec.Suite
}

// Status is an error if there are problems, and else a failure if there are findings or the upgrade fails.
func (r *Report) Status() spec.Status {
	switch {
	case len(r.Problems) > 0:
		return spec.StatusError
	case len(r.Findings) > 0, slices.ContainsFunc(r.NotShown, fails):
		return spec.StatusFail
	}
	return spec.StatusPass
}

// finish completes the report, once the targets have stopped. again is from [search.askAgain].
func (s *search) finish(all []triage.Group, again []spec.Outcome) *Report {
	var groups []triage.Group
	var findings []Finding
	for i, group := range all {
		if s.excuseFailure(group) {
			continue
		}

		finding := s.findingOf(group, again[i])
		if group[0].OfRoundTrip() {
			finding = s.asRoundTrip(finding, group)
		}
		groups, findings = append(groups, group), append(findings, finding)
	}
	s.nameApart(groups, findings)
	proposeGaps(groups, findings)

	report := &s.report
	report.suite = s.targets.suite
	report.Shrinks = int(s.shrinks.Load())
	report.Retried = int(s.targets.retried.Load())
	report.Targets, report.Untried = s.targets.first.Targets(), s.untried()
	report.Findings = append([]Finding{}, findings...)
	accounted := s.targets.first.Report(s.trails.results(groups, report.Findings))
	linkRejections(groups, report.Findings, accounted.Rejections)
	report.Account, report.NotShown = accounted.Account, s.notShown(accounted)
	report.Examples, report.Gaps = s.trails.examples(accounted.Account), s.gapUses()

	s.checkSuite()
	s.checkJudged(all)
	s.checkReach()

	// A copy lets go of the search, which holds every request's hash.
	return new(*report)
}

func (s *search) gapUses() []spec.GapUse {
	uses := lists.Map(s.targets.suite.Gaps, func(gap spec.Gap) spec.GapUse { return spec.GapUse{Gap: gap} })
	for i, hid := range s.evidence.hiddenBy {
		uses[i].Matched = hid.tries
	}
	return uses
}
