package spec

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
)

// This file judges what a suite excuses: its gaps, and what it leaves out of scope.

func (s *Suite) gapUses(results []Result) []GapUse {
	uses := lists.Map(s.Gaps, func(gap Gap) GapUse { return GapUse{Gap: gap} })

	for _, result := range results {
		for _, index := range result.gapsUsed() {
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
		case s.isBroad(gap.Gap):
			finding.Kind = FindingBroadGap
			finding.Message = fmt.Sprintf("this gap would excuse any %s difference; "+
				"name its cases, or the field and the message that it is about", gap.Kind)
		case gap.Kind == KindError:
			continue // no case can match it
		case s.VerdictsOnly && gap.Kind != KindVerdict && gap.Kind != KindStored:
			continue // what it is about may not have been checked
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

// gapsUsed returns the indexes of the gaps that excuse something in the case.
func (r Result) gapsUsed() []int {
	var used []int
	for _, difference := range r.Differences {
		used = append(used, difference.Gaps...)
	}
	for _, failure := range r.Failures {
		used = append(used, failure.Gaps...)
	}

	return lists.Distinct(used)
}

// ambiguousGaps finds the case names that match in several files: a name is unique only within one.
func (s *Suite) ambiguousGaps(results []Result) []Finding {
	var findings []Finding
	for i, gap := range s.Gaps {
		// With a field or a message, a gap is about one rule in whichever file.
		if s.isBroad(gap) || gap.Field != "" || gap.Message != "" {
			continue
		}

		for _, entry := range gap.Cases {
			matched := lists.Filter(results, func(result Result) bool { return result.id().matches(entry) })
			files := filesOf(matched)
			file, name := splitCaseEntry(entry)
			if strings.Contains(file, "*") || len(files) < 2 {
				continue
			}

			finding := caveat(FindingAmbiguousGap, gap.Target, gap.Position,
				"this gap's %q matches cases in %s; name the file, as in %q, or write %q for all",
				entry, strings.Join(files, " and "),
				strings.TrimLeft(relative(s.File, files[0]), "./")+": "+name, "*"+filepath.Ext(files[0])+": "+name)

			// The worst is a second lost rule under the first one's reason. A pattern is meant for many.
			lost := lists.Filter(matched, func(result Result) bool {
				return slices.ContainsFunc(result.Differences, func(d Difference) bool {
					return d.losesRejection() && slices.Contains(d.Gaps, i)
				})
			})
			if !strings.Contains(entry, "*") && len(filesOf(lost)) > 1 {
				finding.Status = StatusFail
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

func filesOf(results []Result) []string {
	return lists.Distinct(lists.Map(results, func(result Result) string { return result.File }))
}

// exemptions says what the suite leaves out of scope, and finds the entries that match nothing.
func (s *Suite) exemptions(targets []TargetReport) []Finding {
	var enforcers []Enforcer
	var crds []string
	knowsAll := !s.TargetsLeftOut
	for _, ran := range targets {
		enforcers = append(enforcers, ran.Enforcers...)
		crds = append(crds, lists.Map(ran.CRDs, func(crd CRD) string { return crd.Name })...)
		knowsAll = knowsAll && ran.Err == nil
	}

	var findings []Finding
	for _, exemption := range s.OutOfScope {
		finding := Finding{Kind: FindingOutOfScope, Position: exemption.Position}
		reason := strings.TrimSpace(exemption.Reason)

		// A mutating webhook may have the name of a validating one.
		named := lists.Filter(enforcers, exemption.names)
		kinds := lists.Distinct(lists.Map(named, func(enforcer Enforcer) string { return string(enforcer.Kind) }))

		switch {
		case named != nil:
			finding.Status = StatusPass
			finding.Message = fmt.Sprintf("%s %s is out of scope: %s",
				strings.Join(kinds, " and "), named[0].Name, reason)
		case slices.Contains(crds, exemption.CRD):
			finding.Status = StatusPass
			finding.Message = fmt.Sprintf("CRD %s is out of scope: %s", exemption.CRD, reason)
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
