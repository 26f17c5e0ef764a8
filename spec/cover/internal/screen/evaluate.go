package screen

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// result is what came of running a program once. A crash is a value too.
type result struct {
	value ref.Val
	cost  uint64
}

// evaluate runs a program, which is nil if it did not compile.
func evaluate(program cel.Program, activation map[string]any) result {
	if program == nil {
		return result{value: types.NewErr("the expression does not compile")}
	}

	value, details, err := program.Eval(activation)
	if err != nil {
		value = types.WrapErr(err)
	}

	r := result{value: value}
	if cost := details.ActualCost(); cost != nil {
		r.cost = *cost
	}
	return r
}

func (r result) isTrue() bool { return r.value == types.True }

// equals compares the values, and takes any two crashes as alike.
func (r result) equals(other result) bool {
	if types.IsError(r.value) || types.IsError(other.value) {
		return types.IsError(r.value) == types.IsError(other.value)
	}
	return r.value.Type() == other.value.Type() && types.Equal(r.value, other.value) == types.True
}

// memoize returns a function that calls f once for each argument.
func memoize[K comparable, V any](f func(K) V) func(K) V {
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
