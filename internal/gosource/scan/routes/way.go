package routes

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// way leads from a block's dominator into the block: from one that comes before it, or from any if that is nil.
type way struct {
	before, block *ssa.BasicBlock
	in            *frame
}

// into returns the condition under which a block runs, once its dominator has.
func (f *Finder) into(block *ssa.BasicBlock, in *frame) *formula {
	return f.condition(way{block: block, in: in})
}

// since returns the condition under which a block runs, as far as the start does not depend on it too.
func (f *Finder) since(start, block *ssa.BasicBlock, in *frame) *formula {
	var conditions []*formula
	for ; block.Idom() != nil && !block.Dominates(start); block = block.Idom() {
		conditions = append(conditions, f.into(block, in))
	}
	return f.allOf(reversed(conditions)...)
}

// along returns the condition under which a block is entered from the one before it.
func (f *Finder) along(before, block *ssa.BasicBlock, in *frame) *formula {
	switch {
	case block.Dominates(before):
		last := always
		if branch, ok := lastOf(before).(*ssa.If); ok {
			last = f.holds(ref{branch.Cond, in}, before.Succs[0] == block)
		}
		return f.allOf(f.since(block, before, in), last)
	case slices.ContainsFunc(block.Preds, block.Dominates):
		return free // what a loop starts with stays only if no turn changes it
	}
	return f.condition(way{before, block, in})
}

func (f *Finder) condition(w way) *formula {
	if known := f.ways[w]; known != nil {
		return known
	}

	f.ways[w] = free
	j := journey{f, w, map[*ssa.BasicBlock]*formula{}}
	if found := j.from(w.block.Idom()); found != nil {
		f.ways[w] = found
	}
	return f.ways[w]
}

// journey works out one way. Its methods return nil for a path that goes round a loop and cannot be followed further.
type journey struct {
	*Finder
	way
	known map[*ssa.BasicBlock]*formula
}

func (j journey) from(block *ssa.BasicBlock) *formula {
	if known, ok := j.known[block]; ok {
		return known
	}
	j.steps++

	j.known[block] = nil
	switch last := lastOf(block).(type) {
	case *ssa.Jump:
		j.known[block] = j.across(block, block.Succs[0])
	case *ssa.If:
		j.known[block] = j.fork(last, j.across(block, block.Succs[0]), j.across(block, block.Succs[1]))
	default:
		j.known[block] = never
	}
	return j.known[block]
}

// across follows an edge. A loop runs once, so the edge back to its head leads on to its end.
func (j journey) across(from, to *ssa.BasicBlock) *formula {
	switch isBack := to.Dominates(from); {
	case isBack && isLoop(to) && to.Succs[1] != to:
		return j.across(to, to.Succs[1])
	case isBack && j.block.Idom().Dominates(to) && j.block.Idom() != to:
		return nil
	case isBack:
		return never
	case to == j.block:
		return decided(j.before == nil || j.before == from)
	case !j.block.Idom().Dominates(to):
		return never
	}
	return j.from(to)
}

// isLoop reports whether a block is the head of a loop, whose second successor is the loop's end.
func isLoop(block *ssa.BasicBlock) bool {
	return strings.HasSuffix(block.Comment, ".loop") && len(block.Succs) == 2
}

// fork joins the conditions that follow a branch.
func (j journey) fork(branch *ssa.If, then, otherwise *formula) *formula {
	switch {
	case then == nil:
		return otherwise
	case otherwise == nil || then == otherwise:
		return then
	}

	holds := func(truth bool) *formula { return j.holds(ref{branch.Cond, j.in}, truth) }
	switch {
	case otherwise == never:
		return j.allOf(holds(true), then)
	case then == never:
		return j.allOf(holds(false), otherwise)
	}

	// What follows either way comes last, and one way may ask nothing more.
	shared := slices.DeleteFunc(slices.Clone(then.conjuncts()), func(c *formula) bool {
		return !slices.Contains(otherwise.conjuncts(), c)
	})
	then, otherwise = j.without(then, shared), j.without(otherwise, shared)

	var choice *formula
	switch {
	case then == always:
		choice = j.anyOf(holds(true), otherwise)
	case otherwise == always:
		choice = j.anyOf(holds(false), then)
	default:
		choice = j.anyOf(j.allOf(holds(true), then), j.allOf(holds(false), otherwise))
	}
	return j.allOf(append([]*formula{choice}, shared...)...)
}
