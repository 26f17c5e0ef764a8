package expr

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// Variant is an expression with one change.
type Variant struct {
	Expression
	// Change says what was done, and differs from that of every other variant.
	Change string
}

// Variants returns each small change to the expression, outermost first.
func (e Expression) Variants() []Variant {
	w := &weakener{root: e.root, seen: map[string]int{}, chained: map[int64]bool{}}
	each(e.root, func(node ast.Expr) {
		switch node.Kind() {
		case ast.CallKind:
			w.call(node)
		case ast.ListKind:
			w.list(node)
		case ast.MapKind:
			w.entries(node)
		}
	})
	return w.variants
}

var build = ast.NewExprFactory()

type weakener struct {
	root     ast.Expr
	variants []Variant
	seen     map[string]int
	// chained holds the inner links of a && b && c, whose operands the outermost has dealt with.
	chained map[int64]bool
}

func (w *weakener) replace(node, with ast.Expr, format string, args ...any) {
	root := build.CopyExpr(w.root)
	var found ast.Expr
	each(root, func(candidate ast.Expr) {
		if candidate.ID() == node.ID() {
			found = candidate
		}
	})
	found.SetKindCase(with)
	change := fmt.Sprintf(format, args...)
	if w.seen[change]++; w.seen[change] > 1 {
		change += fmt.Sprintf(" (occurrence %d)", w.seen[change])
	}
	w.variants = append(w.variants, Variant{Expression{root}, change})
}

func literal(value bool) ast.Expr { return build.NewLiteral(0, types.Bool(value)) }

var neighbours = map[string]string{
	operators.Less: operators.LessEquals, operators.LessEquals: operators.Less,
	operators.Greater: operators.GreaterEquals, operators.GreaterEquals: operators.Greater,
}

func (w *weakener) call(node ast.Expr) {
	name, args := node.AsCall().FunctionName(), node.AsCall().Args()
	switch name {
	case operators.LogicalAnd, operators.LogicalOr:
		if !w.chained[node.ID()] {
			w.operands(node, name)
		}
	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		w.compare(node, neighbours[name])
	case operators.Equals:
		// Nothing is below a size of zero, so that there is one side to miss.
		if slices.ContainsFunc(args, func(arg ast.Expr) bool { n, ok := arg.AsLiteral().(types.Int); return ok && n != 0 }) {
			w.compare(node, operators.LessEquals)
			w.compare(node, operators.GreaterEquals)
		}
	case operators.Conditional:
		w.replace(args[0], literal(true), "take the condition `%s` as true", show(args[0]))
		w.replace(args[0], literal(false), "take the condition `%s` as false", show(args[0]))
	default:
		if node.AsCall().IsMemberFunction() && len(args) >= 2 && args[0].Kind() == ast.IdentKind {
			w.macro(node)
		}
	}
}

// operands drops each by putting a neutral value in its place, which keeps the type.
func (w *weakener) operands(node ast.Expr, operator string) {
	for _, operand := range node.AsCall().Args() {
		if operand.AsCall().FunctionName() == operator {
			w.chained[operand.ID()] = true
			w.operands(operand, operator)
			continue
		}
		w.replace(operand, literal(operator == operators.LogicalAnd), "drop `%s` from %s", show(operand), symbol(operator))
	}
}

func symbol(operator string) string {
	text, _ := operators.FindReverseBinaryOperator(operator)
	return text
}

func (w *weakener) compare(node ast.Expr, operator string) {
	call := node.AsCall()
	w.replace(node, build.NewCall(0, operator, call.Args()...), "use %s for %s in `%s`", symbol(operator), symbol(call.FunctionName()), show(node))
}

func (w *weakener) macro(node ast.Expr) {
	call := node.AsCall()
	name, over, args := call.FunctionName(), call.Target(), call.Args()
	// swap keeps the answer for an empty range, which would give the change away
	// to cases that never mix good items with bad.
	swap := func(other, comparison, join string) {
		if over.Kind() == ast.ListKind && over.AsList().Size() == 1 {
			return // [x].all(name, ...) only gives x a name
		}
		size := build.NewCall(0, comparison, build.NewCall(0, "size", over), build.NewLiteral(0, types.IntZero))
		w.replace(node, build.NewCall(0, join, size, build.NewMemberCall(0, other, over, args...)), "use %s for %s over `%s`", other, name, show(over))
	}
	switch {
	case name == "all":
		swap("exists", operators.Equals, operators.LogicalOr)
	case name == "exists":
		swap("all", operators.NotEquals, operators.LogicalAnd)
	case name == "exists_one" || name == "existsOne":
		w.replace(node, build.NewMemberCall(0, "exists", over, args...), "use exists for %s over `%s`", name, show(over))
	case name == "filter" || (name == "map" && len(args) == 3):
		w.replace(args[1], literal(true), "drop the filter `%s`", show(args[1]))
	case len(args) == 4 && slices.Contains([]string{"transformList", "transformMap", "transformMapEntry"}, name):
		w.replace(args[2], literal(true), "drop the filter `%s`", show(args[2]))
	}
}

func (w *weakener) list(node ast.Expr) {
	list := node.AsList()
	if list.Size() < 2 {
		return // an empty literal has another type
	}
	for i, member := range list.Elements() {
		var optional []int32
		for _, index := range list.OptionalIndices() {
			if int(index) > i {
				optional = append(optional, index-1)
			} else if int(index) < i {
				optional = append(optional, index)
			}
		}
		w.replace(node, build.NewList(0, slices.Delete(slices.Clone(list.Elements()), i, i+1), optional), "drop `%s` from the list", show(member))
	}
}

func (w *weakener) entries(node ast.Expr) {
	entries := node.AsMap().Entries()
	if len(entries) < 2 {
		return
	}
	for i, entry := range entries {
		w.replace(node, build.NewMap(0, slices.Delete(slices.Clone(entries), i, i+1)), "drop the key `%s` from the map", show(entry.AsMapEntry().Key()))
	}
}
