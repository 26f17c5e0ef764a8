package hunt

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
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
	// Stopped says that the hunt's context ended before its bound was reached.
	Stopped bool `json:"stopped,omitempty"`
	// PassedOver names the kinds that have rules and were not hunted, since a partial suite has no case of them.
	PassedOver []string `json:"passedOver,omitempty"`
	// Targets holds the baseline first.
	Targets  []spec.TargetReport `json:"targets"`
	Findings []Finding           `json:"findings"`
	// Problems say why a lack of findings proves nothing, such as a target that died.
	Problems []string `json:"problems,omitempty"`
}

// Finding is one fault, and the smallest request that shows it. Its result
// leaves out what gaps excuse, and has the position of the target at fault.
type Finding struct {
	spec.Request
	spec.Result
	// Base is the valid object that the request is a change of, if one is known.
	Base json.RawMessage `json:"base,omitempty"`
	// Also names the other fields, kinds and requests that seem to have the same fault.
	Also []string `json:"also,omitempty"`
}

// Status is an error if there are problems, and else a failure if there are findings.
func (r *Report) Status() spec.Status {
	switch {
	case len(r.Problems) > 0:
		return spec.StatusError
	case len(r.Findings) > 0:
		return spec.StatusFail
	}
	return spec.StatusPass
}

// WriteCases saves the findings in a new case file. Each case expects the
// baseline's answer, and so fails until its fault is mended. No file is ever
// overwritten, and it is an error if there are no findings.
func (r *Report) WriteCases(path string) error {
	var cases []casefile.Case
	for _, finding := range r.Findings {
		c := casefile.Case{Name: finding.Name, Base: finding.Base, Request: finding.Request, Outcome: finding.Outcomes[r.Targets[0].Name]}
		c.Note = fmt.Sprintf("Found by unhook hunt --seed %d.", r.Seed)
		if c.Outcome.Verdict == spec.Errored {
			c.Note += " The baseline gave no answer, so check what this case expects."
			c.Outcome = spec.Outcome{Verdict: spec.Rejected}
			for _, target := range slices.Backward(r.Targets) {
				if verdict := finding.Outcomes[target.Name].Verdict; verdict != spec.Errored {
					c.Outcome.Verdict = verdict
				}
			}
		}
		cases = append(cases, c)
	}
	return casefile.Write(path, cases)
}

func (s *search) finish() *Report {
	r := &s.report
	r.Shrinks, r.Findings = int(s.shrinks.Load()), []Finding{}
	r.Targets = s.setups
	for _, target := range r.Targets {
		for _, finding := range target.Findings {
			if !finding.Status.Holds() {
				s.problem("%s: %s", finding.Position, finding.Message)
			}
		}
	}
	for _, group := range s.ledger.Groups(s.names[0]) {
		finding := s.finding(group)
		r.Findings = append(r.Findings, finding)
		if i := faulted(group[0].Witness, spec.FaultServer, spec.FaultCase); i >= 0 && group[0].Symptom.Kind == triage.Failed {
			s.problem("%s could not judge some requests: %s", s.names[i], group[0].Outcomes[i].Message)
		}
	}
	if s.serverFailures > 0 {
		s.problem("no target could judge %d of the tries, such as %s", s.serverFailures, s.serverFailure)
	}
	switch {
	case s.broken && len(r.Problems) > 0:
	case r.Stopped && len(r.Findings) == 0:
		s.problem("the hunt was stopped after %d tries, before it had found anything", r.Tries)
	case r.Stopped:
	case r.Tries == 0 && s.options.Time > 0:
		s.problem("the time was up before the first try; allow more, or hunt from fewer cases")
	case r.Reached == 0:
		s.problem("%s", strings.TrimSpace("no try reached the rules, so the hunt proves nothing; give the corpus a case that every target accepts. "+s.lastFailure))
	default:
		s.checkCalled()
	}
	return r
}

// checkCalled finds the targets and kinds that agree only because nothing of their own ran.
func (s *search) checkCalled() {
	for _, target := range s.setups {
		// A webhook that was started again has counted from nothing.
		if target.Unreached() && s.deaths == 0 {
			s.problem("no try reached the webhooks or policies of %s, so the hunt proves nothing about them; check their rules, selectors and bindings", target.Name)
		}
	}
	for _, kind := range s.hunted {
		if !s.reached[kind] && s.guarded(kind) {
			s.problem("no %s %s got past the schema, so the hunt proves nothing about that kind; give the corpus a valid one", kind.APIVersion, kind.Name)
		}
	}
}

func (s *search) finding(group triage.Group) Finding {
	const longestCause = 100
	name := func(e *triage.Entry) string {
		cause, _, _ := strings.Cut(e.Symptom.Message, "\n")
		return strings.TrimSuffix(e.Title(s.names[0])+": "+safetext.Cut(cause, longestCause), ": ")
	}
	first := group[0]
	finding := Finding{Request: first.Request(), Result: first.Result, Base: probe.Encode(first.Base)}
	finding.Name, finding.Position = name(first), s.suite.Targets[slices.Index(s.names, first.Symptom.Target)].Position
	finding.Differences = slices.DeleteFunc(slices.Clone(finding.Differences), spec.Difference.Excused)
	finding.Failures = slices.DeleteFunc(slices.Clone(finding.Failures), spec.Failure.Excused)
	for _, other := range group[1:] {
		shown := probe.IDOf(other.Request()) == probe.IDOf(finding.Request)
		if also := name(other); !shown && also != finding.Name && !slices.Contains(finding.Also, also) {
			finding.Also = append(finding.Also, also)
		}
	}
	return finding
}
