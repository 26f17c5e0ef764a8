package rules

import (
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/crdschema/crdcel"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/screen"
	"github.com/unhook/unhook/spec/cover/internal/weaken"
)

// crdGroups returns the keywords and the CEL rules of a CRD's served versions.
func crdGroups(crd manifest.Typed[apiextensionsv1.CustomResourceDefinition]) ([]*Group, error) {
	keywords, expressions := &Group{Manifest: crd.Object}, &Group{Manifest: crd.Object, isCEL: true}

	for _, root := range crdschema.Roots(crd.Value) {
		if !root.Version.Served {
			continue
		}

		v := version{crd: crd.Object, label: crd.Value.Spec.Names.Kind}
		if len(crd.Value.Spec.Versions) > 1 {
			v.label += "/" + root.Version.Name
		}

		var written []*screen.CRDRule
		for _, node := range root.All() {
			field := screen.FieldOf(crd.Value, node)
			keywords.Rules = append(keywords.Rules, v.keywordRules(field)...)

			compiled, err := field.CRDRules()
			if err != nil {
				return nil, crd.Refusal(fmt.Errorf("%s: %w", node, err))
			}
			written = append(written, compiled...)
		}

		expressions.Rules = append(expressions.Rules, lists.Map(written, v.celRule)...)
		expressions.Advice = append(expressions.Advice, v.advice(written)...)
	}

	return []*Group{keywords, expressions}, nil
}

// version is one version of a CRD.
type version struct {
	crd manifest.Object
	// label is the kind, with the version if the CRD has several.
	label string
}

func (v version) positionOf(path jsonval.Path) spec.Position {
	return spec.Position(v.crd.Node.PositionOf(path))
}

func (v version) keywordRules(field screen.Field) []*Rule {
	var rules []*Rule
	for _, constraint := range weaken.Schema(field.Node.Schema) {
		if isDefault(constraint) && field.Node.Parent == nil {
			continue // the object itself is never absent
		}
		rules = append(rules, v.keywordRule(field, constraint))
	}
	return rules
}

func isDefault(constraint weaken.Constraint) bool { return constraint.At.Under("default") }

func (v version) keywordRule(field screen.Field, constraint weaken.Constraint) *Rule {
	node, at := field.Node, field.Node.Pointer()
	rule := &Rule{
		Position: v.positionOf(at.Join(constraint.At)),
		Kind:     Constraint, Object: v.label, Path: node.String(), Text: constraint.Text,
		at: at, alters: []string{at.Pointer()},
	}
	if constraint.Field != "" {
		rule.Path = jsonval.Child(node.Path(), constraint.Field)
	}

	var likely screen.Func
	if isDefault(constraint) {
		rule.Kind, likely = Default, screen.ChecksStored
		rule.alters = append(rule.alters, node.Parent.Pointer().Pointer()) // the parent may require the field
	}

	rule.Changes = func() []*Change {
		return lists.Map(constraint.Edits, func(edit weaken.Edit) *Change {
			return &Change{
				Rule: rule, Description: edit.Description, MayAlter: field.Edit(edit), Likely: likely,
				apply: func(crd jsonval.Map) jsonval.Map {
					return jsonval.Set(crd, at, edit.Apply(jsonval.Get(crd, at).(jsonval.Map)))
				},
			}
		})
	}
	return rule
}

// entryOf returns where a CEL rule is written in its CRD.
func entryOf(rule crdcel.Rule) jsonval.Path {
	return rule.Node.Pointer().Key("x-kubernetes-validations").Item(rule.Index)
}

func (v version) celRule(written *screen.CRDRule) *Rule {
	at, text := entryOf(written.Rule), written.Node.Rules()[written.Index].Rule
	rule := &Rule{
		Position: v.positionOf(at.Key("rule")),
		Kind:     CEL, Object: v.label, Path: written.Node.String(), Text: strings.TrimSpace(text),
		Estimate: &written.Estimate, Cost: written.Cost,
		at: at, alters: []string{at.Pointer()}, noEffect: written.HasNoEffect,
	}

	rule.Changes = func() []*Change { return celChanges(rule, written) }
	return rule
}

func celChanges(rule *Rule, written *screen.CRDRule) []*Change {
	removal := weaken.Rewrite{Description: "remove the rule", Text: "true"}
	rewrites := append([]weaken.Rewrite{removal}, weaken.Expression(rule.Text)...)

	optionalOldSelf := written.Node.Rules()[written.Index].OptionalOldSelf
	candidates := lists.Map(rewrites, func(rewrite weaken.Rewrite) apiextensionsv1.ValidationRule {
		// A rule that no longer named oldSelf would begin to run on create, and to ratchet.
		if written.UsesOldSelf {
			rewrite.Text = "(" + rewrite.Text + ") || size([oldSelf]) == 0"
		}
		return apiextensionsv1.ValidationRule{Rule: rewrite.Text, OptionalOldSelf: optionalOldSelf}
	})

	// The candidates are compiled together, since making their environment is the slow part.
	compiled, err := crdcel.Compile(written.Node, candidates)

	changes := make([]*Change, len(rewrites))
	for i, rewrite := range rewrites {
		change := &Change{Rule: rule, Description: rewrite.Description}
		changes[i] = change

		switch {
		case err != nil:
			change.Refusal = err.Error()
		case compiled[i].Error != nil:
			change.Refusal = oneLine(compiled[i].Error.Detail)
		case compiled[i].Estimate > max(written.Estimate, crdcel.RuleBudget):
			change.Refusal = "its estimated cost is over the budget"
		default:
			change.MayAlter = written.Rewrite(compiled[i].Program)
			change.apply = func(crd jsonval.Map) jsonval.Map {
				crd = jsonval.Set(crd, rule.at.Key("rule"), candidates[i].Rule)
				return keepMessage(crd, rule.at, written.Message)
			}
		}
	}
	return changes
}

// advice says how to bring all the CEL rules of the version within the cost budget.
func (v version) advice(written []*screen.CRDRule) []Advice {
	compiled := lists.Map(written, func(rule *screen.CRDRule) crdcel.Rule { return rule.Rule })
	lineOf := func(node *crdschema.Node) int { return v.positionOf(node.Pointer()).Line }

	return lists.Map(crdcel.Advise(compiled, v.label, lineOf), func(advice crdcel.Advice) Advice {
		return Advice{Position: v.positionOf(entryOf(advice.Rule).Key("rule")), Message: advice.Message}
	})
}
