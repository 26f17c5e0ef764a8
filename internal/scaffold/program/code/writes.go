package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/lists"
)

// Place is a variable, or one field of it.
type Place struct {
	Object types.Object
	// Field is nil for the whole.
	Field types.Object
}

// PlaceOf returns the place that an expression such as x, &x.A or x.A.B[i] lies in. Its Object is nil if there is none.
func (m *Module) PlaceOf(expr ast.Expr) Place {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.StarExpr:
		return m.PlaceOf(expr.X)
	case *ast.UnaryExpr:
		return m.PlaceOf(expr.X)
	case *ast.IndexExpr:
		return m.PlaceOf(expr.X)
	case *ast.TypeAssertExpr:
		return m.PlaceOf(expr.X)
	case *ast.SelectorExpr:
		if selection := m.Info(expr).Selections[expr]; selection != nil {
			place := m.PlaceOf(expr.X)

			// A promoted field is a part of an embedded one, which a literal would name in its stead.
			isDirect := selection.Kind() == types.FieldVal && len(selection.Index()) == 1
			if _, isRoot := m.Named(expr.X).(*types.Var); isRoot && isDirect && m.Named(expr.X) == place.Object {
				place.Field = m.Named(expr)
			}
			return place
		}
	}

	if variable, ok := m.Named(expr).(*types.Var); ok && variable.Name() != "_" {
		return Place{Object: variable}
	}
	return Place{}
}

// Writes returns the places that some code may declare or change as it runs, in the functions that it calls too.
func (m *Module) Writes(node ast.Node) []Place {
	var places []Place
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.AssignStmt:
			places = append(places, lists.Map(node.Lhs, m.PlaceOf)...)
		case *ast.IncDecStmt:
			places = append(places, m.PlaceOf(node.X))
		case *ast.ValueSpec, *ast.TypeSpec:
			for _, object := range m.Declared(node.(ast.Spec)) {
				places = append(places, Place{Object: object})
			}
		case *ast.CallExpr:
			places = append(places, m.writtenByCall(node)...)
		case *ast.CompositeLit:
			return false // a closure there is for later
		}
		return true
	})

	return lists.Distinct(lists.Filter(places, func(place Place) bool { return place.Object != nil }))
}

// changingVerb begins the name of a function that changes what it is handed. That
// is all there is to go by in a library, and where reflection does the writing.
var changingVerb = regexp.MustCompile(`^(Must)?([Aa]dd|Append|Apply|Bind|Complete|Decode|[Dd]elete|Enable|Init|` +
	`Insert|Install|Load|Merge|Parse|Process|Read|Register|Set|Store|Unmarshal)([A-Z]|$)|Var(P|F|PF)?$`)

// Changes reports whether a call is named and typed like one that is made for what it changes.
func (m *Module) Changes(call *ast.CallExpr) bool {
	callee := m.Named(call.Fun)
	if callee == nil || !changingVerb.MatchString(callee.Name()) {
		return false
	}

	// A method may return its receiver, so that calls can be chained.
	receiver := m.Receiver(call)
	isValue := func(result types.Type) bool {
		return !IsError(result) && (receiver == nil || !types.Identical(result, m.TypeOf(receiver)))
	}
	return !slices.ContainsFunc(m.Results(call), isValue)
}

func (m *Module) writtenByCall(call *ast.CallExpr) []Place {
	var places []Place
	callee := m.Named(call.Fun)

	if m.Changes(call) {
		if receiver := m.Receiver(call); receiver != nil {
			places = append(places, m.PlaceOf(receiver))
		}
		for _, argument := range call.Args {
			if m.isHandedOver(argument, callee) {
				places = append(places, m.PlaceOf(argument))
			}
		}
	}

	function, ok := callee.(*types.Func)
	if !ok || m.Body(function) == nil {
		return places
	}

	written := m.writtenBy(function)
	for parameter, argument := range m.Arguments(call, function.Signature()) {
		isIt := func(place Place) bool { return place.Object == parameter }
		if isShared(parameter.Type()) && slices.ContainsFunc(written, isIt) {
			places = append(places, m.PlaceOf(argument))
		}
	}
	return append(places, lists.Filter(written, func(place Place) bool { return IsGlobal(place.Object) })...)
}

// isHandedOver reports whether an argument is one that a changing call fills in. A method, such as Add or
// Set, changes its receiver and only keeps the others, unless it is given an address.
func (m *Module) isHandedOver(argument ast.Expr, callee types.Object) bool {
	if address, ok := ast.Unparen(argument).(*ast.UnaryExpr); ok {
		return address.Op == token.AND
	}
	return isShared(m.TypeOf(argument)) && ReceiverType(callee) == nil && m.Body(callee) == nil ||
		IsScheme(m.TypeOf(argument))
}

// IsScheme reports whether a type is that of a scheme.
func IsScheme(t types.Type) bool { return TypeName(t) == "k8s.io/apimachinery/pkg/runtime.Scheme" }

// isShared reports whether a change to a copy of a value shows in the value.
func isShared(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map:
		return true
	}
	return false
}

func (m *Module) writtenBy(function *types.Func) []Place {
	if _, known := m.written[function]; !known {
		m.written[function] = nil // it may call itself
		m.written[function] = m.Writes(m.Body(function))
	}
	return m.written[function]
}
