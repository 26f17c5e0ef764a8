package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"

	"github.com/unhook/unhook/internal/crdschema/crdcel"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// CRDRule is one of a CRD's CEL rules, as it is written.
type CRDRule struct {
	crdcel.Rule
	// Message is what the server says when the rule fails, unless a messageExpression says something else.
	Message string

	selfSchema  *structuralschema.Structural
	optionalOld bool
	// values returns what the rule runs on in a case, and result what it makes of one of those.
	values func(*CaseInput) []*pair
	result func(*pair) result
}

// CRDRules compiles the rules that are written on a field.
func (f Field) CRDRules() ([]*CRDRule, error) {
	if len(f.Node.Rules()) == 0 {
		return nil, nil
	}

	compiled, err := crdcel.Compile(f.Node, f.Node.Rules())
	if err != nil {
		return nil, err
	}
	selfSchema, err := crdcel.SelfSchema(f.Node)
	if err != nil {
		return nil, err
	}

	values := f.distinctValues()
	return lists.Map(compiled, func(rule crdcel.Rule) *CRDRule {
		written := f.Node.Rules()[rule.Index]
		r := &CRDRule{
			Rule:        rule,
			Message:     cmp.Or(strings.TrimSpace(written.Message), "failed rule: "+strings.TrimSpace(written.Rule)),
			selfSchema:  selfSchema,
			optionalOld: written.OptionalOldSelf != nil && *written.OptionalOldSelf,
			values:      values,
		}
		r.result = r.evaluator(rule.Program)
		return r
	}), nil
}

// distinctValues returns a function that lists the values on which the field's rules run in a case.
// Cases with equal values get the same pointer, so that a program runs once for them all.
func (f Field) distinctValues() func(*CaseInput) []*pair {
	known := map[string]*pair{}

	return memoize(func(in *CaseInput) []*pair {
		if in.kind != f.kind || !in.passedSchema() {
			return nil
		}

		var values []*pair
		for _, p := range valuesAt(f.Node, in.object, in.old) {
			if p.self == nil {
				continue // no rule runs on a null
			}

			// The type tells 8 from 8.0, which are encoded alike.
			key := fmt.Sprintf("%T %s", p.self, jsonval.Encode([]any{p.self, p.old}))
			if known[key] == nil {
				known[key] = &p
			}
			values = append(values, known[key])
		}
		return lists.Distinct(values)
	})
}

// evaluator returns what a program in the rule's place makes of a value, as the server would run it.
func (r *CRDRule) evaluator(program cel.Program) func(*pair) result {
	return memoize(func(p *pair) result {
		activation := map[string]any{"self": schemacel.UnstructuredToVal(p.self, r.selfSchema)}

		switch {
		case !r.UsesOldSelf:
		case p.old == nil && !r.optionalOld:
			return result{value: types.True} // the server skips a transition rule that has no old value
		case p.old == nil:
			activation["oldSelf"] = types.OptionalNone
		case r.optionalOld:
			activation["oldSelf"] = types.OptionalOf(schemacel.UnstructuredToVal(p.old, r.selfSchema))
		default:
			activation["oldSelf"] = schemacel.UnstructuredToVal(p.old, r.selfSchema)
		}

		return evaluate(program, activation)
	})
}

// Rewrite returns the screen of putting a program in the rule's place.
func (r *CRDRule) Rewrite(program cel.Program) Func {
	rewritten := r.evaluator(program)

	return func(in *CaseInput) bool {
		return slices.ContainsFunc(r.values(in), func(p *pair) bool {
			return in.HasWholeFloat || !r.result(p).equals(rewritten(p))
		})
	}
}

// HasNoEffect reports whether the case would have the same outcome without the rule.
func (r *CRDRule) HasNoEffect(in *CaseInput) bool {
	if in.outcome.Crashed || in.mentions(r.Message) {
		return false
	}

	mayFail := func(p *pair) bool { return in.HasWholeFloat || !r.result(p).isTrue() }
	return !slices.ContainsFunc(r.values(in), mayFail)
}

// Cost returns the cost of the rule's most expensive evaluation in a case.
func (r *CRDRule) Cost(in *CaseInput) uint64 {
	var highest uint64
	for _, p := range r.values(in) {
		highest = max(highest, r.result(p).cost)
	}
	return highest
}
