package routes

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// heap is a list that is appended to, or a count that is added to. It is all of its parts whose conditions hold.
type heap struct {
	// parts are lists, or else numbers.
	parts []term
	// additions has the condition of each append or addition.
	additions []*formula
	isCount   bool
}

// heapOf returns nil unless a value is gathered bit by bit.
func (f *Finder) heapOf(r ref) *heap {
	_, isMerged := r.value.(*ssa.Phi)
	if base, _ := addition(r.value); !isMerged && (base == nil || isNumber(r.value.Type())) {
		return nil
	}

	var additions, starts []ssa.Value
	seen := map[ssa.Value]bool{r.value: true}
	for web, next := []ssa.Value{r.value}, 0; next < len(web); next++ {
		var earlier []ssa.Value
		if phi, ok := web[next].(*ssa.Phi); ok {
			earlier = phi.Edges
		} else if base, _ := addition(web[next]); base != nil {
			earlier, additions = []ssa.Value{base}, append(additions, web[next])
		} else {
			starts = append(starts, web[next])
		}

		for _, value := range earlier {
			f.steps++
			if !seen[value] {
				web, seen[value] = append(web, value), true
			}
		}
	}
	if len(additions) == 0 {
		return nil
	}

	h := &heap{isCount: isNumber(r.value.Type())}
	for _, start := range starts {
		h.parts = append(h.parts, f.terms(r.to(start))...)
	}

	slices.SortStableFunc(additions, func(a, b ssa.Value) int { return int(a.Pos() - b.Pos()) })
	for _, sum := range additions {
		_, added := addition(sum)
		when := f.since(r.value.(ssa.Instruction).Block(), sum.(ssa.Instruction).Block(), r.in)
		terms := f.terms(r.to(added))

		h.parts = append(h.parts, f.given(when, terms)...)
		h.additions = append(h.additions, f.allOf(when, f.present(terms, true)))
	}
	return h
}

// addition returns the operands of an append or of a sum of numbers, or nil.
func addition(value ssa.Value) (base, added ssa.Value) {
	switch v := value.(type) {
	case *ssa.BinOp:
		if v.Op == token.ADD && isNumber(v.Type()) {
			return v.X, v.Y
		}
	case *ssa.Call:
		if builtin, ok := v.Call.Value.(*ssa.Builtin); ok && builtin.Name() == "append" {
			return v.Call.Args[0], v.Call.Args[1]
		}
	}
	return nil, nil
}
