package spec

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
)

const addToSource = "name that under the webhook's source, beside the program's own packages"

// unseenCode returns what the run does not show of the code of the baseline's webhook.
func (s *Suite) unseenCode(baseline *runner, report *Report, everyCase bool) []Finding {
	webhook := baseline.target.Webhook
	if webhook == nil || s.BaselineLeftOut || baseline.startErr != nil {
		return nil
	}

	unseen := func(reason string) []Finding {
		return []Finding{caveat(FindingUnseenSource, baseline.target.Name, baseline.target.Position,
			"its code was not seen, so it may have rules that no case reaches: %s", reason)}
	}

	switch source := baseline.setup.Source; {
	case source.Catalog != nil:
		return slices.Concat(
			s.openRejections(report.Account),
			chosenSource(baseline.target),
			unlistedRefusals(baseline.target.Name, report.Cases),
			handoffs(baseline.target.Name, source.Catalog),
			uncomparedDefaults(report.Defaults),
		)
	case source.Unseen != "":
		return unseen(source.Unseen)
	case !everyCase:
		return nil // that the run is partial says more
	case webhook.Source != nil && len(webhook.Source) == 0:
		return unseen("the suite gives it `source: []`")
	}
	return unseen("only `unhook check` and `hunt` read a webhook's Go source, or a suite with ReadSource")
}

// openRejections sums up the rejections of which the run shows nothing.
func (s *Suite) openRejections(account Account) []Finding {
	baseline := s.Targets[0]
	total := wording.Count(len(account.Rejections), "rejection")

	var findings []Finding
	add := func(status RejectionStatus, format string) {
		if count := account.Count(status); count > 0 {
			findings = append(findings,
				caveat(FindingRejections, baseline.Name, baseline.Position, format, count, total))
		}
	}

	add(RejectionUnreached, "no request reached %d of the %s in its source; give each a case, or a waiver")
	add(RejectionMasked, "%d of the %s in its source ran, but no case shows that they are ported; "+
		"give each a case in which every target sees that fault alone")
	add(RejectionWaived, "waivers excuse %d of the %s in its source")

	switch {
	case len(account.Rejections) == 0:
		findings = append(findings, caveat(FindingUnlisted, baseline.Name, baseline.Position,
			"no rejection was found in its source; if its rules are in another module, "+addToSource))
	case len(s.Targets) == 1:
		findings = append(findings, caveat(FindingRejections, "", Position{},
			"no candidate ran, so a rejection counts as matched once it refuses a request alone"))
	}
	return findings
}

// chosenSource is told because patterns take the place of the program's module, and may leave out most of its rules.
func chosenSource(target Target) []Finding {
	if target.Webhook.Source == nil {
		return nil
	}

	return []Finding{caveat(FindingUnseenSource, target.Name, target.Position,
		"only the rejections in its source are listed, which is %s", strings.Join(target.Webhook.Source, ", "))}
}

// unlistedRefusals holds the list against the webhook's own answers, which show where it has holes.
func unlistedRefusals(baseline string, results []Result) []Finding {
	var unlisted, untraced examples
	causes := map[caseID]Cause{}

	for _, result := range results {
		c, outcome := Case{Position: result.Position, Name: result.Name}, result.Outcomes[baseline]

		switch {
		case outcome.Layer != LayerWebhook:
		case outcome.Trail == nil:
			untraced.add(c)
		case outcome.Trail.Unlisted:
			unlisted.add(c)
			causes[c.id()] = Cause{Message: joinCauses(outcome.Errors)}
		}
	}

	var findings []Finding
	if unlisted.count > 0 {
		findings = append(findings, caveat(FindingUnlisted, baseline, unlisted.first.Position,
			"it refused %s for a reason that no listed rejection gives, as in %s; "+
				"if that rule is in another module, "+addToSource,
			unlisted, causes[unlisted.first].brief()))
	}
	if untraced.count > 0 {
		findings = append(findings, caveat(FindingUnseenSource, baseline, untraced.first.Position,
			"its coverage could not be read for %s, so a rejection may be lost that is not listed so", untraced))
	}
	return findings
}

func joinCauses(causes []Cause) string { return strings.Join(lists.Map(causes, Cause.String), "; ") }

// handoffs names each package whose rules the webhook applies, and the list lacks.
func handoffs(baseline string, catalog *gosource.Catalog) []Finding {
	var findings []Finding
	told := map[string]bool{}

	for _, call := range catalog.Handoffs {
		mend := "to count them, " + addToSource
		if call.Standard {
			mend = "give what it refuses a case"
		}

		if !told[call.To] {
			findings = append(findings, caveat(FindingUnlisted, baseline,
				Position{fromWorkingFolder(call.File), call.Line},
				"it passes on the errors of %s, whose rejections are not listed; %s", call.To, mend))
		}
		told[call.To] = true
	}
	return findings
}

func uncomparedDefaults(defaults []Branch) []Finding {
	if len(defaults) == 0 {
		return nil
	}

	return []Finding{caveat(FindingDefaults, defaults[0].Target, Position{},
		"no accepted request took %d of the branches in its mutating code, so those defaults were not compared",
		len(defaults))}
}
