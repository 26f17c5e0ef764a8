package routes

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// formula is a condition on the request: one test, all of its parts, or any of them. Equal ones are the same pointer.
type formula struct {
	id    int
	test  *test
	parts []*formula
	isAll bool
	// size is the number of its tests.
	size int
}

type test struct {
	gosource.Test
	origin origin
	kind   string
	// isFlag says that it holds an optional boolean against "true" or "false".
	isFlag bool
}

var (
	always = &formula{id: -1}
	never  = &formula{id: -2}
	// free is a condition that the request has no known bearing on. It gives way to whatever it is joined with.
	free = &formula{id: -3}
)

// maxSize is the most tests that a formula has. One that would have more loses its largest parts.
const maxSize = 48

// formulas makes each formula once.
type formulas struct {
	byKey     map[string]*formula
	negations map[*formula]*formula
}

func newFormulas() *formulas {
	return &formulas{
		byKey:     map[string]*formula{},
		negations: map[*formula]*formula{always: never, never: always, free: free},
	}
}

func (fs *formulas) intern(key string, made formula) *formula {
	if fs.byKey[key] == nil {
		made.id = len(fs.byKey)
		fs.byKey[key] = &made
	}
	return fs.byKey[key]
}

func (fs *formulas) leaf(t test) *formula {
	key, _ := json.Marshal(t.Test) // plain data always marshals
	return fs.intern(t.kind+strconv.Itoa(int(t.origin))+string(key), formula{test: &t, size: 1})
}

// conjuncts returns the formulas that must all hold for one to.
func (x *formula) conjuncts() []*formula {
	switch {
	case x.isAll:
		return x.parts
	case x == always || x == free:
		return nil
	}
	return []*formula{x}
}

// disjuncts returns the formulas of which one must hold for one to.
func (x *formula) disjuncts() []*formula {
	switch {
	case x.parts != nil && !x.isAll:
		return x.parts
	case x == never || x == free:
		return nil
	}
	return []*formula{x}
}

func (fs *formulas) allOf(xs ...*formula) *formula {
	var parts []*formula
	for _, x := range xs {
		parts = append(parts, x.conjuncts()...)
	}

	switch {
	case slices.Contains(parts, never):
		return never
	case len(parts) == 0 && slices.Contains(xs, free):
		return free
	case len(parts) == 0:
		return always
	}
	return fs.join(lists.Distinct(parts), true)
}

func (fs *formulas) anyOf(xs ...*formula) *formula {
	var parts []*formula
	for _, x := range xs {
		parts = append(parts, x.disjuncts()...)
	}
	parts = lists.Distinct(parts)

	switch {
	case slices.Contains(parts, always):
		return always
	case len(parts) == 0 && slices.Contains(xs, free):
		return free
	case len(parts) == 0:
		return never
	case len(parts) == 1:
		return parts[0]
	}

	// What all of them need is taken out.
	shared := lists.Filter(parts[0].conjuncts(), func(c *formula) bool {
		return !slices.ContainsFunc(parts, func(part *formula) bool { return !slices.Contains(part.conjuncts(), c) })
	})
	if len(shared) > 0 {
		rests := lists.Map(parts, func(part *formula) *formula { return fs.without(part, shared) })
		return fs.allOf(append(shared, fs.anyOf(rests...))...)
	}

	// Beside a, `not a and b` is b.
	for i, part := range parts {
		others := slices.Delete(slices.Clone(parts), i, i+1)
		if part.test == nil || part.test.Want == gosource.Unknown {
			continue
		}

		rests := lists.Map(others, func(other *formula) *formula {
			return fs.without(other, lists.Filter(other.conjuncts(), func(c *formula) bool {
				return slices.Contains(c.disjuncts(), fs.not(part))
			}))
		})
		if !slices.Equal(rests, others) {
			return fs.anyOf(slices.Insert(rests, i, part)...)
		}
	}
	return fs.join(parts, false)
}

func (fs *formulas) without(x *formula, conjuncts []*formula) *formula {
	kept := lists.Filter(x.conjuncts(), func(c *formula) bool { return !slices.Contains(conjuncts, c) })
	if len(kept) == len(x.conjuncts()) {
		return x
	}
	return fs.allOf(kept...)
}

func (fs *formulas) join(parts []*formula, isAll bool) *formula {
	if len(parts) == 1 {
		return parts[0]
	}

	made, key := formula{parts: parts, isAll: isAll}, strconv.AppendBool(nil, isAll)
	for _, part := range parts {
		made.size += part.size
		key = strconv.AppendInt(append(key, ' '), int64(part.id), 36)
	}
	if made.size > maxSize {
		largest := slices.MaxFunc(parts, func(a, b *formula) int { return a.size - b.size })
		return fs.join(lists.Filter(parts, func(part *formula) bool { return part != largest }), isAll)
	}
	return fs.intern(string(key), made)
}

func (x *formula) leaves() []*formula {
	if x.test != nil {
		return []*formula{x}
	}

	var leaves []*formula
	for _, part := range x.parts {
		leaves = append(leaves, part.leaves()...)
	}
	return leaves
}

var opposites = map[gosource.Want]gosource.Want{
	gosource.Set: gosource.Unset, gosource.Unset: gosource.Set,
	gosource.Equal: gosource.Unequal, gosource.Unequal: gosource.Equal,
	gosource.Above: gosource.Below, gosource.Below: gosource.Above,
	gosource.Match: gosource.Mismatch, gosource.Mismatch: gosource.Match,
	gosource.Valid: gosource.Invalid, gosource.Invalid: gosource.Valid,
}

// wanting returns a want, or its opposite.
func wanting(want gosource.Want, truth bool) gosource.Want {
	if truth {
		return want
	}
	return opposites[want]
}

func (fs *formulas) not(x *formula) *formula {
	if known := fs.negations[x]; known != nil {
		return known
	}

	switch {
	case x.test != nil:
		t := *x.test
		t.Want = opposites[t.Want]
		fs.negations[x] = fs.leaf(t)
	case x.isAll:
		fs.negations[x] = fs.anyOf(lists.Map(x.parts, fs.not)...)
	case x.isVague():
		fs.negations[x] = x
	default:
		fs.negations[x] = fs.allOf(lists.Map(x.parts, fs.not)...)
	}
	return fs.negations[x]
}

// isVague reports whether a formula says only that some fields are read.
func (x *formula) isVague() bool {
	return !slices.ContainsFunc(x.leaves(), func(leaf *formula) bool { return leaf.test.Want != gosource.Unknown })
}

// having returns a formula, or its negation.
func (fs *formulas) having(x *formula, truth bool) *formula {
	if truth {
		return x
	}
	return fs.not(x)
}

func decided(truth bool) *formula {
	if truth {
		return always
	}
	return never
}
