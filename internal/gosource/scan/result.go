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

	if passed := functionOf(speller{flow: w.flow}.resolve(s.ref.to(call.Call.Value)).value); slices.Contains(callees, passed) {
		callees = []*ssa.Function{passed}
	}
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

// library follows the result of a call whose code is not read. Given errors, it is taken to hand them on.
func (w *walk) library(s step, call *ssa.Call) {
	from, name := calledName(call)
	arguments, result := argumentsOf(call), s.value.Type()

	callee := call.Call.StaticCallee()
	isGeneric := is[*ssa.Builtin](call.Call.Value) || callee != nil && len(callee.TypeArgs()) > 0
	handed := lists.Filter(arguments, func(argument ssa.Value) bool {
		t := unboxed(argument).Type()
		return holdsErrors(t) || isGeneric && w.carries(t) || functionOf(argument) != nil && holdsErrors(result)
	})
	if len(arguments) > 0 && (from == "strings" || isBuffer(arguments[0].Type()) || from == "encoding/json" && name == "Marshal" && !isError(result)) {
		handed = arguments[:1]
	}

	for _, argument := range handed {
		next := s.to(argument, call)
		next.gathered = s.gathered || len(arguments) > 1
		w.from(s, next)
	}

	if isError(result) {
		for _, method := range w.unmarshalersOf(call) {
			w.unmarshaled(method)
		}
	}

	isList := types.Identical(result.Underlying(), types.NewSlice(types.Typ[types.String]))
	switch {
	case len(handed) > 0:
	case from != "" && (holdsErrors(result) || isList) && s.entry == nil:
		w.foreign = append(w.foreign, foreign{call, from, s.checked, s.gathered})
	default:
		w.opaque = true
	}
}
