package routes

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
)

// terms returns what a value may be. It has none while it is being worked out, which ends the cycles of a loop.
func (f *Finder) terms(r ref) []term {
	if known, ok := f.values[r]; ok {
		return known
	}
	f.begin()
	defer f.end()

	f.values[r] = nil
	f.values[r] = f.evaluate(r)
	return f.values[r]
}

func (f *Finder) evaluate(r ref) []term {
	of := func(value ssa.Value) []term { return f.terms(r.to(value)) }

	if isIndex(r.value) {
		return unknown
	}
	if gathered := f.heapOf(r); gathered != nil {
		return certain(gathered)
	}

	switch v := r.value.(type) {
	case *ssa.Const:
		return certain(constantOf(v))
	case *ssa.Parameter:
		return f.parameter(v, r.in)
	case *ssa.FreeVar:
		return f.freeVariable(v, r.in)
	case *ssa.Function:
		return certain(closure{function: v})
	case *ssa.MakeClosure:
		return certain(closure{v.Fn.(*ssa.Function), v, r.in})
	case *ssa.Global:
		return certain(f.cellOf(cellKey{root: ref{value: v}}))
	case *ssa.Alloc, *ssa.MakeMap, *ssa.MakeSlice:
		return certain(f.cellOf(cellKey{root: r}))
	case *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType, *ssa.Convert, *ssa.Range:
		return of(*v.(ssa.Instruction).Operands(nil)[0])
	case *ssa.TypeAssert:
		return f.asserted(of(v.X), v.AssertedType)
	case *ssa.Slice:
		if isString(v.Type()) {
			return f.piece(slicing, v.Type(), of(v.X), v.Low == nil, v.High == nil)
		}
		return of(v.X)
	case *ssa.FieldAddr:
		return f.part(of(v.X), fieldAt(v.X.Type(), v.Field))
	case *ssa.Field:
		return f.load(f.part(of(v.X), fieldAt(v.X.Type(), v.Field)))
	case *ssa.IndexAddr:
		return f.part(of(v.X), itemAt(v, v.Index, r.in))
	case *ssa.Index:
		if isString(v.X.Type()) {
			position := of(v.Index)
			return f.piece(character, v.Type(), of(v.X), slices.Equal(position, certain(number(0))), isFromEnd(v.Index))
		}
		return f.load(f.part(of(v.X), itemAt(v, v.Index, r.in)))
	case *ssa.Lookup:
		return f.lookup(of(v.X), of(v.Index), v.X.Type())
	case *ssa.Phi:
		return f.merge(v, r.in)
	case *ssa.Call:
		return f.results(v, r.in, 0)
	case *ssa.Extract:
		return f.extract(v, r.in)
	case *ssa.UnOp:
		return f.unary(v, r.in)
	case *ssa.BinOp:
		if _, isComparison := lang.Negated[v.Op]; isComparison {
			return certain(verdict(r))
		}
		return f.operate(v, of(v.X), of(v.Y))
	}
	return unknown
}

// isIndex reports whether a value counts the turns of a loop.
func isIndex(value ssa.Value) bool {
	instruction, ok := value.(ssa.Instruction)
	if !ok || !isLoop(instruction.Block()) {
		return false
	}

	test, ok := lastOf(instruction.Block()).(*ssa.If).Cond.(*ssa.BinOp)
	return ok && test.X == value && isNumber(value.Type())
}

func constantOf(c *ssa.Const) meaning {
	if is[*types.Struct](c.Type()) {
		return blank{}
	}
	if c.Value == nil {
		return null{}
	}

	switch c.Value.Kind() {
	case constant.String:
		return text(constant.StringVal(c.Value))
	case constant.Bool:
		return flag(constant.BoolVal(c.Value))
	case constant.Int:
		if n, isExact := constant.Int64Val(c.Value); n != 0 && typeName(c.Type()) == "Duration" {
			return span(n)
		} else if isExact {
			return number(n)
		}
	case constant.Float:
		if n, _ := constant.Float64Val(c.Value); -1e18 < n && n < 1e18 {
			return number(n)
		}
	}
	return opaque{}
}

// merge returns the values that meet in a block, each with the way by which it comes.
func (f *Finder) merge(phi *ssa.Phi, in *frame) []term {
	var terms []term
	for i, edge := range phi.Edges {
		if values := f.terms(ref{edge, in}); len(values) > 0 {
			terms = append(terms, f.given(f.along(phi.Block().Preds[i], phi.Block(), in), values)...)
		}
	}
	return f.distinct(terms)
}

func (f *Finder) extract(part *ssa.Extract, in *frame) []term {
	switch tuple := part.Tuple.(type) {
	case *ssa.Call:
		return f.results(tuple, in, part.Index)
	case *ssa.Next:
		collection := f.terms(ref{tuple.Iter, in})
		switch {
		case part.Index == 0:
			return certain(verdict{part, in})
		case tuple.IsString:
			return f.piece(character, part.Type(), collection, false, false)
		case part.Index == 1:
			return f.keys(collection)
		}
		return f.items(collection)
	}

	if part.Index == 1 {
		return certain(verdict{part, in})
	}
	return f.terms(ref{part.Tuple, in})
}

func (f *Finder) unary(v *ssa.UnOp, in *frame) []term {
	switch v.Op {
	case token.NOT:
		return certain(verdict{v, in})
	case token.MUL:
		if stored := storedBefore(v); stored != nil {
			return f.terms(ref{stored, in})
		}
		return f.load(f.terms(ref{v.X, in}))
	case token.ARROW:
		return unknown
	}
	return f.derive("", v.Type(), f.terms(ref{v.X, in}))
}

// storedBefore returns what a load's own block has just stored, as that of a return in a function that defers does.
func storedBefore(load *ssa.UnOp) (stored ssa.Value) {
	if t := load.Type(); is[*types.Struct](t) || isMap(t) {
		return nil // its parts may have been written since
	}

	for _, instruction := range load.Block().Instrs {
		if instruction == load {
			break
		}
		if store, ok := instruction.(*ssa.Store); ok && store.Addr == load.X {
			stored = store.Val
		}
	}
	return stored
}

// operate returns the result of arithmetic, or of joining texts.
func (f *Finder) operate(v *ssa.BinOp, left, right []term) []term {
	isFixed := func(terms []term) bool { return len(terms) > 0 && len(only[text](terms)) == len(terms) }
	if !isFixed(left) || !isFixed(right) || len(left)*len(right) > maxConstants {
		return f.derive(v.Op.String(), v.Type(), left, right)
	}

	return f.each(left, func(a meaning) []term {
		return f.each(right, func(b meaning) []term { return certain(a.(text) + b.(text)) })
	})
}

// piece returns a part of a text.
func (f *Finder) piece(operator string, t types.Type, whole []term, isStart, isEnd bool) []term {
	r := &result{pkg: "Contains", name: operator, typ: t, arguments: [][]term{whole}}
	if isStart {
		r.pkg = "HasPrefix"
	} else if isEnd {
		r.pkg = "HasSuffix"
	}
	return certain(r)
}

// isFromEnd reports whether an index is such as len(s)-1.
func isFromEnd(index ssa.Value) bool {
	difference, ok := index.(*ssa.BinOp)
	if ok {
		_, ok = difference.X.(*ssa.Call)
	}
	return ok && difference.Op == token.SUB
}
