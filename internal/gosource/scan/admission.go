package scan

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// admission is the part of a program that a request can run.
type admission struct {
	*graph
	// hooks are called by a framework, which refuses the request if they return an error.
	hooks []*ssa.Function
	// defaulters are the hooks that change the object.
	defaulters []*ssa.Function
	// decoders are the unmarshalers that a framework runs before it calls a hook.
	decoders []*ssa.Function
	// handlers deal with a review themselves, and nothing else that does calls them.
	handlers []*ssa.Function
	// denials are where the program itself makes a response that may refuse.
	denials []denial
	reached map[*ssa.Function]bool
}

func newAdmission(g *graph) *admission {
	a := &admission{graph: g}
	a.findMethods()

	var roots []*ssa.Function
	for _, function := range g.live {
		denials, responds := a.denialsIn(function)
		a.denials = append(a.denials, denials...)

		reviews := hasReview(function.Signature)
		if reviews && len(g.callers[function]) == 0 || a.isCallback(function) {
			a.hooks = append(a.hooks, function)
		}
		if reviews || responds {
			roots = a.above(function, roots)
		}
	}

	a.handlers = slices.DeleteFunc(slices.Clone(roots), func(root *ssa.Function) bool {
		return slices.ContainsFunc(g.callers[root], func(call ssa.CallInstruction) bool {
			return call.Parent() != root && slices.Contains(roots, call.Parent())
		})
	})

	anyCall := func(ssa.CallInstruction, *ssa.Function) bool { return true }
	a.reached = g.below(slices.Concat(roots, a.hooks, a.decoders), anyCall)
	return a
}

// above adds to roots a function that deals with a review, and its callers as far as the HTTP handler.
func (a *admission) above(function *ssa.Function, roots []*ssa.Function) []*ssa.Function {
	if slices.Contains(roots, function) || function == a.main.Func("main") || function.Name() == "init" {
		return roots
	}
	roots = append(roots, function)

	if takes(function, "http.ResponseWriter", "http.Request") {
		return roots
	}
	for _, call := range a.callers[function] {
		roots = a.above(call.Parent(), roots)
	}
	return roots
}

func hasReview(signature *types.Signature) bool {
	return slices.ContainsFunc(append(typesOf(signature.Params()), typesOf(signature.Results())...), isReview)
}

// isReview reports whether a type is an AdmissionReview or one of its halves, as any framework or program spells it.
func isReview(t types.Type) bool {
	switch name := nameOf(t); {
	case name == "admission.Request", name == "admission.Attributes":
		return true
	case strings.HasSuffix(name, ".AdmissionReview"), strings.HasSuffix(name, ".AdmissionRequest"):
		return true
	}

	inner := member(t, "response", "admissionresponse")
	return isResponse(t) || inner != nil && isResponse(inner)
}

// reachedCallers returns the calls of a function that a request can make, or all if start-up alone calls it.
func (a *admission) reachedCallers(function *ssa.Function) []ssa.CallInstruction {
	if !a.reached[function] {
		return a.callers[function]
	}
	return slices.DeleteFunc(slices.Clone(a.callers[function]), func(call ssa.CallInstruction) bool {
		return !a.reached[call.Parent()]
	})
}
