package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// branches lists the blocks of the mutating code that only some requests run, but for those that reject.
func (f *flow) branches(rejections []*site) []gosource.Branch {
	rejected := lists.Map(rejections, f.startOf)

	var branches []gosource.Branch
	for function, blocks := range f.mutating() {
		if !f.counts(function) || ast.IsGenerated(f.fileAt(function.Syntax().Pos()).syntax) {
			continue
		}

		file := f.fileAt(function.Syntax().Pos())
		for _, a := range armsOf(function.Syntax()) {
			if !a.isIdle(file.info) && !a.rejects(rejected) && a.leadsTo(blocks, len(function.Blocks)) {
				branches = append(branches, gosource.Branch{
					Place:         f.place(a.body[0].Pos()),
					Condition:     f.conditionOf(a),
					ConditionLine: f.place(a.from).Line,
					LastLine:      f.place(a.body[len(a.body)-1].End() - 1).Line,
				})
			}
		}
	}

	slices.SortFunc(branches, func(a, b gosource.Branch) int { return comparePlaces(a.Place, b.Place) })
	return slices.Compact(branches)
}

// conditionOf returns the source that leads into an arm. An else or a default says what it belongs to.
func (p *program) conditionOf(a arm) string {
	condition := p.source(a.from, a.to)
	if condition != "else" && condition != "default" {
		return condition
	}

	var body *ast.BlockStmt
	switch s := a.statement.(type) {
	case *ast.IfStmt:
		body = s.Body
	case *ast.SwitchStmt:
		body = s.Body
	case *ast.TypeSwitchStmt:
		body = s.Body
	}
	return condition + " of " + p.source(a.statement.Pos(), body.Lbrace)
}

// source returns a stretch of a file on one line.
func (p *program) source(from, to token.Pos) string {
	lines := p.Fset.File(from)
	return strings.Join(strings.Fields(p.files[lines].text[lines.Offset(from):lines.Offset(to)]), " ")
}

// arm is a body of an if, an else, a case or a loop, and the stretch of source that leads into it.
type arm struct {
	from, to  token.Pos
	statement ast.Stmt
	condition ast.Expr
	body      []ast.Stmt
}

// armsOf returns the arms in a function, and not those of the functions within it.
func armsOf(function ast.Node) []arm {
	var arms []arm
	ast.Inspect(function, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncLit:
			return node == function
		case *ast.IfStmt:
			arms = append(arms, arm{n.Pos(), n.Body.Lbrace, n, n.Cond, n.Body.List})
			if other, ok := n.Else.(*ast.BlockStmt); ok {
				arms = append(arms, arm{n.Body.Rbrace + 1, other.Lbrace, n, nil, other.List})
			}
		case *ast.ForStmt:
			arms = append(arms, arm{n.Pos(), n.Body.Lbrace, n, nil, n.Body.List})
		case *ast.RangeStmt:
			arms = append(arms, arm{n.Pos(), n.Body.Lbrace, n, nil, n.Body.List})
		case *ast.SwitchStmt:
			arms = append(arms, casesOf(n, n.Body)...)
		case *ast.TypeSwitchStmt:
			arms = append(arms, casesOf(n, n.Body)...)
		}
		return true
	})
	return arms
}

func casesOf(statement ast.Stmt, body *ast.BlockStmt) []arm {
	return lists.Map(body.List, func(s ast.Stmt) arm {
		clause := s.(*ast.CaseClause)
		return arm{clause.Pos(), clause.Colon, statement, nil, clause.Body}
	})
}

// isIdle reports whether an arm only logs, or only deals with an error.
func (a arm) isIdle(info *types.Info) bool {
	if !slices.ContainsFunc(a.body, func(s ast.Stmt) bool { return !isLogging(s, info) }) {
		return true
	}
	isFailure := func(e ast.Expr) bool {
		return info.TypeOf(e) != nil && holdsErrors(info.TypeOf(e)) && !info.Types[e].IsNil()
	}

	exit, leaves := a.body[len(a.body)-1].(*ast.ReturnStmt)
	if leaves && len(a.body) == 1 && slices.ContainsFunc(exit.Results, func(e ast.Expr) bool {
		return isFailure(e) && !isNode[*ast.CallExpr](e)
	}) {
		return true
	}

	// A branch that goes on after a failure, with some value in the result's stead, is a default.
	test, ok := a.condition.(*ast.BinaryExpr)
	recovers := !leaves && slices.ContainsFunc(a.body, isNode[*ast.AssignStmt])
	return ok && test.Op == token.NEQ && isFailure(test.X) && !recovers
}

func isLogging(statement ast.Stmt, info *types.Info) bool {
	alone, ok := statement.(*ast.ExprStmt)
	if !ok || !isNode[*ast.CallExpr](alone.X) {
		return false
	}

	callee := typeutil.Callee(info, alone.X.(*ast.CallExpr))
	loggers := []string{"log", "slog", "klog", "glog", "logr", "logrus", "zap", "zerolog", "logging"}
	return callee != nil && callee.Pkg() != nil && slices.Contains(loggers, callee.Pkg().Name())
}

func isNode[T ast.Node, N ast.Node](node N) bool {
	_, ok := ast.Node(node).(T)
	return ok
}

// rejects reports whether one of an arm's own statements holds a rejection.
func (a arm) rejects(rejections []token.Pos) bool {
	return slices.ContainsFunc(a.body, func(s ast.Stmt) bool {
		isWithin := func(pos token.Pos) bool { return s.Pos() <= pos && pos < s.End() }
		return len(armsOf(s)) == 0 && slices.ContainsFunc(rejections, isWithin)
	})
}

// leadsTo reports whether an arm is on the way to a patch, or is a plain way out of it.
func (a arm) leadsTo(way []*ssa.BasicBlock, all int) bool {
	from, to := a.body[0].Pos(), a.body[len(a.body)-1].End()
	if isNode[*ast.IfStmt](a.statement) && len(armsOf(&ast.BlockStmt{List: a.body})) == 0 {
		from = a.statement.Pos()
	}

	isWithin := func(i ssa.Instruction) bool { return from <= i.Pos() && i.Pos() < to }
	return len(way) == all || slices.ContainsFunc(way, func(block *ssa.BasicBlock) bool {
		return slices.ContainsFunc(block.Instrs, isWithin)
	})
}
