package cover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/wildcard"
	"github.com/unhook/unhook/spec"
)

// waive marks the survivors that the suite excuses, and reports the waivers that excuse none.
func (r *Report) waive(suite *spec.Suite) {
	for _, waiver := range suite.Waivers {
		var excused int
		var other *Weakening
		for _, rule := range r.Rules {
			for i := range rule.Weakenings {
				switch weakening := &rule.Weakenings[i]; {
				case !covers(waiver, rule, weakening.Change):
				case weakening.Fate == Survived:
					weakening.Fate, weakening.Reason = Waived, waiver.Reason
					excused++
				case other == nil || weakening.Fate == Noticed:
					other = weakening
				}
			}
		}
		var message string
		switch {
		case excused > 0 || (other == nil && suite.Partial):
			continue
		case other == nil:
			message = "this waiver matches no weakening; remove it, or mend its path, rule or change"
		case other.Fate == Noticed:
			message = fmt.Sprintf("this waiver is not needed, since %s notices what it matches; remove it", other.Case.Position)
		default:
			message = fmt.Sprintf("this waiver is not needed, since what it matches is %s already; remove it", other.Fate)
		}
		r.Findings = append(r.Findings, spec.Finding{Kind: FindingStaleWaiver, Target: waiver.Target, Position: waiver.Position, Status: spec.StatusPass, Message: message})
	}
}

func covers(waiver spec.Waiver, rule Rule, change string) bool {
	return (waiver.Target == "" || waiver.Target == rule.Target || slices.Contains(rule.SharedWith, waiver.Target)) &&
		(waiver.Path == "" || wildcard.Match(waiver.Path, rule.Path) || wildcard.Match(waiver.Path, rule.Object+" "+rule.Path)) &&
		strings.Contains(oneLine(rule.Rule), oneLine(waiver.Rule)) && strings.Contains(oneLine(change), oneLine(waiver.Change))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
