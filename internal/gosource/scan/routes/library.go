package routes

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
)

// isLibrarys reports whether a cell is in a variable of a package whose code is not at hand.
func isLibrarys(c *cell) bool {
	global, ok := c.root.value.(*ssa.Global)
	return ok && global.Pkg.Func("init").Blocks == nil
}

// declared returns what is in a library's variable, or in a part of it, as far as its declaration tells.
func (f *Finder) declared(c *cell) []term {
	t, field := lang.Pointee(c.root.value.Type()), ""
	for _, s := range c.path() {
		collection, isList := t.Underlying().(interface{ Elem() types.Type })
		entries, isMap := t.Underlying().(*types.Map)

		switch {
		case s.owner != nil:
			t, field = s.variable().Type(), s.variable().Name()
		case isMap && s == aKey:
			t = entries.Key()
		case isList:
			t = collection.Elem()
		}
	}

	isPattern := typeName(t) == "Regexp"
	switch {
	case is[*types.Struct](t) || isCollection(t):
		return certain(c)
	case !isPattern && !is[*types.Basic](t):
		return unknown
	}

	var terms []term
	for _, value := range f.Initial(c.root.value.(*ssa.Global).Object(), field, slices.Contains(c.path(), aKey)) {
		terms = append(terms, term{constantOf(ssa.NewConst(value, t)), always})
	}

	switch {
	case len(terms) == 0:
		return unknown
	case isPattern:
		return certain(&result{pkg: "regexp", name: "Compile", typ: t, arguments: [][]term{terms}})
	}

	// It may have been changed since.
	if c.parent == nil {
		terms = append(terms, unknown...)
	}
	return f.distinct(terms)
}
