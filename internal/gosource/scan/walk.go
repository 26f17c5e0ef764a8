package scan

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// walk follows one value back to its origins.
type walk struct {
	*flow
	origins
	// seen are the values that were followed back, and filled those whose contents were.
	seen, filled map[step]bool
	entries      map[*ssa.Function]int
}

// step is a value on the way back.
type step struct {
	ref
	// user takes the value. If start-up made it, entry is where a request gets hold of it.
	user, entry ssa.Instruction
	// checked and gathered are what a foreign error would have, were this one.
	checked  ssa.Instruction
	gathered bool
	// key is the constant under which it is looked up in a map, or "".
	key string
}

func (s step) to(value ssa.Value, user ssa.Instruction) step {
	s.value, s.user = value, user
	return s
}

func (s step) in(f *frame) step {
	s.frame = f
	return s
}

// from goes on from one step to the next.
func (w *walk) from(last, next step) {
	if next.entry == nil && !w.reached[next.user.Parent()] {
		next.entry = last.user
	}
	if next.entry == nil && w.counts(next.user.Parent()) && isChecked(next.value, next.user.Block()) {
		next.checked = next.user
	}
	w.expand(next)
}

func (w *walk) operand(s step, value ssa.Value) { w.from(s, s.to(value, s.value.(ssa.Instruction))) }

// expand notes what a step's value is, or goes on to the values that it is made of.
func (w *walk) expand(s step) {
	// Constants and globals are placed by their users. Any other value need be followed only once.
	key := s
	if !is[*ssa.Const](s.value) && !is[*ssa.Global](s.value) {
		key.user = nil
	}
	w.steps++
	if w.seen[key] || w.steps > maxSteps || w.isCanceled() {
		return
	}
	w.seen[key] = true

	if w.made(s) {
		return
	}

	switch v := s.value.(type) {
	case *ssa.Const:
		w.optional = w.optional || isBlank(v)
		if isBool(v, true) || isBool(v, false) {
			w.verdicts[verdict{w.writer(s).Block(), isBool(v, true)}] = w.writer(s)
		}
	case *ssa.Phi:
		for i, edge := range v.Edges {
			w.from(s, s.to(edge, lastOf(v.Block().Preds[i])))
		}
	case *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType, *ssa.Convert, *ssa.TypeAssert, *ssa.Slice,
		*ssa.Index, *ssa.IndexAddr, *ssa.Next:
		w.operand(s, *v.(ssa.Instruction).Operands(nil)[0])
	case *ssa.Range:
		s.key = ""
		w.operand(s, v.X)
	case *ssa.Lookup:
		s.key = exactly(v.Index)
		w.operand(s, v.X)
	case *ssa.Extract:
		w.extract(s, v)
	case *ssa.Call:
		w.result(s, v, 0)
	case *ssa.UnOp:
		w.unary(s, v)
	case *ssa.Field:
		w.field(s, v.X, v.Field)
	case *ssa.FieldAddr:
		w.field(s, v.X, v.Field)
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan:
		w.contents(s, uses(v))
	case *ssa.Global:
		w.global(s, v)
	case *ssa.Parameter:
		w.parameter(s, v)
	case *ssa.FreeVar:
		for _, closure := range w.closures[v.Parent()] {
			w.from(s, s.to(closure.Bindings[slices.Index(v.Parent().FreeVars, v)], closure).in(nil))
		}
	case *ssa.MakeClosure, *ssa.Function:
		w.returned(s, functionOf(v), nil, -1)
		w.yielded(s, functionOf(v))
	default:
		w.opaque = true
	}
}

func (w *walk) extract(s step, part *ssa.Extract) {
	switch tuple := part.Tuple.(type) {
	case *ssa.Call:
		w.result(s, tuple, part.Index)
	case *ssa.Select:
		// What is received comes after the case's number and a flag.
		receipts := lists.Filter(tuple.States, func(state *ssa.SelectState) bool { return state.Send == nil })
		if part.Index >= 2 {
			w.operand(s, receipts[part.Index-2].Chan)
		}
	default:
		w.operand(s, tuple)
	}
}

func (w *walk) unary(s step, v *ssa.UnOp) {
	variable, isLocal := v.X.(*ssa.Alloc)
	switch {
	case v.Op == token.MUL && isLocal && literalOf(variable) == nil:
		w.contents(s.to(variable, v), usesBefore(variable, v))
	case v.Op == token.MUL || v.Op == token.ARROW:
		w.operand(s, v.X)
	default:
		w.opaque = true
	}
}

func (w *walk) parameter(s step, parameter *ssa.Parameter) {
	if s.frame != nil {
		w.from(s, s.to(argumentFor(s.frame.call, parameter), s.frame.call).in(s.frame.up))
		return
	}

	callers := w.reachedCallers(parameter.Parent())
	w.opaque = w.opaque || len(callers) == 0
	for _, call := range callers {
		w.from(s, s.to(argumentFor(call, parameter), call))
	}
}

func (f *flow) newWalk() *walk {
	return &walk{
		flow:    f,
		origins: origins{verdicts: map[verdict]ssa.Instruction{}},
		seen:    map[step]bool{},
		filled:  map[step]bool{},
		entries: map[*ssa.Function]int{},
	}
}
