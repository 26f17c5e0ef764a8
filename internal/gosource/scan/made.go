package scan

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// made notes the sites of a value that is made on the spot, and reports whether it is one.
func (w *walk) made(s step) bool {
	m, ok := speller{flow: w.flow}.makerOf(ref{value: s.value})
	if !ok {
		return false
	}
	if earlier := accumulated(s.value); earlier != nil {
		w.operand(s, earlier)
	}

	at := w.writer(s)
	for _, found := range w.sitesOf(making{value: s.value, at: at}, nil, s.frame) {
		switch {
		case m.kind == reason && !found.text.hasWords():
			w.through(s, found)
		case !w.reached[found.at.Parent()] && s.entry != nil:
			w.sites = append(w.sites, w.moved(found, s.entry))
		case !w.counts(found.at.Parent()) && w.leave(s, found):
		default:
			w.sites = append(w.sites, found)
		}
	}
	return true
}

// writer returns the instruction at which a step's value is written.
func (w *walk) writer(s step) ssa.Instruction {
	if constant, ok := s.value.(*ssa.Const); ok && w.constants[constant] != nil {
		return w.constants[constant]
	}
	if instruction, ok := s.value.(ssa.Instruction); ok {
		return instruction
	}
	return s.user
}

// through follows the holes of a text that only joins others, as "%s: %s" does.
func (w *walk) through(s step, joint *site) {
	if w.open[joint] {
		return
	}
	w.open[joint] = true
	defer delete(w.open, joint)

	isTelling := false
	for _, hole := range joint.text.holes() {
		inner := w.newWalk()
		inner.from(s, s.to(hole.value, joint.at).in(hole.frame))

		if found := inner.telling(); len(found.sites)+len(found.foreign) > 0 {
			w.sites, w.foreign = append(w.sites, found.sites...), append(w.foreign, found.foreign...)
			isTelling = true
		}
	}
	w.opaque = w.opaque || !isTelling
}

// leave notes a site outside the patterns as a library's error, if code within them called it.
func (w *walk) leave(s step, outside *site) bool {
	for f := s.frame; f != nil && outside.kind != reason; f = f.up {
		if w.counts(f.call.Parent()) {
			to := w.fileAt(positionOf(outside.at)).owner.ImportPath
			w.foreign = append(w.foreign, foreign{f.call, to, s.checked, s.gathered})
			return true
		}
	}
	return false
}

// accumulated returns the text so far, if a value adds to one as problems += "…" does.
func accumulated(value ssa.Value) ssa.Value {
	first := leftmost(value)
	if first == value {
		return nil
	}

	isStoredBack := slices.ContainsFunc(uses(value), func(use ssa.Instruction) bool {
		store, ok := use.(*ssa.Store)
		return ok && addressOf(first) != nil && same(store.Addr, addressOf(first))
	})
	if isStoredBack || startsBlank(first, map[ssa.Value]bool{}) {
		return first
	}
	return nil
}

func leftmost(value ssa.Value) ssa.Value {
	if sum, ok := value.(*ssa.BinOp); ok {
		return leftmost(sum.X)
	}
	return value
}

func startsBlank(value ssa.Value, seen map[ssa.Value]bool) bool {
	choice, ok := value.(*ssa.Phi)
	if !ok || seen[value] {
		return false
	}
	seen[value] = true

	return slices.ContainsFunc(choice.Edges, func(edge ssa.Value) bool {
		return isBlank(edge) || startsBlank(leftmost(edge), seen)
	})
}
