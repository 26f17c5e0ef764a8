package cover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/crdschema/crdcel"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/trial"
)

// Options change how [Run] works.
type Options struct {
	// Min is the percentage of pinned rules below which the report fails. Zero never fails.
	Min float64
	// Progress, if set, is called one call at a time as rules are settled.
	Progress func(done, total int)

	exhaustive bool
}

// Run runs the suite, and then weakens each of its rules.
//
// If the suite does not hold as it is, nothing is weakened: the report has the
// rules as [Untried], their estimated costs, and the run in Check.
func Run(ctx context.Context, suite *spec.Suite, engine spec.Engine, options Options) (*Report, error) {
	if isPercentage := options.Min >= 0 && options.Min <= 100; !isPercentage {
		return nil, fmt.Errorf("the minimum cannot be %v; give a percentage from 0 to 100", options.Min)
	}

	// The rules that are weakened must be those that were checked, whatever a command would print next time.
	suite = manifest.Snapshot(ctx, suite)

	check, err := spec.Run(ctx, suite, engine)
	if err != nil {
		return nil, err
	}
	groups, err := trial.Find(ctx, suite)
	if err != nil {
		return nil, err
	}

	report := &Report{
		Suite: suite.File, Min: options.Min, Rules: []Rule{}, Findings: costFindings(groups), NotShown: check.NotShown,
	}
	if !check.Status().Holds() {
		report.Check = check
		for _, group := range groups {
			report.addRules(group.Untried())
		}
		report.tally()
		return report, nil
	}

	if len(groups) == 0 {
		return nil, errors.New("the suite has no rule to weaken; " +
			"cover needs a target with a CRD that has constraints, or with a policy")
	}
	if err := trustBaseline(suite, check); err != nil {
		return nil, err
	}

	runner := &trial.Runner{
		Suite: suite, Engine: engine, Check: check, Progress: options.Progress, Exhaustive: options.exhaustive,
	}
	results, err := runner.Run(ctx, groups)
	if err != nil {
		return nil, err
	}

	report.Findings = append(report.Findings, check.FindingsOf(spec.FindingRetried)...)
	report.addRules(results)
	report.waive(suite)
	report.tally()
	report.NotShown = append(report.NotShown, report.waived()...)
	return report, nil
}

// trustBaseline refuses to compare weakened targets with a baseline whose answers do not count.
//
// A check of only some cases holds although they never reached the baseline's webhook. That
// webhook would seem to accept what a tightened rule rejects, and so to pin the rule. Another
// target's unreached policy needs no such care: its own rules come out as unpinned.
func trustBaseline(suite *spec.Suite, check *spec.Report) error {
	if len(suite.Targets) == 1 || suite.BaselineLeftOut {
		return nil // the cases' expectations are the only evidence
	}
	return check.Targets[0].Trust()
}

func costFindings(groups []*trial.RuleGroup) []spec.Finding {
	findings := []spec.Finding{}
	for _, group := range groups {
		for _, advice := range group.Advice {
			// It is only advice, since a server of another version may estimate otherwise, and take the CRD.
			findings = append(findings, spec.Finding{
				Kind: FindingCost, Status: spec.StatusPass,
				Target: group.Targets()[0], Position: advice.Position, Message: advice.Message,
			})
		}
	}
	return findings
}

// addRules keeps the report's rules in the order of their files and lines.
func (r *Report) addRules(results []*trial.Result) {
	for _, result := range results {
		r.Rules = append(r.Rules, Rule{
			Target: result.Targets[0], SharedWith: result.Targets[1:], Position: result.Position,
			Kind: string(result.Kind), Object: result.Object, Path: result.Path, Rule: result.Text,
			Weakenings: append([]Weakening{}, lists.Map(result.Trials, weakeningOf)...),
			Cost:       costOf(result, r.Check == nil),
		})
	}

	slices.SortStableFunc(r.Rules, func(a, b Rule) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule),
		)
	})
}

func weakeningOf(t *trial.Trial) Weakening {
	weakening := Weakening{Change: t.Description, Fate: Survived}

	switch {
	case t.Witness != nil:
		weakening.Fate, weakening.Case = Noticed, caseOf(t.Witness)
	case t.Refusal != "":
		weakening.Fate, weakening.Reason = Refused, t.Refusal
	case t.Unanswered != "":
		weakening.Reason = "an error is no evidence: " + t.Unanswered
	}
	return weakening
}

// costOf returns nil for a rule that has neither an estimate nor a measured cost.
func costOf(result *trial.Result, measured bool) *Cost {
	cost := &Cost{Highest: result.Highest, Limit: crdcel.CallLimit, Case: caseOf(result.Costliest)}

	switch {
	case result.Estimate != nil:
		cost.Estimated, cost.Budget = *result.Estimate, crdcel.RuleBudget
	case !measured || result.Cost == nil:
		return nil
	}
	return cost
}

func caseOf(c *spec.Case) *Case {
	if c == nil {
		return nil
	}
	return &Case{Name: c.Name, Position: c.Position}
}
