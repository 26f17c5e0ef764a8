package scan

import (
	"go/constant"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
)

// guard is a condition, and the value that it has on the way into a block.
type guard struct {
	condition ssa.Value
	truth     bool
	// nearest says that no other condition lies between it and the block.
	nearest bool
	// sole says that it must hold, and is not one of several ways in.
	sole bool
}

// guardsOf returns the conditions under which a block runs. Of the nearest, as in a || b, one is enough.
func guardsOf(block *ssa.BasicBlock) []guard {
	var guards []guard
	for ; block != nil; block = block.Idom() {
		var ways []guard
		for _, before := range block.Preds {
			if branch, ok := lastOf(before).(*ssa.If); ok {
				way := newGuard(branch.Cond, before.Succs[0] == block, len(guards) == 0)
				way.sole = len(block.Preds) == 1
				ways = append(ways, way)
			}
		}
		if len(ways) == len(block.Preds) {
			guards = append(guards, ways...)
		}
	}
	return guards
}

func newGuard(condition ssa.Value, truth, nearest bool) guard {
	if not, ok := condition.(*ssa.UnOp); ok && not.Op == token.NOT {
		return newGuard(not.X, !truth, nearest)
	}
	return guard{condition: condition, truth: truth, nearest: nearest}
}

// present returns the value that the guard shows not to be nil or empty, or nil.
// Such are err in err != nil, and errs in len(errs) > 0 or in range errs.
func (g guard) present() ssa.Value {
	comparison, ok := g.condition.(*ssa.BinOp)
	if !ok {
		return nil
	}

	left, operator, right := comparison.X, comparison.Op, comparison.Y
	if !g.truth {
		operator = lang.Negated[operator]
	}
	if is[*ssa.Const](left) || measured(right) != nil {
		left, operator, right = right, lang.Mirrored[operator], left
	}
	if isBlank(right) && operator == token.NEQ {
		return left
	}

	limit := constantOf(right, constant.Int)
	switch {
	case limit == nil && operator == token.GTR && g.truth && comparison.Op == token.LSS: // the head of a loop
		return measured(left)
	case limit != nil && limit.String() == "0" && (operator == token.GTR || operator == token.NEQ):
		return measured(left)
	case limit != nil && limit.String() == "1" && operator == token.GEQ:
		return measured(left)
	}
	return nil
}

// measured returns x for len(x) and x.Len(), or else nil.
func measured(value ssa.Value) ssa.Value {
	call, ok := value.(*ssa.Call)
	if !ok || len(argumentsOf(call)) != 1 {
		return nil
	}
	if _, name := calledName(call); name == "Len" || call.Call.Value.Name() == "len" {
		return argumentsOf(call)[0]
	}
	return nil
}

// subjects returns the values that the guard asks something of, as errors.Is(err, …) and errs.Any() do.
func (g guard) subjects() []ssa.Value {
	if value := g.present(); value != nil {
		return []ssa.Value{value}
	}

	condition := g.condition
	if part, ok := condition.(*ssa.Extract); ok {
		condition = part.Tuple
	}
	switch c := condition.(type) {
	case *ssa.Call:
		return slices.DeleteFunc(slices.Clone(argumentsOf(c)), func(v ssa.Value) bool { return isString(v.Type()) })
	case *ssa.TypeAssert:
		return []ssa.Value{c.X}
	case *ssa.Next:
		return []ssa.Value{c.Iter}
	}
	return nil
}

// isChecked reports whether a block runs only if a value is not nil or empty.
func isChecked(value ssa.Value, block *ssa.BasicBlock) bool {
	return slices.ContainsFunc(guardsOf(block), func(g guard) bool {
		present := g.present()
		return present != nil && same(present, value)
	})
}
