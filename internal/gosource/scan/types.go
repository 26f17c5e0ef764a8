package scan

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// named returns the named type that t is or points to, or nil.
func named(t types.Type) *types.Named {
	name, _ := types.Unalias(lang.Pointee(t)).(*types.Named)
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

func isString(t types.Type) bool { return lang.IsBasic(t, types.IsString) }

func isError(t types.Type) bool {
	return types.Implements(t, lang.Error) ||
		named(t) != nil && types.Implements(types.NewPointer(t), lang.Error)
}

func isFieldError(t types.Type) bool {
	return nameOf(t) == "field.Error" || strings.HasSuffix(nameOf(t), ".FieldError")
}

func isPath(t types.Type) bool { return nameOf(t) == "field.Path" }

// isBuffer reports whether a type is one of the libraries' that give back what they were given.
func isBuffer(t types.Type) bool {
	buffers := []string{
		"strings.Builder", "bytes.Buffer", "errgroup.Group", "sets.Set", "sets.String",
		"sync.Map", "atomic.Value", "atomic.Pointer",
	}
	return slices.Contains(buffers, nameOf(t))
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

// takes reports whether a function's parameters are of the named types.
func takes(function *ssa.Function, names ...string) bool {
	return slices.Equal(lists.Map(typesOf(function.Signature.Params()), nameOf), names)
}

func typesOf(tuple *types.Tuple) []types.Type {
	return lists.Map(slices.Collect(tuple.Variables()), (*types.Var).Type)
}

func asks(t types.Type, method string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, false, nil, method)
	return found != nil
}

// fieldOf returns a field of a struct, or of the one that t points to, and its name in JSON if it is tagged.
func fieldOf(t types.Type, index int) (field *types.Var, tag string) {
	fields := lang.Pointee(t).Underlying().(*types.Struct)
	tag, _, _ = strings.Cut(reflect.StructTag(fields.Tag(index)).Get("json"), ",")
	return fields.Field(index).Origin(), tag
}

// fieldsOf returns the fields of a struct, and none of any other type.
func fieldsOf(t types.Type) []*types.Var {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		return slices.Collect(fields.Fields())
	}
	return nil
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
	fields, ok := lang.Pointee(t).Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if slices.Contains(keys, keyOf(t, i)) {
			return fields.Field(i).Type()
		}
	}
	return nil
}
