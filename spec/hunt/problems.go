package hunt

import (
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// evidence is what the answers show of the hunt's own worth.
type evidence struct {
	// reachedRules holds the kinds of which a request got past the schema.
	reachedRules map[*shape.Kind]bool
	// baselineAccepted holds the kinds of which the baseline took an object that it had judged.
	baselineAccepted []*shape.Kind

	// lastUnanswered is the last error that a try met, and lastServerFailure the last of the
	// serverFailures: the tries on which every target's server failed.
	lastUnanswered, lastServerFailure string
	serverFailures                    int

	// hiddenBy is by the gap's index.
	hiddenBy map[int]*hidden
}

func (e *evidence) add(w triage.Witness) {
	if w.Complete() && !w.Result.SchemaOnly {
		e.reachedRules[w.Kind] = true
	}
	// A legacy object is stored unjudged, so even a baseline that refuses everything may let it be deleted.
	if w.Baseline().Verdict == spec.Accepted && !w.Legacy && !slices.Contains(e.baselineAccepted, w.Kind) {
		e.baselineAccepted = append(e.baselineAccepted, w.Kind)
	}
	e.addExcused(w.Result)
}

// addUnanswered takes a try that lacks some target's verdict. targets holds their names.
func (e *evidence) addUnanswered(w triage.Witness, targets []string) {
	i := slices.IndexFunc(w.Outcomes, func(outcome spec.Outcome) bool { return !outcome.Answered() })
	e.lastUnanswered = targets[i] + ": " + w.Outcomes[i].Message

	// The server's own plugins fail on some objects of built-in kinds, which says nothing of a target.
	if len(w.Symptoms) == 0 && w.Outcomes[i].Fault == spec.FaultServer && w.Kind.IsCustom() {
		e.serverFailures++
		e.lastServerFailure = e.lastUnanswered
	}
}

func (s *search) problem(format string, args ...any) {
	s.report.Problems = append(s.report.Problems, fmt.Sprintf(format, args...))
}

func (s *search) problemFrom(finding spec.Finding) {
	s.problem("%s", wording.Join(": ", finding.Position.String(), finding.Message))
}

// checkSuite finds what would fail any run of the suite, such as a registration
// with no webhook, a webhook that did not stop cleanly, or a gap that excuses anything.
func (s *search) checkSuite() {
	for _, finding := range s.targets.first.Report(nil).Findings {
		// Whether a gap is stale is for the cases to show. The other two are told by checkReach and notShown.
		others := []spec.FindingKind{spec.FindingStaleGap, spec.FindingUnreached, spec.FindingUpgrade}
		if !finding.Status.Holds() && !slices.Contains(others, finding.Kind) {
			s.problemFrom(finding)
		}
	}
}

// checkJudged finds the requests on which something other than a webhook failed, so that no rule was tested.
func (s *search) checkJudged(groups []triage.Group) {
	for _, group := range groups {
		entry := group[0]
		i := slices.IndexFunc(entry.Outcomes, func(outcome spec.Outcome) bool {
			return outcome.Fault == spec.FaultServer || outcome.Fault == spec.FaultCase
		})

		if i >= 0 && entry.Symptom.Kind == triage.Failed {
			s.problem("%s could not judge some requests: %s", s.targets.names[i], entry.Outcomes[i].Message)
		}
	}

	if e := s.evidence; e.serverFailures > 0 {
		s.problem("no target could judge %d of the tries, such as %s", e.serverFailures, e.lastServerFailure)
	}
}

// checkReach finds the targets and kinds that agree only because nothing of their own ran.
// If the hunt hardly got going, it says that alone, since the rest follows from it.
func (s *search) checkReach() {
	switch r := &s.report; {
	case s.health.gaveUp && len(r.Problems) > 0:
	case r.Stopped && len(r.Findings) == 0:
		s.problem("the hunt was stopped after %d tries, before it had found anything", r.Tries)
	case r.Stopped:
		s.checkEnforcersReached()

	case r.Tries == 0 && s.options.Time > 0:
		s.problem("the time was up before the first try; allow more, or hunt from fewer cases")
	case r.Reached == 0:
		const problem = "no try reached the rules, so the hunt proves nothing; " + adviceOnValidCase + "."
		s.problem("%s", wording.Join(" ", problem, s.evidence.lastUnanswered))
	case s.evidence.baselineAccepted == nil:
		s.problem("%s accepted nothing, so the hunt proves nothing; %s", s.targets.names[0], adviceOnValidCase)

	default:
		s.checkEnforcersReached()
		s.checkKindsReached()
	}
}

const adviceOnValidCase = "give the corpus a case that every target accepts"

func (s *search) checkEnforcersReached() {
	for _, target := range s.report.Targets {
		for _, doubt := range target.Doubts {
			if doubt.Kind == spec.FindingUnreached {
				s.problemFrom(doubt)
			}
		}
	}
}

func (s *search) checkKindsReached() {
	for _, kind := range s.hunted {
		if !s.evidence.reachedRules[kind] && s.hasEnforcer(kind) {
			s.problem("no %s %s got past the schema, so the hunt proves nothing about that kind; "+
				"give the corpus a valid one", kind.APIVersion, kind.Name)
		}
	}

	// Beside findings, Not shown says it: the hunt has then proved something, and must not pass anyway.
	if len(s.report.Findings) == 0 {
		for _, finding := range s.neverAccepted() {
			s.problem("%s: %s", finding.Target, finding.Message)
		}
	}
}

// neverAccepted finds the kinds in which a lost rule could not show, since the baseline refused every object anyway.
func (s *search) neverAccepted() []spec.Finding {
	var findings []spec.Finding
	for _, kind := range s.hunted {
		if s.evidence.reachedRules[kind] && !slices.Contains(s.evidence.baselineAccepted, kind) {
			findings = append(findings, spec.Finding{
				Kind: spec.FindingPartial, Target: s.targets.names[0], Status: spec.StatusPass,
				Message: fmt.Sprintf("it accepted no %s %s, so the hunt proves nothing about that kind; "+
					"give the corpus a valid one", kind.APIVersion, kind.Name),
			})
		}
	}
	return findings
}
