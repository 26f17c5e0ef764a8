package hookmain

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// step returns the statements that stand for the piece's step.
func (r rewriter) step() string {
	switch node := r.piece.step.node.(type) {
	case ast.Spec:
		return r.keyword(node) + " " + r.specification(node)
	case *ast.AssignStmt:
		return r.assignment(node)
	case *ast.ExprStmt:
		return r.checked(node.X, r.text(node.X))
	case ast.Expr:
		return r.expression(node)
	}
	return r.text(r.piece.step.node)
}

// specification leaves out the names that nothing reads, unless they have values.
func (r rewriter) specification(spec ast.Spec) string {
	value, ok := spec.(*ast.ValueSpec)
	if !ok || len(value.Values) > 0 || value.Type == nil {
		return r.text(spec)
	}

	names := lists.Map(value.Names, func(name *ast.Ident) string { return r.text(name) })
	names = lists.Filter(names, func(name string) bool { return name != "_" })

	return strings.Join(names, ", ") + " " + r.text(value.Type)
}

func (r rewriter) keyword(spec ast.Spec) string {
	switch r.Declared(spec)[0].(type) {
	case *types.Const:
		return "const"
	case *types.TypeName:
		return "type"
	}
	return "var"
}

func (r rewriter) expression(expr ast.Expr) string {
	signature, isFunction := r.TypeOf(expr).Underlying().(*types.Signature)

	switch step := r.piece.step; {
	case step.role == binding:
		return r.bound(step.parameter, expr)
	case step.role == constructor && isFunction:
		return r.text(expr)
	case step.role == constructor:
		return fmt.Sprintf("func(ctx %s, _ %s) *%s {\nreturn %s\n}", r.qualified("context", "Context"),
			r.qualified(code.Knative+"configmap", "Watcher"), r.qualified(code.Knative+"controller", "Impl"),
			r.text(expr))
	case wholeCall(expr) != nil:
		return r.checked(expr, r.text(expr))
	}

	var arguments []string
	for parameter := range signature.Params().Variables() {
		arguments = append(arguments, r.supply(parameter.Type()))
	}
	return mustSucceed(r.text(expr)+"("+strings.Join(arguments, ", ")+")", signature.Results())
}

// bound declares a parameter with its own type, which an untyped argument would not give it.
func (r rewriter) bound(parameter *types.Var, argument ast.Expr) string {
	value := r.value(parameter, argument)
	r.declared[parameter] = true

	if typed := r.Info(argument).Types[argument]; typed.IsNil() || typed.Value != nil {
		return "var " + r.nameOf(parameter) + " " + r.typeText(parameter.Type()) + " = " + value
	}
	return r.nameOf(parameter) + " := " + value
}

// checked returns a call as a statement that fails on the call's error.
func (r rewriter) checked(call ast.Expr, text string) string {
	results := lists.Map(r.Results(call), func(t types.Type) *types.Var { return types.NewParam(0, nil, "", t) })
	if r.piece.step.tolerant {
		return text
	}
	return mustSucceed(text, types.NewTuple(results...))
}

func mustSucceed(call string, results *types.Tuple) string {
	switch count := results.Len(); {
	case count == 0 || !code.IsError(results.At(count-1).Type()):
		return call
	case count == 1:
		return "must(" + call + ")"
	default:
		return strings.Repeat("_, ", count-1) + "err = " + call + "\nmust(err)"
	}
}

// assignment leaves blank the variables that nothing reads, and has one name for every error.
func (r rewriter) assignment(statement *ast.AssignStmt) string {
	var values []string
	for i, value := range statement.Rhs {
		values = append(values, r.value(r.Named(statement.Lhs[i]), value))
	}

	var targets []string
	operator := strings.TrimPrefix(statement.Tok.String(), ":")
	for _, target := range statement.Lhs {
		text, isNew := r.target(target, statement.Tok == token.DEFINE)
		if targets = append(targets, text); isNew {
			operator = ":="
		}
	}

	// A webhook that failed to register would only show as a path that is not found.
	if r.piece.step.role == registration && slices.Equal(targets, []string{"_"}) {
		return r.checked(statement.Rhs[0], values[0])
	}

	mustCheck := slices.Contains(targets, errorName) && !r.piece.step.tolerant
	if mustCheck && len(targets) == 1 {
		return "must(" + values[0] + ")"
	}

	text := strings.Join(targets, ", ") + " " + operator + " " + strings.Join(values, ", ")
	if mustCheck {
		text += "\nmust(err)"
	}
	return text
}

// target returns one side of an assignment, and whether that declares a variable.
func (r rewriter) target(target ast.Expr, mayDeclare bool) (string, bool) {
	name, isName := target.(*ast.Ident)
	variable := r.resolve(r.Named(target))

	switch {
	case !isName || code.IsGlobal(variable):
		return r.text(target), false
	case name.Name == "_":
		return "_", false
	case code.IsError(variable.Type()):
		return errorName, false
	case r.enrichesContext(r.piece.step):
		return contextName, false
	case !r.isRead(code.Place{Object: variable}):
		return "_", false
	case mayDeclare && !r.declared[variable]:
		r.declared[variable] = true
		return r.nameOf(variable), true
	}
	return r.local(variable), false
}

// value returns what a variable is given. Of a struct's literal, that is just the fields which are read.
func (r rewriter) value(variable types.Object, value ast.Expr) string {
	address := ""
	inner := ast.Unparen(value)
	if pointer, ok := inner.(*ast.UnaryExpr); ok && pointer.Op == token.AND {
		address, inner = "&", pointer.X
	}

	literal, ok := inner.(*ast.CompositeLit)
	if _, isStruct := r.TypeOf(inner).Underlying().(*types.Struct); !ok || !isStruct || variable == nil ||
		code.IsGlobal(variable) || r.slice.reads[code.Place{Object: variable}] != nil || r.isField(variable) {
		return r.text(value)
	}

	fields := ""
	for _, element := range literal.Elts {
		pair, isKeyed := element.(*ast.KeyValueExpr)
		if !isKeyed || r.isRead(code.Place{Object: variable, Field: r.Named(pair.Key)}) {
			fields += "\n" + r.text(element) + ","
		}
	}
	return address + r.text(literal.Type) + "{" + fields + "\n}"
}

func (rewriter) isField(object types.Object) bool {
	variable, ok := object.(*types.Var)
	return ok && variable.IsField()
}
