package aim

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// attempt makes a plan's next request.
func (a *Aimer) attempt(p *plan) probe.Probe {
	d := newDraft(a, p, p.drafts)
	from := d.chooseStart()
	d.begin(from.Probe)

	hasArrived := from.passed > len(p.guards)
	if hasArrived || (len(from.faults) > 0 && d.oneIn(3)) {
		d.mend(from, a.plansTo)
	}
	if hasArrived {
		return d.request()
	}

	if len(p.meant) > 0 {
		d.like.User = new(pick(d.chooser, p.meant))
	}

	// The counters say nothing of guards that have no block, so the one that failed is any up to the next that has.
	for i, g := range p.guards {
		if i >= from.passed || (d.isBold() && d.oneIn(3)) {
			d.pass(g)
		} else if len(g.tests) == 1 {
			d.met = append(d.met, g.tests[0])
		}
	}
	if d.isBold() {
		d.stray()
	}

	return d.request()
}

// chooseStart returns one of the requests that came closest, or else a valid object that has one of the plan's fields.
func (d *draft) chooseStart() start {
	if len(d.plan.starts) > 0 && (d.plan.drafts == 0 || !d.oneIn(3)) {
		return pick(d.chooser, d.plan.starts)
	}

	// The last guards read the deepest fields.
	nodes := lists.Map(d.plan.tests(), func(t test) *shape.Node { return t.node })
	slices.Reverse(nodes)

	n := pick(d.chooser, append(lists.Distinct(nodes), d.plan.kind.Root))
	for !n.IsRoot() && (isKey(n) || d.oneIn(2)) {
		n = n.Parent
	}

	host, _ := d.ground.Host(n, d.variant)
	host.Change = probe.Change{From: host.Object}
	return start{Probe: host}
}

// pass meets a guard's tests: mostly one, as for `a || b`, and else several, as for a count of the fields that are set.
func (d *draft) pass(g guard) {
	tests := slices.Clone(g.tests)
	if d.plan.drafts > 0 {
		d.random.Shuffle(len(tests), func(i, j int) { tests[i], tests[j] = tests[j], tests[i] })
	}

	count := []int{1, 1, 2, len(tests), len(tests)}[d.random.IntN(5)]
	for _, t := range lists.First(tests, count) {
		d.meet(t)
	}
}

// stray makes a change near the plan's fields that no guard asks for, since the route may lack one.
func (d *draft) stray() {
	tests := d.plan.tests()
	near := tests[len(tests)-1-d.index(len(tests))].field

	if list := d.listAround(near.node); list != nil && d.oneIn(3) {
		d.addTwin(field{node: list.Item}, true)
		return
	}

	// The route may have lost track of what is asked of the field, or of what is within it.
	if d.oneIn(3) {
		d.put(near, pick(d.chooser, d.values(test{field: near})))
		return
	}

	n := near.node
	for !n.Parent.IsRoot() && (n.Parent.Type != shape.Object || d.oneIn(3)) {
		n = n.Parent
	}
	if n.Parent.IsRoot() {
		return
	}

	beside := field{node: n.Parent.Fields[d.random.IntN(len(n.Parent.Fields))]}
	if d.get(beside) != jsonval.Absent && !beside.node.Required && d.oneIn(2) {
		d.put(beside, jsonval.Absent)
	} else {
		d.put(beside, pick(d.chooser, d.samples(beside)))
	}
}
