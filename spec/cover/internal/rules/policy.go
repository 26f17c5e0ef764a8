package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/expr"
)

// policy is the expressions of a validating or mutating policy.
type policy struct {
	manifest.Object
	scopes    []spec.Scope
	mutates   bool
	hasParams bool
	terms     []*term
	evaluator
}

// term is one expression of a policy.
type term struct {
	*Rule
	// name is a variable's.
	name string
	// entry is its place in a list, and field that of its text.
	entry, field pointer
	// without stands for the expression when it is removed.
	without  string
	accessor func(text string) plugincel.ExpressionAccessor
	// message is a validation's. explanation computes another.
	message, explanation string
	// reads holds the variables that it uses, however indirectly.
	reads []*term
	// blind says that its value depends on more than the objects, so that no screen can work it out.
	blind bool
}

func ofValidating(typed manifest.Typed[admissionv1.ValidatingAdmissionPolicy], scopes []spec.Scope) *Group {
	s := typed.Value.Spec
	p := &policy{Object: typed.Object, scopes: scopes, hasParams: s.ParamKind != nil}
	p.addCommon(s.MatchConditions, s.Variables)
	for i, v := range s.Validations {
		t := p.add(Validation, "validations", i, fmt.Sprintf("validations[%d]", i), v.Expression)
		t.message, t.explanation = cmp.Or(strings.TrimSpace(v.Message), "failed expression: "+t.Text), v.MessageExpression
	}
	var others []string
	for _, annotation := range s.AuditAnnotations {
		others = append(others, annotation.ValueExpression)
	}
	return p.group(others)
}

func ofMutating(typed manifest.Typed[admissionv1.MutatingAdmissionPolicy], scopes []spec.Scope) *Group {
	s := typed.Value.Spec
	p := &policy{Object: typed.Object, scopes: scopes, hasParams: s.ParamKind != nil, mutates: true}
	p.addCommon(s.MatchConditions, s.Variables)
	for i, m := range s.Mutations {
		t := p.add(Mutation, "mutations", i, fmt.Sprintf("mutations[%d]", i), manifest.MutationExpression(m))
		t.field, t.without = t.entry.to("applyConfiguration", "expression"), "Object{}"
		t.accessor = func(text string) plugincel.ExpressionAccessor {
			return &patch.ApplyConfigurationCondition{Expression: text}
		}
		if m.PatchType == admissionv1.PatchTypeJSONPatch {
			t.field, t.without = t.entry.to("jsonPatch", "expression"), "[JSONPatch{}].filter(p, false)"
			t.accessor = func(text string) plugincel.ExpressionAccessor { return &patch.JSONPatchCondition{Expression: text} }
		}
	}
	return p.group(nil)
}

func (p *policy) addCommon(conditions []admissionv1.MatchCondition, variables []admissionv1.Variable) {
	for i, condition := range conditions {
		p.add(Condition, "matchConditions", i, "matchConditions."+condition.Name, condition.Expression)
	}
	for i, variable := range variables {
		t := p.add(Variable, "variables", i, "variables."+variable.Name, variable.Expression)
		// Reading past the end of a list fails whatever uses the variable, and keeps its type.
		t.name, t.without = variable.Name, "[\n"+t.Text+"\n][1]"
		t.accessor = func(text string) plugincel.ExpressionAccessor {
			return &mutating.Variable{Name: variable.Name, Expression: text}
		}
	}
}

func (p *policy) add(kind Kind, list string, index int, path, text string) *term {
	entry := pointer{"spec", list}.item(index)
	t := &term{
		Rule: &Rule{Kind: kind, Object: p.Name, Path: path, Text: strings.TrimSpace(text)}, entry: entry, field: entry.to("expression"), without: "true",
		accessor: func(text string) plugincel.ExpressionAccessor {
			return &validating.ValidationCondition{Expression: text}
		},
	}
	p.terms = append(p.terms, t)
	return t
}

// read notes what an expression of t uses.
func (p *policy) read(t *term, text string) {
	parsed, err := expr.Parse(text)
	if err != nil {
		return // the engine refuses the policy, and says why
	}
	t.blind = t.blind || p.mutates || parsed.Uses("request", "params", "namespaceObject", "authorizer") || parsed.Selects(generated...)
	names, whole := parsed.Fields("variables")
	for _, other := range p.terms {
		if other == t {
			break
		}
		if other.Kind == Variable && (whole || slices.Contains(names, other.name)) {
			t.reads, t.blind = slices.Concat(t.reads, other.reads, []*term{other}), t.blind || other.blind
		}
	}
}

// group finishes the rules. others are the expressions that are no rules, and may use variables.
func (p *policy) group(others []string) *Group {
	g, rest := &Group{Manifest: p.Object, Stage: Validation}, &term{}
	for _, text := range others {
		p.read(rest, text)
	}
	for _, t := range p.terms {
		p.read(t, t.Text)
		if t.explanation != "" {
			p.read(t, t.explanation)
		}
	}
	p.evaluator = newEvaluator(p)
	for _, t := range p.terms {
		t.Position, t.at, t.reach = t.field.in(p.Node), t.entry, []string{t.Path}
		users := p.users(t)
		for _, user := range users {
			t.reach = append(t.reach, user.Path)
		}
		t.Changes = func() []*Change { return p.changes(t, users) }
		if !t.blind {
			t.Peak = func(v *View) uint64 { return p.peak(t, v) }
		}
		switch {
		case t.Kind == Validation:
			t.silent = func(v *View) bool { return p.silent(t, v) }
		case t.Kind == Variable && !p.mutates && !slices.Contains(rest.reads, t):
			t.silent = func(*View) bool { return true } // it speaks only through what reads it
		}
		g.Rules = append(g.Rules, t.Rule)
	}
	for _, t := range p.terms {
		for _, variable := range t.reads {
			t.needs = append(t.needs, variable.Rule)
		}
	}
	return g
}

// users returns the terms that a change to t can alter.
func (p *policy) users(t *term) []*term {
	return slices.DeleteFunc(slices.Clone(p.terms), func(other *term) bool {
		return other == t || (t.Kind != Condition && !p.mutates && !slices.Contains(other.reads, t))
	})
}

func (p *policy) silent(t *term, v *View) bool {
	return !p.reaches(v) || (!t.blind && !v.Doubtful && !v.Outcome.Crashed && !v.says(t.message) && p.value(t, v).holds())
}

// reaches reports whether a case may get as far as the policy.
func (p *policy) reaches(v *View) bool {
	if p.mutates {
		return v.Outcome.Layer != spec.LayerDecode && v.within(p.scopes, false)
	}
	return v.passed() && v.Outcome.Layer != spec.LayerCEL && v.within(p.scopes, true)
}

func (p *policy) changes(t *term, users []*term) []*Change {
	descriptions := []string{"remove the " + strings.Replace(string(t.Kind), "matchCondition", "match condition", 1)}
	texts := []string{t.without}
	if parsed, err := expr.Parse(t.Text); err == nil { // the engine has taken the policy
		for _, variant := range parsed.Variants() {
			descriptions, texts = append(descriptions, variant.Change), append(texts, variant.String())
		}
	}
	changes := make([]*Change, len(texts))
	for i, text := range texts {
		changes[i] = &Change{Rule: t.Rule, Description: descriptions[i]}
		compiled := p.compile(t, text)
		if compiled.Error != nil {
			changes[i].Refusal = oneLine(compiled.Error.Detail)
			continue
		}
		changes[i].Touches = func(v *View) bool { return p.reaches(v) && p.touches(t, users, compiled.Program, v) }
		changes[i].Likely = p.likely(t)
		changes[i].apply = func(d Document) {
			if d.set(t.field, text); t.Kind == Validation {
				d.set(t.entry.to("message"), oneLineIfBroken(t.message)) // a default message would give the change away
			}
		}
	}
	return changes
}

// likely picks the cases to try first for a term that no screen can work out.
func (p *policy) likely(t *term) func(*View) bool {
	switch {
	case p.mutates:
		return func(v *View) bool { return v.Case.Stored != nil }
	case t.blind:
		return func(v *View) bool { return v.Outcome.Layer == spec.LayerPolicy && v.says(t.message) }
	}
	return nil
}
