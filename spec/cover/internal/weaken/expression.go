// Package weaken makes small changes to CEL expressions, and to the keywords of a schema.
//
// It works on what is written, and neither compiles nor evaluates anything: a change
// may be one that a server refuses, or that no input could notice. Some changes
// tighten a rule, which shows whether the corpus has the accepted cases too.
package weaken

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/unhook/unhook/internal/celexpr"
)

// Rewrite is an expression with one change.
type Rewrite struct {
	// Description says what was done. It differs from that of the expression's other rewrites,
	// so that a waiver can name one.
	Description string
	Text        string
}

// Expression returns each small change inside an expression, outermost first.
// It has none for text that does not parse, which an engine refuses.
func Expression(text string) []Rewrite {
	parsed, _ := celexpr.Parse(text)
	r := &rewriter{original: parsed, occurrences: map[string]int{}, chained: map[int64]bool{}}

	parsed.Walk(func(node ast.Expr) {
		switch node.Kind() {
		case ast.CallKind:
			r.changeCall(node)
		case ast.ListKind:
			r.dropListMembers(node)
		case ast.MapKind:
			r.dropMapEntries(node)
		}
	})
	return r.rewrites
}

// rewriter collects the rewrites of one expression.
type rewriter struct {
	original celexpr.Expression
	rewrites []Rewrite
	// occurrences counts each description so far.
	occurrences map[string]int
	// chained holds the inner nodes of a && b && c, whose operands are dropped with those of the outermost.
	chained map[int64]bool
}

var build = ast.NewExprFactory()

// replace adds the rewrite in which a replacement stands in a node's place.
func (r *rewriter) replace(node, replacement ast.Expr, description string) {
	rewritten := celexpr.Expression{Root: build.CopyExpr(r.original.Root)}

	var copied ast.Expr
	rewritten.Walk(func(candidate ast.Expr) {
		if candidate.ID() == node.ID() {
			copied = candidate
		}
	})
	copied.SetKindCase(replacement)

	r.occurrences[description]++
	if count := r.occurrences[description]; count > 1 {
		description += fmt.Sprintf(" (occurrence %d)", count)
	}
	r.rewrites = append(r.rewrites, Rewrite{Description: description, Text: rewritten.String()})
}

func literal(value bool) ast.Expr { return build.NewLiteral(0, types.Bool(value)) }

func quote(node ast.Expr) string { return "`" + celexpr.Print(node) + "`" }

func symbol(operator string) string {
	text, _ := operators.FindReverseBinaryOperator(operator)
	return text
}

// otherBoundary pairs each strict comparison with the inclusive one.
var otherBoundary = map[string]string{
	operators.Less: operators.LessEquals, operators.LessEquals: operators.Less,
	operators.Greater: operators.GreaterEquals, operators.GreaterEquals: operators.Greater,
}

func (r *rewriter) changeCall(node ast.Expr) {
	call := node.AsCall()
	name, args := call.FunctionName(), call.Args()

	switch name {
	case operators.LogicalAnd, operators.LogicalOr:
		if !r.chained[node.ID()] {
			r.dropOperands(node, name)
		}

	case operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals:
		r.compareWith(node, otherBoundary[name])

	case operators.Equals:
		// No size is below zero, so no case could tell size(a) <= 0 from size(a) == 0.
		if slices.ContainsFunc(args, isNonZeroInteger) {
			r.compareWith(node, operators.LessEquals)
			r.compareWith(node, operators.GreaterEquals)
		}

	case operators.Conditional:
		r.replace(args[0], literal(true), "take the condition "+quote(args[0])+" as true")
		r.replace(args[0], literal(false), "take the condition "+quote(args[0])+" as false")

	default:
		if call.IsMemberFunction() && len(args) >= 2 && args[0].Kind() == ast.IdentKind {
			r.changeMacro(node)
		}
	}
}

func isNonZeroInteger(node ast.Expr) bool {
	number, isInteger := node.AsLiteral().(types.Int)
	return isInteger && number != 0
}

// dropOperands puts a neutral value in the place of each operand, which keeps the type.
func (r *rewriter) dropOperands(node ast.Expr, operator string) {
	for _, operand := range node.AsCall().Args() {
		if operand.AsCall().FunctionName() == operator {
			r.chained[operand.ID()] = true
			r.dropOperands(operand, operator)
			continue
		}

		neutral := literal(operator == operators.LogicalAnd)
		r.replace(operand, neutral, "drop "+quote(operand)+" from "+symbol(operator))
	}
}

func (r *rewriter) compareWith(node ast.Expr, operator string) {
	call := node.AsCall()
	description := fmt.Sprintf("use %s for %s in %s", symbol(operator), symbol(call.FunctionName()), quote(node))

	r.replace(node, build.NewCall(0, operator, call.Args()...), description)
}

func (r *rewriter) changeMacro(node ast.Expr) {
	call := node.AsCall()
	name, args := call.FunctionName(), call.Args()

	switch {
	case name == "all":
		r.swapQuantifier(node, "exists", operators.Equals, operators.LogicalOr)
	case name == "exists":
		r.swapQuantifier(node, "all", operators.NotEquals, operators.LogicalAnd)
	case name == "exists_one" || name == "existsOne":
		r.replace(node, build.NewMemberCall(0, "exists", call.Target(), args...), describeSwap(call, "exists"))
	case name == "filter" || (name == "map" && len(args) == 3):
		r.dropFilter(args[1])
	case len(args) == 4 && slices.Contains([]string{"transformList", "transformMap", "transformMapEntry"}, name):
		r.dropFilter(args[2])
	}
}

// swapQuantifier uses exists for all, or all for exists, and keeps the answer for an empty list:
// a.all(x, p) becomes size(a) == 0 || a.exists(x, p). Otherwise a case with an empty list
// would notice the change, though no case mixes good items with bad.
func (r *rewriter) swapQuantifier(node ast.Expr, other, comparison, join string) {
	call := node.AsCall()
	items := call.Target()
	if items.Kind() == ast.ListKind && items.AsList().Size() == 1 {
		return // [x].all(name, ...) only gives x a name
	}

	guard := build.NewCall(0, comparison, build.NewCall(0, "size", items), build.NewLiteral(0, types.IntZero))
	swapped := build.NewMemberCall(0, other, items, call.Args()...)
	r.replace(node, build.NewCall(0, join, guard, swapped), describeSwap(call, other))
}

func describeSwap(macro ast.CallExpr, other string) string {
	return fmt.Sprintf("use %s for %s over %s", other, macro.FunctionName(), quote(macro.Target()))
}

func (r *rewriter) dropFilter(filter ast.Expr) {
	r.replace(filter, literal(true), "drop the filter "+quote(filter))
}

func (r *rewriter) dropListMembers(node ast.Expr) {
	list := node.AsList()
	if list.Size() < 2 {
		return // an empty literal has another type
	}

	for i, member := range list.Elements() {
		// The members written with ?, as in [?a.?b], are known by their indexes.
		var optional []int32
		for _, index := range list.OptionalIndices() {
			if int(index) > i {
				optional = append(optional, index-1)
			} else if int(index) < i {
				optional = append(optional, index)
			}
		}

		shorter := build.NewList(0, without(list.Elements(), i), optional)
		r.replace(node, shorter, "drop "+quote(member)+" from the list")
	}
}

func (r *rewriter) dropMapEntries(node ast.Expr) {
	entries := node.AsMap().Entries()
	if len(entries) < 2 {
		return // an empty literal has another type
	}

	for i, entry := range entries {
		smaller := build.NewMap(0, without(entries, i))
		r.replace(node, smaller, "drop the key "+quote(entry.AsMapEntry().Key())+" from the map")
	}
}

// without returns a copy of items that lacks the one at i.
func without[T any](items []T, i int) []T { return slices.Concat(items[:i], items[i+1:]) }
