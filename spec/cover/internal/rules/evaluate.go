package rules

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// result is one evaluation.
type result struct {
	value ref.Val
	cost  uint64
}

func evaluate(program cel.Program, activation map[string]any) result {
	if program == nil {
		return result{value: types.NewErr("the expression does not compile")}
	}
	value, details, err := program.Eval(activation)
	r := result{value: value}
	if err != nil {
		r.value = types.WrapErr(err)
	}
	if cost := details.ActualCost(); cost != nil {
		r.cost = *cost
	}
	return r
}

func (r result) holds() bool { return r.value == types.True }

// same takes any two crashes as alike.
func (r result) same(other result) bool {
	if types.IsError(r.value) || types.IsError(other.value) {
		return types.IsError(r.value) == types.IsError(other.value)
	}
	return r.value.Type() == other.value.Type() && types.Equal(r.value, other.value) == types.True
}

// memo returns f, calling it once for each argument.
func memo[K comparable, V any](f func(K) V) func(K) V {
	known := map[K]V{}
	return func(key K) V {
		value, ok := known[key]
		if !ok {
			value = f(key)
			known[key] = value
		}
		return value
	}
}
