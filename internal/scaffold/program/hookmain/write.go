package hookmain

import (
	"go/ast"
	"go/types"

	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// piece is a step as the new main has it.
type piece struct {
	step *step
	text string
	// zeros declare the variables that it reads, and that no step gives a value.
	zeros []string
	// copies are the declarations that it is the first to need.
	copies      []string
	copiedLines int

	// mentions are the names of packages' objects, and of methods, that are left in it.
	mentions []ast.Node
	// effectsNow leaves out those of what it only hands on.
	effects, effectsNow code.Effect
	usesManager         bool
	// obstacle says why it cannot be written.
	obstacle string
}

// writer writes the kept steps of a slice, and notes what they read.
type writer struct {
	*slice
	*names
	pieces []*piece
	// manager gives the manager its scheme. It is among the pieces, where the manager is made, and is nil if none is.
	manager *piece

	reads map[code.Place]*step
	// declared has the variables that the new main has so far, and the objects that it has copied.
	declared map[types.Object]bool
	// unset has the variables that have their zero value, and copied the variables that are not the operator's own.
	unset, copied []types.Object
}

func write(s *slice) *writer {
	w := &writer{slice: s, names: newNames(), reads: map[code.Place]*step{}, declared: map[types.Object]bool{}}

	for _, step := range s.kept() {
		p := &piece{step: step}
		p.text = rewriter{w, p, step.node, false}.step()

		if p.usesManager && w.manager == nil {
			w.writeManager()
		}
		w.pieces = append(w.pieces, p)
	}

	if w.manager == nil && s.wanted == code.Registers {
		w.writeManager()
	}
	return w
}

// read notes that the piece reads a place.
func (r rewriter) read(place code.Place) {
	if first := r.writer.reads[place]; first == nil || r.sake[first] != nil {
		r.writer.reads[place] = r.piece.step
	}
}

func (w *writer) writeManager() {
	w.manager = &piece{step: w.scheme}
	if _, isRefused := w.refused[w.scheme]; w.scheme.node != nil && !isRefused {
		w.manager.text = rewriter{w, w.manager, w.scheme.node, false}.text(w.scheme.node)
	}
	w.pieces = append(w.pieces, w.manager)
}

// served returns what the pieces name for the webhooks' sake. A scheme names every
// version of every kind, whose code runs only where versions are converted.
func (w *writer) served() []ast.Node {
	var nodes []ast.Node
	for _, p := range w.pieces {
		if w.Converts || p != w.manager && !w.buildsScheme(p.step) {
			nodes = append(nodes, p.mentions...)
		}
	}
	return nodes
}
