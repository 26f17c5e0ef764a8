package spec

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
)

// untriedSelectors finds the webhooks and policies that pass over requests which another target
// judges, where no case shows what comes of that. The targets then agree only on one side of the line.
func (s *Suite) untriedSelectors(runners []*runner, results []Result) []Finding {
	if s.BaselineLeftOut {
		return nil
	}

	var findings []Finding
	for i, r := range runners {
		others := runners[:1]
		if i == 0 {
			others = runners[1:]
		}

		for _, enforcer := range r.setup.Enforcers {
			if enforcer.Selectors == nil || s.exempts(enforcer) || !r.tally.reached(enforcer) {
				continue
			}

			passedOver, anyLegacy := s.passedOver(r.target.Name, enforcer, results)
			if anyLegacy {
				continue // such an object is meant to break a rule
			}

			var untried []string
			for _, other := range others {
				isTried := func(result Result) bool { return other.isTried(enforcer, result) }
				if !slices.ContainsFunc(passedOver, isTried) {
					untried = append(untried, other.lacking(enforcer)...)
				}
			}

			if untried != nil {
				const maxBytes = 200
				findings = append(findings, caveat(FindingSelector, r.target.Name, enforcer.Position,
					"%s %s passes over some requests that another target judges; add a case that it would object to, "+
						"but for its %s", enforcer.Kind, enforcer.Name,
					safetext.Cut(strings.Join(lists.Distinct(untried), ", "), maxBytes)))
			}
		}
	}
	return findings
}

// passedOver returns the results of the cases that are in an enforcer's scopes and were
// accepted without reaching it, and whether one of them has a legacy object.
func (s *Suite) passedOver(target string, enforcer Enforcer, results []Result) (found []Result, anyLegacy bool) {
	inScope, isLegacy := map[caseID]bool{}, map[caseID]bool{}
	for _, c := range s.Cases {
		request := acceptanceOf(c)
		request.unexpected = false // that would stand for any scope
		inScope[c.id()], isLegacy[c.id()] = enforcer.mayBeMeantFor(request), c.Request.Legacy
	}

	isOwn := func(call Call) bool { return call.Kind == enforcer.Kind && call.Name == enforcer.Name }
	found = lists.Filter(results, func(result Result) bool {
		outcome := result.Outcomes[target]
		return inScope[result.id()] && outcome.Verdict == Accepted && !slices.ContainsFunc(outcome.Calls, isOwn)
	})

	return found, slices.ContainsFunc(found, func(result Result) bool { return isLegacy[result.id()] })
}

// isTried reports whether a case that another target's enforcer passed over shows what this
// target does there. A valid object does not: it is accepted whether or not it is judged.
func (r *runner) isTried(enforcer Enforcer, result Result) bool {
	outcome := result.Outcomes[r.target.Name]
	if enforcer.Kind.mutates() || outcome.Verdict == Rejected || r.isReplay() && r.hasSelectors() {
		return true
	}

	// It may draw the same line in other words.
	return r.hasSelectors() && !slices.ContainsFunc(outcome.Calls, func(call Call) bool { return !call.Kind.mutates() })
}

func (r *runner) hasSelectors() bool {
	return slices.ContainsFunc(r.setup.Enforcers, func(enforcer Enforcer) bool { return enforcer.Selectors != nil })
}

// lacking returns the selectors of another target's enforcer that are not on all those which do its job here.
func (r *runner) lacking(other Enforcer) []string {
	if r.startErr != nil {
		return nil
	}

	peers := lists.Filter(r.setup.Enforcers, func(own Enforcer) bool {
		overlaps := slices.ContainsFunc(own.Scopes, func(scope Scope) bool {
			return slices.ContainsFunc(other.Scopes, scope.within)
		})
		return overlaps && own.Kind != CRDRules && own.Kind.mutates() == other.Kind.mutates()
	})

	return lists.Filter(other.Selectors, func(selector string) bool {
		lacksIt := func(peer Enforcer) bool { return !slices.Contains(peer.Selectors, selector) }
		return peers == nil || slices.ContainsFunc(peers, lacksIt)
	})
}
