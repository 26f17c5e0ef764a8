package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
)

// positionOf returns a position in the block of an instruction, and as near to it as there is one.
func positionOf(instruction ssa.Instruction) token.Pos {
	block := instruction.Block().Instrs
	at := slices.Index(block, instruction)

	before := slices.Clone(block[:at+1])
	slices.Reverse(before)
	for _, near := range append(before, block[at+1:]...) {
		if near.Pos().IsValid() && !is[*ssa.Phi](near) {
			return near.Pos()
		}
	}
	return instruction.Parent().Pos()
}

// startOf returns where a site's expression starts. Package ssa points at a parenthesis, a brace or an operator.
func (p *program) startOf(s *site) token.Pos {
	pos := positionOf(s.at)
	path, _ := astutil.PathEnclosingInterval(p.fileAt(pos).syntax, pos, pos+1)

	isWrite := s.kind == response && !is[*ssa.Call](s.at)
	for _, node := range path {
		switch n := node.(type) {
		case *ast.CompositeLit:
			if isWrite || n.Lbrace == pos {
				return n.Pos()
			}
		case *ast.CallExpr:
			// A chain of calls may take many lines, and then each has its own.
			method, ok := n.Fun.(*ast.SelectorExpr)
			if lines := p.Fset.File(pos); ok && n.Lparen == pos && lines.Line(n.Pos()) != lines.Line(pos) {
				return method.Sel.Pos()
			}
			if n.Lparen == pos {
				return n.Pos()
			}
		case *ast.BinaryExpr:
			if n.OpPos == pos {
				return n.Pos()
			}
		case ast.Stmt:
			return pos
		}
	}
	return pos
}

func (p *program) place(pos token.Pos) gosource.Place {
	file := p.fileAt(pos)
	position := p.Fset.PositionFor(pos, file.translated)

	return gosource.Place{
		Package: file.owner.ImportPath, File: position.Filename, Line: position.Line, Column: max(position.Column, 1),
		Function: declaredAround(file.syntax, pos),
	}
}

// declaredAround returns the name of the function that holds a position, or else that of the variable.
func declaredAround(file *ast.File, pos token.Pos) string {
	path, _ := astutil.PathEnclosingInterval(file, pos, pos+1)
	for _, node := range slices.Backward(path) {
		switch n := node.(type) {
		case *ast.ValueSpec:
			return n.Names[0].Name
		case *ast.FuncDecl:
			if n.Recv == nil {
				return n.Name.Name
			}
			return receiverName(n.Recv.List[0].Type) + "." + n.Name.Name
		}
	}
	return ""
}

func receiverName(receiver ast.Expr) string {
	switch r := ast.Unparen(receiver).(type) {
	case *ast.StarExpr:
		return receiverName(r.X)
	case *ast.IndexExpr:
		return receiverName(r.X)
	case *ast.IndexListExpr:
		return receiverName(r.X)
	}
	return types.ExprString(receiver)
}
