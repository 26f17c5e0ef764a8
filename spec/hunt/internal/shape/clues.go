package shape

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/unhook/unhook/internal/lists"
)

// Clues are what rules hold a value against.
type Clues struct {
	// Strings are literals of rules, and Words come from further off.
	Strings, Words []string
	Numbers        []int64
	Patterns       []string
	// Calls are the names of functions.
	Calls []string
	// Names are the fields and variables that are read. A map's key may be one.
	Names []string
}

func (c *Clues) add(other Clues) {
	c.Strings = lists.Distinct(slices.Concat(c.Strings, other.Strings))
	c.Words = lists.Distinct(slices.Concat(c.Words, other.Words))
	c.Numbers = lists.Distinct(slices.Concat(c.Numbers, other.Numbers))
	c.Patterns = lists.Distinct(slices.Concat(c.Patterns, other.Patterns))
	c.Calls = lists.Distinct(slices.Concat(c.Calls, other.Calls))
	c.Names = lists.Distinct(slices.Concat(c.Names, other.Names))
}

func (c *Clues) reads(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(c.Names, name) })
}

// CluesIn returns words as clues, and as numbers those that start with one.
func CluesIn(words []string) Clues {
	clues := Clues{Words: words}
	for _, word := range words {
		if number, err := strconv.ParseInt(strings.TrimRightFunc(word, func(r rune) bool { return r < '0' || r > '9' }), 10, 64); err == nil {
			clues.Numbers = append(clues.Numbers, number)
		}
	}
	return clues
}

// rule is an expression, and the node that it calls self.
type rule struct {
	at         *Node
	expression string
}

// miner reads expressions, each once.
type miner map[string]Clues

func (m miner) mine(expression string) Clues {
	if clues, known := m[expression]; known {
		return clues
	}
	var clues Clues
	// With no macros, all() and has() stay plain calls. The options are fixed, and
	// the engine refuses an expression that does not parse.
	reader, _ := parser.NewParser(parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(true))
	if parsed, errs := reader.Parse(common.NewTextSource(expression)); len(errs.GetErrors()) == 0 {
		skipped := map[int64]bool{}
		ast.PreOrderVisit(parsed.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
			if !skipped[e.ID()] {
				clues.take(e, skipped)
			}
		}))
	}
	m[expression] = clues
	return clues
}

func (c *Clues) take(e ast.Expr, skipped map[int64]bool) {
	name := func(written string) {
		if unescaped, ok := apiservercel.Unescape(written); ok {
			written = unescaped
		}
		c.Names = append(c.Names, written)
	}
	switch e.Kind() {
	case ast.IdentKind:
		name(e.AsIdent())
	case ast.SelectKind:
		name(e.AsSelect().FieldName())
	case ast.StructKind:
		for _, field := range e.AsStruct().Fields() {
			name(field.AsStructField().Name())
		}
	case ast.CallKind:
		function, args := e.AsCall().FunctionName(), e.AsCall().Args()
		c.Calls = append(c.Calls, function)
		if len(args) == 0 {
			return
		}
		last := args[len(args)-1]
		switch literal, isString := last.AsLiteral().(types.String); {
		case !isString:
		case function == "_?._":
			name(string(literal))
			skipped[last.ID()] = true
		case function == "matches" || function == "find" || function == "findAll":
			c.Patterns, skipped[last.ID()] = append(c.Patterns, string(literal)), true
		}
	case ast.LiteralKind:
		switch literal := e.AsLiteral().(type) {
		case types.String:
			if strings.HasPrefix(string(literal), "^") {
				c.Patterns = append(c.Patterns, string(literal))
			} else {
				c.Strings = append(c.Strings, string(literal))
			}
		case types.Int:
			c.Numbers = append(c.Numbers, int64(literal))
		case types.Uint:
			c.Numbers = append(c.Numbers, int64(min(literal, math.MaxInt64)))
		case types.Double:
			c.Numbers = append(c.Numbers, int64(max(min(literal, 1<<62), -1<<62)))
		}
	}
}

// Rule is an expression's clues, and the scalars that it may read.
type Rule struct {
	Clues
	Nodes []*Node
}

// Transition reports whether the clues are of a rule that reads the old object.
func (c *Clues) Transition() bool { return c.reads("oldSelf", "oldObject") }

// apply gives the clues of a rule on this node to all that it may read, and lists the rule at the root.
func (n *Node) apply(clues Clues) {
	rule, root := Rule{Clues: clues}, n
	n.spread(&rule)
	for root.Parent != nil {
		root = root.Parent
	}
	if len(rule.Nodes) > 0 {
		root.Rules = append(root.Rules, rule)
	}
}

// spread reaches self, its items, and whatever beneath it bears a name that the
// rule uses, as does its parent. A transition rule that names no field compares them all.
func (n *Node) spread(rule *Rule) {
	n.Ruled = true
	if n.Clues.add(rule.Clues); n.Scalar() && n.Parent.Key != n {
		rule.Nodes = append(rule.Nodes, n)
	}
	if n.Key != nil {
		n.Key.spread(rule)
	}
	if n.Item != nil {
		n.Item.spread(rule)
	}
	whole := n.Parent != nil && n.Path != "metadata" && rule.Transition() && !slices.ContainsFunc(n.Fields, func(field *Node) bool { return rule.reads(field.Name) })
	for _, field := range n.Fields {
		if whole || rule.reads(field.Name) {
			field.spread(rule)
		}
	}
}
