// Package rules finds the rules in a target's manifests, and the ways to weaken each.
//
// Each weakening comes with a screen, which says from the server's own libraries
// whether a case could notice it. A screen only chooses cases: the engine's
// answer is the evidence.
package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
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

// Group is rules of one manifest that are enforced in one stage. Its screens keep
// what they have worked out, so a group is not safe for concurrent use.
type Group struct {
	Manifest manifest.Object
	// Stage tells the groups of one manifest apart.
	Stage Kind
	Rules []*Rule
	// Advice says how to bring the rules within the cost budget, if they are over it.
	Advice []Advice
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
	// Changes returns the weakenings. It is called once, and may be slow.
	Changes func() []*Change
	// Estimate is the cost that the server holds against its budget. Only CRD rules have one.
	Estimate *uint64
	// Peak, if set, returns the cost of the rule's dearest evaluation in a case.
	Peak func(*View) uint64

	// reach names what a change to the rule can alter, itself first.
	reach []string
	// at is the rule's entry in a list, which can be left out where silent says
	// that the rule has no part in a case's outcome.
	at     pointer
	silent func(*View) bool
	// needs holds the variables that the rule reads.
	needs []*Rule
}

// Overlaps reports whether changes to the two rules could act on each other.
func (r *Rule) Overlaps(other *Rule) bool {
	return r == other || slices.ContainsFunc(r.reach, func(name string) bool { return slices.Contains(other.reach, name) })
}

// Change is one weakening.
type Change struct {
	Rule        *Rule
	Description string
	// Refusal is why no server would take the change, if that is known without asking one.
	Refusal string
	// Touches reports whether the change could alter the outcome of a case.
	Touches func(*View) bool
	// Likely, if set, picks out the cases to try first, where Touches can rule out few.
	Likely func(*View) bool

	apply func(Document)
}

// Find returns the rules of a target.
func Find(bundle *manifest.Bundle) ([]*Group, error) {
	var groups []*Group
	for _, crd := range bundle.CRDs {
		found, err := ofCRD(crd)
		if err != nil {
			return nil, err
		}
		groups = append(groups, found...)
	}
	scopes := Scopes(bundle)
	for _, each := range bundle.Policies {
		groups = append(groups, ofValidating(each, scopes[each.String()]))
	}
	for _, each := range bundle.MutatingPolicies {
		groups = append(groups, ofMutating(each, scopes[each.String()]))
	}
	return slices.DeleteFunc(groups, func(g *Group) bool { return len(g.Rules) == 0 }), nil
}

// Scopes returns the requests that each policy is bound to, by its kind and name.
func Scopes(bundle *manifest.Bundle) map[string][]spec.Scope {
	kinds := map[spec.EnforcerKind]string{spec.ValidatingPolicy: "ValidatingAdmissionPolicy ", spec.MutatingPolicy: "MutatingAdmissionPolicy "}
	scopes := map[string][]spec.Scope{}
	for _, enforcer := range bundle.Setup("", "").Enforcers {
		if kind, isPolicy := kinds[enforcer.Kind]; isPolicy {
			scopes[kind+enforcer.Name] = enforcer.Scopes
		}
	}
	return scopes
}

// Weakened returns the group's manifest with the changes, which must not overlap.
// With trim, it leaves out the expressions that can have no part in the outcome
// of these cases, since compiling them is most of the time that a start takes.
func (g *Group) Weakened(changes []*Change, trim bool, cases []*View) []byte {
	document := Document(jsonval.Object(g.Manifest.JSON))
	for _, change := range changes {
		change.apply(document)
	}
	needed := map[*Rule]bool{}
	for _, rule := range slices.Backward(g.Rules) { // a variable comes before what reads it
		if needed[rule] || !trim || rule.silent == nil || slices.ContainsFunc(changes, func(c *Change) bool { return slices.Contains(c.Rule.reach, rule.reach[0]) }) ||
			slices.ContainsFunc(cases, func(v *View) bool { return !rule.silent(v) }) {
			for _, variable := range rule.needs {
				needed[variable] = true
			}
		} else {
			document.remove(rule.at)
		}
	}
	// A server takes no policy without a validation.
	if list, ok := document.get(pointer{"spec", "validations"}).([]any); ok && len(list) == 0 {
		document.set(pointer{"spec", "validations"}, []any{map[string]any{"expression": "true"}})
	}
	return jsonval.Encode(document)
}

// Document is a manifest, as JSON values.
type Document map[string]any

// pointer is a place in a manifest: keys, and indexes in decimal.
type pointer []string

func (p pointer) to(steps ...string) pointer { return slices.Concat(p, steps) }
func (p pointer) item(index int) pointer     { return p.to(strconv.Itoa(index)) }
func (p pointer) String() string             { return strings.Join(p, "/") }

// in returns where p is written, or else its nearest parent. A key's line is its own, not its value's.
func (p pointer) in(node source.Node) spec.Position {
	position := node.Position()
	for _, step := range p {
		if index, err := strconv.Atoi(step); err == nil && index < len(node.Items()) {
			node = node.Items()[index]
			position = node.Position()
			continue
		}
		entries, _ := node.Entries() // the manifest has been read already
		i := slices.IndexFunc(entries, func(entry source.Entry) bool { return entry.Key == step })
		if i < 0 {
			break
		}
		node, position.Line = entries[i].Value, entries[i].Line
	}
	return spec.Position(position)
}

func (d Document) get(p pointer) any {
	var value any = map[string]any(d)
	for _, step := range p {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[step]
		case []any:
			index, _ := strconv.Atoi(step)
			value = parent[index]
		}
	}
	return value
}

// set writes a key of a map.
func (d Document) set(p pointer, value any) {
	d.get(p[:len(p)-1]).(map[string]any)[p[len(p)-1]] = value
}

func (d Document) remove(p pointer) {
	switch parent := d.get(p[:len(p)-1]).(type) {
	case map[string]any:
		delete(parent, p[len(p)-1])
	case []any:
		index, _ := strconv.Atoi(p[len(p)-1])
		d.set(p[:len(p)-1], slices.Delete(parent, index, index+1))
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
