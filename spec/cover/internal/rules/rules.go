// Package rules lists the rules in a target's manifests, each with the changes that weaken it.
//
// It joins the other two halves of a change: package weaken says what to write, and package
// screen which cases could notice. [Group.Weakened] writes changes into a manifest.
package rules

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/variant"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/screen"
)

// Kind is a sort of rule.
type Kind string

// The kinds of rule.
const (
	Constraint Kind = "schema"
	Default    Kind = "default"
	CEL        Kind = "cel"
	Validation Kind = "validation"
	Variable   Kind = "variable"
	Condition  Kind = "matchCondition"
	Mutation   Kind = "mutation"
)

// Group is the rules of a policy, the keywords of a CRD's schemas, or a CRD's CEL rules. A CRD
// has two groups since a target may strip its CEL. A group is not safe for concurrent use.
type Group struct {
	Manifest manifest.Object
	Rules    []*Rule
	// Advice says how to bring the rules within the cost budget, if they are over it.
	Advice []Advice

	// isCEL tells the two groups of a CRD apart.
	isCEL bool
}

// Advice is what to do about a cost that a server refuses.
type Advice struct {
	spec.Position
	Message string
}

// Rule is one thing that a manifest enforces.
type Rule struct {
	spec.Position
	Kind Kind
	// Object is the CRD's kind, or the policy's name.
	Object     string
	Path, Text string

	// Changes returns the weakenings. It may be slow, since it compiles them.
	Changes func() []*Change
	// Estimate is the cost that the server holds against its budget. Only a CRD's CEL rules have one.
	Estimate *uint64
	// Cost, if set, returns the cost of the rule's most expensive evaluation in a case.
	Cost func(*screen.CaseInput) uint64

	// at is the part of the manifest that a change rewrites: a schema, or an entry in a list of expressions.
	at jsonval.Path
	// alters holds at, and each other part on which a change can act, as JSON Pointers.
	alters []string
	// noEffect, if set, picks the cases for which the entry can be left out of its list.
	noEffect screen.Func
	// reads holds the variables that must stay while the rule does.
	reads []*Rule
}

// Overlaps reports whether changes to the two rules could act on each other.
func (r *Rule) Overlaps(other *Rule) bool {
	return slices.ContainsFunc(r.alters, func(part string) bool { return slices.Contains(other.alters, part) })
}

// Change is one weakening.
type Change struct {
	Rule        *Rule
	Description string
	// Refusal is why no server would take the change, if that is known without asking one.
	// The fields below are then nil.
	Refusal string

	// MayAlter picks the cases whose outcome the change could alter.
	MayAlter screen.Func
	// Likely, if set, picks those to try first, where MayAlter can rule out few.
	Likely screen.Func

	apply func(manifest jsonval.Map) jsonval.Map
}

// Find returns the rules of a target, in groups that are not empty.
func Find(target *variant.Base) ([]*Group, error) {
	var groups []*Group
	for _, crd := range target.Bundle.CRDs {
		ofCRD, err := crdGroups(target.Bundle.InPlace(crd))
		if err != nil {
			return nil, err
		}
		groups = append(groups, ofCRD...)
	}

	for _, policy := range target.Bundle.AllPolicies() {
		groups = append(groups, policyGroup(policy, target.Scopes(policy)))
	}

	return lists.Filter(groups, func(g *Group) bool { return len(g.Rules) > 0 }), nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
