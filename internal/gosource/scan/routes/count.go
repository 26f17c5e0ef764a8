package routes

import (
	"cmp"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// compareCount compares a length, a count, an index or an order with a number. It returns nil for any other value.
func (f *Finder) compareCount(a meaning, operator token.Token, n int64) *formula {
	at := func(value int64) bool { return satisfies(cmp.Compare(value, n), operator) }
	r, _ := a.(*result)
	h, _ := a.(*heap)

	switch {
	case h != nil && h.isCount:
		if len(f.sources(h.parts)) > 0 {
			return nil
		}
		return f.tally(h.additions, operator, n)
	case r == nil:
		return nil
	case r.name == "+" && len(f.sources(certain(r))) == 0:
		return f.tally(f.addends(certain(r)), operator, n)
	case r.name == character:
		return f.compareCharacter(r, operator, n)
	case r.name == counting && at(1) == at(2) && at(2) == at(n+1):
		return decided(at(1))
	case r.name == counting:
		return f.among(r.arguments[0], r.arguments[0], !at(1))
	case isAmong(r.name, "Cmp", "Compare", "CmpInt64") && len(r.arguments) == 2:
		for _, relation := range []token.Token{token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ} {
			if satisfies(-1, relation) == at(-1) && satisfies(0, relation) == at(0) && satisfies(1, relation) == at(1) {
				return f.compare(r.arguments[0], relation, r.arguments[1])
			}
		}
	case r.call != nil && startsWith(r.name, "Index", "LastIndex") && at(-1) != at(0) && len(r.arguments) == 2:
		contains := *r
		contains.name = "Contains" + r.name[strings.Index(r.name, "Index")+len("Index"):]
		return f.predicate(&contains, at(0))
	case isLength(r) && at(0) != at(1) && at(1) == at(2):
		return f.claimed(claim{r, at(1)})
	case isLength(r):
		return f.either(f.loadValues(r.arguments[0]), func(m meaning) *formula {
			if additions := f.additionsTo(m); len(additions) > 0 {
				return f.tally(additions, operator, n)
			}
			if x := f.compareParts(m, operator, n); x != nil {
				return x
			}
			return f.askAny(f.derive("len", r.typ, certain(m)), wants[operator], constants{numbers: []int64{n}})
		})
	}
	return nil
}

// compareCharacter returns the condition under which a text has a character that compares so with another.
func (f *Finder) compareCharacter(r *result, operator token.Token, n int64) *formula {
	class, want := "", gosource.Match
	switch operator {
	case token.EQL, token.NEQ:
		against := constants{strings: []string{string(rune(n))}}
		return f.askAny(certain(r), wanting(want, operator == token.EQL), against, r.pkg)
	case token.LSS, token.GEQ:
		class, want = fmt.Sprintf(`[\x00-\x{%x}]`, max(n-1, 0)), wanting(want, operator == token.LSS)
	default:
		class, want = fmt.Sprintf(`[^\x00-\x{%x}]`, max(n, 0)), wanting(want, operator == token.GTR)
	}

	anchored := map[string]string{"HasPrefix": "^" + class, "HasSuffix": class + "$"}[r.pkg]
	return f.askAny(certain(r), want, constants{patterns: []string{cmp.Or(anchored, class)}})
}

// compareParts compares with n how many parts one character splits a text into. It returns nil for any other list.
func (f *Finder) compareParts(list meaning, operator token.Token, n int64) *formula {
	const maxParts = 16

	r, ok := list.(*result)
	if !ok || r.pkg != "strings" || !isAmong(r.name, "Split", "SplitN") || n > maxParts {
		return nil
	}
	separators := only[text](r.arguments[1])
	if len(separators) != 1 || len(separators[0]) != 1 {
		return nil
	}

	return f.counted(operator, n, func(parts int64) *formula {
		limit := only[number](r.arguments[len(r.arguments)-1])
		if len(limit) == 1 && 0 < limit[0] && parts > int64(limit[0]) {
			return never
		}
		if parts <= 1 {
			return always
		}

		pattern := fmt.Sprintf(`(?:[^%[1]s]+%[1]s){%[2]d}[^%[1]s]+`, regexp.QuoteMeta(string(separators[0])), parts-1)
		return f.askAny(r.arguments[0], gosource.Match, constants{patterns: []string{pattern}})
	})
}

// addends returns the conditions under which each operand of a sum is anything but zero.
func (f *Finder) addends(terms []term) []*formula {
	if sums := only[*result](terms); len(terms) == 1 && len(sums) == 1 && sums[0].name == "+" {
		f.begin()
		defer f.end()

		return append(f.addends(sums[0].arguments[0]), f.addends(sums[0].arguments[1])...)
	}
	return []*formula{f.present(terms, true)}
}

// additionsTo returns the conditions under which the program adds to a collection of its own.
func (f *Finder) additionsTo(m meaning) []*formula {
	switch m := m.(type) {
	case *heap:
		return m.additions
	case *cell:
		return lists.Map(f.insertions(m), func(w write) *formula { return f.whenInserted(w, m) })
	}
	return nil
}

// tally returns the condition under which the number of additions that are made compares so with n.
func (f *Finder) tally(additions []*formula, operator token.Token, n int64) *formula {
	// One addition in a loop over written-out conditions is made for each that holds.
	if len(additions) == 1 && listOf(additions[0]) == nil && len(additions[0].disjuncts()) > 1 {
		additions = additions[0].disjuncts()
	}
	return f.counted(operator, n, func(least int64) *formula { return f.atLeast(additions, least) })
}

// counted returns the condition under which a count compares so with n, given that under which it reaches a number.
func (f *Finder) counted(operator token.Token, n int64, reaches func(int64) *formula) *formula {
	switch operator {
	case token.GTR:
		return reaches(n + 1)
	case token.GEQ:
		return reaches(n)
	case token.EQL:
		return f.allOf(reaches(n), f.not(reaches(n+1)))
	}
	return f.not(f.counted(lang.Negated[operator], n, reaches))
}

func (f *Finder) atLeast(additions []*formula, n int64) *formula {
	if n <= 0 {
		return always
	}
	if n == 1 {
		return f.anyOf(additions...)
	}

	// One that is made in a loop is made again for each item. Of the others, neighbours stand for all combinations.
	ways := []*formula{free}
	for i, addition := range additions {
		if list := listOf(addition); list != nil {
			several := *list.test
			several.Want, several.OfLength, several.Numbers = gosource.Above, true, []int64{n - 1}
			ways = append(ways, f.allOf(f.leaf(several), f.without(addition, []*formula{list})))
		} else if n <= int64(len(additions)-i) {
			ways = append(ways, f.allOf(additions[i:][:n]...))
		}
	}
	return f.anyOf(ways...)
}

// listOf returns the test that a list has an item, if the rest of a condition is about that item. Else it is nil.
func listOf(x *formula) *formula {
	for _, c := range slices.Backward(x.conjuncts()) {
		if c.test != nil && c.test.Want == gosource.Set && slices.ContainsFunc(x.leaves(), func(leaf *formula) bool {
			return strings.HasPrefix(leaf.test.Path, c.test.Path+"[")
		}) {
			return c
		}
	}
	return nil
}

// compareSizes compares the size of a set with that of the list that fills it, which is a test of duplicates.
// It returns nil for any other values.
func (f *Finder) compareSizes(a meaning, operator token.Token, b meaning) *formula {
	set, _ := a.(*result)
	list, _ := b.(*result)
	if set == nil || list == nil || !isLength(set) || !isLength(list) {
		return nil
	}
	if len(only[read](set.arguments[0])) > 0 {
		set, list, operator = list, set, lang.Mirrored[operator]
	}

	lists := only[read](list.arguments[0])
	if len(lists) == 0 || len(only[read](set.arguments[0])) > 0 {
		return nil
	}

	var tests []*formula
	for _, key := range f.sources(f.keys(set.arguments[0])) {
		if strings.HasPrefix(key.path, lists[0].path+"[") {
			tests = append(tests, f.relate(key, gosource.Equal, key, nil))
		}
	}
	if len(tests) == 0 {
		return nil
	}
	return f.having(f.allOf(tests...), satisfies(-1, operator))
}
