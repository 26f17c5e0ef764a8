package spec

import (
	"fmt"
	"slices"
	"strings"
)

func (s *Suite) gapUses(results []Result) []GapUse {
	uses := make([]GapUse, len(s.Gaps))
	for i, gap := range s.Gaps {
		uses[i].Gap = gap
		for _, result := range results {
			if slices.ContainsFunc(result.Differences, func(d Difference) bool { return slices.Contains(d.Gaps, i) }) ||
				slices.ContainsFunc(result.Failures, func(f Failure) bool { return slices.Contains(f.Gaps, i) }) {
				uses[i].Matched++
			}
		}
	}
	return uses
}

func (s *Suite) findings(report *Report, runs []targetRun, kubernetes string) []Finding {
	findings := []Finding{}
	// What no case reached says nothing if some were left out, or had no answer.
	whole := make([]bool, len(runs))
	for i, run := range runs {
		whole[i] = !s.Partial && !slices.ContainsFunc(run.outcomes, func(o Outcome) bool { return !o.answered() })
		own := slices.Clone(run.Findings)
		for _, err := range []error{run.Err, run.closeErr} {
			if err != nil {
				own = append(own, Finding{Kind: FindingBroken, Position: s.Targets[i].Position, Status: StatusError, Message: err.Error()})
			}
		}
		if whole[i] && run.Engine != replayEngine {
			own = append(own, unreached(s.Targets[i], report.Targets[i])...)
			own = append(own, unused(report.Targets[i])...)
		}
		if i > 0 && run.Err == nil {
			own = append(own, uncovered(report.Targets[0], report.Targets[i])...)
		}
		for _, finding := range own {
			finding.Target = run.Name
			findings = append(findings, finding)
		}
	}
	for _, gap := range report.Gaps {
		target := slices.IndexFunc(runs, func(run targetRun) bool { return run.Name == gap.Target })
		if gap.Matched == 0 && whole[0] && whole[target] && gap.activeOn(kubernetes) {
			findings = append(findings, Finding{
				Kind: FindingStaleGap, Target: gap.Target, Position: gap.Position, Status: StatusFail,
				Message: fmt.Sprintf("this %s gap matches no difference; remove it, or add the case that shows it", gap.Kind),
			})
		}
	}
	return findings
}

// unreached finds a target that agrees only because nothing of its own ran.
func unreached(target Target, ran TargetReport) []Finding {
	var findings []Finding
	for _, what := range ran.unreached() {
		findings = append(findings, Finding{
			Kind: FindingUnreached, Position: target.Position, Status: StatusError,
			Message: fmt.Sprintf("no case reached the %s of %s, so the run proves nothing about it; check its rules, selectors and bindings, and that some case passes the schema", what, target.Name),
		})
	}
	return findings
}

// unused finds the scopes that no case reached, and those in which a mutating webhook did nothing.
func unused(ran TargetReport) []Finding {
	var findings []Finding
	for _, enforcer := range ran.Enforcers {
		var unexercised, idle []Scope
		for _, count := range ran.Calls {
			switch {
			case count.Kind != enforcer.Kind || count.Name != enforcer.Name:
			case count.Calls == 0:
				unexercised = append(unexercised, count.Scope)
			case count.Kind == MutatingWebhook && count.Changed+count.Objected == 0:
				idle = append(idle, count.Scope)
			}
		}
		findings = advise(findings, FindingUnexercised, enforcer, unexercised, "%s %s is registered for %s, which no case exercises; add a case")
		findings = advise(findings, FindingIdle, enforcer, idle, "%s %s was called for %s and never changed anything; unless a case is lacking, that rule can go")
	}
	return findings
}

// uncovered finds the requests that the baseline judges and the candidate never sees.
func uncovered(baseline, candidate TargetReport) []Finding {
	var findings []Finding
	for _, enforcer := range baseline.Enforcers {
		mutates := enforcer.Kind == MutatingWebhook || enforcer.Kind == MutatingPolicy
		bare := slices.DeleteFunc(slices.Clone(enforcer.Scopes), func(scope Scope) bool {
			return slices.ContainsFunc(candidate.Enforcers, func(other Enforcer) bool {
				return (mutates || other.Kind != MutatingPolicy) && (enforcer.Advisory || !other.Advisory) && slices.ContainsFunc(other.Scopes, scope.within)
			})
		})
		if enforcer.Kind != CRDRules {
			advice := "%s %s of " + escape(baseline.Name) + " matches %s, where " + escape(candidate.Name) + " enforces nothing; add a case to see what is lost"
			findings = advise(findings, FindingUncovered, enforcer, bare, advice)
		}
	}
	return findings
}

func (s Scope) within(other Scope) bool {
	meets := func(have, pattern string) bool { return pattern == "*" || pattern == have }
	resource, sub, _ := strings.Cut(s.Resource, "/")
	otherResource, otherSub, _ := strings.Cut(other.Resource, "/")
	return s.Operation == other.Operation && meets(s.Group, other.Group) && meets(s.Version, other.Version) && meets(resource, otherResource) && meets(sub, otherSub)
}

func escape(name string) string { return strings.ReplaceAll(name, "%", "%%") }

func advise(findings []Finding, kind FindingKind, enforcer Enforcer, scopes []Scope, format string) []Finding {
	if len(scopes) == 0 {
		return findings
	}
	names := make([]string, len(scopes))
	for i, scope := range scopes {
		names[i] = scope.String()
	}
	return append(findings, Finding{
		Kind: kind, Position: enforcer.Position, Status: StatusPass, Message: fmt.Sprintf(format, enforcer.Kind, enforcer.Name, strings.Join(names, ", ")),
	})
}
