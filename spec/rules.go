package spec

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
)

// This file finds the CRD rules that are written, and that a target does not run.

// lostRules finds what the baseline's CRDs have and a candidate's lack. A case may or may not show that.
func (s *Suite) lostRules(targets []TargetReport) []Finding {
	var findings []Finding
	for i, candidate := range targets {
		if i == 0 || s.BaselineLeftOut || candidate.Err != nil {
			continue
		}

		var absent, lost []string
		for _, old := range targets[0].CRDs {
			if s.exempts(old.enforcer()) {
				continue
			}

			if next, found := candidate.crdLike(old); found {
				lost = append(lost, without(old.Rules, slices.Concat(next.Rules, next.Stripped))...)
			} else {
				absent = append(absent, old.Name)
			}
		}

		at := s.Targets[i].Position
		if absent != nil {
			findings = append(findings, caveat(FindingRulesNotRun, candidate.Name, at,
				"it lacks the baseline's CRD %s", firstOf(absent)))
		}
		if lost != nil {
			findings = append(findings, caveat(FindingRulesNotRun, candidate.Name, at,
				"it lacks or has changed the baseline's CEL rule %s; see that a case pins each", firstOf(lost)))
		}
	}
	return findings
}

// strippedRules finds the rules that stripCEL took from one target, and that no other runs.
func (s *Suite) strippedRules(targets []TargetReport) []Finding {
	var told []string
	for _, target := range targets {
		if target.Err != nil || s.TargetsLeftOut {
			return nil // that one may have had them
		}
		for _, crd := range target.CRDs {
			told = append(told, crd.Rules...)
		}
	}

	var findings []Finding
	for i, target := range targets {
		var stripped []string
		for _, crd := range target.CRDs {
			stripped = append(stripped, without(crd.Stripped, told)...)
		}

		if told = append(told, stripped...); stripped != nil {
			findings = append(findings, caveat(FindingRulesNotRun, target.Name, s.Targets[i].Position,
				"stripCEL took the rule %s, which no target runs, and a cluster with that CRD would",
				firstOf(stripped)))
		}
	}
	return findings
}

func without[T comparable](items, others []T) []T {
	set := sets.New(others...)
	return lists.Filter(items, func(item T) bool { return !set.Has(item) })
}

// firstOf returns such as "`a` and 2 more".
func firstOf(items []string) string {
	const maxBytes = 100

	first := "`" + safetext.Cut(strings.Join(strings.Fields(items[0]), " "), maxBytes) + "`"
	if len(items) == 1 {
		return first
	}
	return fmt.Sprintf("%s and %d more", first, len(items)-1)
}
