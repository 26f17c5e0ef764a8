package scan

import (
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// uses returns the instructions that do something with a value.
func uses(value ssa.Value) []ssa.Instruction {
	if value.Referrers() == nil {
		return nil
	}
	return lists.Filter(*value.Referrers(), func(i ssa.Instruction) bool { return !is[*ssa.DebugRef](i) })
}

func is[T ssa.Node](node interface{ Pos() token.Pos }) bool {
	_, ok := node.(T)
	return ok
}

// unboxed returns a value as it was before it was given another type.
func unboxed(value ssa.Value) ssa.Value {
	for {
		switch v := value.(type) {
		case *ssa.MakeInterface:
			value = v.X
		case *ssa.ChangeInterface:
			value = v.X
		case *ssa.ChangeType:
			value = v.X
		default:
			return value
		}
	}
}

// addressOf returns the address that a value was loaded from, or nil.
func addressOf(value ssa.Value) ssa.Value {
	if load, ok := value.(*ssa.UnOp); ok && load.Op == token.MUL {
		return load.X
	}
	return nil
}

// same reports whether two values are one, or are read from one variable or field.
func same(a, b ssa.Value) bool {
	if first, second := addressOf(a), addressOf(b); first != nil && second != nil {
		return same(first, second)
	}
	first, isFirst := a.(*ssa.FieldAddr)
	second, isSecond := b.(*ssa.FieldAddr)
	return a == b || isFirst && isSecond && first.Field == second.Field && same(first.X, second.X)
}

func constantOf(value ssa.Value, kind constant.Kind) constant.Value {
	if c, ok := unboxed(value).(*ssa.Const); ok && c.Value != nil && c.Value.Kind() == kind {
		return c.Value
	}
	return nil
}

// exactly returns the spelling of a constant, or "" for any other value.
func exactly(value ssa.Value) string {
	if c, ok := unboxed(value).(*ssa.Const); ok && c.Value != nil {
		return c.Value.ExactString()
	}
	return ""
}

func stringOf(value ssa.Value) (string, bool) {
	if c := constantOf(value, constant.String); c != nil {
		return constant.StringVal(c), true
	}
	return "", false
}

// isBool reports whether a value is the constant true, or false.
func isBool(value ssa.Value, truth bool) bool {
	c := constantOf(value, constant.Bool)
	return c != nil && constant.BoolVal(c) == truth
}

// isBlank reports whether a value is the constant nil or "".
func isBlank(value ssa.Value) bool {
	c, isConstant := value.(*ssa.Const)
	text, isText := stringOf(value)
	return isConstant && c.IsNil() || isText && text == ""
}

// functionOf returns the function that a value is written as, or nil.
func functionOf(value ssa.Value) *ssa.Function {
	value = unboxed(value)
	if closure, ok := value.(*ssa.MakeClosure); ok {
		value = closure.Fn
	}
	function, _ := value.(*ssa.Function)
	return function
}

// argumentsOf returns a call's arguments, with the receiver first.
func argumentsOf(call ssa.CallInstruction) []ssa.Value {
	if call.Common().IsInvoke() {
		return append([]ssa.Value{call.Common().Value}, call.Common().Args...)
	}
	return call.Common().Args
}

func argumentFor(call ssa.CallInstruction, parameter *ssa.Parameter) ssa.Value {
	return argumentsOf(call)[slices.Index(parameter.Parent().Params, parameter)]
}

// targetOf returns the function, method or package-level variable that a call names, or nil.
func targetOf(call ssa.CallInstruction) types.Object {
	if call.Common().IsInvoke() {
		return call.Common().Method
	}
	if global, ok := addressOf(call.Common().Value).(*ssa.Global); ok {
		return global.Object()
	}
	if callee := functionOf(call.Common().Value); callee != nil {
		return callee.Object()
	}
	return nil
}

// calledName returns the import path and the name of what a call names. Either may be empty.
func calledName(call ssa.CallInstruction) (path, name string) {
	target := targetOf(call)
	if target == nil {
		return "", ""
	}
	if target.Pkg() != nil {
		path = target.Pkg().Path()
	}
	return path, target.Name()
}

func returnsOf(function *ssa.Function) []*ssa.Return {
	var returns []*ssa.Return
	for _, block := range function.Blocks {
		if exit, ok := lastOf(block).(*ssa.Return); ok && block != function.Recover {
			returns = append(returns, exit)
		}
	}
	return returns
}

func lastOf(block *ssa.BasicBlock) ssa.Instruction { return block.Instrs[len(block.Instrs)-1] }

// rootOf returns the variable or pointer that an address lies within.
func rootOf(address ssa.Value) ssa.Value {
	switch a := address.(type) {
	case *ssa.FieldAddr:
		return rootOf(a.X)
	case *ssa.IndexAddr:
		return rootOf(a.X)
	}
	return address
}

func instructions(function *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range function.Blocks {
			for _, instruction := range block.Instrs {
				if !yield(instruction) {
					return
				}
			}
		}
	}
}
