package routes

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// frame is one call of a function, so that its parameters lead back to that call's arguments.
type frame struct {
	frameKey
	depth int
}

type frameKey struct {
	function *ssa.Function
	// call and up are nil for a hook, and for a loose frame, of which it is not known how it came about.
	call ssa.CallInstruction
	up   *frame
	// closure has the function's free variables, if it is known.
	closure closure
	// isCallback says that the call is a library's, which is given the function.
	isHook, isCallback bool
	turn               turn
}

// ref is a value in one frame.
type ref struct {
	value ssa.Value
	in    *frame
}

func (r ref) to(value ssa.Value) ref { return ref{value, r.in} }

func (f *Finder) frameOf(key frameKey) *frame {
	if f.frames[key] == nil {
		f.steps++
		f.frames[key] = &frame{frameKey: key}
		if key.up != nil {
			f.frames[key].depth = key.up.depth + 1
		}
	}
	return f.frames[key]
}

func (f *Finder) hookFrame(hook *ssa.Function) *frame {
	return f.frameOf(frameKey{function: hook, isHook: true})
}

func (f *Finder) looseFrame(function *ssa.Function) *frame {
	return f.frameOf(frameKey{function: function})
}

func (in *frame) top() *frame {
	for in.up != nil {
		in = in.up
	}
	return in
}

// mayEnter reports whether a function has code, and a call of it is neither too deep nor recursive.
func (in *frame) mayEnter(function *ssa.Function) bool {
	for outer := in; outer != nil; outer = outer.up {
		if outer.function == function {
			return false
		}
	}
	return function.Blocks != nil && in.depth < maxDepth
}

// called returns the frames of the program's own functions that a call may run.
func (f *Finder) called(call ssa.CallInstruction, in *frame) []*frame {
	var closures []closure
	if !call.Common().IsInvoke() {
		closures = only[closure](f.terms(ref{call.Common().Value, in}))
	}
	if len(closures) == 0 {
		for _, callee := range f.fitting(call, in) {
			closures = append(closures, closure{function: callee})
		}
	}

	closures = lists.Filter(closures, func(c closure) bool { return in.mayEnter(c.function) })
	return lists.Map(closures, func(c closure) *frame {
		return f.frameOf(frameKey{function: c.function, call: call, up: in, closure: c})
	})
}

// fitting returns what the call graph has for a call. Of an object's methods, only those of its kind can run.
func (f *Finder) fitting(call ssa.CallInstruction, in *frame) []*ssa.Function {
	callees := f.Callees[call]
	if !call.Common().IsInvoke() || len(callees) < 2 {
		return callees
	}

	for _, object := range only[read](f.terms(ref{call.Common().Value, in})) {
		own := lists.Filter(callees, func(method *ssa.Function) bool {
			return object.path == "" && typeName(method.Params[0].Type()) == object.kind
		})
		if len(own) > 0 {
			return own
		}
	}
	return callees
}

// callbacks returns the frames of the functions that a call hands to a library.
func (f *Finder) callbacks(call ssa.CallInstruction, in *frame) []*frame {
	if len(f.Callees[call]) > 0 {
		return nil
	}

	var frames []*frame
	for _, argument := range call.Common().Args {
		if !isFunction(argument.Type()) {
			continue
		}
		for _, c := range only[closure](f.terms(ref{argument, in})) {
			if in.mayEnter(c.function) {
				key := frameKey{function: c.function, call: call, up: in, closure: c, isCallback: true}
				frames = append(frames, f.frameOf(key))
			}
		}
	}
	return frames
}

// collection returns what a library goes through with a callback, and its type: an argument, or an iterator.
func (f *Finder) collection(callback *frame) ([]term, types.Type) {
	call := callback.call.Common()
	if call.StaticCallee() == nil && !call.IsInvoke() {
		return f.terms(ref{call.Value, callback.up}), call.Value.Type()
	}

	for _, argument := range call.Args {
		if isCollection(argument.Type()) || isString(argument.Type()) {
			return f.terms(ref{argument, callback.up}), argument.Type()
		}
	}
	return unknown, nil
}

func (f *Finder) hasItems(callback *frame) *formula {
	collection, _ := f.collection(callback)
	return f.present(collection, true)
}

// parameter returns what a frame is given.
func (f *Finder) parameter(parameter *ssa.Parameter, in *frame) []term {
	at := slices.Index(in.function.Params, parameter)

	switch {
	case in.isHook:
		return hookParameter(in.function, at)
	case in.isCallback:
		collection, t := f.collection(in)
		switch {
		case t != nil && isMap(t) && at == 0 && len(in.function.Params) > 1:
			return f.keys(collection)
		case t != nil && isString(t):
			return f.piece(character, parameter.Type(), collection, false, false)
		case at > 0 && isNumber(parameter.Type()):
			return unknown
		}
		return f.items(collection)
	case in.call != nil:
		return f.terms(ref{argumentsOf(in.call)[at], in.up})
	case isTagged(parameter.Type()):
		return certain(read{origin: somewhere})
	}

	// What start-up alone calls is given the program's settings.
	if callers := f.Callers[in.function]; len(callers) == 1 {
		return f.terms(ref{argumentsOf(callers[0])[at], f.looseFrame(callers[0].Parent())})
	}
	return unknown
}

// hookParameter returns what a framework passes to a hook. The objects follow a context, the old one first.
// An object that checks itself is the receiver, and is given the old one.
func hookParameter(hook *ssa.Function, at int) []term {
	t, last := hook.Params[at].Type(), len(hook.Params)-1
	hasContext := hook.Signature.Params().Len() > 0 && typeName(hook.Signature.Params().At(0).Type()) == "Context"

	isObject := (isTagged(t) || hasMethod(t, "GetObjectKind")) && !isRequest(t) && !isReview(t)
	if at == 0 && hook.Signature.Recv() != nil {
		isObject = last == 0 || last == 1 && (hasContext || operationOf(hook) == gosource.Update)
	}
	if !isObject {
		return unknown
	}

	object := read{origin: fresh, kind: kindOf(t)}
	if operationOf(hook) == gosource.Update && (at == last) != hasContext {
		object.origin = old
	}
	return certain(object)
}

func operationOf(hook *ssa.Function) gosource.Operation {
	return map[string]gosource.Operation{
		"ValidateCreate": gosource.Create, "ValidateUpdate": gosource.Update, "ValidateDelete": gosource.Delete,
	}[nameOf(hook)]
}

// freeVariable returns what a closure was made with.
func (f *Finder) freeVariable(variable *ssa.FreeVar, in *frame) []term {
	made, where := in.closure.made, in.closure.in
	if made == nil {
		all := f.Closures[in.function]
		if len(all) == 0 {
			return unknown
		}
		made, where = all[0], f.looseFrame(all[0].Parent())
	}
	return f.terms(ref{made.Bindings[slices.Index(in.function.FreeVars, variable)], where})
}
