package spec

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/subresource"
)

// newlyGuarded finds the subresources that a candidate judges otherwise than the baseline, and of
// which no case shows a refusal. A CRD's rules guard them; a webhook or a policy on the resource does not.
func (s *Suite) newlyGuarded(baseline, candidate TargetReport, refused []string) []Finding {
	var findings []Finding
	for _, enforcer := range candidate.Enforcers {
		added := lists.Filter(enforcer.scopesBareIn(baseline), func(scope Scope) bool {
			_, name := scope.Split()
			return (name == subresource.Scale || name == subresource.Status) && !slices.Contains(refused, name)
		})

		if added != nil && !s.exempts(enforcer) {
			findings = append(findings, advise(FindingUncovered, enforcer,
				"of %s matches %s, where %s enforces nothing; add a case with that subresource to see what is refused",
				candidate.Name, scopeList(added), baseline.Name))
		}
	}

	if slices.Contains(refused, subresource.Scale) {
		return findings
	}
	return append(findings, s.otherScaleRules(baseline, candidate)...)
}

// otherScaleRules finds the CRDs whose bounds or rules for a scale are not the baseline's. It
// leaves out those of which only one side has rules, since the scopes tell of them.
func (s *Suite) otherScaleRules(baseline, candidate TargetReport) []Finding {
	var findings []Finding
	for _, next := range candidate.CRDs {
		old, found := baseline.crdLike(next)
		if !found || old.ScaleRules == "" || old.ScaleRules == next.ScaleRules {
			continue
		}

		rules := next.enforcer()
		isToldOf := baseline.guardsScaleAlone(next.Name, candidate) || candidate.guardsScaleAlone(next.Name, baseline)
		if isToldOf || s.exempts(rules) {
			continue
		}

		plural, _, _ := strings.Cut(next.Name, ".")
		findings = append(findings, advise(FindingUncovered, rules,
			"of %s and of %s differ for %s/scale, which a webhook or policy on %[3]s does not see; "+
				"add a case with subresource: scale that breaks a rule", candidate.Name, baseline.Name, plural))
	}
	return findings
}

// guardsScaleAlone reports whether the rules of the target's CRD guard a scale for which the other enforces nothing.
func (t TargetReport) guardsScaleAlone(crd string, other TargetReport) bool {
	isScale := func(scope Scope) bool { return strings.HasSuffix(scope.Resource, "/"+subresource.Scale) }

	return slices.ContainsFunc(t.Enforcers, func(e Enforcer) bool {
		return e.Kind == CRDRules && e.Name == crd && slices.ContainsFunc(e.scopesBareIn(other), isScale)
	})
}
