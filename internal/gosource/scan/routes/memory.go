package routes

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// cell is a variable, a map or a list that the program makes, or a part of one.
type cell struct {
	cellKey
	// writes are those to any part of a root, once they have been looked for.
	writes   []write
	isSought bool
	// escapes says that a library may write to it too.
	escapes   bool
	contents  []term
	isLoading bool
}

type cellKey struct {
	root ref
	// parent is nil for the root itself.
	parent   *cell
	selector selector
}

// write is an instruction that puts something in a cell.
type write struct {
	path []selector
	at   ssa.Instruction
	in   *frame
	// value is nil for a call that fills the cell. key is that of a map's entry, or nil.
	value, key ssa.Value
	// isSpread says that value is a list of what is put in.
	isSpread bool
}

// isMember reports whether a write puts a key in a map, or an item in a library's set.
func (w write) isMember() bool {
	_, isCall := w.at.(*ssa.Call)
	return isCall && w.value != nil || slices.Contains(w.path, aKey)
}

func (f *Finder) cellOf(key cellKey) *cell {
	if f.cells[key] == nil {
		f.cells[key] = &cell{cellKey: key}
	}
	return f.cells[key]
}

func (c *cell) path() []selector {
	if c.parent == nil {
		return nil
	}
	return append(c.parent.path(), c.selector)
}

// startsAs goes by index alone, since a conversion changes a struct's type but not its fields.
func startsAs(path, start []selector) bool {
	return len(path) >= len(start) && slices.EqualFunc(path[:len(start)], start, func(a, b selector) bool {
		return a.index == b.index && (a.row == b.row || a.row == 0 || b.row == 0)
	})
}

// load returns what is at an address.
func (f *Finder) load(addresses []term) []term {
	return f.each(addresses, func(m meaning) []term {
		c, ok := m.(*cell)
		if !ok {
			return certain(m)
		}

		if c.contents == nil && !c.isLoading {
			c.isLoading = true
			c.contents = f.contents(c)
			c.isLoading = false
		}
		return c.contents
	})
}

// contents returns all that is put in a cell, or in one around it. One that is filled part by part stands for itself.
func (f *Finder) contents(c *cell) []term {
	if isLibrarys(c) {
		return f.declared(c)
	}

	var terms []term
	path := c.path()

	for _, w := range f.writesTo(c) {
		switch {
		case startsAs(path, w.path):
			values := f.written(w)

			// A variable may get the old object on a delete, and the new one otherwise.
			isOld := slices.Equal(values, certain(read{origin: old}))
			if isOld && slices.Contains(f.whenWritten(w, c).conjuncts(), f.does("DELETE")) {
				values = certain(read{origin: fresh})
			}
			for _, s := range path[len(w.path):] {
				values = f.load(f.part(values, s))
			}

			// What is put in a set often depends on what is in it already.
			if !w.isMember() {
				values = f.given(f.whenWritten(w, c), values)
			}
			terms = append(terms, values...)
		case startsAs(w.path, path):
			terms = append(terms, term{c, always})
		}
	}

	if slices.ContainsFunc(terms, func(t term) bool { return t.is == meaning(c) }) {
		terms = lists.Filter(terms, func(t term) bool { return t.is != blank{} })
	}

	_, isGlobal := c.root.value.(*ssa.Global)
	switch root := f.cellOf(cellKey{root: c.root}); {
	case c.parent != nil && c.selector.owner == nil:
	case root.escapes && len(path) == 0 && isGlobal, len(terms) == 0 && (isGlobal || root.escapes):
		terms = append(terms, unknown...)
	case len(terms) == 0:
		terms = certain(null{})
	}
	return f.distinct(terms)
}

func (f *Finder) written(w write) []term {
	switch {
	case w.value == nil:
		return f.filled(w.at.(*ssa.Call), w.in)
	case w.key != nil && isIncrement(w.value):
		return f.derive(counting, w.value.Type(), f.terms(ref{w.key, w.in}))
	case w.isSpread:
		return f.items(f.terms(ref{w.value, w.in}))
	}
	return f.terms(ref{w.value, w.in})
}

func isIncrement(value ssa.Value) bool {
	base, _ := addition(value)
	_, ok := base.(*ssa.Lookup)
	return ok && isNumber(value.Type())
}

// whenWritten returns the condition of a write, as far as it lies within the function that makes the cell.
func (f *Finder) whenWritten(w write, c *cell) *formula {
	made, ok := c.root.value.(ssa.Instruction)
	if !ok || w.in != c.root.in {
		return always
	}
	return f.since(made.Block(), w.at.Block(), w.in)
}

// stored returns what a map of the program's holds under a key. t is the type of its values.
func (f *Finder) stored(c *cell, key []term, t types.Type) []term {
	var terms, keys []term
	isFixed := len(only[text](key)) == len(key)

	for _, w := range f.entriesOf(c) {
		under := f.terms(ref{w.key, w.in})
		keys = append(keys, under...)

		// A map that copies another has under a key what the other has.
		if copied := only[read](under); isFixed && len(copied) > 0 && strings.HasSuffix(copied[0].path, "[key]") {
			copied[0].path = strings.TrimSuffix(copied[0].path, "[key]")
			terms = append(terms, f.lookup(certain(copied[0]), key, types.Typ[types.Invalid])...)
		} else if !isFixed || len(under) == 1 {
			terms = append(terms, f.given(f.among(key, under, true), f.written(w))...)
		}
	}

	if keys == nil && lang.IsBasic(t, types.IsBoolean) && isLibrarys(c) {
		keys = f.keys(certain(c))
		terms = []term{{flag(true), f.among(key, keys, true)}}
	}

	if len(keys) == 0 || isFixed && len(terms) == 0 {
		return unknown
	}
	if lang.IsBasic(t, types.IsBoolean|types.IsNumeric) || !isFixed && isString(t) {
		terms = append(terms, term{zeroOf(t), f.among(key, keys, false)})
	}
	return f.distinct(terms)
}

func zeroOf(t types.Type) meaning {
	switch {
	case isString(t):
		return text("")
	case isNumber(t):
		return number(0)
	}
	return flag(false)
}

// entriesOf returns the writes that put a value in a map.
func (f *Finder) entriesOf(c *cell) []write {
	path := append(c.path(), anItem)
	return lists.Filter(f.writesTo(c), func(w write) bool {
		return w.key != nil && len(w.path) == len(path) && startsAs(w.path, path)
	})
}

// setting returns a field of a value that could not be followed. One of the API is taken for a part of the request.
// Any other has what is put in it anywhere, such as a limit that a validator is made with.
func (f *Finder) setting(s selector) []term {
	switch {
	case s.owner != nil && isTagged(s.owner) && hasMethod(s.owner, "DeepCopyInto"):
		return certain(read{origin: somewhere}.part(s))
	case s.owner == nil || isTagged(s.owner):
		return unknown
	}

	terms := slices.Clone(unknown)
	for _, address := range f.Fields[s.variable().Origin()] {
		for _, use := range *address.Referrers() {
			if store, ok := use.(*ssa.Store); ok && store.Addr == address {
				terms = append(terms, f.terms(ref{address, f.looseFrame(store.Parent())})...)
			}
		}
	}
	return f.distinct(terms)
}
