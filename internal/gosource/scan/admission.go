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

	a.reached = g.below(slices.Concat(roots, a.hooks, a.decoders), func(ssa.CallInstruction, *ssa.Function) bool { return true })
	return a
}

// above adds to roots a function that deals with a review, and its callers as far as the HTTP handler.
func (a *admission) above(function *ssa.Function, roots []*ssa.Function) []*ssa.Function {
	if slices.Contains(roots, function) || function == a.main.Func("main") || function.Name() == "init" {
		return roots
	}
	roots = append(roots, function)

	parameters := typesOf(function.Signature.Params())
	if len(parameters) == 2 && nameOf(parameters[0]) == "http.ResponseWriter" && nameOf(parameters[1]) == "http.Request" {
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

func isHookName(name string) bool {
	switch name {
	case "ValidateCreate", "ValidateUpdate", "ValidateDelete", "Default", "Validate", "SetDefaults":
		return true
	}
	return false
}

// findMethods finds the hooks of controller-runtime and knative, on the types that the program gives them.
func (a *admission) findMethods() {
	for _, box := range a.boxes {
		for selection := range a.MethodSets.MethodSet(box.X.Type()).Methods() {
			name := selection.Obj().Name()
			if !isHookName(name) || !a.isHook(box, name, selection.Type().(*types.Signature)) {
				continue
			}

			method := a.MethodValue(selection)
			if !a.isLive[method] || slices.Contains(a.hooks, method) {
				continue
			}
			a.hooks = append(a.hooks, method)
			a.decoders = append(a.decoders, a.unmarshalers(objectOf(method.Signature))...)
			if !strings.HasPrefix(name, "Validate") {
				a.defaulters = append(a.defaulters, method)
			}
		}
	}
}

// objectOf returns the type of the object that a hook judges: its parameter after the context, or else its receiver.
func objectOf(hook *types.Signature) types.Type {
	if hook.Params().Len() > 1 {
		return hook.Params().At(1).Type()
	}
	return hook.Recv().Type()
}

func (a *admission) isHook(box *ssa.MakeInterface, name string, signature *types.Signature) bool {
	parameters, results := typesOf(signature.Params()), typesOf(signature.Results())
	takesContext := len(parameters) > 0 && nameOf(parameters[0]) == "context.Context"
	fails := len(results) > 0 && isError(results[len(results)-1])

	switch {
	case name == "Validate":
		return takesContext && fails && isFieldError(results[0]) && asks(box.Type(), name)
	case name == "SetDefaults":
		return takesContext && len(parameters) == 1 && len(results) == 0 && asks(box.Type(), name)
	case takesContext:
		return fails && len(parameters) > 1
	}

	// An object that checks itself is boxed for the scheme too, whether or not it has a webhook.
	if name == "Default" && len(parameters)+len(results) > 0 || name != "Default" && !fails {
		return false
	}
	return asks(box.Type(), name) || a.asksObjects() && mayBeRegistered(box)
}

func asks(t types.Type, method string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, false, nil, method)
	return found != nil
}

// asksObjects reports whether the program's controller-runtime is one that calls an object's own hooks.
func (a *admission) asksObjects() bool {
	return !slices.ContainsFunc(a.libraries, func(library *types.Package) bool {
		scope := library.Scope()
		isRuntime := strings.HasSuffix(library.Path(), "controller-runtime/pkg/webhook/admission")
		return isRuntime && scope.Lookup("ValidatingWebhookFor") == nil
	})
}

// mayBeRegistered reports whether a boxed object may get to a webhook's builder.
func mayBeRegistered(box *ssa.MakeInterface) bool {
	return slices.ContainsFunc(uses(box), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case ssa.CallInstruction:
			callee := use.Common().StaticCallee()
			return isFramework(use) || callee != nil && callee.Blocks != nil && mentionsFramework(callee)
		case *ssa.Store, *ssa.MapUpdate:
			return mentionsFramework(use.Parent())
		}
		return false
	})
}

func mentionsFramework(function *ssa.Function) bool {
	for instruction := range instructions(function) {
		if call, ok := instruction.(ssa.CallInstruction); ok && isFramework(call) {
			return true
		}
	}
	return false
}

// isFramework reports whether a call goes to code that serves webhooks.
func isFramework(call ssa.CallInstruction) bool {
	path, name := calledName(call)
	if arguments := argumentsOf(call); len(arguments) > 0 {
		name += nameOf(arguments[0].Type())
	}
	words := strings.ToLower(path + name)
	return name != "init" && (strings.Contains(words, "webhook") || strings.Contains(words, "admission"))
}

// isCallback reports whether a function is one of knative's callbacks: given an object, and handed to the framework.
func (a *admission) isCallback(function *ssa.Function) bool {
	parameters, results := typesOf(function.Signature.Params()), typesOf(function.Signature.Results())
	if len(parameters) != 2 || len(results) != 1 || !isError(results[0]) {
		return false
	}
	if nameOf(parameters[0]) != "context.Context" || nameOf(parameters[1]) != "unstructured.Unstructured" {
		return false
	}

	for _, caller := range a.live {
		for instruction := range instructions(caller) {
			call, ok := instruction.(ssa.CallInstruction)
			if ok && isFramework(call) && slices.ContainsFunc(call.Common().Args, func(argument ssa.Value) bool {
				return functionOf(argument) == function
			}) {
				return true
			}
		}
	}
	return false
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
