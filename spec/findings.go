package spec

import (
	"slices"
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
		if baseline := report.Targets[0]; i > 0 && ran.Err == nil && baseline.Err == nil && !s.BaselineLeftOut {
			refused := runners[i].tally.observations().refusedSubresources

			findings = append(findings, s.uncovered(baseline, ran)...)
			findings = append(findings, s.newlyGuarded(baseline, ran, refused)...)
			findings = append(findings, s.upgrade(baseline, ran)...)
		}
		findings = append(findings, runners[i].otherRecording()...)
		findings = append(findings, retries(ran.Name, results)...)

		for _, finding := range findings {
			finding.Target = ran.Name
			report.Findings = append(report.Findings, finding)
		}
	}

	report.Findings = append(report.Findings, s.badGaps(report.Gaps, conclusive, liveVersion(runners))...)
	report.Findings = append(report.Findings, s.ambiguousGaps(results)...)
	report.Findings = append(report.Findings, s.exemptions(report.Targets)...)

	report.Account = s.account(runners, results)
	report.Findings = append(report.Findings, s.broadWaivers(report.Rejections)...)
	if report.Rejections != nil && conclusive[report.Targets[0].Name] {
		report.Findings = append(report.Findings, s.staleWaivers(report.Rejections)...)
	}
	report.Findings = append(report.Findings, s.belowMinimum(report.Account, everyCase)...)

	report.NotShown = s.notShown(report, runners, everyCase, conclusive[report.Targets[0].Name])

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

// retries finds the requests that a target answered only when they were sent again.
func retries(target string, results []Result) []Finding {
	var findings []Finding
	for _, result := range results {
		switch outcome := result.Outcomes[target]; {
		case outcome.RetryReason != "":
			findings = append(findings,
				caveat(FindingRetried, target, result.Position, "%q was retried: %s", result.Name, outcome.RetryReason))
		case outcome.Retried:
			findings = append(findings, caveat(FindingRetried, target, result.Position,
				"%q timed out, and was answered when it was retried alone; "+
					"unless the machine was busy, set the webhook's concurrency, or find out why it hung", result.Name))
		}
	}
	return findings
}
