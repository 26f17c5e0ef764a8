package screen

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"

	"github.com/unhook/unhook/internal/celexpr"
	"github.com/unhook/unhook/internal/celexpr/policycel"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// List is the key in a policy's spec under which a term is written.
type List string

// The lists.
const (
	MatchConditions List = "matchConditions"
	Variables       List = "variables"
	Validations     List = "validations"
	Mutations       List = "mutations"
)

// Term is one expression of a policy.
type Term struct {
	List  List
	Index int
	// Name is set for a match condition and a variable, and PatchType for a mutation.
	Name      string
	PatchType admissionv1.PatchType
	Text      string
	// Message is what the server says when a validation fails, unless messageExpression says something else.
	Message           string
	messageExpression string

	// Reads are the variables that the term uses, however indirectly.
	Reads []*Term
	// Dependents are the other terms that a change to this one can alter.
	Dependents []*Term
	// Unpredictable says that the value depends on more than the two objects, so that no screen can work it out.
	Unpredictable bool

	policy *policy
	// program is the term as it is written. It is nil if that does not compile.
	program func() cel.Program
	// audited says that an audit annotation reads the variable.
	audited bool
}

// policy is what the terms of one policy share.
type policy struct {
	name    string
	mutates bool
	scopes  []spec.Scope
	terms   []*Term

	compiler func() *policycel.Compiler
	// asWritten returns a case under the policy with no change.
	asWritten func(*CaseInput) *evaluation
}

// Terms returns the match conditions, the variables, and then the validations or mutations of a
// policy that is bound to the scopes. It compiles nothing until a screen is asked for.
func Terms(written manifest.Policy, scopes []spec.Scope) []*Term {
	expressions := expressionsOf(written)

	p := &policy{name: written.Name, mutates: written.Mutating != nil, scopes: scopes, terms: termsOf(expressions)}
	p.compiler = sync.OnceValue(func() *policycel.Compiler { return policycel.NewCompiler(expressions) })
	p.asWritten = memoize(p.evaluateAsWritten)

	for i, t := range p.terms {
		t.policy = p
		t.program = sync.OnceValue(func() cel.Program { return t.Compile(t.Text).Program })
		t.noteUses(t.Text, p.terms[:i])
		t.noteUses(t.messageExpression, p.terms[:i])
	}

	for _, t := range p.terms {
		t.Dependents = lists.Filter(p.terms, t.canAlter)
	}

	for _, annotation := range expressions.AuditAnnotations {
		parsed, _ := celexpr.Parse(annotation.ValueExpression)
		for _, variable := range variablesRead(parsed, p.terms) {
			variable.audited = true
		}
	}

	return p.terms
}

func expressionsOf(written manifest.Policy) policycel.Policy {
	if written.Mutating != nil {
		return policycel.Mutating(written.Mutating)
	}
	return policycel.Validating(written.Validating)
}

func termsOf(expressions policycel.Policy) []*Term {
	var terms []*Term
	add := func(list List, index int, text string) *Term {
		t := &Term{List: list, Index: index, Text: strings.TrimSpace(text)}
		terms = append(terms, t)
		return t
	}

	for i, condition := range expressions.MatchConditions {
		add(MatchConditions, i, condition.Expression).Name = condition.Name
	}
	for i, variable := range expressions.Variables {
		add(Variables, i, variable.Expression).Name = variable.Name
	}
	for i, validation := range expressions.Validations {
		t := add(Validations, i, validation.Expression)
		t.Message = cmp.Or(strings.TrimSpace(validation.Message), "failed expression: "+t.Text)
		t.messageExpression = validation.MessageExpression
	}
	for i, mutation := range expressions.Mutations {
		add(Mutations, i, celexpr.MutationText(mutation)).PatchType = mutation.PatchType
	}

	return terms
}

// unknownIdentifiers are what an expression may read, and a case's input lacks. It lacks generated metadata too.
var unknownIdentifiers = []string{"request", "params", "namespaceObject", "authorizer"}

// noteUses notes what one of the term's expressions reads. Only an earlier variable can be read.
func (t *Term) noteUses(text string, earlier []*Term) {
	if text == "" {
		return
	}
	parsed, _ := celexpr.Parse(text) // the engine refuses what does not parse, and says why

	t.Reads = append(t.Reads, variablesRead(parsed, earlier)...)

	// A mutating policy sees the object part of the way through mutation, which no input shows.
	t.Unpredictable = t.Unpredictable || t.policy.mutates ||
		parsed.Uses(unknownIdentifiers...) || parsed.Selects(jsonval.GeneratedMetadata...) ||
		slices.ContainsFunc(t.Reads, func(variable *Term) bool { return variable.Unpredictable })
}

// variablesRead returns the variables among the terms that an expression reads, and those that they read.
func variablesRead(parsed celexpr.Expression, terms []*Term) []*Term {
	names, mayReadAny := parsed.Fields("variables")

	var read []*Term
	for _, t := range terms {
		if t.List == Variables && (mayReadAny || slices.Contains(names, t.Name)) {
			read = append(append(read, t.Reads...), t)
		}
	}
	return lists.Distinct(read)
}

// canAlter reports whether a change to t can alter another term. A match condition decides
// whether any runs, and each mutation works on what the others left.
func (t *Term) canAlter(other *Term) bool {
	return other != t && (t.List == MatchConditions || t.policy.mutates || slices.Contains(other.Reads, t))
}

// Compile compiles text in the term's place.
func (t *Term) Compile(text string) plugincel.CompilationResult {
	compiler := t.policy.compiler()

	switch t.List {
	case Variables:
		return compiler.CompileVariable(text)
	case Mutations:
		return compiler.CompileMutation(t.PatchType, text)
	}
	return compiler.CompileCondition(text)
}
