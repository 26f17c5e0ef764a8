package routes

import (
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// step is a condition on a route. block runs only once it holds, and may be nil.
type step struct {
	*formula
	block *ssa.BasicBlock
}

// simplify returns steps that are each a test or a choice, without what the tests among them settle.
func (f *Finder) simplify(steps []step) []step {
	const maxRounds = 4

	for range maxRounds {
		steps = split(steps)

		var facts []*formula
		for _, s := range steps {
			if s.test != nil {
				facts = append(facts, s.formula)
			}
		}

		isSettled := true
		for i, s := range steps {
			if s.parts == nil {
				continue
			}
			if simpler := f.knowing(facts, s.formula); simpler != s.formula {
				steps[i].formula, isSettled = simpler, false
			}
		}
		if isSettled {
			break
		}
	}
	return split(steps)
}

// split makes a step of each conjunct, once. The last one has the block. Of very many it keeps the nearest.
func split(steps []step) []step {
	const maxGuards = 96

	var parts []step
	seen := map[*formula]bool{}
	for _, s := range steps {
		fresh := lists.Filter(s.conjuncts(), func(c *formula) bool { return !seen[c] })
		for _, c := range fresh {
			parts, seen[c] = append(parts, step{formula: c}), true
		}

		// A block further on shows that the last guard was passed, if none nearer does.
		if last := len(parts) - 1; last >= 0 && (len(fresh) > 0 || parts[last].block == nil) {
			parts[last].block = s.block
		}
	}
	return parts[max(0, len(parts)-maxGuards):]
}

// knowing returns what is left of a formula if some tests hold.
func (f *Finder) knowing(facts []*formula, x *formula) *formula {
	f.steps++

	if x.test != nil {
		switch {
		case slices.ContainsFunc(facts, func(fact *formula) bool { return settles(fact, x) }):
			return always
		case slices.ContainsFunc(facts, func(fact *formula) bool { return settles(fact, f.not(x)) }):
			return never
		}
		return x
	}

	if !x.isAll {
		return f.anyOf(lists.Map(x.parts, func(part *formula) *formula { return f.knowing(facts, part) })...)
	}

	var parts []*formula
	for _, part := range x.parts {
		parts = append(parts, f.knowing(facts, part))
		if part.test != nil {
			facts = append(slices.Clip(facts), part)
		}
	}
	return f.allOf(parts...)
}

// settles reports whether a test holds whenever a fact does.
func settles(fact, x *formula) bool {
	a, b := fact.test, x.test
	switch {
	case b.Want == gosource.Unknown:
		return false
	case fact == x:
		return true
	case !isPlain(a) || !isPlain(b) || !reflect.DeepEqual(a.Field, b.Field) || a.Want != gosource.Equal:
		return false
	case b.Want == gosource.Set:
		return len(a.Strings) > 0 && !slices.Contains(a.Strings, "")
	}

	isListed := func(s string) bool { return slices.Contains(b.Strings, s) }
	return b.Want == gosource.Unequal && len(a.Strings) > 0 && !slices.ContainsFunc(a.Strings, isListed)
}

// isPlain reports whether a test is of a field's own value.
func isPlain(t *test) bool { return t.Other == nil && t.Calls == nil && !t.OfLength }

// needs reports whether a test can only be met by giving a value to the field that another wants set, or within it.
func needs(t, set *test) bool {
	rest, isWithin := strings.CutPrefix(t.Path, set.Path)
	if set.Want != gosource.Set || !isPlain(set) || !isWithin || t.Old != set.Old || t == set {
		return false
	}

	isSame := rest == "" && slices.Equal(t.Keys, set.Keys)
	return (isSame || startsWith(rest, ".", "[")) && t.Want != gosource.Unset && t.Want != gosource.Unequal
}

// tests returns the tests of a guard. Those that are alike but for their constants make one.
func (f *Finder) tests(x *formula) []gosource.Test {
	// A test that is wanted both ways only selects among the others.
	leaves := lists.Distinct(essential(x))
	if telling := lists.Filter(leaves, func(leaf *formula) bool {
		return leaf.isVague() || !slices.Contains(leaves, f.not(leaf))
	}); len(telling) > 0 {
		leaves = telling
	}

	var all []gosource.Test
	for _, leaf := range leaves {
		t := leaf.test.told()
		at := slices.IndexFunc(all, func(other gosource.Test) bool {
			return (t.Want == gosource.Equal || t.Want == gosource.Match) && areAlike(t, other)
		})

		differs := func(other gosource.Test) bool { return differInKeys(t, other) }

		if at >= 0 {
			all[at] = merged(all[at], t)
		} else if at = slices.IndexFunc(all, differs); at >= 0 {
			all[at].Keys = lists.Distinct(slices.Concat(all[at].Keys, t.Keys))
		} else {
			all = append(all, t)
		}
	}
	return all
}

// told returns a test as a route has it, where an optional boolean is Set or Unset unless it must be false.
func (t test) told() gosource.Test {
	if isFalse := slices.Contains(t.Strings, "false"); t.isFlag && (!isFalse || t.Want == gosource.Unequal) {
		t.Want, t.Strings = wanting(gosource.Set, isFalse || t.Want == gosource.Equal), nil
	}
	return t.Test
}

// essential returns the leaves of a formula, less those that another of the same conjunction needs anyway.
func essential(x *formula) []*formula {
	if x.test != nil {
		return []*formula{x}
	}

	var leaves []*formula
	for _, part := range x.parts {
		isNeeded := x.isAll && part.test != nil && slices.ContainsFunc(x.parts, func(other *formula) bool {
			return other.test != nil && needs(other.test, part.test)
		})
		if !isNeeded {
			leaves = append(leaves, essential(part)...)
		}
	}
	return leaves
}

func areAlike(a, b gosource.Test) bool {
	a.Strings, a.Numbers, a.Patterns, a.Forms = b.Strings, b.Numbers, b.Patterns, b.Forms
	return reflect.DeepEqual(a, b)
}

func differInKeys(a, b gosource.Test) bool {
	hasKeys := a.Keys != nil && b.Keys != nil
	a.Keys = b.Keys
	return hasKeys && reflect.DeepEqual(a, b)
}

func merged(a, b gosource.Test) gosource.Test {
	a.Strings = lists.Distinct(slices.Concat(a.Strings, b.Strings))
	a.Numbers = lists.Distinct(slices.Concat(a.Numbers, b.Numbers))
	a.Patterns = lists.Distinct(slices.Concat(a.Patterns, b.Patterns))
	a.Forms = lists.Distinct(slices.Concat(a.Forms, b.Forms))
	return a
}
