package scan

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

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
			a.decoders = append(a.decoders, a.unmarshalers(a.within(objectOf(method.Signature)))...)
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
	if !takes(function, "context.Context", "unstructured.Unstructured") {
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
