package scan

import (
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// named returns the named type that t is or points to, or nil.
func named(t types.Type) *types.Named {
	name, _ := types.Unalias(pointee(t)).(*types.Named)
	return name
}

// nameOf returns the names of a type's package and of the type, such as "field.Error".
func nameOf(t types.Type) string {
	name := named(t)
	if name == nil || name.Obj().Pkg() == nil {
		return ""
	}
	return name.Obj().Pkg().Name() + "." + name.Obj().Name()
}

func isBasic(t types.Type, kind types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

func isString(t types.Type) bool { return isBasic(t, types.IsString) }

func isError(t types.Type) bool {
	return types.Implements(t, errorInterface) || named(t) != nil && types.Implements(types.NewPointer(t), errorInterface)
}

// element returns the type of the items of a collection, or nil.
func element(t types.Type) types.Type {
	if collection, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return collection.Elem()
	}
	return nil
}

// holds reports whether a type, or that of its items at some depth, passes a test.
func holds(t types.Type, test func(types.Type) bool) bool {
	for depth := 0; t != nil && depth < 4; depth, t = depth+1, element(t) {
		if test(t) {
			return true
		}
	}
	return false
}

func holdsErrors(t types.Type) bool { return holds(t, isError) }

func typesOf(tuple *types.Tuple) []types.Type {
	return lists.Map(slices.Collect(tuple.Variables()), (*types.Var).Type)
}

// fieldOf returns a field of a struct, or of the one that t points to, and its name in JSON if it is tagged.
func fieldOf(t types.Type, index int) (field *types.Var, tag string) {
	fields := pointee(t).Underlying().(*types.Struct)
	tag, _, _ = strings.Cut(reflect.StructTag(fields.Tag(index)).Get("json"), ",")
	return fields.Field(index).Origin(), tag
}

// keyOf returns a field's name in JSON or else in Go, in lower case.
func keyOf(t types.Type, index int) string {
	field, tag := fieldOf(t, index)
	if tag == "" || tag == "-" {
		tag = field.Name()
	}
	return strings.ToLower(tag)
}

// member returns the type of the field that has one of the keys, or nil.
func member(t types.Type, keys ...string) types.Type {
	fields, ok := pointee(t).Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if slices.Contains(keys, keyOf(t, i)) {
			return fields.Field(i).Type()
		}
	}
	return nil
}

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
	if callee := call.Common().StaticCallee(); callee != nil {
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

// write is the setting of a struct's field, or of a map's item with a constant key.
type write struct {
	ssa.Instruction
	holder, value ssa.Value
	key           string
}

func writeOf(instruction ssa.Instruction) (write, bool) {
	switch i := instruction.(type) {
	case *ssa.Store:
		if field, ok := i.Addr.(*ssa.FieldAddr); ok {
			return write{i, field.X, i.Val, keyOf(field.X.Type(), field.Field)}, true
		}
	case *ssa.MapUpdate:
		if key, ok := stringOf(i.Key); ok {
			return write{i, i.Map, i.Value, key}, true
		}
	}
	return write{}, false
}

// writesTo returns the writes to a struct or map, and to the structs within it, in the function that has it.
func writesTo(holder ssa.Value) []write {
	var writes []write
	for _, use := range uses(holder) {
		if w, ok := writeOf(use); ok && w.holder == holder {
			writes = append(writes, w)
		}

		field, ok := use.(*ssa.FieldAddr)
		if !ok {
			continue
		}
		for _, use := range uses(field) {
			if w, ok := writeOf(use); ok && w.holder == holder {
				writes = append(writes, w)
			}
		}
		writes = append(writes, writesTo(field)...)
	}
	return writes
}
