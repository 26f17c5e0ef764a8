// Package trial starts weakened targets on an engine, and finds a case that notices each change.
//
// Package cover describes the method.
package trial

import (
	"context"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/variant"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/rules"
)

// RuleGroup is a group of rules, and the targets that have it.
type RuleGroup struct {
	*rules.Group
	// targets are in the suite's order.
	targets []*variant.Base
}

// Targets names the targets that have the rules, in the suite's order.
func (g *RuleGroup) Targets() []string { return lists.Map(g.targets, nameOf) }

func nameOf(target *variant.Base) string { return target.Target.Name }

// Find returns the rules of a suite. What several targets take from one place in
// one file is one group, since an edit there changes them all.
func Find(ctx context.Context, suite *spec.Suite) ([]*RuleGroup, error) {
	targets, err := variant.Load(ctx, suite)
	if err != nil {
		return nil, err
	}

	var groups []*RuleGroup
	for _, target := range targets {
		found, err := rules.Find(target)
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", nameOf(target), err)
		}

		for _, group := range found {
			i := slices.IndexFunc(groups, func(known *RuleGroup) bool { return known.SameAs(group) })
			if i < 0 {
				i = len(groups)
				groups = append(groups, &RuleGroup{Group: group})
			}
			groups[i].targets = append(groups[i].targets, target)
		}
	}
	return groups, nil
}

// Result is what came of one rule.
type Result struct {
	*rules.Rule
	Targets []string
	Trials  []*Trial
	// Highest is the cost of the rule's most expensive evaluation, which was in the case Costliest.
	Highest   uint64
	Costliest *spec.Case
}

// Untried returns a result for each of the group's rules, with no trial and no measured cost.
func (g *RuleGroup) Untried() []*Result {
	return lists.Map(g.Rules, func(rule *rules.Rule) *Result { return &Result{Rule: rule, Targets: g.Targets()} })
}

// Trial is what came of one change. It survived if it has no Witness and no Refusal.
type Trial struct {
	*rules.Change
	// Witness is a case that held before the change, and fails with it.
	Witness *spec.Case
	// Unanswered is an error that came in place of a case's answer, which is no evidence.
	Unanswered string

	// asked says that the change could alter some case, and that the case was asked.
	asked bool
}

func (t *Trial) isOpen() bool { return t.Witness == nil && t.Refusal == "" }
