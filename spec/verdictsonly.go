package spec

import (
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
)

// takesCrash reports whether a crash counts as the rejection that a case expects. To the client it is one.
func (s *Suite) takesCrash(c Case, outcome Outcome) bool {
	return s.VerdictsOnly && outcome.Crashed && outcome.Verdict == Rejected && c.verdict() == Rejected
}

// beyondVerdicts says what [Suite.VerdictsOnly] passed over.
func (s *Suite) beyondVerdicts(results []Result) []Finding {
	if !s.VerdictsOnly {
		return nil
	}

	findings := []Finding{caveat(FindingVerdictsOnly, "", Position{},
		"the cases' errors, layers, stored fields and warnings were not checked, "+
			"so a target may reject a case for another fault than it means")}

	cases := s.casesByID()
	for _, target := range s.Targets {
		crashed := lists.Filter(results, func(result Result) bool {
			return s.takesCrash(cases[result.id()], result.Outcomes[target.Name])
		})
		if crashed != nil {
			findings = append(findings, caveat(FindingVerdictsOnly, target.Name, crashed[0].Position,
				"an expression crashed in %s that it must reject, such as %q, and that counted as the rejection",
				wording.Count(len(crashed), "case"), crashed[0].Name))
		}
	}
	return findings
}
