package rules

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/screen"
	"github.com/unhook/unhook/spec/cover/internal/weaken"
)

// policyGroup returns a rule for each expression of a policy that is bound to the scopes.
func policyGroup(policy manifest.Policy, scopes []spec.Scope) *Group {
	group := &Group{Manifest: policy.Object}

	ruleOf := map[*screen.Term]*Rule{}
	for _, term := range screen.Terms(policy, scopes) {
		rule := termRule(policy, term)
		rule.reads = lists.Map(term.Reads, func(earlier *screen.Term) *Rule { return ruleOf[earlier] })

		ruleOf[term] = rule
		group.Rules = append(group.Rules, rule)
	}
	return group
}

var kindOfList = map[screen.List]Kind{
	screen.MatchConditions: Condition,
	screen.Variables:       Variable,
	screen.Validations:     Validation,
	screen.Mutations:       Mutation,
}

func termRule(policy manifest.Policy, term *screen.Term) *Rule {
	rule := &Rule{
		Position: spec.Position(policy.Node.PositionOf(expressionAt(term))),
		Kind:     kindOfList[term.List], Object: policy.Name, Path: pathOf(term), Text: term.Text,
		at: entryAt(term), noEffect: term.NoEffect(),
	}
	if !term.Unpredictable {
		rule.Cost = term.Cost
	}

	for _, altered := range append([]*screen.Term{term}, term.Dependents...) {
		rule.alters = append(rule.alters, entryAt(altered).Pointer())
	}

	rule.Changes = func() []*Change {
		rewrites := append([]weaken.Rewrite{removalOf(term)}, weaken.Expression(term.Text)...)
		return lists.Map(rewrites, func(rewrite weaken.Rewrite) *Change { return termChange(rule, term, rewrite) })
	}
	return rule
}

// pathOf returns how a report names a term: variables.limit, or validations[3].
func pathOf(term *screen.Term) string {
	if term.Name != "" {
		return fmt.Sprintf("%s.%s", term.List, term.Name)
	}
	return fmt.Sprintf("%s[%d]", term.List, term.Index)
}

func entryAt(term *screen.Term) jsonval.Path {
	return jsonval.Keys("spec", string(term.List)).Item(term.Index)
}

func expressionAt(term *screen.Term) jsonval.Path {
	switch term.PatchType {
	case admissionv1.PatchTypeJSONPatch:
		return entryAt(term).Key("jsonPatch", "expression")
	case admissionv1.PatchTypeApplyConfiguration:
		return entryAt(term).Key("applyConfiguration", "expression")
	}
	return entryAt(term).Key("expression")
}

// removalOf returns an expression that does what removing the term would, and keeps its place in the list.
func removalOf(term *screen.Term) weaken.Rewrite {
	switch {
	case term.List == screen.MatchConditions:
		return weaken.Rewrite{Description: "remove the match condition", Text: "true"}
	case term.List == screen.Validations:
		return weaken.Rewrite{Description: "remove the validation", Text: "true"}
	case term.List == screen.Variables:
		// Reading past the end of a list fails whatever uses the variable, and keeps its type.
		// The line breaks end a comment in the text.
		return weaken.Rewrite{Description: "remove the variable", Text: "[\n" + term.Text + "\n][1]"}
	case term.PatchType == admissionv1.PatchTypeJSONPatch:
		// A plain [] is no list of patches to the type checker.
		return weaken.Rewrite{Description: "remove the mutation", Text: "[JSONPatch{}].filter(p, false)"}
	}
	return weaken.Rewrite{Description: "remove the mutation", Text: "Object{}"}
}

func termChange(rule *Rule, term *screen.Term, rewrite weaken.Rewrite) *Change {
	change := &Change{Rule: rule, Description: rewrite.Description}

	compiled := term.Compile(rewrite.Text)
	if compiled.Error != nil {
		change.Refusal = oneLine(compiled.Error.Detail)
		return change
	}

	change.MayAlter, change.Likely = term.Rewrite(compiled.Program), term.Likely()
	change.apply = func(policy jsonval.Map) jsonval.Map {
		policy = jsonval.Set(policy, expressionAt(term), rewrite.Text)
		if term.List == screen.Validations {
			return keepMessage(policy, rule.at, term.Message)
		}
		return policy
	}
	return change
}
