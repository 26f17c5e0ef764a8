package screen

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apiserver/pkg/cel/lazy"

	"github.com/unhook/unhook/spec"
)

// evaluation is one run of a policy on one case. It works out each term once, when that is first asked for.
type evaluation struct {
	activation map[string]any
	resultOf   func(*Term) result
}

// newEvaluation returns a run in which work gives the result of each term.
func (p *policy) newEvaluation(in *CaseInput, work func(*evaluation, *Term) result) *evaluation {
	variables := lazy.NewMapValue(types.NewObjectType("kubernetes.variables"))

	e := &evaluation{
		activation: map[string]any{"object": orNull(in.object), "oldObject": orNull(in.old), "variables": variables},
	}
	e.resultOf = memoize(func(t *Term) result { return work(e, t) })

	for _, t := range p.terms {
		if t.List == Variables {
			variables.Append(t.Name, func(*lazy.MapValue) ref.Val { return e.resultOf(t).value })
		}
	}
	return e
}

func orNull(object unstructured) ref.Val {
	if object == nil {
		return types.NullValue
	}
	return types.DefaultTypeAdapter.NativeToValue(object)
}

func (p *policy) evaluateAsWritten(in *CaseInput) *evaluation {
	return p.newEvaluation(in, func(e *evaluation, t *Term) result { return evaluate(t.program(), e.activation) })
}

// mayBeReachedBy reports whether a case may get as far as the policy's match conditions.
func (p *policy) mayBeReachedBy(in *CaseInput) bool {
	if p.mutates {
		// The operation does not count, since an update's old object was created, and so mutated, first.
		return in.outcome.Layer != spec.LayerDecode && slices.ContainsFunc(p.scopes, in.hasResourceOf)
	}
	return in.passedSchema() && in.outcome.Layer != spec.LayerCEL && slices.ContainsFunc(p.scopes, in.isWithin)
}

// skips reports whether a match condition is known to be false in a case.
func (p *policy) skips(in *CaseInput) bool {
	return slices.ContainsFunc(p.terms, func(t *Term) bool {
		return t.List == MatchConditions && !t.Unpredictable && t.result(in).value == types.False
	})
}

func (t *Term) result(in *CaseInput) result { return t.policy.asWritten(in).resultOf(t) }

// Rewrite returns the screen of putting a program in the term's place.
func (t *Term) Rewrite(program cel.Program) Func {
	return func(in *CaseInput) bool {
		switch {
		case !t.policy.mayBeReachedBy(in):
			return false
		case in.HasWholeFloat:
			return true
		case t.List != MatchConditions && t.policy.skips(in):
			return false
		case t.Unpredictable:
			return true
		}

		changed := evaluate(program, t.policy.asWritten(in).activation)
		if changed.equals(t.result(in)) {
			return false
		}
		return t.List != Variables || t.altersReaders(changed, in)
	}
}

// altersReaders reports whether a variable's new value may show in a validation or a match condition.
func (t *Term) altersReaders(changed result, in *CaseInput) bool {
	weakened := t.policy.newEvaluation(in, func(e *evaluation, other *Term) result {
		switch {
		case other == t:
			return changed
		case slices.Contains(t.Dependents, other):
			return evaluate(other.program(), e.activation)
		}
		return other.result(in)
	})

	return slices.ContainsFunc(t.Dependents, func(reader *Term) bool {
		switch {
		case reader.List == Variables:
			return false
		case reader.Unpredictable:
			return true
		case reader.messageExpression != "" && !reader.result(in).isTrue():
			return true // its message may have the value
		}
		return !weakened.resultOf(reader).equals(reader.result(in))
	})
}

// Likely picks the cases to try first for a term whose screen can rule out few. It is nil for any other.
func (t *Term) Likely() Func {
	switch {
	case t.policy.mutates:
		return ChecksStored
	case t.Unpredictable:
		return func(in *CaseInput) bool { return in.outcome.Layer == spec.LayerPolicy && in.mentions(t.Message) }
	}
	return nil
}

// NoEffect picks the cases that would have the same outcome without the term, so long
// as nothing that stays reads it. It is nil for a term that must always stay.
func (t *Term) NoEffect() Func {
	switch {
	case t.List == Variables && !t.policy.mutates && !t.audited:
		return func(*CaseInput) bool { return true }

	case t.List == Validations:
		return func(in *CaseInput) bool {
			if !t.policy.mayBeReachedBy(in) {
				return true
			}

			inDoubt := t.Unpredictable || in.HasWholeFloat || in.outcome.Crashed || in.mentions(t.Message)
			return !inDoubt && t.result(in).isTrue()
		}
	}
	return nil
}

// Cost returns what a predictable term cost in a case, or zero if the case did not reach the policy.
func (t *Term) Cost(in *CaseInput) uint64 {
	for _, call := range in.outcome.Calls {
		if call.Kind == spec.ValidatingPolicy && call.Name == t.policy.name {
			return t.result(in).cost
		}
	}
	return 0
}
