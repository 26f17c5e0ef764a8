package routes

import (
	"go/types"
	"time"

	"golang.org/x/tools/go/ssa"
)

// term is one thing that a value may be.
type term struct {
	is meaning
	// when is the condition under which it is that.
	when *formula
}

// meaning is a [read], a constant, a [*cell], a [*heap], a [*result], a [closure], a [verdict] or [opaque].
type meaning interface{ isMeaning() }

// The constants. null is nil, and blank the zero value of a struct.
type (
	text   string
	number int64
	span   time.Duration
	flag   bool
	null   struct{}
	blank  struct{}
)

// opaque is a value that has nothing to do with the request, as far as is known.
type opaque struct{}

// closure is a function as a value. made is nil if it has no free variables, or they are not known.
type closure struct {
	function *ssa.Function
	made     *ssa.MakeClosure
	in       *frame
}

// verdict is a comparison, a negation or the ok of a lookup. It is worked out once it is known which truth is wanted.
type verdict ref

// result is what a library's function or an operator makes of its arguments.
type result struct {
	// pkg and name are the function's. A step that tells nothing, such as taking a part of a text, has no name.
	pkg, name string
	arguments [][]term
	typ       types.Type
	// call is nil for an operator. index is the result's among those of the call.
	call  *ssa.Call
	in    *frame
	index int
}

// The operators that Go has no token for. Of the first two, pkg is the function that tests the same.
const (
	slicing   = "[:]"
	character = "[]"
	// counting is how often a key has been seen.
	counting = "++"
)

func (text) isMeaning()    {}
func (number) isMeaning()  {}
func (span) isMeaning()    {}
func (flag) isMeaning()    {}
func (null) isMeaning()    {}
func (blank) isMeaning()   {}
func (opaque) isMeaning()  {}
func (closure) isMeaning() {}
func (verdict) isMeaning() {}
func (read) isMeaning()    {}
func (*result) isMeaning() {}
func (*cell) isMeaning()   {}
func (*heap) isMeaning()   {}

var unknown = certain(opaque{})

func certain(m meaning) []term { return []term{{m, always}} }

func isConstant(m meaning) bool {
	switch m.(type) {
	case text, number, span, flag, null, blank:
		return true
	}
	return false
}

func isZero(m meaning) bool {
	return m == text("") || m == number(0) || m == flag(false) || m == null{} || m == blank{}
}

// only returns the meanings of one sort.
func only[M meaning](terms []term) []M {
	var found []M
	for _, t := range terms {
		if m, ok := t.is.(M); ok {
			found = append(found, m)
		}
	}
	return found
}

// A table may have many constants or functions, and they cost little.
const maxTerms, maxConstants = 16, 256

// distinct makes one term of those with the same meaning, and drops those that cannot be or are too many.
func (f *Finder) distinct(terms []term) []term {
	var kept []term
	at, others := map[meaning]int{}, 0

	for _, t := range terms {
		i, isKnown := at[t.is]
		_, isFunction := t.is.(closure)
		isCheap := isFunction || isConstant(t.is)

		switch {
		case t.when == never:
		case isKnown:
			kept[i].when = f.anyOf(kept[i].when, t.when)
		case isCheap && len(kept) < maxConstants || !isCheap && others < maxTerms:
			at[t.is], kept = len(kept), append(kept, t)
			if !isCheap {
				others++
			}
		}
	}
	return kept
}

// given returns terms that hold under a further condition.
func (f *Finder) given(when *formula, terms []term) []term {
	narrowed := make([]term, len(terms))
	for i, t := range terms {
		narrowed[i] = term{t.is, f.allOf(when, t.when)}
	}
	return narrowed
}

// each returns all that a step makes of any of the terms.
func (f *Finder) each(terms []term, next func(meaning) []term) []term {
	f.begin()
	defer f.end()

	var found []term
	for _, t := range terms {
		f.steps++
		found = append(found, f.given(t.when, next(t.is))...)
	}
	return f.distinct(found)
}

// either returns the condition that a value is one of its terms, and that this passes a test.
func (f *Finder) either(terms []term, test func(meaning) *formula) *formula {
	if len(terms) == 0 {
		return free
	}

	f.begin()
	defer f.end()

	ways := make([]*formula, len(terms))
	for i, t := range terms {
		f.steps++

		// How a value came to be one of which nothing is known leads nowhere.
		if ways[i] = test(t.is); ways[i] != free {
			ways[i] = f.allOf(t.when, ways[i])
		}
	}
	return f.anyOf(ways...)
}

// derive returns the result of an operator.
func (f *Finder) derive(name string, t types.Type, arguments ...[]term) []term {
	return certain(&result{name: name, typ: t, arguments: arguments})
}
