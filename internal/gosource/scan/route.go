package scan

import (
	"context"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/scan/routes"
	"github.com/unhook/unhook/internal/lists"
)

// addRoutes gives each rejection its routes, and the catalog their blocks. sites has those that each one stands for.
func (f *flow) addRoutes(ctx context.Context, catalog *gosource.Catalog, sites [][]*site) {
	targets := lists.Map(sites, func(alike []*site) []routes.Target { return lists.Map(alike, (*site).target) })

	blocks := blockList{flow: f, catalog: catalog, covered: catalog.Packages(), known: map[*ssa.BasicBlock]int{}}
	finder := routes.NewFinder(ctx, routes.Program{
		Hooks: lists.Distinct(slices.Concat(f.hooks, f.handlers)), Callees: f.callees, Callers: f.callers,
		Globals: f.globals, Fields: f.fields, Closures: f.closures, Initial: f.initial, Counter: blocks.indexOf,
	}, slices.Concat(targets...))

	for i := range catalog.Rejections {
		catalog.Rejections[i].Routes = finder.Routes(targets[i])
	}
}

func (s *site) target() routes.Target {
	target := routes.Target{At: s.at, Within: s.madeAt, Fails: s.failed, Message: s.message()}
	if s.isUndecided() {
		target.Allowed = s.allowed.value
	}
	return target
}

// blockList fills a catalog's blocks.
type blockList struct {
	*flow
	catalog *gosource.Catalog
	// covered are the packages that have counters anyway.
	covered []string
	known   map[*ssa.BasicBlock]int
}

func (l blockList) indexOf(block *ssa.BasicBlock) int {
	if index, ok := l.known[block]; ok {
		return index
	}
	l.known[block] = gosource.NoBlock

	start := l.firstStatement(block)
	if !start.IsValid() || l.fileAt(start).translated || !slices.Contains(l.covered, l.fileAt(start).owner.ImportPath) {
		return gosource.NoBlock
	}

	place := l.place(start)
	if l.known[block] = slices.Index(l.catalog.Blocks, place); l.known[block] < 0 {
		l.known[block], l.catalog.Blocks = len(l.catalog.Blocks), append(l.catalog.Blocks, place)
	}
	return l.known[block]
}

// firstStatement returns the first statement that starts in a block, if any. Go's coverage counts statements,
// so it has nothing for the right side of && or for the expression of a case.
func (p *program) firstStatement(block *ssa.BasicBlock) token.Pos {
	var begun ast.Stmt
	for _, instruction := range block.Instrs {
		pos := instruction.Pos()
		if is[*ssa.Phi](instruction) || p.fileAt(pos) == nil {
			continue
		}

		statement := statementAround(p.fileAt(pos).syntax, pos)
		if statement != nil && statement != begun && !startsBefore(statement, block) {
			return statement.Pos()
		}
		begun = statement
	}
	return token.NoPos
}

// statementAround returns the innermost statement around a position that is one of a list, or an else's if.
func statementAround(file *ast.File, pos token.Pos) ast.Stmt {
	path, _ := astutil.PathEnclosingInterval(file, pos, pos+1)
	for i, node := range path {
		if isNode[*ast.FuncType](node) || isNode[*ast.CaseClause](node) || isNode[*ast.BlockStmt](node) {
			return nil
		}

		statement, ok := node.(ast.Stmt)
		if !ok {
			continue
		}
		switch outer := path[i+1].(type) {
		case *ast.BlockStmt, *ast.CaseClause:
			return statement
		case *ast.IfStmt:
			if outer.Else == statement {
				return statement
			}
		}
	}
	return nil
}

// startsBefore reports whether a part of a statement runs on the way to a block.
func startsBefore(statement ast.Stmt, block *ssa.BasicBlock) bool {
	for earlier := block.Idom(); earlier != nil; earlier = earlier.Idom() {
		if slices.ContainsFunc(earlier.Instrs, func(i ssa.Instruction) bool {
			return !is[*ssa.Phi](i) && statement.Pos() <= i.Pos() && i.Pos() < statement.End()
		}) {
			return true
		}
	}
	return false
}
