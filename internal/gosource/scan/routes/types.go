package routes

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
)

// typeName returns the name of the type that t is or points to, or "".
func typeName(t types.Type) string {
	if named, ok := types.Unalias(lang.Pointee(t)).(*types.Named); ok {
		return named.Obj().Name()
	}
	return ""
}

// kindOf returns the kind of an object of a type, or "" if the type does not tell.
func kindOf(t types.Type) string {
	if name := typeName(t); isTagged(t) && name != "RawExtension" && name != "PartialObjectMetadata" {
		return name
	}
	return ""
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

func isString(t types.Type) bool     { return lang.IsBasic(t, types.IsString) }
func isNumber(t types.Type) bool     { return lang.IsBasic(t, types.IsNumeric) }
func isFunction(t types.Type) bool   { return is[*types.Signature](t) }
func isMap(t types.Type) bool        { return is[*types.Map](t) }
func isCollection(t types.Type) bool { return isMap(t) || is[*types.Slice](t) }

// isUntyped reports whether a type is a map of anything, as which an object is decoded without a struct.
func isUntyped(t types.Type) bool {
	collection, ok := t.Underlying().(*types.Map)
	return ok && is[*types.Interface](collection.Elem())
}

// holdsErrors reports whether a type is an error or a list of them.
func holdsErrors(t types.Type) bool {
	if list, ok := t.Underlying().(*types.Slice); ok && types.Implements(list.Elem(), lang.Error) {
		return true
	}
	return types.Implements(t, lang.Error)
}

func hasMethod(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, ok := found.(*types.Func)
	return ok
}

// tagsOf returns the JSON tags of the fields of a struct, or of one that t points to.
func tagsOf(t types.Type) []string {
	var tags []string
	if fields, ok := lang.Pointee(t).Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			tags = append(tags, reflect.StructTag(fields.Tag(i)).Get("json"))
		}
	}
	return tags
}

func isTagged(t types.Type) bool {
	return slices.ContainsFunc(tagsOf(t), func(tag string) bool { return tag != "" })
}

// isRequest reports whether a type is an AdmissionRequest, as any framework or program spells it.
func isRequest(t types.Type) bool {
	has := func(name string) bool { return memberOf(t, name) != nil }
	return has("object") && (has("oldObject") || has("uid") || has("operation"))
}

func isReview(t types.Type) bool {
	request := memberOf(t, "request")
	return request != nil && memberOf(request, "object") != nil
}

// memberOf returns the type of a struct's field that has a name in JSON or in Go, or nil.
func memberOf(t types.Type, name string) types.Type {
	for i, tag := range tagsOf(t) {
		field := fieldAt(t, i).variable()
		if tag, _, _ = strings.Cut(tag, ","); strings.EqualFold(cmp.Or(tag, field.Name()), name) {
			return field.Type()
		}
		if field.Embedded() && typeName(field.Type()) == "AdmissionRequest" {
			return memberOf(field.Type(), name)
		}
	}
	return nil
}

func lowerFirst(name string) string {
	if name == strings.ToUpper(name) {
		return strings.ToLower(name)
	}
	return strings.ToLower(name[:1]) + name[1:]
}

// nameOf returns a function's name without the arguments of its type.
func nameOf(function *ssa.Function) string {
	name, _, _ := strings.Cut(function.Name(), "[")
	return name
}

// argumentsOf returns a call's arguments, with the receiver first.
func argumentsOf(call ssa.CallInstruction) []ssa.Value {
	if call.Common().IsInvoke() {
		return append([]ssa.Value{call.Common().Value}, call.Common().Args...)
	}
	return call.Common().Args
}

// calledName returns the names of the package and of the function, method or variable that a call names, if any.
func calledName(call ssa.CallInstruction) (pkg, name string) {
	var target types.Object = call.Common().Method
	switch value := call.Common().Value.(type) {
	case *ssa.Builtin:
		return "", value.Name()
	case *ssa.Function:
		target = value.Object()
	case *ssa.UnOp:
		if global, ok := value.X.(*ssa.Global); ok && !call.Common().IsInvoke() {
			target = global.Object()
		}
	}

	if target == nil || target == (*types.Func)(nil) {
		return "", ""
	}
	if target.Pkg() != nil {
		pkg = target.Pkg().Name()
	}
	return pkg, target.Name()
}

func callsIn(function *ssa.Function) []ssa.CallInstruction {
	var calls []ssa.CallInstruction
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if call, ok := instruction.(ssa.CallInstruction); ok {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

func lastOf(block *ssa.BasicBlock) ssa.Instruction { return block.Instrs[len(block.Instrs)-1] }

func startsWith(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isAmong(name string, names ...string) bool { return slices.Contains(names, name) }
