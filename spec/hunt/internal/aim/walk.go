package aim

import (
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// walk is the steps that are left to take from a request that every target refused, and the webhook for one
// rejection alone. Each crosses the edge of a guard or stays just within it, so that a candidate which draws
// that edge elsewhere gives another answer.
type walk struct {
	plan  *plan
	from  probe.Probe
	steps []step
}

type step func(*draft)

// newWalk takes the guards in turn, the last first.
func newWalk(p *plan, from probe.Probe) *walk {
	byTest := [][]step{stepsToUsers(p)}
	for _, g := range slices.Backward(p.guards) {
		for i := range g.tests {
			byTest = append(byTest, stepsOf(g, i))
		}
	}
	return &walk{plan: p, from: from, steps: lists.Interleave(byTest...)}
}

// take returns the walk's next request.
func (a *Aimer) take(w *walk) probe.Probe {
	d := newDraft(a, w.plan, 0)
	d.begin(w.from)

	w.steps[0](d)
	w.steps = w.steps[1:]
	return d.request()
}

// stepsOf returns those for one test of a guard. They start by failing its other tests, which would hide this one.
func stepsOf(g guard, index int) []step {
	t := g.tests[index]
	steps := []step{func(d *draft) { d.fail(t) }}

	if len(g.tests) > 1 {
		steps = append(steps, func(d *draft) { d.meet(t) })
	}
	if t.other != nil && isOrder(t.want) {
		steps = append(steps, func(d *draft) { d.relate(t.wanting(gosource.Equal)) })
	}
	steps = append(steps, lists.Interleave(stepsToBounds(t), stepsToConstants(t))...)

	others := slices.Delete(slices.Clone(g.tests), index, index+1)
	return lists.Map(steps, func(last step) step {
		return func(d *draft) {
			for _, other := range others {
				d.fail(other)
			}
			last(d)
		}
	})
}

// stepsToBounds go to each of a test's numbers, and to those beside it.
func stepsToBounds(t test) []step {
	bounds := lists.Distinct(numbersFor(gosource.Unknown, lists.First(t.Numbers, maxConstants)))

	return lists.Map(bounds, func(bound int64) step {
		exact := t.wanting(gosource.Equal)
		exact.Strings, exact.Numbers = nil, []int64{bound}
		return func(d *draft) { d.put(t.field, d.values(exact)[0]) }
	})
}

// stepsToConstants go to each string and key that a test names, since a candidate's list may lack any one of them.
func stepsToConstants(t test) []step {
	var steps []step
	for _, constant := range t.Strings {
		exact := t.wanting(gosource.Equal)
		if t.want == gosource.Match || t.want == gosource.Mismatch {
			exact.want = gosource.Match
		}
		exact.Strings, exact.Numbers, exact.Patterns = []string{constant}, nil, nil
		steps = append(steps, func(d *draft) { d.replace(t.field, d.values(exact)[0]) })
	}

	// A bound may be a string, such as a duration.
	if isOrder(t.want) {
		for _, beside := range slices.Concat(besideBounds(t, gosource.Above), besideBounds(t, gosource.Below)) {
			steps = append(steps, func(d *draft) { d.put(t.field, beside) })
		}
	}

	for _, key := range t.keys {
		single := t
		single.keys = []string{key}
		steps = append(steps, func(d *draft) { d.fail(t); d.meet(single) })
	}

	for _, s := range nearMisses(t) {
		steps = append(steps, func(d *draft) { d.replace(t.field, s) })
	}
	return steps
}

// nearMisses are strings on which a candidate may differ that takes a prefix for the whole, or has another pattern.
func nearMisses(t test) jsonval.List {
	const perConstant, maxMisses = 4, 32

	var groups [][]string
	for _, constant := range lists.First(t.Strings, perConstant) {
		groups = append(groups, append([]string{constant}, lists.First(text.Around(constant), perConstant)...))
	}
	for _, pattern := range t.Patterns {
		grown := text.Grow(pattern)
		groups = append(groups, grown, lists.Interleave(lists.Map(lists.First(grown, 2), text.Break)...))
	}

	misses := jsonval.Values(lists.Distinct(lists.Interleave(groups...)))
	isPossible := func(miss jsonval.Value) bool { return isOfType(t.node, miss) && isSendable(t.node, miss) }
	return lists.First(lists.Filter(misses, isPossible), maxMisses)
}

// replace is [draft.put], except that a map's member moves to the new key.
func (d *draft) replace(f field, value jsonval.Value) {
	if !isKey(f.node) {
		d.put(f, value)
		return
	}

	member := field{node: f.node.Parent.Item, in: f.in}
	held := d.current(member)

	d.put(member, jsonval.Absent)
	d.put(f, value)
	d.put(member, held)
}
