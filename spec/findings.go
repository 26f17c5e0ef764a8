package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
)

// report gathers what the runners and the results show. everyCase says that no
// case of the corpus was left out.
func (s *Suite) report(runners []*runner, results []Result, everyCase bool) *Report {
	report := &Report{Suite: s.File, Cases: results, Gaps: s.gapUses(results), Findings: []Finding{}}

	// That no case shows something is a finding only if every case ran and had an answer.
	// A gap looks stale in a shard, for one, when its case is in another.
	conclusive := map[string]bool{}
	for _, r := range runners {
		report.Targets = append(report.Targets, r.report(everyCase))

		lacksAnswer := func(result Result) bool { return !result.Outcomes[r.target.Name].Answered() }
		conclusive[r.target.Name] = everyCase && r.startErr == nil && !slices.ContainsFunc(results, lacksAnswer)
	}

	for i, ran := range report.Targets {
		findings := faults(ran, everyCase, conclusive[ran.Name])
		if conclusive[ran.Name] {
			findings = append(findings, s.unused(ran)...)
		}
		if i > 0 && ran.Err == nil && !s.BaselineLeftOut {
			findings = append(findings, s.uncovered(report.Targets[0], ran)...)
		}
		findings = append(findings, retries(ran.Name, results)...)

		for _, finding := range findings {
			finding.Target = ran.Name
			report.Findings = append(report.Findings, finding)
		}
	}

	report.Findings = append(report.Findings, s.badGaps(report.Gaps, conclusive, liveVersion(runners))...)
	report.Findings = append(report.Findings, s.exemptions(report.Targets)...)

	return report
}

// faults returns what the engine saw in a target's manifests, and the doubts about its answers.
func faults(ran TargetReport, everyCase, conclusive bool) []Finding {
	findings := slices.Clone(ran.Findings)

	for _, doubt := range ran.Doubts {
		switch {
		case doubt.Kind == FindingBroken, doubt.Kind == FindingUnreached && conclusive:
			findings = append(findings, doubt)
		case doubt.Kind == FindingUnreached && !everyCase:
			// A shard may be right to reach little, so it is only warned. Nothing is written from it.
			doubt.Status = StatusPass
			findings = append(findings, doubt)
		}
	}

	return findings
}

func (s *Suite) gapUses(results []Result) []GapUse {
	uses := lists.Map(s.Gaps, func(gap Gap) GapUse { return GapUse{Gap: gap} })

	for _, result := range results {
		var used []int
		for _, difference := range result.Differences {
			used = append(used, difference.Gaps...)
		}
		for _, failure := range result.Failures {
			used = append(used, failure.Gaps...)
		}

		for _, index := range lists.Distinct(used) {
			uses[index].Matched++
		}
	}

	return uses
}

// badGaps finds the gaps that excuse anything, and those that excuse nothing.
func (s *Suite) badGaps(uses []GapUse, conclusive map[string]bool, kubernetes string) []Finding {
	var findings []Finding
	for _, gap := range uses {
		finding := Finding{Target: gap.Target, Position: gap.Position, Status: StatusFail}

		switch {
		case gap.isBroad():
			finding.Kind = FindingBroadGap
			finding.Message = fmt.Sprintf("this gap would excuse any %s difference; "+
				"name its cases, or the field and the message that it is about", gap.Kind)
		case gap.Matched == 0 && conclusive[s.Targets[0].Name] && conclusive[gap.Target] && gap.activeOn(kubernetes):
			finding.Kind = FindingStaleGap
			finding.Message = fmt.Sprintf(
				"this %s gap matches no difference; remove it, or add the case that shows it", gap.Kind)
		default:
			continue
		}

		findings = append(findings, finding)
	}
	return findings
}

// exemptions says what the suite leaves out of scope, and finds the entries that match nothing.
func (s *Suite) exemptions(targets []TargetReport) []Finding {
	var enforcers []Enforcer
	knowsAll := !s.TargetsLeftOut
	for _, ran := range targets {
		enforcers = append(enforcers, ran.Enforcers...)
		knowsAll = knowsAll && ran.Err == nil
	}

	var findings []Finding
	for _, exemption := range s.OutOfScope {
		finding := Finding{Kind: FindingOutOfScope, Position: exemption.Position}

		switch i := slices.IndexFunc(enforcers, exemption.names); {
		case i >= 0:
			finding.Status = StatusPass
			finding.Message = fmt.Sprintf("%s %s is out of scope: %s",
				enforcers[i].Kind, enforcers[i].Name, strings.TrimSpace(exemption.Reason))
		case knowsAll:
			finding.Status = StatusFail
			finding.Message = "this entry of outOfScope matches nothing in any target; remove it, or mend its name"
		default:
			continue
		}

		findings = append(findings, finding)
	}
	return findings
}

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
				"is registered for %s, which no case exercises; add a case", scopeList(unexercised)))
		}
		if idle != nil {
			findings = append(findings, advise(FindingIdle, enforcer,
				"was called for %s and never changed anything; unless a case is lacking, that rule can go",
				scopeList(idle)))
		}
		if enforcer.Kind == ValidatingWebhook && calls > 0 && objections == 0 {
			findings = append(findings, advise(FindingNeverObjected, enforcer,
				"never refused or warned of anything; %s", whyNoObjection(ran)))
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
		if enforcer.Kind == CRDRules || s.exempts(enforcer) {
			continue
		}

		successors := lists.Filter(candidate.Enforcers, enforcer.canBeReplacedBy)
		bare := lists.Filter(enforcer.Scopes, func(scope Scope) bool {
			return !slices.ContainsFunc(successors, func(successor Enforcer) bool {
				return slices.ContainsFunc(successor.Scopes, scope.within)
			})
		})

		if bare != nil {
			findings = append(findings, advise(FindingUncovered, enforcer,
				"of %s matches %s, where %s enforces nothing; add a case to see what is lost",
				baseline.Name, scopeList(bare), candidate.Name))
		}
	}
	return findings
}

// canBeReplacedBy is false where other cannot refuse what e can: it only mutates, or only warns.
func (e Enforcer) canBeReplacedBy(other Enforcer) bool {
	return (e.Kind.mutates() || other.Kind != MutatingPolicy) && (e.Advisory || !other.Advisory)
}

// retries finds the requests that a target answered only when they were sent again.
func retries(target string, results []Result) []Finding {
	var findings []Finding
	for _, result := range results {
		if result.Outcomes[target].Retried {
			findings = append(findings, Finding{
				Kind: FindingRetried, Position: result.Position, Status: StatusPass,
				Message: fmt.Sprintf("%q timed out, and was answered when it was retried alone; "+
					"unless the machine was busy, find out why the first try hung", result.Name),
			})
		}
	}
	return findings
}

// advise returns advice whose message starts with the enforcer's kind and name.
func advise(kind FindingKind, enforcer Enforcer, format string, args ...any) Finding {
	return Finding{
		Kind: kind, Position: enforcer.Position, Status: StatusPass,
		Message: fmt.Sprintf("%s %s %s", enforcer.Kind, enforcer.Name, fmt.Sprintf(format, args...)),
	}
}

func scopeList(scopes []Scope) string { return strings.Join(lists.Map(scopes, Scope.String), ", ") }
