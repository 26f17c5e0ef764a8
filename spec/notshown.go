package spec

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
)

// notShown returns [Report.NotShown], with what most weakens a
// pass first. conclusive says that the baseline answered every case.
func (s *Suite) notShown(report *Report, runners []*runner, everyCase, conclusive bool) []Finding {
	var neverRefused []Finding
	if conclusive && !s.BaselineLeftOut {
		neverRefused = s.neverRefused(report.Targets[0], runners[0].tally.observations().refusedIn)
	}

	advice := func(kind FindingKind) []Finding {
		return lists.Filter(report.FindingsOf(kind), func(finding Finding) bool { return finding.Status.Holds() })
	}

	return append([]Finding{}, slices.Concat(
		s.leftOut(everyCase),
		s.beyondVerdicts(report.Cases),
		s.unanswered(report.Cases),
		report.FindingsOf(FindingUnreached),
		report.FindingsOf(FindingOtherRecording),
		recordedCaveats(runners, everyCase),
		s.unseenCode(runners[0], report, everyCase),
		report.FindingsOf(FindingNeverObjected),
		neverRefused,
		s.oldObjectsStoredOtherwise(report.Cases, liveVersion(runners)),
		report.FindingsOf(FindingIdle),
		s.baselineStandIns(runners[0]),
		candidateStandIns(runners[1:]),
		s.invalidBases(runners, report.Cases),
		s.unrelatedRejections(report.Cases),
		report.FindingsOf(FindingUnexercised),
		report.FindingsOf(FindingUncovered),
		s.untriedSelectors(runners, report.Cases),
		report.FindingsOf(FindingSelector),
		s.toldOfDryRuns(),
		s.lostRules(report.Targets),
		s.strippedRules(report.Targets),
		s.replacedNotPatched(runners),
		s.lostAuditAnnotations(runners),
		report.FindingsOf(FindingStrippedConversion),
		advice(FindingTranslated),
		advice(FindingUpgrade),
		report.FindingsOf(FindingStrayFile),
		advice(FindingAmbiguousGap),
		s.excused(report.Cases),
		advice(FindingOutOfScope),
	)...)
}

// caveat returns a finding that does nothing to the status.
func caveat(kind FindingKind, target string, at Position, format string, args ...any) Finding {
	return Finding{Kind: kind, Target: target, Position: at, Status: StatusPass, Message: fmt.Sprintf(format, args...)}
}

// leftOut says that the run is not the suite's whole gate.
func (s *Suite) leftOut(everyCase bool) []Finding {
	var findings []Finding
	if !everyCase {
		findings = append(findings, partialRun)
	}
	if s.BaselineLeftOut {
		findings = append(findings, caveat(FindingPartial, "", Position{},
			"the baseline did not run, so the targets were held only to what the cases expect"))
	}
	return findings
}

var partialRun = caveat(FindingPartial, "", Position{},
	"only some cases ran; it takes a full run to find each unreached webhook and stale gap")

// unanswered says why a report with errors may lack findings.
func (s *Suite) unanswered(results []Result) []Finding {
	var findings []Finding
	for _, target := range s.Targets {
		lacking := lists.Filter(results, func(result Result) bool { return !result.Outcomes[target.Name].Answered() })
		if lacking != nil {
			findings = append(findings, caveat(FindingPartial, target.Name, Position{},
				"it gave no answer to %s, so nothing is known of that, or of what it leaves unreached",
				wording.Count(len(lacking), "case")))
		}
	}
	return findings
}

func (s *Suite) toldOfDryRuns() []Finding {
	var findings []Finding
	for _, target := range s.Targets {
		if webhook := target.Webhook; webhook != nil && webhook.DryRun != nil && *webhook.DryRun {
			findings = append(findings, caveat(FindingDryRun, target.Name, target.Position,
				"its webhook was told that each request is a dry run, so what it does on real ones was not compared"))
		}
	}
	return findings
}

// replacedNotPatched says once that most clients would not send the updates as the suite does.
func (s *Suite) replacedNotPatched(runners []*runner) []Finding {
	for _, r := range runners {
		if replaced := r.tally.observations().patchDiffers; s.Method == "" && replaced.count > 0 {
			return []Finding{caveat(FindingMethod, r.target.Name, replaced.first.Position,
				"%s replaced the whole object, and so dropped stored defaults that kubectl patch would keep; "+
					"set the suite's method to patch, or to replace if that is meant", replaced)}
		}
	}
	return nil
}

// lostAuditAnnotations goes by the keys alone, since no engine sees the values that a policy gives.
func (s *Suite) lostAuditAnnotations(runners []*runner) []Finding {
	if s.BaselineLeftOut {
		return nil
	}
	baseline := runners[0]
	given := baseline.auditKeys()

	var findings []Finding
	for _, r := range runners[1:] {
		// A webhook's key starts with its name, which its successor need not share.
		kept := lists.Map(r.auditKeys(), path.Base)

		lost := lists.Filter(given, func(key string) bool { return !slices.Contains(kept, path.Base(key)) })
		if lost != nil && r.startErr == nil {
			findings = append(findings, caveat(FindingAuditAnnotations, r.target.Name, r.target.Position,
				"it lacks the audit annotations that %s gives: %s; if anything reads them, "+
					"add them to a policy's auditAnnotations", baseline.target.Name, strings.Join(lost, ", ")))
		}
	}
	return findings
}

// auditKeys returns those that the target's webhooks gave, and those that its policies declare.
func (r *runner) auditKeys() []string {
	keys := r.tally.observations().auditKeys
	for _, enforcer := range r.setup.Enforcers {
		keys = append(keys, enforcer.AuditKeys...)
	}
	return keys
}

// excused says in how many cases each target passes only by a gap.
func (s *Suite) excused(results []Result) []Finding {
	var findings []Finding
	for _, target := range s.Targets {
		var cases, lostRejections int
		for _, result := range results {
			if result.StatusOf(target.Name) == StatusGap {
				cases++
			}
			for _, d := range result.Differences {
				if d.Target == target.Name && d.losesRejection() && d.Excused() {
					lostRejections++
				}
			}
		}
		if cases == 0 {
			continue
		}

		finding := caveat(FindingExcused, target.Name, Position{}, "gaps excuse %s", wording.Count(cases, "case"))
		if lostRejections > 0 {
			finding.Message += fmt.Sprintf("; in %d it accepts what %s rejects", lostRejections, s.Targets[0].Name)
		}
		findings = append(findings, finding)
	}
	return findings
}
