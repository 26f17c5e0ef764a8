package spec

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
)

// untriedSelectors finds the webhooks and policies that pass over requests which another target
// judges, where no case is such a request. The targets then agree only on one side of the line.
func (s *Suite) untriedSelectors(runners []*runner) []Finding {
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
			own := lists.Filter(enforcer.Selectors, func(selector string) bool {
				return slices.ContainsFunc(others, func(other *runner) bool { return other.lacks(selector) })
			})
			if own == nil || s.exempts(enforcer) || !r.tally.reached(enforcer) || r.tally.passedOver(enforcer) {
				continue
			}

			const maxBytes = 200
			findings = append(findings, caveat(FindingSelector, r.target.Name, enforcer.Position,
				"%s %s passes over some requests that another target judges, and no case was one; add a case outside its %s",
				enforcer.Kind, enforcer.Name, safetext.Cut(strings.Join(own, ", "), maxBytes)))
		}
	}
	return findings
}

// lacks reports whether the target is known to have no such selector. A recording does not say.
func (r *runner) lacks(selector string) bool {
	has := func(enforcer Enforcer) bool { return slices.Contains(enforcer.Selectors, selector) }
	return r.startErr == nil && !r.isReplay() && !slices.ContainsFunc(r.setup.Enforcers, has)
}

// passedOver reports whether a request in the enforcer's scopes was accepted without reaching it.
func (t *tally) passedOver(enforcer Enforcer) bool {
	return slices.ContainsFunc(t.acceptances(), func(request acceptance) bool {
		request.unexpected = false // that would stand for any scope
		return enforcer.mayBeMeantFor(request) && !strings.Contains(request.reached, mark(enforcer.Kind, enforcer.Name))
	})
}

// mark stands for a webhook or a policy in [acceptance.reached].
func mark(kind EnforcerKind, name string) string { return "<" + string(kind) + " " + name + ">" }
