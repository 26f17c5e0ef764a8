package scan

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// within returns a type and those that JSON fills when it is decoded into one, as far as they are the program's own.
func (g *graph) within(root types.Type) []types.Type {
	var found []types.Type
	var seen typeutil.Map

	var visit func(types.Type)
	visit = func(t types.Type) {
		if t == nil || named(t) != nil && !g.isOwn(t) || seen.Set(t, true) != nil {
			return
		}

		found = append(found, t)
		visit(element(t))
		for _, field := range fieldsOf(t) {
			visit(field.Type())
		}
	}

	visit(root)
	return found
}

// decodedBy returns the types that a call such as json.Unmarshal or Decoder.Decode fills.
func (g *graph) decodedBy(call ssa.CallInstruction) []types.Type {
	if _, name := calledName(call); !strings.HasPrefix(name, "Unmarshal") && !strings.HasPrefix(name, "Decode") {
		return nil
	}

	var found []types.Type
	for _, argument := range call.Common().Args {
		if is[*ssa.MakeInterface](argument) {
			found = append(found, g.within(unboxed(argument).Type())...)
		}
	}
	return found
}

// unmarshalers returns the methods with which types decode themselves. Only reflection calls them.
func (g *graph) unmarshalers(decoded []types.Type) []*ssa.Function {
	var found []*ssa.Function
	for _, t := range decoded {
		for _, name := range []string{"UnmarshalJSON", "UnmarshalText"} {
			if method := g.MethodSets.MethodSet(types.NewPointer(t)).Lookup(nil, name); method != nil {
				found = append(found, g.MethodValue(method))
			}
		}
	}
	return slices.DeleteFunc(found, func(method *ssa.Function) bool { return method == nil })
}

// unmarshaled notes the errors that an unmarshaler makes. Those that it hands on are the decoder's like any other.
func (w *walk) unmarshaled(method *ssa.Function) {
	if w.decoding[method] {
		return
	}
	w.decoding[method] = true
	defer delete(w.decoding, method)

	inner := w.newWalk()
	inner.returned(step{}, method, nil, 0)
	w.sites = append(w.sites, inner.sites...)
}
