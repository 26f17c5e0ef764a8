package shape

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/unhook/unhook/internal/celexpr"
	"github.com/unhook/unhook/internal/lists"
)

// Clues are what rules hold a value against.
type Clues struct {
	// Strings are the literals of rules. Words are less sure: they come from descriptions, messages and parameters.
	Strings, Words []string
	Numbers        []int64
	Patterns       []string
	// Calls are the names of functions.
	Calls []string
	// Names are the fields and variables that are read. A map's key may be one.
	Names []string
}

// CluesIn returns words as clues. A word that starts with a number, such as 50 or 50Gi, gives that number too.
func CluesIn(words []string) Clues {
	clues := Clues{Words: words}
	for _, word := range words {
		withoutUnit := strings.TrimRightFunc(word, func(r rune) bool { return r < '0' || r > '9' })
		if number, err := strconv.ParseInt(withoutUnit, 10, 64); err == nil {
			clues.Numbers = append(clues.Numbers, number)
		}
	}
	return clues
}

// Add takes in other clues.
func (c *Clues) Add(other Clues) {
	c.Strings = union(c.Strings, other.Strings)
	c.Words = union(c.Words, other.Words)
	c.Numbers = union(c.Numbers, other.Numbers)
	c.Patterns = union(c.Patterns, other.Patterns)
	c.Calls = union(c.Calls, other.Calls)
	c.Names = union(c.Names, other.Names)
}

func union[T comparable](a, b []T) []T { return lists.Distinct(slices.Concat(a, b)) }

// Reads reports whether any of these fields or variables is read.
func (c *Clues) Reads(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(c.Names, name) })
}

// Transition reports whether the clues are of a rule that reads the old object.
func (c *Clues) Transition() bool { return c.Reads("oldSelf", "oldObject") }

// clueCache holds the clues of each expression, since targets and versions repeat their rules.
type clueCache map[string]Clues

func (cache clueCache) of(expression string) Clues {
	if clues, known := cache[expression]; known {
		return clues
	}

	reader := clueReader{taken: map[int64]bool{}}
	parsed, _ := celexpr.Parse(expression) // the engine refuses an expression that does not parse
	parsed.Walk(reader.read)

	cache[expression] = reader.Clues
	return reader.Clues
}

// clueReader collects the clues of one expression.
type clueReader struct {
	Clues
	// taken holds the ids of the string literals that were read as a field's name or as a pattern.
	taken map[int64]bool
}

func (r *clueReader) read(e ast.Expr) {
	switch e.Kind() {
	case ast.IdentKind:
		r.addName(e.AsIdent())
	case ast.SelectKind:
		r.addName(e.AsSelect().FieldName())
	case ast.StructKind:
		for _, field := range e.AsStruct().Fields() {
			r.addName(field.AsStructField().Name())
		}
	case ast.CallKind:
		r.readCall(e.AsCall())
	case ast.LiteralKind:
		if !r.taken[e.ID()] {
			r.readLiteral(e)
		}
	}
}

// addName undoes Kubernetes' escapes, by which a rule writes max-size as max__dash__size.
func (r *clueReader) addName(name string) {
	if unescaped, ok := apiservercel.Unescape(name); ok {
		name = unescaped
	}
	r.Names = append(r.Names, name)
}

func (r *clueReader) readCall(call ast.CallExpr) {
	r.Calls = append(r.Calls, call.FunctionName())
	if len(call.Args()) == 0 {
		return
	}

	last := call.Args()[len(call.Args())-1]
	literal, isString := last.AsLiteral().(types.String)
	if !isString {
		return
	}

	switch call.FunctionName() {
	case operators.OptSelect: // a.?b is a call with the literal "b"
		r.addName(string(literal))
		r.taken[last.ID()] = true
	case "matches", "find", "findAll":
		r.Patterns = append(r.Patterns, string(literal))
		r.taken[last.ID()] = true
	}
}

func (r *clueReader) readLiteral(e ast.Expr) {
	switch literal := e.AsLiteral().(type) {
	case types.String:
		// A pattern may reach matches() through a variable.
		if strings.HasPrefix(string(literal), "^") {
			r.Patterns = append(r.Patterns, string(literal))
		} else {
			r.Strings = append(r.Strings, string(literal))
		}
	case types.Int:
		r.Numbers = append(r.Numbers, int64(literal))
	case types.Uint:
		r.Numbers = append(r.Numbers, int64(min(literal, math.MaxInt64)))
	case types.Double:
		r.Numbers = append(r.Numbers, int64(max(min(literal, 1<<62), -1<<62)))
	}
}

// Rule is an expression's clues, and the scalars that it may read.
type Rule struct {
	Clues
	Nodes []*Node
	// Self is the node that the rule is on. Message is empty for the rule of a policy.
	Self    *Node
	Message string
}

// addRule gives the clues of a rule on this node to all that it may read, and lists the rule at the root.
func (n *Node) addRule(clues Clues, message string) {
	rule := Rule{Clues: clues, Self: n, Message: message}
	n.markReadBy(&rule)
	if len(rule.Nodes) == 0 {
		return
	}

	root := n.root()
	root.Rules = append(root.Rules, rule)
}

// markReadBy marks the node, its keys and items, and each field whose name the rule uses, and so on down.
// It goes by names alone, and so may mark too much, which costs only tries.
func (n *Node) markReadBy(rule *Rule) {
	n.Ruled = true
	n.Clues.Add(rule.Clues)
	if n.Scalar() && !n.isKey() {
		rule.Nodes = append(rule.Nodes, n)
	}

	if n.Key != nil {
		n.Key.markReadBy(rule)
	}
	if n.Item != nil {
		n.Item.markReadBy(rule)
	}

	read := lists.Filter(n.Fields, func(field *Node) bool { return rule.Reads(field.Name) })
	// A transition rule that names no field, such as self == oldSelf, compares them all.
	if len(read) == 0 && rule.Transition() && !n.IsRoot() && n.Path != "metadata" {
		read = n.Fields
	}
	for _, field := range read {
		field.markReadBy(rule)
	}
}
