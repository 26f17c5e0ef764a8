package spec

import (
	"slices"

	"github.com/unhook/unhook/internal/lists"
)

// This file finds the targets that agree because something else answered than what was to be compared.

// baselineStandIns finds a baseline that agrees with a new rule only because it has that rule too, or has none at all.
func (s *Suite) baselineStandIns(baseline *runner) []Finding {
	if s.BaselineLeftOut || baseline.startErr != nil {
		return nil
	}

	name, observed := baseline.target.Name, baseline.tally.observations()
	inScope := lists.Filter(baseline.setup.Enforcers, func(enforcer Enforcer) bool { return !s.exempts(enforcer) })
	hasWebhook := slices.ContainsFunc(inScope, func(enforcer Enforcer) bool { return enforcer.Kind.isWebhook() })
	hasPolicy := slices.ContainsFunc(inScope, func(enforcer Enforcer) bool { return enforcer.Kind.isPolicy() })

	var findings []Finding
	if decided := observed.byCEL; decided.count > 0 && (hasWebhook || hasPolicy) {
		findings = append(findings, caveat(FindingBaselineCEL, name, decided.first.Position,
			"its CRD's own CEL rules rejected %s before a webhook or policy could; "+
				"unless those rules are released already, set stripCEL on this target", decided))
	}
	if decided := observed.byPolicy; decided.count > 0 && hasWebhook {
		findings = append(findings, caveat(FindingBaselineCEL, name, decided.first.Position,
			"a policy of its own rejected or mutated %s, beside the webhook; "+
				"unless that policy is released already, take it out of this target's manifests", decided))
	}
	if inScope == nil && len(s.Targets) > 1 {
		findings = append(findings, caveat(FindingPartial, name, baseline.target.Position,
			"it has no webhook, policy or CEL rule in scope, so the others were compared only with its schemas"))
	}
	return findings
}

// candidateStandIns finds the targets whose agreement does not show that they could do without a webhook.
func candidateStandIns(candidates []*runner) []Finding {
	var findings []Finding
	for _, r := range candidates {
		if decided := r.tally.observations().byWebhook; decided.count > 0 {
			findings = append(findings, caveat(FindingCandidateWebhook, r.target.Name, decided.first.Position,
				"it still has a webhook, which had a part in its answer to %s", decided))
		}
	}
	return findings
}
