package update

import (
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// wordedApart finds the cases whose new errors or warnings hold on a target only since they leave out some of a
// rule's words. That the two rules are one is then a guess, which a person should check. No later run tells of it.
func wordedApart(suite *spec.Suite, before []spec.Case, report *spec.Report) []spec.Finding {
	var findings []spec.Finding
	for i, c := range lists.First(suite.Cases, len(before)) {
		result := report.Cases[i]

		for _, peer := range casefile.PeersOf(suite, c, result.Outcomes, report.Targets) {
			tell := func(kind spec.Kind, verb string) {
				for _, pair := range peer.WordedApart(kind) {
					findings = append(findings, spec.Finding{
						Kind: spec.FindingUnrelated, Target: peer.Name, Position: c.Position, Status: spec.StatusPass,
						Message: fmt.Sprintf("it %s %q for `%s`, and %s for `%s`; "+
							"the case lists only what they share, so check that they are one rule",
							verb, c.Name, pair.Peer, suite.Targets[0].Name, pair.Baseline),
					})
				}
			}

			holds := result.StatusOf(peer.Name).Holds()
			if holds && !slices.Equal(c.Errors, before[i].Errors) {
				tell(spec.KindErrors, "rejects")
			}
			if holds && !slices.Equal(c.Warnings, before[i].Warnings) {
				tell(spec.KindWarnings, "warns of")
			}
		}
	}
	return findings
}
