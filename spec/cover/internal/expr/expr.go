// Package expr makes small changes inside a CEL expression.
//
// It parses without expanding macros, so that all(), has() and the rest stay
// plain calls, which can be changed and printed like any other.
package expr

import (
	"errors"
	"math"
	"slices"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"
)

// Expression is a parsed expression.
type Expression struct{ root ast.Expr }

// Parse reads an expression. It checks the syntax alone.
func Parse(text string) (Expression, error) {
	p, err := parser.NewParser(parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(true))
	if err != nil {
		return Expression{}, err
	}
	tree, problems := p.Parse(common.NewTextSource(text))
	if len(problems.GetErrors()) > 0 {
		return Expression{}, errors.New(problems.ToDisplayString())
	}
	return Expression{tree.Expr()}, nil
}

// String returns the expression on one line.
func (e Expression) String() string { return show(e.root) }

// Uses reports whether the expression has one of these identifiers.
func (e Expression) Uses(names ...string) (found bool) {
	each(e.root, func(node ast.Expr) {
		found = found || (node.Kind() == ast.IdentKind && slices.Contains(names, node.AsIdent()))
	})
	return found
}

// Selects reports whether the expression reads one of these fields, of anything.
func (e Expression) Selects(fields ...string) (found bool) {
	each(e.root, func(node ast.Expr) {
		_, field, ok := selection(node)
		found = found || (ok && slices.Contains(fields, field))
	})
	return found
}

// Fields lists the fields that are read from an identifier. whole says that it is
// used in some other way too, so that any field may be read.
func (e Expression) Fields(name string) (fields []string, whole bool) {
	uses := 0
	each(e.root, func(node ast.Expr) {
		if operand, field, ok := selection(node); ok && operand.AsIdent() == name {
			fields = append(fields, field)
		}
		if node.AsIdent() == name {
			uses++
		}
	})
	return fields, uses > len(fields)
}

// selection reads a.b, a.?b, a['b'] and a[?'b'].
func selection(node ast.Expr) (operand ast.Expr, field string, ok bool) {
	if node.Kind() == ast.SelectKind {
		return node.AsSelect().Operand(), node.AsSelect().FieldName(), true
	}
	if call := node.AsCall(); slices.Contains([]string{operators.OptSelect, operators.Index, operators.OptIndex}, call.FunctionName()) {
		name, ok := call.Args()[1].AsLiteral().(types.String)
		return call.Args()[0], string(name), ok
	}
	return nil, "", false
}

func each(root ast.Expr, visit func(ast.Expr)) { ast.PreOrderVisit(root, ast.NewExprVisitor(visit)) }

func show(node ast.Expr) string {
	text, err := parser.Unparse(node, ast.NewSourceInfo(nil), parser.WrapOnColumn(math.MaxInt32))
	if err != nil {
		panic("expr: cannot print what was parsed: " + err.Error())
	}
	return text
}
