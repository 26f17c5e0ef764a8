package scan

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// contents follows all that these uses put into a variable or a collection, which is the step's value.
func (w *walk) contents(s step, users []ssa.Instruction) {
	holder := s.value
	w.optional, w.indirect = true, true

	put := func(item step) {
		if w.carries(item.value.Type()) || is[*ssa.Const](item.value) {
			w.from(s, item)
		}
	}

	for _, use := range users {
		switch u := use.(type) {
		case *ssa.Store:
			if u.Addr == holder {
				put(s.to(u.Val, u))
			}
		case *ssa.MapUpdate:
			if key := exactly(u.Key); u.Map == holder && (key == s.key || key == "" || s.key == "") {
				item := s.to(u.Value, u)
				item.key = ""
				put(item)
			}
		case *ssa.Send:
			put(s.to(u.X, u))
		case *ssa.Select:
			for _, state := range u.States {
				if state.Chan == holder && state.Send != nil {
					put(s.to(state.Send, u))
				}
			}
		case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Slice, *ssa.ChangeType, *ssa.MakeInterface, *ssa.Phi:
			w.alias(s, use.(ssa.Value), s.frame)
		case *ssa.UnOp:
			if u.Op == token.MUL && element(u.Type()) != nil {
				w.alias(s, u, s.frame)
			}
		case *ssa.MakeClosure:
			w.alias(s, u.Fn.(*ssa.Function).FreeVars[slices.Index(u.Bindings, holder)], nil)
		case ssa.CallInstruction:
			w.lent(s, u)
		}
	}
}

// alias follows what is put into the step's value under another name.
func (w *walk) alias(s step, other ssa.Value, in *frame) {
	s.ref = ref{other, in}

	key := s
	key.user = nil
	if !w.filled[key] {
		w.filled[key] = true
		w.contents(s, uses(other))
	}
}

// lent follows what a call puts into the step's value.
func (w *walk) lent(s step, call ssa.CallInstruction) {
	arguments := argumentsOf(call)
	at := slices.Index(arguments, s.value)
	if at < 0 {
		return
	}
	for _, callee := range w.callees[call] {
		w.alias(s, callee.Params[at], w.descend(s.frame, call, callee))
	}

	switch from, name := calledName(call); {
	case from == "errors" && name == "As" && at == 1:
		w.from(s, s.to(arguments[0], call))
	case len(w.callees[call]) == 0 && isPointerToErrors(s.value.Type()): // as in multierr.AppendInto(&all, err)
		for _, argument := range arguments {
			if argument != s.value && holdsErrors(argument.Type()) {
				w.from(s, s.to(argument, call))
			}
		}
	case at > 0 || !isBuffer(unboxed(s.value).Type()):
	case from == "fmt" && call.Value() != nil:
		w.from(s, s.to(call.Value(), call))
	default:
		if nameOf(s.value.Type()) == "sync.Map" {
			arguments = arguments[1:] // its keys are not given back
		}
		for _, argument := range arguments[min(1, len(arguments)):] {
			if w.carries(argument.Type()) {
				w.from(s, s.to(argument, call))
			}
		}
	}
}

func isPointerToErrors(t types.Type) bool {
	return lang.Pointee(t) != t && holdsErrors(lang.Pointee(t))
}

// usesBefore returns a variable's uses, without the stores whose value cannot be there when it is loaded.
func usesBefore(variable *ssa.Alloc, load *ssa.UnOp) []ssa.Instruction {
	isStore := func(i ssa.Instruction) bool {
		store, ok := i.(*ssa.Store)
		return ok && store.Addr == variable
	}
	found := lists.Filter(uses(variable), func(use ssa.Instruction) bool { return !isStore(use) })

	seen := map[*ssa.BasicBlock]bool{}
	var search func(block *ssa.BasicBlock, end int)
	search = func(block *ssa.BasicBlock, end int) {
		for _, instruction := range slices.Backward(block.Instrs[:end]) {
			if isStore(instruction) {
				found = append(found, instruction)
				return
			}
		}
		for _, before := range block.Preds {
			if !seen[before] {
				seen[before] = true
				search(before, len(before.Instrs))
			}
		}
	}

	search(load.Block(), slices.Index(load.Block().Instrs, ssa.Instruction(load)))
	return found
}

// field follows a struct's field. One of the program's own holds whatever is put in that field of any such struct.
func (w *walk) field(s step, holder ssa.Value, index int) {
	t := holder.Type()
	field, tag := fieldOf(t, index)
	isTold := holdsErrors(field.Type()) || slices.Contains([]string{"message", "reason", "causes"}, keyOf(t, index))
	isDecoded := (w.decoded[field] || tag != "" && !w.isWritten(field)) && !isTold

	switch {
	case isError(t) || isStatus(t) && !w.declares(field) || isCause(t) && isTold:
		w.operand(s, holder)
	case !w.declares(field) || isDecoded || isCause(t):
		w.opaque = true
	default:
		w.records(s, holder, field)
	}
}

func (a *admission) isWritten(field *types.Var) bool {
	return slices.ContainsFunc(a.fields[field], func(address *ssa.FieldAddr) bool {
		return a.reached[address.Parent()] && literalOf(address.X) != nil &&
			slices.ContainsFunc(uses(address), func(use ssa.Instruction) bool { return is[*ssa.Store](use) })
	})
}

func (w *walk) global(s step, global *ssa.Global) {
	if w.declares(global.Object()) {
		w.contents(s.in(nil), w.globals[global])
		return
	}

	if isError(lang.Pointee(global.Type())) {
		name := literal(global.Pkg.Pkg.Name() + "." + global.Name()).asAside()
		w.sites = append(w.sites, w.moved(&site{maker: maker{text: name}}, s.user))
	} else {
		w.opaque = true
	}
}
