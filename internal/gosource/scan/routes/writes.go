package routes

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// maxAliases is how many values that point into one cell are followed.
const maxAliases = 2_000

// search follows the values that point into a cell, to find what writes to it.
type search struct {
	*Finder
	root *cell
	seen map[ref]bool
}

// writesTo returns the writes to any part of a cell's root.
func (f *Finder) writesTo(c *cell) []write {
	root := f.cellOf(cellKey{root: c.root})
	if root.isSought {
		return root.writes
	}
	root.isSought = true

	s := search{f, root, map[ref]bool{}}
	global, ok := c.root.value.(*ssa.Global)
	if !ok {
		s.follow(c.root, nil)
		return root.writes
	}

	// Only start-up fills a package's tables.
	for _, use := range f.Globals[global] {
		if startsWith(use.Parent().Name(), "init", "main") {
			s.use(use, ref{global, f.looseFrame(use.Parent())}, nil)
		}
	}
	return root.writes
}

func (s search) follow(alias ref, path []selector) {
	if s.seen[alias] || len(s.seen) > maxAliases || alias.value.Referrers() == nil {
		return
	}
	s.seen[alias] = true
	s.steps++

	for _, use := range *alias.value.Referrers() {
		s.use(use, alias, slices.Clip(path))
	}
}

func (s search) add(w write) { s.root.writes = append(s.root.writes, w) }

func (s search) use(use ssa.Instruction, alias ref, path []selector) {
	switch u := use.(type) {
	case *ssa.Store:
		if u.Addr == alias.value {
			s.add(write{path: path, at: u, in: alias.in, value: u.Val})
		}
	case *ssa.MapUpdate:
		if u.Map == alias.value {
			s.add(write{path: append(path, aKey), at: u, in: alias.in, value: u.Key})
			s.add(write{path: append(path, anItem), at: u, in: alias.in, value: u.Value, key: u.Key})
		}
	case *ssa.FieldAddr:
		s.follow(alias.to(u), append(path, fieldAt(u.X.Type(), u.Field)))
	case *ssa.IndexAddr:
		s.follow(alias.to(u), append(path, itemAt(u, u.Index, alias.in)))
	case *ssa.Lookup:
		if u.X == alias.value && isMap(u.Type()) {
			s.follow(alias.to(u), append(path, anItem))
		}
	case *ssa.TypeAssert, *ssa.Slice, *ssa.ChangeType, *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.Phi:
		s.follow(alias.to(u.(ssa.Value)), path)
	case *ssa.UnOp:
		// What is written through a variable that holds a map or a pointer counts as written to a part of it.
		if t := u.Type(); u.Op == token.MUL && (isMap(t) || is[*types.Pointer](t) && !isAsGiven(t)) {
			s.follow(alias.to(u), path)
		}
	case *ssa.MakeClosure:
		c := closure{u.Fn.(*ssa.Function), u, alias.in}
		variable := c.function.FreeVars[slices.Index(u.Bindings, alias.value)]
		s.follow(ref{variable, s.frameOf(frameKey{function: c.function, closure: c})}, path)
	case *ssa.Return:
		if call, ok := alias.in.call.(*ssa.Call); ok && !alias.in.isCallback {
			s.returned(ref{call, alias.in.up}, slices.Index(u.Results, alias.value), path)
		}
	case *ssa.Call:
		s.passed(u, alias, path)
	}
}

// returned follows a cell out of a call, as one of its results.
func (s search) returned(call ref, index int, path []selector) {
	if !is[*types.Tuple](call.value.Type()) {
		s.follow(call, path)
		return
	}

	for _, use := range *call.value.Referrers() {
		if part, ok := use.(*ssa.Extract); ok && part.Index == index {
			s.follow(call.to(part), path)
		}
	}
}

// isAsGiven reports whether a type is an object of the API. It is taken as it came, whatever the program does to it.
func isAsGiven(t types.Type) bool { return isTagged(t) && !strings.HasSuffix(typeName(t), "List") }

// passed follows a cell into a call.
func (s search) passed(call *ssa.Call, alias ref, path []selector) {
	arguments := argumentsOf(call)
	at := slices.Index(arguments, alias.value)
	if at < 0 {
		return
	}

	switch _, name := calledName(call); {
	case startsWith(name, "DeepCopy") && len(arguments) == 1:
		s.follow(alias.to(call), path)
	case len(s.Callees[call]) > 0:
		// Its own functions may decode into an object, but nothing else that they do to one counts.
		if isAsGiven(alias.value.Type()) && s.root.writes != nil {
			return
		}
		for _, below := range s.called(call, alias.in) {
			s.follow(ref{below.function.Params[at], below}, path)
		}
	case at == 0 && len(arguments) > 1 && isAmong(name, "Insert", "Add", "Put", "Store", "LoadOrStore"):
		w := write{at: call, in: alias.in, value: arguments[1], isSpread: call.Common().Signature().Variadic()}
		for _, part := range []selector{aKey, anItem} {
			w.path = append(path, part)
			s.add(w)
		}
	case at > 0 && (isDecoder(name) || isAmong(name, "Get", "List")), name == "UnmarshalJSON":
		s.add(write{path: path, at: call, in: alias.in})
	case is[*types.Pointer](alias.value.Type()) || is[*types.Interface](alias.value.Type()):
		s.root.escapes = true
	}
}

func isDecoder(name string) bool {
	return startsWith(name, "Unmarshal", "Decode", "Convert", "FromUnstructured")
}

// filled returns what a library's call puts in the variable that it is given.
func (f *Finder) filled(call *ssa.Call, in *frame) []term {
	r := ref{call, in}
	if _, ok := f.fillings[r]; !ok {
		f.fillings[r] = nil // the variable is among the arguments
		f.fillings[r] = f.filling(call, in)
	}
	return f.fillings[r]
}

func (f *Finder) filling(call *ssa.Call, in *frame) []term {
	_, name := calledName(call)
	if !isDecoder(name) {
		return certain(read{origin: sibling})
	}

	for _, argument := range argumentsOf(call) {
		if isRequest(argument.Type()) {
			return certain(read{origin: fresh})
		}

		terms := f.terms(ref{argument, in})
		if sources := only[read](terms); len(sources) > 0 && !sources[0].isText {
			return terms
		}
		if len(only[*cell](terms)) == 0 && len(f.sources(terms)) > 0 {
			return f.derive(name, argument.Type(), terms)
		}

		// A decoder may have been made of a reader of the object.
		if len(only[*result](terms)) > 0 {
			if object := f.objectIn(terms); object != nil {
				return object
			}
		}
	}

	// What is decoded while a request is served most likely comes from it.
	if in.top().isHook {
		return certain(read{origin: somewhere})
	}
	return unknown
}

// objectIn returns the whole object that is among the arguments of some results, at any depth, or nil.
func (f *Finder) objectIn(terms []term) (object []term) {
	f.visit(terms, func(m meaning, _ []*result) {
		if r, ok := m.(read); ok && r.path == "" && object == nil {
			object = certain(r)
		}
	})
	return object
}
