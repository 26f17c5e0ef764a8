package cover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wildcard"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// waive marks the survivors that the suite excuses, and reports the waivers that excuse none.
func (r *Report) waive(suite *spec.Suite) {
	for _, waiver := range suite.Waivers {
		if waiver.Path == "" && waiver.Rule == "" {
			continue // it is of the webhook's rejections
		}
		matched := r.matching(waiver)

		survivors := withFate(matched, Survived)
		for _, survivor := range survivors {
			survivor.Fate, survivor.Reason = Waived, waiver.Reason
		}

		// In a narrowed suite, a waiver that matches nothing may be about what was left out.
		mayMatchElsewhere := len(matched) == 0 && (suite.Partial || suite.TargetsLeftOut)
		if len(survivors) == 0 && !mayMatchElsewhere {
			r.Findings = append(r.Findings, spec.Finding{
				Kind: FindingStaleWaiver, Status: spec.StatusPass,
				Target: waiver.Target, Position: waiver.Position, Message: whyStale(matched),
			})
		}
	}
}

// waived says how much of the figure rests on waivers. The report must be tallied.
func (r *Report) waived() []spec.Finding {
	count := r.Summary.Weakenings[Waived]
	if count == 0 {
		return nil
	}

	return []spec.Finding{{
		Kind: spec.FindingExcused, Status: spec.StatusPass,
		Message: fmt.Sprintf("waivers excuse %s that no case notices", wording.Count(count, "weakening")),
	}}
}

// matching returns the weakenings that a waiver is about, whatever their fates.
func (r *Report) matching(waiver spec.Waiver) []*Weakening {
	var matched []*Weakening
	for _, rule := range r.Rules {
		if !isAbout(waiver, rule) {
			continue
		}

		for i, weakening := range rule.Weakenings {
			if containsWords(weakening.Change, waiver.Change) {
				matched = append(matched, &rule.Weakenings[i])
			}
		}
	}
	return matched
}

func isAbout(waiver spec.Waiver, rule Rule) bool {
	hasTarget := waiver.Target == "" || waiver.Target == rule.Target || slices.Contains(rule.SharedWith, waiver.Target)
	hasPath := waiver.Path == "" ||
		wildcard.Match(waiver.Path, rule.Path) || wildcard.Match(waiver.Path, rule.Object+" "+rule.Path)

	return hasTarget && hasPath && containsWords(rule.Rule, waiver.Rule)
}

// containsWords looks for part in text, however either is broken into lines.
func containsWords(text, part string) bool { return strings.Contains(oneLine(text), oneLine(part)) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func withFate(weakenings []*Weakening, fate Fate) []*Weakening {
	return lists.Filter(weakenings, func(weakening *Weakening) bool { return weakening.Fate == fate })
}

// whyStale explains a waiver that matched no survivor.
func whyStale(matched []*Weakening) string {
	noticed := withFate(matched, Noticed)

	switch {
	case len(matched) == 0:
		return "this waiver matches no weakening; remove it, or mend its path, rule or change"
	case len(noticed) > 0:
		witness := noticed[len(noticed)-1].Case
		return fmt.Sprintf("this waiver is not needed, since %s notices what it matches; remove it", witness.Position)
	}
	return fmt.Sprintf("this waiver is not needed, since what it matches is %s already; remove it", matched[0].Fate)
}
