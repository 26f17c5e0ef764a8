package scan

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// unmarshalers returns the program's methods that run when JSON is decoded into a type. Only reflection calls them.
func (g *graph) unmarshalers(root types.Type) []*ssa.Function {
	var found []*ssa.Function
	var seen typeutil.Map

	var visit func(types.Type)
	visit = func(t types.Type) {
		if t == nil || named(t) != nil && !g.isOwn(t) || seen.Set(t, true) != nil {
			return
		}

		for _, name := range []string{"UnmarshalJSON", "UnmarshalText"} {
			if method := g.MethodSets.MethodSet(types.NewPointer(t)).Lookup(nil, name); method != nil {
				found = append(found, g.MethodValue(method))
			}
		}

		visit(element(t))
		if fields, ok := t.Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				visit(field.Type())
			}
		}
	}

	visit(root)
	return slices.DeleteFunc(found, func(method *ssa.Function) bool { return method == nil })
}

// unmarshalersOf returns those that a call such as json.Unmarshal or Decoder.Decode runs.
func (g *graph) unmarshalersOf(call ssa.CallInstruction) []*ssa.Function {
	if _, name := calledName(call); !strings.HasPrefix(name, "Unmarshal") && !strings.HasPrefix(name, "Decode") {
		return nil
	}

	var found []*ssa.Function
	for _, argument := range call.Common().Args {
		if is[*ssa.MakeInterface](argument) {
			found = append(found, g.unmarshalers(unboxed(argument).Type())...)
		}
	}
	return found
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
