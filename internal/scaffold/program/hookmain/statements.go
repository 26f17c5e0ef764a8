package hookmain

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// wholeCall returns the call that a statement is, assigns or returns, or nil.
func wholeCall(statement ast.Node) *ast.CallExpr {
	var values []ast.Expr
	switch statement := statement.(type) {
	case *ast.CallExpr:
		return statement
	case *ast.ExprStmt:
		values = []ast.Expr{statement.X}
	case *ast.AssignStmt:
		values = statement.Rhs
	}

	if len(values) != 1 {
		return nil
	}
	call, _ := ast.Unparen(values[0]).(*ast.CallExpr)
	return call
}

// armsOf returns the lists of statements that a compound one has, or nil for a simple one.
func armsOf(statement ast.Stmt) [][]ast.Stmt {
	var cases *ast.BlockStmt
	switch statement := statement.(type) {
	case *ast.BlockStmt:
		return [][]ast.Stmt{statement.List}
	case *ast.ForStmt:
		return armsOf(statement.Body)
	case *ast.RangeStmt:
		return armsOf(statement.Body)
	case *ast.IfStmt:
		if statement.Else != nil {
			return [][]ast.Stmt{statement.Body.List, {statement.Else}}
		}
		return armsOf(statement.Body)
	case *ast.SwitchStmt:
		cases = statement.Body
	case *ast.SelectStmt:
		cases = statement.Body
	default:
		return nil
	}

	arms := [][]ast.Stmt{}
	for _, each := range cases.List {
		switch each := each.(type) {
		case *ast.CaseClause:
			arms = append(arms, each.Body)
		case *ast.CommClause:
			arms = append(arms, each.Body)
		}
	}
	return arms
}

func isConditional(statement ast.Node) bool {
	switch statement.(type) {
	case *ast.IfStmt, *ast.SwitchStmt:
		return true
	}
	return false
}

// errorCheck returns a statement that is `if err != nil {…}`, with or without a first clause.
func (s source) errorCheck(statement ast.Node) (*ast.IfStmt, bool) {
	check, ok := statement.(*ast.IfStmt)
	if !ok || check.Else != nil {
		return nil, false
	}

	test, ok := check.Cond.(*ast.BinaryExpr)
	if !ok || test.Op != token.NEQ {
		return nil, false
	}
	_, isVariable := test.X.(*ast.Ident)
	return check, isVariable && code.IsError(s.TypeOf(test.X))
}

// fatalErrorCheck returns an error check that ends the function or the program.
func (s source) fatalErrorCheck(statement ast.Node) (*ast.IfStmt, bool) {
	check, ok := s.errorCheck(statement)
	return check, ok && slices.ContainsFunc(check.Body.List, s.ends)
}

func (s source) toleratesError(next ast.Stmt) bool {
	check, ok := s.errorCheck(next)
	return ok && check.Init == nil && !slices.ContainsFunc(check.Body.List, s.ends)
}

var endingCall = regexp.MustCompile(`(?i)exit|fatal|panic|^die`)

func (s source) ends(statement ast.Stmt) bool {
	if _, ok := statement.(*ast.ReturnStmt); ok {
		return true
	}

	call := wholeCall(statement)
	return call != nil && s.Named(call.Fun) != nil && endingCall.MatchString(s.Named(call.Fun).Name())
}

// returnsEarly reports whether a function may skip some of its steps and still succeed.
func (s source) returnsEarly(body *ast.BlockStmt) bool {
	early := false
	ast.Inspect(body, func(node ast.Node) bool {
		if statement, ok := node.(*ast.ReturnStmt); ok && statement != body.List[len(body.List)-1] {
			early = early || s.returnedError(statement) == nil
		}

		_, isClosure := node.(*ast.FuncLit)
		_, isFatal := s.fatalErrorCheck(node)
		return !isClosure && !isFatal
	})
	return early
}

// returnedError returns the error that a statement gives, or nil if it gives none.
func (s source) returnedError(statement *ast.ReturnStmt) ast.Expr {
	if len(statement.Results) == 0 {
		return nil
	}

	last := statement.Results[len(statement.Results)-1]
	if s.Info(last).Types[last].IsNil() || !code.IsError(s.TypeOf(last)) {
		return nil
	}
	return last
}

// logging matches the [code.FullName] of a function that only logs.
var logging = regexp.MustCompile(`(?i)log.*\.(debug|info|warn|warning|error|print|log)(f|s|w|ln)?$|^fmt\.Print`)

func (s source) onlyLogs(statement ast.Node) bool {
	_, isAlone := statement.(*ast.ExprStmt)
	call := wholeCall(statement)

	return isAlone && call != nil && logging.MatchString(code.FullName(s.Named(call.Fun)))
}

// isInClosure reports whether a node is in a function literal of a tree, and so may run later or never.
func isInClosure(root, node ast.Node) bool {
	for closure := range code.Nodes[*ast.FuncLit](root) {
		if within(closure, node.Pos()) {
			return true
		}
	}
	return false
}

// within reports whether a position is in a node.
func within(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }
