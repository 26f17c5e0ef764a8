package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/subresource"
)

// This file finds the requests that a target is registered for, and that nothing compared.

// unused finds the scopes that no case reached, and the webhooks that were called and did nothing.
func (s *Suite) unused(ran TargetReport) []Finding {
	var findings []Finding
	for _, enforcer := range ran.Enforcers {
		if s.exempts(enforcer) {
			continue
		}

		var unexercised, idle []Scope
		var calls, objections int
		for _, count := range lists.Filter(ran.Calls, enforcer.owns) {
			calls, objections = calls+count.Calls, objections+count.Objected
			if count.Calls == 0 {
				unexercised = append(unexercised, count.Scope)
			} else if count.Kind == MutatingWebhook && count.Changed+count.Objected == 0 {
				idle = append(idle, count.Scope)
			}
		}

		if unexercised != nil {
			findings = append(findings, advise(FindingUnexercised, enforcer,
				"is registered for %s, which no case exercises; %s",
				scopeList(unexercised), howToExercise(unexercised)))
		}
		if idle != nil {
			findings = append(findings, advise(FindingIdle, enforcer,
				"was called for %s and never changed anything that a case asked for; "+
					"unless a case is lacking, such as one with an empty value, that rule can go", scopeList(idle)))
		}
		if enforcer.Kind == ValidatingWebhook && calls > 0 && objections == 0 {
			findings = append(findings, advise(FindingNeverObjected, enforcer,
				"never refused or warned of anything; %s", whyNoObjection(ran)))
		}
	}
	return findings
}

func howToExercise(scopes []Scope) string {
	if slices.ContainsFunc(scopes, func(scope Scope) bool { return scope.Operation != subresource.Connect }) {
		return "add a case"
	}
	return "no case can make a CONNECT, so keep that rule, or test it on a cluster"
}

// neverRefused finds the scopes in which the baseline's validating webhook was called and
// refused nothing, though it did object somewhere. A candidate with no rule would agree there.
func (s *Suite) neverRefused(baseline TargetReport, refusedIn []Scope) []Finding {
	var findings []Finding
	for _, enforcer := range baseline.Enforcers {
		counts := lists.Filter(baseline.Calls, enforcer.owns)
		hasObjected := slices.ContainsFunc(counts, func(count CallCount) bool { return count.Objected > 0 })

		var silent []Scope
		for _, count := range counts {
			isWithin := func(scope Scope) bool { return scope.within(count.Scope) }
			if count.Calls > 0 && !slices.ContainsFunc(refusedIn, isWithin) {
				silent = append(silent, count.Scope)
			}
		}

		if enforcer.Kind == ValidatingWebhook && hasObjected && silent != nil && !s.exempts(enforcer) {
			finding := advise(FindingNeverObjected, enforcer,
				"refused no %s; unless it has no rule for that, add a case that it rejects", scopeList(silent))
			finding.Target = baseline.Name
			findings = append(findings, finding)
		}
	}
	return findings
}

func whyNoObjection(ran TargetReport) string {
	if slices.ContainsFunc(ran.Enforcers, func(enforcer Enforcer) bool { return enforcer.Kind == CRDRules }) {
		return "the CRD's own CEL rules answer first, so set stripCEL, or add a case that only the webhook rejects"
	}
	return "add a case that it rejects"
}

// uncovered finds the requests that the baseline judges and the candidate never sees.
func (s *Suite) uncovered(baseline, candidate TargetReport) []Finding {
	var findings []Finding
	for _, enforcer := range baseline.Enforcers {
		bare := enforcer.scopesBareIn(candidate)
		if enforcer.Kind == CRDRules {
			bare = lists.Filter(bare, Scope.isSubresource) // the cases show the rest, and seldom these
		}

		if bare != nil && !s.exempts(enforcer) {
			findings = append(findings, advise(FindingUncovered, enforcer,
				"of %s matches %s, where %s enforces nothing; add a case to see what is lost",
				baseline.Name, scopeList(bare), candidate.Name))
		}
	}
	return findings
}

// scopesBareIn returns the enforcer's scopes in which another target has nothing to take its place.
func (e Enforcer) scopesBareIn(other TargetReport) []Scope {
	successors := lists.Filter(other.Enforcers, e.canBeReplacedBy)

	return lists.Filter(e.Scopes, func(scope Scope) bool {
		return !slices.ContainsFunc(successors, func(successor Enforcer) bool {
			isWeaker := successor.onlyAdvises(scope) && !e.onlyAdvises(scope)
			return slices.ContainsFunc(successor.Scopes, scope.within) && !isWeaker
		})
	})
}

func (s Scope) isSubresource() bool { return strings.Contains(s.Resource, "/") }

// canBeReplacedBy is false where other cannot refuse what e can, since it only mutates.
func (e Enforcer) canBeReplacedBy(other Enforcer) bool {
	return e.Kind.mutates() || other.Kind != MutatingPolicy
}

func (e Enforcer) onlyAdvises(scope Scope) bool {
	return e.Advisory || slices.ContainsFunc(e.AdvisoryScopes, scope.within)
}

// advise returns advice whose message starts with the enforcer's kind and name.
func advise(kind FindingKind, enforcer Enforcer, format string, args ...any) Finding {
	return Finding{
		Kind: kind, Position: enforcer.Position, Status: StatusPass,
		Message: fmt.Sprintf("%s %s %s", enforcer.Kind, enforcer.Name, fmt.Sprintf(format, args...)),
	}
}

func scopeList(scopes []Scope) string { return strings.Join(lists.Map(scopes, Scope.String), ", ") }
