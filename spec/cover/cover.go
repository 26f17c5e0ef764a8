// Package cover shows which rules a corpus pins.
//
// [Run] weakens each CEL rule, schema constraint, default and policy expression
// in turn. A weakening is noticed when a case that held no longer does, and a
// rule is pinned when none of its weakenings goes unnoticed.
package cover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/rules"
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
	if !(options.Min >= 0 && options.Min <= 100) {
		return nil, fmt.Errorf("the minimum cannot be %v; give a percentage from 0 to 100", options.Min)
	}
	check, err := spec.Run(ctx, suite, engine)
	if err != nil {
		return nil, err
	}
	subjects, err := trial.Find(ctx, suite)
	if err != nil {
		return nil, err
	}
	report := &Report{Suite: suite.File, Min: options.Min, Rules: []Rule{}, Findings: []spec.Finding{}}
	for _, subject := range subjects {
		for _, advice := range subject.Advice {
			// A server of another version may estimate otherwise, and take the CRD.
			report.Findings = append(report.Findings, spec.Finding{Kind: FindingCost, Target: subject.Targets()[0], Position: advice.Position, Status: spec.StatusPass, Message: advice.Message})
		}
	}
	var results []*trial.Result
	switch {
	case !check.Status().Holds():
		report.Check = check
		for _, subject := range subjects {
			for _, rule := range subject.Rules {
				results = append(results, &trial.Result{Rule: rule, Targets: subject.Targets()})
			}
		}
	case len(subjects) == 0:
		return nil, errors.New("the suite has no rule to weaken; cover needs a target with a CRD that has constraints, or with a policy")
	default:
		bench := &trial.Bench{Suite: suite, Engine: engine, Report: check, Progress: options.Progress, Exhaustive: options.exhaustive}
		if bench.Progress == nil {
			bench.Progress = func(int, int) {}
		}
		if results, err = bench.Run(ctx, subjects); err != nil {
			return nil, err
		}
	}
	for _, result := range results {
		report.Rules = append(report.Rules, newRule(result, report.Check == nil))
	}
	slices.SortStableFunc(report.Rules, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule))
	})
	if report.Check == nil {
		report.waive(suite)
	}
	report.tally()
	return report, nil
}

func newRule(result *trial.Result, ran bool) Rule {
	rule := Rule{
		Target: result.Targets[0], SharedWith: result.Targets[1:], Position: result.Position,
		Kind: string(result.Kind), Object: result.Object, Path: result.Path, Rule: result.Text, Weakenings: []Weakening{},
	}
	if result.Estimate != nil || (ran && result.Peak != nil) {
		rule.Cost = &Cost{Highest: result.Highest, Limit: rules.CallLimit, Case: refer(result.Dearest)}
	}
	if result.Estimate != nil {
		rule.Cost.Estimated, rule.Cost.Budget = *result.Estimate, rules.RuleBudget
	}
	for _, t := range result.Trials {
		weakening := Weakening{Change: t.Description, Fate: Survived}
		switch {
		case t.Witness != nil:
			weakening.Fate, weakening.Case = Noticed, refer(t.Witness)
		case t.Refusal != "":
			weakening.Fate, weakening.Reason = Refused, t.Refusal
		case t.Unanswered != "":
			weakening.Reason = "an error is no evidence: " + t.Unanswered
		}
		rule.Weakenings = append(rule.Weakenings, weakening)
	}
	return rule
}

func refer(c *spec.Case) *Case {
	if c == nil {
		return nil
	}
	return &Case{Name: c.Name, Position: c.Position}
}
