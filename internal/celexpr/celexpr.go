// Package celexpr parses, inspects and prints CEL expressions.
//
// It knows the syntax alone, and does not expand macros: all(), has() and the rest stay plain calls,
// which can be inspected, changed and printed like any other.
//
// Package policycel, beneath this one, compiles the expressions of a policy.
package celexpr

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"
	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// Expression is a parsed expression, or a part of one. The zero value uses and selects nothing.
type Expression struct {
	// Root is the outermost node of the syntax tree.
	Root ast.Expr
}

// sharedParser reads the syntax that Kubernetes allows. It is safe for concurrent use.
var sharedParser = sync.OnceValues(func() (*parser.Parser, error) {
	return parser.NewParser(parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(true))
})

// Parse reads an expression. With an error, it returns the zero value.
func Parse(text string) (Expression, error) {
	reader, err := sharedParser()
	if err != nil {
		return Expression{}, err
	}

	tree, problems := reader.Parse(common.NewTextSource(text))
	if len(problems.GetErrors()) > 0 {
		return Expression{}, errors.New(problems.ToDisplayString())
	}
	return Expression{Root: tree.Expr()}, nil
}

// String returns the expression on one line, without its comments.
func (e Expression) String() string {
	if e.Root == nil {
		return ""
	}
	return Print(e.Root)
}

// Print returns a node of a syntax tree as CEL, on one line.
func Print(node ast.Expr) string {
	text, err := parser.Unparse(node, ast.NewSourceInfo(nil), parser.WrapOnColumn(math.MaxInt32))
	if err != nil {
		panic("celexpr: cannot print what was parsed: " + err.Error()) // only an expanded macro fails
	}
	return text
}

// Walk visits every node, parents first and from left to right.
func (e Expression) Walk(visit func(ast.Expr)) {
	if e.Root != nil {
		ast.PreOrderVisit(e.Root, ast.NewExprVisitor(visit))
	}
}

// Uses reports whether the expression has one of these identifiers. A field, a string or a comment
// with the same text is no identifier.
func (e Expression) Uses(names ...string) bool {
	found := false
	e.Walk(func(node ast.Expr) {
		found = found || slices.Contains(names, identifier(node))
	})
	return found
}

// Selects reports whether the expression reads one of these fields, of any value.
func (e Expression) Selects(fields ...string) bool {
	found := false
	e.Walk(func(node ast.Expr) {
		_, field, ok := selection(node)
		found = found || (ok && slices.Contains(fields, field))
	})
	return found
}

// Fields lists the fields that are read from an identifier. whole says that the identifier is also
// used in some other way, as in self == oldSelf or self[key], so that any field may be read.
func (e Expression) Fields(name string) (fields []string, whole bool) {
	uses := 0
	e.Walk(func(node ast.Expr) {
		if operand, field, ok := selection(node); ok && identifier(operand) == name {
			fields = append(fields, field)
		}
		if identifier(node) == name {
			uses++
		}
	})
	return fields, uses > len(fields)
}

// identifier returns a node's name, if it is an identifier. CEL lets a global one start with a dot.
func identifier(node ast.Expr) string { return strings.TrimPrefix(node.AsIdent(), ".") }

// selection reads a.b, a.?b, a['b'] and a[?'b'].
func selection(node ast.Expr) (operand ast.Expr, field string, ok bool) {
	if node.Kind() == ast.SelectKind {
		return node.AsSelect().Operand(), node.AsSelect().FieldName(), true
	}

	call := node.AsCall()
	switch call.FunctionName() {
	case operators.OptSelect, operators.Index, operators.OptIndex:
		name, isString := call.Args()[1].AsLiteral().(types.String)
		return call.Args()[0], string(name), isString
	}
	return nil, "", false
}

// MutationText returns the expression of a policy's mutation, of either type.
func MutationText(mutation admissionv1.Mutation) string {
	switch {
	case mutation.PatchType == admissionv1.PatchTypeJSONPatch && mutation.JSONPatch != nil:
		return mutation.JSONPatch.Expression
	case mutation.PatchType == admissionv1.PatchTypeApplyConfiguration && mutation.ApplyConfiguration != nil:
		return mutation.ApplyConfiguration.Expression
	}
	return ""
}
