package hookmain

import (
	"go/ast"
	"go/types"

	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// search adds the webhooks that are somewhere in an expression or a simple statement.
func (t *trace) search(root ast.Node) {
	ast.Inspect(root, func(node ast.Node) bool {
		expr, ok := node.(ast.Expr)
		if !ok {
			return true
		}
		return t.Effects(expr).Has(t.wanted) && !t.take(expr)
	})
}

// take adds the steps of an expression that leads to webhooks. It reports false if they are in its parts.
func (t *trace) take(expr ast.Expr) bool {
	if t.wanted == code.Admits && isConstructor(t.TypeOf(expr)) {
		t.add(expr, constructor)
		return true
	}

	switch expr := expr.(type) {
	case *ast.CallExpr:
		return t.takeCall(expr)
	case *ast.FuncLit:
		t.later = append(t.later, expr.Body)
		return true
	}

	named := t.Named(expr)
	switch {
	case !t.EffectsOf(named).Has(t.wanted) || t.Declaration(named) == nil:
		return false
	case t.Body(named) == nil:
		// Such as cobra's root command, which init functions give its subcommands.
		for _, node := range append([]ast.Node{t.Declaration(named)}, t.Setters(named)...) {
			t.open(node)
		}
	case t.wanted == code.Registers && !t.startsOthers(expr) && canSupply(t.TypeOf(expr)):
		t.add(expr, registration)
	default:
		t.later = append(t.later, t.Body(named))
	}
	return true
}

func (t *trace) takeCall(call *ast.CallExpr) bool {
	if closure, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		t.bind(call, t.TypeOf(closure).(*types.Signature))
		t.open(closure.Body)
		return true
	}

	switch callee := t.Named(call.Fun); {
	case t.isRegistration(call):
		t.add(call, registration)
	case t.Body(callee) != nil && t.EffectsOf(callee).Has(t.wanted):
		t.openCall(call)
	default:
		return false
	}
	return true
}

// isRegistration reports whether a call registers webhooks, and can be made just as it is.
// A function that would have to be copied is opened instead, unless it has to serve several calls.
func (t *trace) isRegistration(call *ast.CallExpr) bool {
	callee := t.Named(call.Fun)
	if t.wanted != code.Registers || !t.EffectsOf(callee).Has(code.Registers) || t.startsOthers(call) {
		return false
	}
	return t.Body(callee) == nil || t.canImport(callee) || t.isCalledAgain(callee)
}

func (t *trace) isCalledAgain(function types.Object) bool {
	calls := 0
	for _, used := range t.Owner(function.Pos()).TypesInfo.Uses {
		if used == function {
			calls++
		}
	}
	return calls > 1
}

// openCall puts a function's steps in the place of its call.
func (t *trace) openCall(call *ast.CallExpr) {
	callee := t.Named(call.Fun)

	if receiver := t.Receiver(call); receiver != nil {
		t.search(receiver)
	}
	for _, argument := range call.Args {
		t.search(argument)
	}

	if !t.opened[t.Body(callee)] {
		t.bind(call, callee.(*types.Func).Signature())
		t.open(t.Body(callee))
	}
}

func (t *trace) bind(call *ast.CallExpr, signature *types.Signature) {
	for parameter, argument := range t.Arguments(call, signature) {
		if variable, ok := t.Named(argument).(*types.Var); ok && !variable.IsField() {
			t.aliases[parameter] = t.resolve(variable)
			if code.IsGlobal(variable) {
				t.mentionOf[variable] = argument
			}
		} else {
			t.add(argument, binding).parameter = parameter
		}
	}
}

// resolve returns the variable that a parameter stands for.
func (t *trace) resolve(object types.Object) types.Object {
	if variable := t.aliases[object]; variable != nil {
		return variable
	}
	return object
}

// findScheme returns what the manager's options are given for a scheme or, if a
// function out of sight does that, the first variable that kinds are added to.
func (t *trace) findScheme() ast.Node {
	const option = code.ControllerRuntime + "manager.Scheme"
	isOption := func(key ast.Expr) bool { return code.FullName(t.Named(key)) == option }

	var filled ast.Node
	for _, step := range t.steps {
		for node := range ast.Preorder(step.node) {
			switch node := node.(type) {
			case *ast.KeyValueExpr:
				if isOption(node.Key) && !t.isDeclaredIn(step, node.Value) {
					return node.Value
				}
			case *ast.AssignStmt:
				if isOption(node.Lhs[0]) {
					return node.Rhs[0]
				}
			case *ast.CallExpr:
				if filled == nil && t.Changes(node) && len(node.Args) == 1 && code.IsScheme(t.TypeOf(node.Args[0])) &&
					t.PlaceOf(node.Args[0]).Object != nil && !t.isDeclaredIn(step, node.Args[0]) {
					filled = node.Args[0]
				}
			}
		}
	}
	return filled
}

// isDeclaredIn finds a variable of a closure, whose statements are steps of their own.
func (t *trace) isDeclaredIn(step *step, expr ast.Expr) bool {
	variable := t.PlaceOf(expr).Object
	return variable != nil && within(step.node, variable.Pos())
}

// isConstructor reports whether a type is that of a knative controller, or of a function that makes one.
func isConstructor(t types.Type) bool {
	if signature, ok := t.Underlying().(*types.Signature); ok {
		return signature.Params().Len() == 2 && signature.Results().Len() == 1 &&
			isKnativeController(signature.Results().At(0).Type())
	}
	return isKnativeController(t)
}

func isKnativeController(t types.Type) bool {
	return code.TypeName(t) == code.Knative+"controller.Impl"
}

func isManager(t types.Type) bool {
	return code.TypeName(t) == code.ControllerRuntime+"manager.Manager"
}

func isValue(t types.Type) bool { return !code.IsError(t) }

// canSupply reports whether the frame has all the arguments of a function.
func canSupply(function types.Type) bool {
	signature, ok := function.Underlying().(*types.Signature)
	if !ok {
		return false
	}

	for parameter := range signature.Params().Variables() {
		if suppliedAs(parameter.Type()) == "" {
			return false
		}
	}
	return true
}
