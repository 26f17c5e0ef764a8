package routes

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// results returns what a call may return at an index.
func (f *Finder) results(call *ssa.Call, in *frame, index int) []term {
	pkg, name := calledName(call)
	if arguments := argumentsOf(call); startsWith(name, "DeepCopy") && len(arguments) == 1 {
		return f.terms(ref{arguments[0], in})
	}

	if f.steps < f.patience {
		const maxCallees = 4

		var terms []term
		frames := f.called(call, in)
		for _, below := range lists.First(frames, maxCallees) {
			terms = append(terms, f.returned(below, index)...)
		}
		if terms = f.distinct(terms); len(terms) > 0 {
			return terms
		}
	}

	r := &result{pkg: pkg, name: name, call: call, in: in, index: index, typ: call.Type()}
	if tuple, ok := call.Type().(*types.Tuple); ok {
		r.typ = tuple.At(index).Type()
	}
	for _, argument := range argumentsOf(call) {
		terms := f.terms(ref{argument, in})
		if isDecoder(name) && len(only[*cell](terms)) > 0 {
			terms = unknown // it is written, and not read
		}
		r.arguments = append(r.arguments, terms)
	}

	if terms := f.known(r); terms != nil {
		return terms
	}
	return certain(r)
}

// returned returns what a frame may return at an index, with the way to each return.
func (f *Finder) returned(in *frame, index int) []term {
	var terms []term
	for _, block := range in.function.Blocks {
		exit, ok := lastOf(block).(*ssa.Return)
		if ok && block != in.function.Recover && index < len(exit.Results) && !isFiller(exit, index) {
			when := f.since(in.function.Blocks[0], block, in)
			terms = append(terms, f.given(when, f.terms(ref{exit.Results[index], in}))...)
		}
	}
	return f.distinct(terms)
}

// isFiller reports whether a result is a constant beside an error, of which the caller makes no use.
func isFiller(exit *ssa.Return, index int) bool {
	failure := exit.Results[len(exit.Results)-1]
	_, isNil := failure.(*ssa.Const)
	_, isFixed := exit.Results[index].(*ssa.Const)
	t := exit.Results[index].Type()
	isError := !isNil && holdsErrors(failure.Type()) && !is[*types.Slice](failure.Type())
	return isError && isFixed && !lang.IsBasic(t, types.IsBoolean)
}

// known returns what a library's function returns, if by convention that is a part of the request. Else it is nil.
func (f *Finder) known(r *result) []term {
	if len(r.arguments) == 0 {
		return nil
	}
	first, t := r.arguments[0], argumentsOf(r.call)[0].Type()

	switch {
	case r.name == "GetBaseline":
		return certain(read{origin: old})
	case r.name == "ssa:wrapnilchk", isAmong(r.name, "Deref", "FromPtrOr"):
		return f.load(first)
	case len(r.arguments) == 1 && r.index == 0 && isAmong(r.name, unchanging...):
		return f.loadValues(first)
	case r.pkg == "unstructured" && startsWith(r.name, "Nested"):
		return f.nested(r)
	case isDecoder(r.name) && r.index == 0 && hasMethod(r.typ, "GetObjectKind"):
		return f.filled(r.call, r.in)
	case isAmong(r.name, "Get", "List") && r.index == 0 && !holdsErrors(r.typ) && holdsObjects(r.typ):
		return certain(read{origin: sibling})
	case len(r.arguments) > 1 || len(only[read](first)) == 0:
		return nil
	case typeName(t) == "ResourceList" && typeName(r.typ) == "Quantity":
		name := strings.Replace(strings.ToLower(r.name), "storageephemeral", "ephemeral-storage", 1)
		return f.lookup(first, certain(text(name)), t)
	case startsWith(r.name, "Get") && len(r.name) > len("Get"):
		return f.got(first, lowerFirst(strings.TrimPrefix(r.name, "Get")))
	}
	return nil
}

// unchanging are functions that return their one argument in another shape.
var unchanging = []string{
	"To", "ToPtr", "FromPtr", "Clone", "String", "AsDec", "Value", "IntValue", "UnstructuredContent", "Accessor",
	"ToUnstructured", "Marshal",
}

func holdsObjects(t types.Type) bool {
	if list, ok := t.Underlying().(*types.Slice); ok {
		t = list.Elem()
	}
	return hasMethod(t, "GetObjectKind")
}

// loadValues returns what is in those variables that are assigned as a whole, and the other terms as they are.
func (f *Finder) loadValues(terms []term) []term {
	return f.each(terms, func(m meaning) []term {
		c, ok := m.(*cell)
		if ok && slices.ContainsFunc(f.writesTo(c), func(w write) bool { return startsAs(c.path(), w.path) }) {
			return f.load(certain(c))
		}
		return certain(m)
	})
}

var metadata = []string{
	"name", "generateName", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp",
	"deletionTimestamp", "deletionGracePeriodSeconds", "labels", "annotations", "ownerReferences", "finalizers",
}

// got returns what a getter of an object's metadata returns, or nil for any other.
func (f *Finder) got(objects []term, name string) []term {
	return f.each(objects, func(m meaning) []term {
		object, ok := m.(read)
		if ok && !strings.HasSuffix(object.path, "metadata") {
			object = object.child("metadata")
		}

		switch {
		case ok && name == "objectMeta":
			return certain(object)
		case ok && slices.Contains(metadata, name):
			return certain(object.child(name))
		}
		return nil
	})
}

// nested returns what unstructured.NestedString and its like do: a field, whether it is there, and an error.
func (f *Finder) nested(r *result) []term {
	field := r.arguments[0]
	for _, names := range only[*cell](r.arguments[len(r.arguments)-1]) {
		for _, w := range f.writesTo(names) {
			field = f.lookup(field, f.written(w), argumentsOf(r.call)[0].Type())
		}
	}

	switch {
	case r.index == 0:
		return field
	case holdsErrors(r.typ):
		return unknown
	}
	return []term{{flag(true), f.present(field, true)}, {flag(false), f.present(field, false)}}
}

// resultPart returns a part of what a library makes. A collection has the items of those that it is made of.
func (f *Finder) resultPart(r *result, s selector) []term {
	if s.owner != nil {
		if s.variable().Embedded() {
			return certain(r)
		}
		return f.derive(s.variable().Name(), s.variable().Type(), certain(r))
	}
	if r.call == nil || holdsErrors(r.typ) {
		return f.derive("", r.typ, certain(r))
	}

	terms := certain(f.cellOf(cellKey{root: ref{r.call, r.in}}))
	terms = f.part(terms, s)

	callbacks := f.callbacks(r.call, r.in)
	if len(callbacks) > 0 && strings.Contains(r.name, "Map") {
		return append(terms, f.addresses(f.returned(callbacks[0], 0))...)
	}

	isMade := len(r.arguments) == 0
	for i, argument := range argumentsOf(r.call) {
		switch t := argument.Type(); {
		case isMap(t) && !strings.Contains(r.name, "Values") && (r.name != "Assign" || s == aKey):
			terms, isMade = append(terms, f.part(r.arguments[i], aKey)...), true
		case isCollection(t) || isFunction(t) && len(callbacks) == 0 || i == 0 && hasMethod(t, "Has"):
			terms, isMade = append(terms, f.part(r.arguments[i], anItem)...), true
		}
		if isMade && isAmong(r.name, "Difference", "Intersection", "Delete", "Without") {
			break
		}
	}

	switch {
	case !isMade:
		return f.derive("", r.typ, certain(r))
	case len(callbacks) > 0 && isAmong(r.name, "Filter", "Reject", "DeleteFunc"):
		return f.given(f.truth(f.returned(callbacks[0], 0), r.name == "Filter"), terms)
	}
	return terms
}

// addresses leaves out the cells among values, which a load would look into.
func (f *Finder) addresses(values []term) []term {
	return f.each(values, func(m meaning) []term {
		if _, ok := m.(*cell); ok {
			return f.derive("", types.Typ[types.Invalid], certain(m))
		}
		return certain(m)
	})
}
