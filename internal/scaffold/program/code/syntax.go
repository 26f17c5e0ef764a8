package code

import (
	"go/ast"
	"go/constant"
	"go/types"
	"iter"
)

// Nodes returns those of one type in a tree, the root included.
func Nodes[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		for node := range ast.Preorder(root) {
			if wanted, ok := node.(N); ok && !yield(wanted) {
				return
			}
		}
	}
}

// Info returns the types of the package that has a node.
func (m *Module) Info(node ast.Node) *types.Info { return m.Owner(node.Pos()).TypesInfo }

// TypeOf returns an expression's type, which is invalid if it is not known.
func (m *Module) TypeOf(expr ast.Expr) types.Type {
	if t := m.Info(expr).TypeOf(expr); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// Named returns what an expression such as x, p.X, x.Method or F[T] names, or nil.
func (m *Module) Named(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return origin(m.Info(expr).ObjectOf(expr))
	case *ast.SelectorExpr:
		return m.Named(expr.Sel)
	case *ast.IndexExpr:
		if function, ok := m.Named(expr.X).(*types.Func); ok {
			return function
		}
	case *ast.IndexListExpr:
		return m.Named(expr.X)
	}
	return nil
}

// origin returns the declared form of a generic type's method or field.
func origin(object types.Object) types.Object {
	switch object := object.(type) {
	case *types.Func:
		return object.Origin()
	case *types.Var:
		return object.Origin()
	}
	return object
}

// Constant returns the value of a constant expression, as a flag would be given it.
func (m *Module) Constant(expr ast.Expr) (string, bool) {
	switch value := m.Info(expr).Types[expr].Value; {
	case value == nil:
		return "", false
	case value.Kind() == constant.String:
		return constant.StringVal(value), true
	default:
		return value.String(), true
	}
}

// IsGlobal reports whether an object is declared at the top of a package.
func IsGlobal(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

// FullName returns such as "net/http.Get", or "net/http.Client.Do" for a method.
func FullName(object types.Object) string {
	if object == nil || object.Pkg() == nil {
		return ""
	}
	if function, ok := object.(*types.Func); ok && function.Signature().Recv() != nil {
		return TypeName(function.Signature().Recv().Type()) + "." + object.Name()
	}
	return object.Pkg().Path() + "." + object.Name()
}

// TypeName returns the full name of a named type, or of the one that t points to.
func TypeName(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return FullName(named.Obj())
	}
	return ""
}

// IsError reports whether a type is error.
func IsError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// Results returns the types that a call gives.
func (m *Module) Results(call ast.Expr) []types.Type {
	tuple, ok := m.TypeOf(call).(*types.Tuple)
	if !ok {
		return []types.Type{m.TypeOf(call)}
	}

	var results []types.Type
	for result := range tuple.Variables() {
		results = append(results, result.Type())
	}
	return results
}

// Receiver returns the x of a method's call x.M(), or nil.
func (m *Module) Receiver(call *ast.CallExpr) ast.Expr {
	selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if !ok || m.Info(call).Selections[selector] == nil {
		return nil
	}
	return selector.X
}

// Arguments returns what a call gives each parameter of a function, and its receiver. A variadic one is left out.
func (m *Module) Arguments(call *ast.CallExpr, signature *types.Signature) iter.Seq2[*types.Var, ast.Expr] {
	return func(yield func(*types.Var, ast.Expr) bool) {
		if receiver := m.Receiver(call); receiver != nil && signature.Recv() != nil {
			if !yield(signature.Recv(), receiver) {
				return
			}
		}

		count := signature.Params().Len()
		if signature.Variadic() && !call.Ellipsis.IsValid() {
			count--
		}
		for i := range min(count, len(call.Args)) {
			if !yield(signature.Params().At(i), call.Args[i]) {
				return
			}
		}
	}
}
