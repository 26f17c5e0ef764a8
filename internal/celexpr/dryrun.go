package celexpr

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// AssumeRealRequest puts in the place of request.dryRun what it is in a request that is no
// dry run, and reports whether that changed the expression. It changes nothing if request is
// also used whole, since it may then be the variable of a comprehension.
func (e Expression) AssumeRealRequest() (changed bool) {
	if _, whole := e.Fields("request"); whole {
		return false
	}

	nodes := ast.NewExprFactory()
	e.Walk(func(node ast.Expr) {
		id, call := node.ID(), node.AsCall()

		switch function := call.FunctionName(); {
		case function == operators.Has && slices.ContainsFunc(call.Args(), isDryRun):
			node.SetKindCase(nodes.NewLiteral(id, types.True))
		case !isDryRun(node):
			return
		case function == operators.OptSelect || function == operators.OptIndex:
			node.SetKindCase(nodes.NewCall(id, "optional.of", nodes.NewLiteral(id, types.False)))
		default:
			node.SetKindCase(nodes.NewLiteral(id, types.False))
		}
		changed = true
	})
	return changed
}

func isDryRun(node ast.Expr) bool {
	operand, field, ok := selection(node)
	return ok && field == "dryRun" && identifier(operand) == "request"
}

// Names reports whether the expression has this field name, in a selection or as a string.
func (e Expression) Names(field string) bool {
	found := e.Selects(field)
	e.Walk(func(node ast.Expr) { found = found || node.AsLiteral() == types.String(field) })
	return found
}
