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
	if earlier := extended(s.value); earlier != nil {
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

	isTelling := len(joint.text.holes()) == 0 // a separator
	for _, hole := range joint.text.holes() {
		inner := w.newWalk()
		inner.from(s, s.to(hole.value, joint.at).in(hole.frame))

		if found := inner.telling(); !found.isEmpty() {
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

// extended returns the text so far, if a value adds to a variable as problems += "…" does. Otherwise it returns nil.
func extended(value ssa.Value) ssa.Value {
	first := value
	for is[*ssa.BinOp](first) && first.(*ssa.BinOp).Block() == value.(*ssa.BinOp).Block() {
		first = first.(*ssa.BinOp).X
	}

	// The variable is in memory, or else a Phi chooses between its old value and its new one.
	isKept := slices.ContainsFunc(uses(value), func(use ssa.Instruction) bool {
		if store, ok := use.(*ssa.Store); ok {
			return addressOf(first) != nil && same(store.Addr, addressOf(first))
		}
		choice, ok := use.(*ssa.Phi)
		return ok && (choice == first || slices.Contains(choice.Edges, first))
	})
	if first != value && (isKept || startsBlank(first, map[ssa.Value]bool{})) {
		return first
	}
	return nil
}

// startsBlank reports whether a text was "" before anything was added to it.
func startsBlank(value ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[value] {
		return false
	}
	seen[value] = true

	switch v := value.(type) {
	case *ssa.BinOp:
		return startsBlank(v.X, seen)
	case *ssa.Phi:
		return slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return startsBlank(edge, seen) })
	}
	return isBlank(value)
}
