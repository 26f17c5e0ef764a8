package generate

import (
	"math"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// This file makes each CEL rule fire, although no sample may be near it. Most rules have the form "if this, then that".
// So it sets one of the fields that a rule reads, and varies each of the others.

// ruleKey names a CRD's rule, as both its manifest and its errors do.
func ruleKey(kind *shape.Kind, self *shape.Node, message string) string {
	return kind.Name + " " + self.Path + " " + message
}

// noteFired records the rules that have refused a request alone.
func (g *Generator) noteFired(a probe.Answered) {
	for _, outcome := range a.Outcomes {
		if len(outcome.Errors) == 1 {
			cause := outcome.Errors[0]
			g.boundaries.fired[ruleKey(a.Kind, a.Kind.Root.Nearest(cause.Field), probe.Message(cause))] = true
		}
	}
}

// queueProvoking queues attempts on a rule, which end once it is known to have fired.
func (g *Generator) queueProvoking(kind *shape.Kind, rule shape.Rule) {
	key := ruleKey(kind, rule.Self, rule.Message)
	isSilent := func() bool { return !g.boundaries.fired[key] }

	g.boundaries.approaches.add(every(2), while(isSilent, g.stepping(func() []step { return g.provoking(rule) })))
}

// provoking starts from the deepest fields, since an object that has one of those has most of what the rule asks for.
func (g *Generator) provoking(rule shape.Rule) []step {
	const maxAnchors, maxNodes, maxSteps = 3, 8, 40

	// The old object of a transition rule is the business of the updates.
	if rule.Transition() {
		return nil
	}

	nodes := slices.Clone(rule.Nodes)
	slices.SortStableFunc(nodes, func(a, b *shape.Node) int { return depthOf(b) - depthOf(a) })
	nodes = lists.First(nodes, maxNodes)
	varied := slices.Concat(lists.First(containersReadBy(rule, rule.Self), maxNodes), nodes)

	var byPremise [][]step
	for _, anchor := range lists.First(nodes, maxAnchors) {
		h := g.settledHost(anchor)
		at := nudge{anchor, h.path, h.value()}

		for _, premise := range append([]nudge{at}, lists.First(at.toEach(namedBy(rule, anchor)), 1)...) {
			h.Object = jsonval.Set(h.Object, h.path, premise.value)
			byPremise = append(byPremise, g.varying(rule, varied, h))
		}
	}

	// The first premise is the likeliest, and gets every other turn.
	return lists.First(lists.Interleave(byPremise[0], lists.Interleave(byPremise[1:]...)), maxSteps)
}

// containersReadBy returns the lists, maps and objects beneath a node that a rule names, and so may count or test for.
func containersReadBy(rule shape.Rule, n *shape.Node) []*shape.Node {
	var read []*shape.Node
	for _, child := range n.Children() {
		if child.Scalar() || (child != n.Item && !rule.Reads(child.Name)) {
			continue
		}

		if child != n.Item && depthOf(child) > 0 {
			read = append(read, child)
		}
		read = append(read, containersReadBy(rule, child)...)
	}
	return read
}

// varying returns a host, and then the host with one change to a node that the rule reads.
// The last go first. They are the furthest, which single changes are the least likely to have brought together.
func (g *Generator) varying(rule shape.Rule, nodes []*shape.Node, h host) []step {
	var byNode [][]step
	for _, n := range slices.Backward(nodes) {
		object, path := g.graft(h.Object, n, h.path)
		if path.Under("status") != h.path.Under("status") {
			continue
		}

		at := nudge{n, path, jsonval.Get(object, path)}
		values := jsonval.List{n.Zero(), g.likelyValue(n)}
		if n.Scalar() {
			values = slices.Concat(breaking(rule, at), lists.First(otherScalars(at), 2), namedBy(rule, n), values[:1])
		}
		if !n.Required {
			values = slices.Insert(values, min(1, len(values)), jsonval.Absent)
		}

		byNode = append(byNode, lists.Map(at.toEach(values), func(to nudge) step {
			return h.writing(jsonval.Set(object, path, to.value), path, h.path)
		}))
	}
	return append([]step{h.writing(h.Object, h.path)}, lists.Interleave(byNode...)...)
}

// namedBy returns the literals of a rule that suit a scalar.
func namedBy(rule shape.Rule, n *shape.Node) jsonval.List {
	switch n.Type {
	case shape.Boolean:
		return jsonval.List{true, false}
	case shape.String:
		return jsonval.Values(rule.Strings)
	}
	return beside(rule.Numbers)
}

// breaking returns values that a rule's bound or pattern is unlikely to allow.
func breaking(rule shape.Rule, at nudge) jsonval.List {
	if at.node.Type == shape.Integer || at.node.Type == shape.Number {
		return jsonval.List{jsonval.Int(math.MaxInt32), jsonval.Int(-1)}
	}

	written, isString := at.value.(string)
	if !isString || len(rule.Patterns) == 0 {
		return nil
	}

	misses := jsonval.Values(append([]string{written + "!"}, text.Break(written)...))
	return lists.First(lists.Filter(misses, at.node.Takes), 1)
}
