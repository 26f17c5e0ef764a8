package scan

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// result follows one of a call's results.
func (w *walk) result(s step, call *ssa.Call, index int) {
	callees := w.callees[call]
	if _, name := calledName(call); len(callees) == 0 || name == "Error" && isError(argumentsOf(call)[0].Type()) {
		w.library(s, call)
		return
	}

	// A function that is a parameter is one that this frame's call passed.
	if parameter, ok := calledFrom(call).(*ssa.Parameter); ok && !call.Call.IsInvoke() {
		if passed, ok := functionsIn(speller{flow: w.flow}.resolve(s.ref.to(parameter)).value); ok {
			callees = lists.Filter(callees, func(callee *ssa.Function) bool { return slices.Contains(passed, callee) })
		}
	}
	w.indirect = w.indirect || call.Call.StaticCallee() == nil
	for _, callee := range callees {
		if w.reached[callee] || !w.reached[call.Parent()] {
			w.returned(s, callee, w.descend(s.frame, call, callee), index)
		}
	}
}

// returned follows one of a function's results, or all if index is negative.
func (w *walk) returned(s step, function *ssa.Function, in *frame, index int) {
	for _, exit := range returnsOf(function) {
		for i, result := range exit.Results {
			if i == index || index < 0 && w.carries(result.Type()) {
				w.from(s, s.to(result, exit).in(in))
			}
		}
	}
}

// yielded follows the items of a function that is an iterator.
func (w *walk) yielded(s step, function *ssa.Function) {
	if len(function.Params) != 1 {
		return
	}

	for _, use := range uses(function.Params[0]) {
		if call, ok := use.(*ssa.Call); ok && call.Call.Value == function.Params[0] && len(call.Call.Args) > 0 {
			w.from(s, s.to(call.Call.Args[len(call.Call.Args)-1], call).in(nil))
		}
	}
}

// recovered follows the errors of the program's own making with which a request may panic.
func (w *walk) recovered(s step) {
	inner := w.newWalk()
	for _, exit := range w.panics {
		if w.reached[exit.Parent()] && isError(unboxed(exit.X).Type()) {
			inner.from(s, s.to(exit.X, exit).in(nil))
		}
	}
	w.sites, w.optional, w.indirect = append(w.sites, inner.sites...), true, true
}

// handedOn returns the arguments that a library is taken to give back in a result: errors,
// as errors.Join does, and texts, if it works on strings or on collections of any type.
func (f *flow) handedOn(call *ssa.Call, result types.Type) []ssa.Value {
	from, name := calledName(call)
	arguments := argumentsOf(call)

	isEncoding := from == "encoding/json" && name == "Marshal" && !isError(result)
	if len(arguments) > 0 && (from == "strings" || name == "Unwrap" || isBuffer(arguments[0].Type()) || isEncoding) {
		return arguments[:1]
	}

	callee := call.Call.StaticCallee()
	isGeneric := is[*ssa.Builtin](call.Call.Value) || callee != nil && len(callee.TypeArgs()) > 0
	return lists.Filter(arguments, func(argument ssa.Value) bool {
		t := unboxed(argument).Type()
		if holdsErrors(result) {
			return holdsErrors(t) || isFailing(argument.Type())
		}
		return holdsErrors(t) || isGeneric && f.carries(t)
	})
}

// isFailing reports whether a type is that of a function which returns errors, or of an iterator.
func isFailing(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	return ok && (slices.ContainsFunc(typesOf(signature.Results()), holdsErrors) || nameOf(t) == "iter.Seq")
}

// library follows the result of a call whose code is not read.
func (w *walk) library(s step, call *ssa.Call) {
	from, _ := calledName(call)
	result := s.value.Type()
	if isWarning(call) {
		return
	}

	if call.Call.Value.Name() == "recover" {
		w.recovered(s)
		return
	}
	if isBuffer(result) {
		w.alias(s, s.value, s.frame)
	}

	handed := w.handedOn(call, result)
	for _, argument := range handed {
		next := s.to(argument, call)
		next.gathered = s.gathered || len(argumentsOf(call)) > 1
		w.from(s, next)
	}

	if isError(result) {
		for _, method := range w.unmarshalers(w.decodedBy(call)) {
			w.unmarshaled(method)
		}
	}

	isList := types.Identical(result.Underlying(), types.NewSlice(types.Typ[types.String]))
	switch {
	case len(handed) > 0 || isBuffer(result):
	case from != "" && (holdsErrors(result) || isList) && s.entry == nil:
		w.foreign = append(w.foreign, foreign{call, from, s.checked, s.gathered})
	default:
		w.opaque = true
	}
}
