package scan

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// speller works out texts.
type speller struct {
	*flow
	// fields are those of the error whose Error method is being read.
	fields map[*types.Var]ref
	// nested says that an error which is made for the message is part of it, and no rejection of its own.
	nested bool
	depth  int
}

const maxSpellingDepth = 40

// spell returns the text of a string, an error or a status.
func (s speller) spell(r ref) text {
	r = s.resolve(r)
	s.depth++
	if s.depth > maxSpellingDepth {
		return text{{shown: "%s", hole: r}}
	}

	switch v := r.value.(type) {
	case *ssa.Const:
		if constant, ok := stringOf(v); ok && !isError(v.Type()) {
			return literal(constant)
		}
		if v.IsNil() {
			return nil
		}
	case *ssa.BinOp:
		if v.Op == token.ADD && isString(v.Type()) {
			return slices.Concat(s.spell(r.to(v.X)), s.spell(r.to(v.Y)))
		}
	case *ssa.Convert:
		if element(v.X.Type()) != nil {
			return s.spell(r.to(v.X))
		}
	case *ssa.Extract:
		if call, ok := v.Tuple.(*ssa.Call); ok && v.Index == 0 && isQuoting(call) {
			return s.spell(r.to(call.Call.Args[0]))
		}
	case *ssa.Call:
		if spelled, ok := s.spellCall(v, r.frame); ok {
			return spelled
		}
	}

	if s.isSentinel(r) || s.nested && len(uses(r.value)) == 1 {
		s.nested = true
		if m, ok := s.makerOf(r); ok {
			return m.text
		}
	}
	return text{{shown: "%s", hole: r}}
}

// isSentinel reports whether a value is made while its package is initialized.
func (s speller) isSentinel(r ref) bool {
	function := r.value.Parent()
	for f := r.frame; f != nil; f = f.up {
		function = f.call.Parent()
	}
	return function != nil && function.Name() == "init" && function.Syntax() == nil
}

func (s speller) spellCall(call *ssa.Call, in *frame) (text, bool) {
	arguments := refs(argumentsOf(call), in)
	path, name := calledName(call)

	switch {
	case name == "Error" && len(arguments) == 1 && isError(arguments[0].value.Type()):
		return s.spell(arguments[0]), true
	case path == "fmt" && name == "Sprintf":
		return s.format(arguments[0], arguments[1]), true
	case path == "fmt" && (name == "Sprint" || name == "Sprintln"):
		return s.print(arguments[0]), true
	case isQuoting(call):
		return s.spell(arguments[0]), true
	case isPath(call.Type()):
		return s.path(name, arguments)
	}

	callee := call.Call.StaticCallee()
	if callee == nil || len(returnsOf(callee)) != 1 {
		return nil, false
	}
	result := ref{returnsOf(callee)[0].Results[0], s.enter(in, call, callee)}
	if !isString(call.Type()) && !s.isSentinel(result) {
		return nil, false
	}
	return s.spell(result), true
}

// isQuoting reports whether a call keeps the words of its argument, and only puts them in quotes.
func isQuoting(call *ssa.Call) bool {
	path, name := calledName(call)
	return path == "strconv" && name == "Quote" || path == "encoding/json" && name == "Marshal"
}

// resolve follows a value back for as long as it can be only one thing.
func (s speller) resolve(r ref) ref {
	for range maxSpellingDepth {
		next, ok := s.origin(r)
		if !ok {
			break
		}
		r = next
	}
	return r
}

func (s speller) origin(r ref) (ref, bool) {
	switch v := r.value.(type) {
	case *ssa.MakeInterface:
		return r.to(v.X), true
	case *ssa.ChangeInterface:
		return r.to(v.X), true
	case *ssa.ChangeType:
		return r.to(v.X), !isError(v.Type())
	case *ssa.Parameter:
		if r.frame != nil {
			return ref{argumentFor(r.frame.call, v), r.frame.up}, true
		}
	case *ssa.Field:
		field, _ := fieldOf(v.X.Type(), v.Field)
		return s.fields[field], s.fields[field].value != nil
	}

	switch address := addressOf(r.value).(type) {
	case *ssa.FieldAddr:
		field, _ := fieldOf(address.X.Type(), address.Field)
		return s.fields[field], s.fields[field].value != nil
	case *ssa.Global:
		value := onlyValue(address, s.globals[address])
		return ref{value: value}, value != nil && s.declares(address.Object())
	case *ssa.Alloc:
		value := onlyValue(address, uses(address))
		return r.to(value), value != nil
	}
	return r, false
}

// onlyValue returns what a variable is set to, if it is set once and otherwise only read.
func onlyValue(variable ssa.Value, uses []ssa.Instruction) ssa.Value {
	others := lists.Filter(uses, func(use ssa.Instruction) bool { return !is[*ssa.UnOp](use) })
	if len(others) != 1 {
		return nil
	}
	if store, ok := others[0].(*ssa.Store); ok && store.Addr == variable {
		return store.Val
	}
	return nil
}

func (s speller) items(list ref) ([]ref, bool) {
	list = s.resolve(list)
	items, ok := itemsOf(list.value)
	return refs(items, list.frame), ok
}

// itemsOf returns the items of a slice that is written out, as variadic arguments are.
func itemsOf(list ssa.Value) (items []ssa.Value, ok bool) {
	slice, ok := list.(*ssa.Slice)
	if !ok || !is[*ssa.Alloc](slice.X) {
		return nil, isBlank(list)
	}

	for _, use := range uses(slice.X) {
		if item, ok := use.(*ssa.IndexAddr); ok {
			value := onlyValue(item, uses(item))
			if value == nil {
				return nil, false
			}
			items = append(items, value)
		}
	}
	return items, true
}
