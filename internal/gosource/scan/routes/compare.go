package routes

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

var wants = map[token.Token]gosource.Want{
	token.EQL: gosource.Equal, token.NEQ: gosource.Unequal, token.LSS: gosource.Below,
	token.LEQ: gosource.Below, token.GTR: gosource.Above, token.GEQ: gosource.Above,
}

// satisfies reports whether an operator holds of two values whose order is given as by [cmp.Compare].
func satisfies(order int, operator token.Token) bool {
	switch {
	case order < 0:
		return operator == token.NEQ || wants[operator] == gosource.Below
	case order > 0:
		return operator == token.NEQ || wants[operator] == gosource.Above
	}
	return operator == token.EQL || operator == token.LEQ || operator == token.GEQ
}

// compare returns the condition under which an operator holds of two values.
func (f *Finder) compare(left []term, operator token.Token, right []term) *formula {
	isFixed := func(terms []term) bool {
		return !slices.ContainsFunc(terms, func(t term) bool { return !isConstant(t.is) && t.is != opaque{} })
	}
	if isFixed(left) {
		left, operator, right = right, lang.Mirrored[operator], left
	}

	if len(right) != 1 || right[0].is != (null{}) {
		left, right = f.loadValues(left), f.loadValues(right)
	}

	// A setting most likely has its default.
	if len(right) > 1 {
		right = lists.Filter(right, func(t term) bool { return t.is != opaque{} || isFixed(left) })
	}

	// The constants of a table make one test.
	table := lists.Filter(right, func(t term) bool { return isConstant(t.is) && t.when.size == 0 })
	if len(table) < 2 || isFixed(left) {
		table = nil
	} else {
		right = lists.Filter(right, func(t term) bool { return !slices.Contains(table, t) })
	}

	return f.either(left, func(a meaning) *formula {
		var ways []*formula
		if len(table) > 0 {
			ways = append(ways, f.askAny(certain(a), wants[operator], f.constantsIn(table)))
		}
		if len(right) > 0 || len(table) == 0 {
			ways = append(ways, f.either(right, func(b meaning) *formula { return f.comparePair(a, operator, b) }))
		}
		return f.anyOf(ways...)
	})
}

func (f *Finder) comparePair(a meaning, operator token.Token, b meaning) *formula {
	switch {
	case (a == null{} || b == null{}) && operator != token.EQL && operator != token.NEQ:
		return never
	case isConstant(a) && isConstant(b):
		return decided(satisfies(order(a, b), operator))
	case isConstant(a):
		return f.compareConstant(b, lang.Mirrored[operator], a)
	case isConstant(b):
		return f.compareConstant(a, operator, b)
	}

	if x := f.compareSizes(a, operator, b); x != nil {
		return x
	}
	if isVerdict(a) || isVerdict(b) {
		is := func(m meaning, truth bool) *formula { return f.claimed(claim{m, truth}) }
		same := operator == token.EQL
		return f.anyOf(f.allOf(is(a, true), is(b, same)), f.allOf(is(a, false), is(b, !same)))
	}

	these, those := f.sources(certain(a)), f.sources(certain(b))
	if len(these) == 0 || len(those) > 0 && those[0].isExact && !these[0].isExact {
		a, b, these, those, operator = b, a, those, these, lang.Mirrored[operator]
	}
	if len(those) == 0 {
		against, want := f.constantsIn(certain(b)), wants[operator]
		if against.isEmpty() && (operator == token.EQL || operator == token.NEQ) {
			want = gosource.Unknown
		}
		return f.askAny(certain(a), want, against)
	}

	// Keys that are made of several fields are equal if each field is.
	if len(these) != len(those) {
		return f.relate(these[0], wants[operator], those[0], f.forms(certain(b)))
	}

	var pairs []*formula
	for i := range these {
		var forms []string
		if these[i].isExact {
			forms = f.forms(certain(b))
		}
		pairs = append(pairs, f.relate(these[i], wants[operator], those[i], forms))
	}
	if operator == token.EQL {
		return f.allOf(pairs...)
	}
	return f.anyOf(pairs...)
}

func isVerdict(m meaning) bool {
	_, ok := m.(verdict)
	return ok
}

func order(a, b meaning) int {
	x, isNumber := amount(a)
	y, isOtherNumber := amount(b)
	s, _ := a.(text)
	t, _ := b.(text)

	switch {
	case a == b || isZero(a) && isZero(b):
		return 0
	case isNumber || isOtherNumber:
		return cmp.Compare(x, y)
	}
	return cmp.Or(cmp.Compare(s, t), 1)
}

func amount(m meaning) (n int64, ok bool) {
	switch m := m.(type) {
	case number:
		return int64(m), true
	case span:
		return int64(m), true
	}
	return 0, false
}

func (f *Finder) compareConstant(a meaning, operator token.Token, b meaning) *formula {
	isEquality := operator == token.EQL || operator == token.NEQ
	if truth, ok := b.(flag); ok {
		return f.truth(certain(a), bool(truth) == (operator == token.EQL))
	}
	if n, ok := b.(number); ok {
		if x := f.compareCount(a, operator, int64(n)); x != nil {
			return x
		}
	}

	if r, ok := a.(*result); ok && r.name == slicing && isEquality && !isZero(b) {
		return f.askAny(certain(r), wanting(gosource.Match, operator == token.EQL), f.constantsIn(certain(b)), r.pkg)
	}

	if c, ok := a.(*cell); ok && b == (blank{}) {
		var parts []term
		for _, w := range f.writesTo(c) {
			if startsAs(w.path, c.path()) {
				parts = append(parts, f.written(w)...)
			}
		}
		return f.having(f.gathers(parts), operator == token.NEQ)
	}
	if r, ok := a.(*result); ok && r.name == "Diff" && isEquality && isZero(b) && len(r.arguments) > 1 {
		return f.compare(r.arguments[0], operator, r.arguments[1])
	}

	field, isField := a.(read)
	if isEquality && (b == null{} || isZero(b) && (!isField || !field.isPointer)) {
		if r, ok := a.(*result); !ok || b != number(0) || r.call != nil {
			return f.claimed(claim{a, operator == token.NEQ})
		}
	}

	against := f.constantsIn(certain(b))
	if r, ok := a.(*result); ok && r.call == nil && isNumber(r.typ) && r.name != "" && !isWord(r.name) {
		// Arithmetic moves the bound.
		against.numbers = lists.Distinct(append(against.numbers, f.constantsIn(certain(a)).numbers...))
		if isEquality {
			return f.askAny(certain(a), gosource.Unknown, against)
		}
	}
	return f.askAny(certain(a), wants[operator], against)
}

var (
	isWord = regexp.MustCompile(`^\pL`).MatchString
	verbs  = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z]`)
)

// forms returns how a text is put together of one field and constants, with %s for the field. It is nil for any other.
func (f *Finder) forms(terms []term) []string {
	if len(terms) != 1 {
		return nil
	}
	if form := f.form(terms); form != "%s" && strings.Count(form, "%s") == 1 {
		return []string{form}
	}
	return nil
}

func (f *Finder) form(terms []term) string {
	if len(terms) != 1 {
		return "%s"
	}

	switch m := terms[0].is.(type) {
	case text:
		return string(m)
	case number:
		return strconv.FormatInt(int64(m), 10)
	case *result:
		switch {
		case m.name == "+" && isString(m.typ):
			return f.form(m.arguments[0]) + f.form(m.arguments[1])
		case m.name == "Sprintf" && len(only[*cell](m.arguments[1])) == 1:
			operands := f.writesTo(only[*cell](m.arguments[1])[0])
			return verbs.ReplaceAllStringFunc(f.form(m.arguments[0]), func(string) (operand string) {
				if len(operands) > 0 {
					operand, operands = f.form(f.written(operands[0])), operands[1:]
				}
				return operand
			})
		}
	}
	return "%s"
}
