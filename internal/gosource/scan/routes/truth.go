package routes

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// claim says that something is true or present, or that it is not.
type claim struct {
	about meaning
	truth bool
}

// holds returns the condition under which a boolean has a truth.
func (f *Finder) holds(r ref, truth bool) *formula {
	terms := f.terms(r)

	// A flag that a loop may raise stays down if that does not happen.
	x := f.truth(terms, truth)
	if x == free {
		return f.not(f.truth(terms, !truth))
	}
	return x
}

func (f *Finder) truth(terms []term, truth bool) *formula {
	return f.either(terms, func(m meaning) *formula {
		if r, ok := m.(read); ok && r.isPointer {
			r.isFlag = true
			return f.ask(source{read: r}, gosource.Equal, constants{strings: []string{strconv.FormatBool(truth)}})
		}
		return f.claimed(claim{m, truth})
	})
}

// present returns the condition under which a value is anything but nil, empty or zero, or under which it is not.
func (f *Finder) present(terms []term, truth bool) *formula {
	return f.either(terms, func(m meaning) *formula { return f.claimed(claim{m, truth}) })
}

func (f *Finder) claimed(c claim) *formula {
	if isConstant(c.about) {
		return decided(isZero(c.about) != c.truth)
	}
	if known := f.truths[c]; known != nil {
		return known
	}

	f.truths[c] = free
	switch m := c.about.(type) {
	case read:
		if m.path != "" {
			f.truths[c] = f.ask(source{read: m}, wanting(gosource.Set, c.truth), constants{})
		}
	case verdict:
		f.truths[c] = f.judged(ref(m), c.truth)
	case closure:
		f.truths[c] = decided(c.truth)
	case *heap:
		f.truths[c] = f.having(f.gathers(m.parts), c.truth)
	case *cell:
		f.truths[c] = f.having(f.isFilled(m), c.truth)
	case *result:
		if lang.IsBasic(m.typ, types.IsBoolean) {
			f.truths[c] = f.predicate(m, c.truth)
		} else {
			f.truths[c] = f.yields(m, c.truth)
		}
	}
	return f.truths[c]
}

// gathers returns the condition under which any of some parts is present.
func (f *Finder) gathers(parts []term) *formula {
	return f.anyOf(lists.Map(parts, func(part term) *formula {
		return f.allOf(part.when, f.claimed(claim{part.is, true}))
	})...)
}

// isFilled returns the condition under which a collection of the program's has an item. A pointer is never nil.
func (f *Finder) isFilled(c *cell) *formula {
	writes := f.insertions(c)
	if _, isVariable := c.root.value.(*ssa.Alloc); isVariable && len(writes) == 0 {
		array, isList := lang.Pointee(c.root.value.Type()).(*types.Array)
		return decided(!isList || array.Len() > 0)
	}
	if len(writes) == 0 {
		return free
	}
	return f.anyOf(lists.Map(writes, func(w write) *formula { return f.whenInserted(w, c) })...)
}

// insertions returns the writes that put an item in a collection.
func (f *Finder) insertions(c *cell) []write {
	path := append(c.path(), anItem)
	return lists.Filter(f.writesTo(c), func(w write) bool { return startsAs(w.path, path) })
}

// whenInserted takes in the calls that lead from the collection's function to a write.
func (f *Finder) whenInserted(w write, c *cell) *formula {
	conditions := []*formula{free}
	for w.in != c.root.in && w.in.up != nil {
		conditions = append(conditions, f.since(w.in.function.Blocks[0], w.at.Block(), w.in))
		w.at, w.in = w.in.call, w.in.up
	}
	if len(conditions) == 1 && w.in == c.root.in {
		conditions = nil
	}
	return f.allOf(reversed(append(conditions, f.whenWritten(w, c)))...)
}

// judged returns the condition under which a verdict has a truth.
func (f *Finder) judged(r ref, truth bool) *formula {
	switch v := r.value.(type) {
	case *ssa.UnOp:
		return f.holds(r.to(v.X), !truth)
	case *ssa.BinOp:
		if isLoop(v.Block()) && v.Op == token.LSS && lastOf(v.Block()).(*ssa.If).Cond == v {
			return f.present(f.terms(r.to(v.Y)), truth)
		}

		operator := v.Op
		if !truth {
			operator = lang.Negated[operator]
		}
		return f.compare(f.terms(r.to(v.X)), operator, f.terms(r.to(v.Y)))
	}

	switch tuple := r.value.(*ssa.Extract).Tuple.(type) {
	case *ssa.Next:
		return f.present(f.terms(r.to(tuple.Iter)), truth)
	case *ssa.Lookup:
		return f.hasKey(f.terms(r.to(tuple.X)), f.terms(r.to(tuple.Index)), tuple.X.Type(), truth)
	case *ssa.TypeAssert:
		if operand := f.terms(r.to(tuple.X)); truth && len(operand) > 0 {
			asserted := f.asserted(operand, tuple.AssertedType)
			if len(asserted) == 0 || len(only[read](asserted)) > 0 {
				return f.allOf(decided(len(asserted) > 0), f.present(asserted, true))
			}
		}
	}
	return free
}

// hasKey returns the condition under which a map has a key, or lacks it.
func (f *Finder) hasKey(maps, key []term, t types.Type, truth bool) *formula {
	if len(only[read](maps)) > 0 && len(only[text](key)) > 0 {
		return f.present(f.lookup(maps, key, t), truth)
	}
	return f.among(key, f.keys(maps), truth)
}

// yields returns the condition under which a library's result is anything but nil, empty or zero.
func (f *Finder) yields(r *result, truth bool) *formula {
	self := certain(r)

	switch {
	case isLength(r):
		return f.present(f.loadValues(r.arguments[0]), truth)
	case r.call == nil:
	case holdsErrors(r.typ):
		return f.fails(r, truth)
	case r.pkg == "regexp" && startsWith(r.name, "Find"):
		return f.askAny(r.arguments[1], wanting(gosource.Match, truth), f.constantsIn(r.arguments[0]))
	case isCollection(r.typ) && startsWith(r.name, "Is", "Validat", "NameIs"):
		return f.askAny(self, wanting(gosource.Invalid, truth), constants{})
	case startsWith(r.name, "Parse") && !is[*types.Basic](r.typ) && r.call.Call.Signature().Results().Len() == 1,
		r.index == 0 && (is[*types.Pointer](r.typ) && typeName(r.typ) != "Quantity" || is[*types.Interface](r.typ)):
		return f.askAny(self, wanting(gosource.Valid, truth), constants{})
	case isAmong(r.name, "Intersection", "Intersect", "Difference") && len(r.arguments) == 2:
		isShared := r.name != "Difference"
		return f.having(f.among(f.items(r.arguments[0]), f.items(r.arguments[1]), isShared), truth)
	case isAmong(r.name, "Keys", "Values", "All", "Sorted", "Collect", "List", "UnsortedList") && len(r.arguments) == 1:
		return f.present(r.arguments[0], truth)
	case isCollection(r.typ) && len(f.callbacks(r.call, r.in)) > 0:
		hasItems := f.present(r.arguments[0], true)
		return f.having(f.either(f.items(self), func(meaning) *formula { return hasItems }), truth)
	}

	if r.call != nil {
		if c := f.cellOf(cellKey{root: ref{r.call, r.in}}); len(f.insertions(c)) > 0 {
			return f.having(f.isFilled(c), truth)
		}
	}
	return f.askAny(self, wanting(gosource.Set, truth), constants{})
}

// fails returns the condition under which a library's function returns an error, or none.
func (f *Finder) fails(r *result, truth bool) *formula {
	var wrapped []term
	for i, argument := range argumentsOf(r.call) {
		switch {
		case !holdsErrors(argument.Type()):
		case is[*types.Slice](argument.Type()) && len(only[*cell](r.arguments[i])) > 0 && !isList(r.arguments[i]):
			wrapped = append(wrapped, f.items(r.arguments[i])...)
		default:
			wrapped = append(wrapped, r.arguments[i]...)
		}
	}

	isOnly := r.call.Call.Signature().Results().Len() == 1
	isMaker := startsWith(r.name, "New", "Err") || strings.HasSuffix(r.name, "Errorf") || r.pkg == "field"
	switch {
	case isOnly && len(wrapped) > 0:
		return f.having(f.gathers(wrapped), truth)
	case strings.Contains(r.name, "Immutable") && len(r.arguments) > 1:
		return f.having(f.compare(r.arguments[0], token.NEQ, r.arguments[1]), truth)
	case r.name == "List":
		return free
	case isOnly && isMaker:
		return decided(truth)
	}
	return f.askAny(certain(r), wanting(gosource.Invalid, truth), constants{})
}

func isList(terms []term) bool {
	return slices.ContainsFunc(terms, func(t term) bool {
		_, ok := t.is.(*heap)
		return ok
	})
}
