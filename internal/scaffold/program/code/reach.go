package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Reach is the names that some code leads to, in the order in which it comes to them.
type Reach struct {
	Objects []types.Object
	// At has the first mention of each.
	At map[types.Object]token.Pos
}

// Has reports whether the code leads to an object.
func (r Reach) Has(object types.Object) bool { return r.At[object].IsValid() }

// calledByLibraries are the methods by which a framework or a decoder enters a webhook's types.
var calledByLibraries = strings.Fields(`Default SetDefaults Validate ValidateCreate ValidateUpdate ValidateDelete
	Handle ServeHTTP ConvertTo ConvertFrom UnmarshalJSON MarshalJSON`)

// Reach returns what running some code may call or read. Of a type that it
// names, that includes the methods which a library or an interface may call.
func (m *Module) Reach(nodes ...ast.Node) Reach {
	r := Reach{At: map[types.Object]token.Pos{}}
	add := func(names ...*ast.Ident) {
		for _, name := range names {
			if object := m.Named(name); !r.Has(object) {
				r.Objects, r.At[object] = append(r.Objects, object), name.Pos()
			}
		}
	}
	for _, node := range nodes {
		add(m.names(node)...)
	}

	called := slices.Clone(calledByLibraries)
	for done := 0; done < len(r.Objects); {
		for ; done < len(r.Objects); done++ {
			object := r.Objects[done]
			if interfaceOf(object) == nil {
				add(m.usedBy(object)...)
			} else if !slices.Contains(called, object.Name()) {
				called = append(called, object.Name())
			}
		}

		for _, name := range called {
			for _, method := range m.methods[name] {
				if r.Has(ReceiverType(method)) {
					add(m.declarations[method].(*ast.FuncDecl).Name)
				}
			}
		}
	}
	return r
}

// ReceiverType returns the declared type whose method an object is, or nil.
func ReceiverType(object types.Object) types.Object {
	method, ok := object.(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return nil
	}

	receiver := method.Signature().Recv().Type()
	if pointer, ok := types.Unalias(receiver).(*types.Pointer); ok {
		receiver = pointer.Elem()
	}
	if named, ok := types.Unalias(receiver).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}
