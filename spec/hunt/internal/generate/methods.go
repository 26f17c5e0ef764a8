package generate

import (
	"math"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file makes the patches, applies and scales. Most of those would show admission
// the same as a replace does, so each is made only where it is known to show something else.

// otherManager applies to an object that it does not own.
const otherManager = "another"

// queueMethods queues the scales of a kind, and the applies to those of its nodes that may merge otherwise.
func (g *Generator) queueMethods(kind *shape.Kind) {
	if kind.Replicas != nil {
		g.methods.add(every(1), g.scales(kind, func() jsonval.List { return g.replicaCounts(kind) }))
	}

	for _, n := range g.nodes[kind] {
		if n.MergesDiffer() || n.Path == "metadata.labels" {
			g.queueApplies(n)
		}
	}
}

func (g *Generator) queueApplies(n *shape.Node) {
	g.methods.add(every(1), probesOf(func() []probe.Probe { return g.sharedApplies(n) }))
}

// queueOtherMethods sends an update again in the ways that treat what a mutator has stored otherwise.
func (g *Generator) queueOtherMethods(a probe.Answered) {
	if a.Operation() != spec.Update || a.Method != "" || a.Subresource != "" || a.Legacy || a.VerdictsDiffer() {
		return
	}

	var methods []spec.Method
	switch {
	case slices.ContainsFunc(a.Outcomes, func(o spec.Outcome) bool { return o.PatchDiffers }):
		methods = []spec.Method{spec.MethodPatch, spec.MethodApply}
	case g.method != "" && g.method != spec.MethodReplace && slices.ContainsFunc(a.Outcomes, metMutator):
		methods = []spec.Method{spec.MethodReplace}
	default:
		return
	}

	// Where a default is out of place, it is mostly after a change of one field.
	wait := waitUnread
	if a.Change.Node != nil {
		wait = g.wait(a.Change.Node)
	}

	sent := a.Probe
	g.methods.addLater(wait, sourceOf(func() []spec.Method { return methods }, func(method spec.Method) probe.Probe {
		sent.Method, sent.Change = method, probe.Change{}
		return sent
	}))
}

func metMutator(outcome spec.Outcome) bool {
	return slices.ContainsFunc(outcome.Calls, func(call spec.Call) bool {
		return call.Kind == spec.MutatingWebhook || call.Kind == spec.MutatingPolicy
	})
}

// sharedApplies has another manager apply a value of its own to a list or a map. Whether
// that adds to the old value or conflicts with it rests on the list's type and keys.
func (g *Generator) sharedApplies(n *shape.Node) []probe.Probe {
	h := g.host(n, 0)

	var values jsonval.List
	switch value := h.value().(type) {
	case jsonval.List:
		values = otherLists(n, value)
	case jsonval.Map:
		values = otherMaps(n, value)
	}

	return lists.Map(values, func(value jsonval.Value) probe.Probe {
		p := update(h.Probe, h.path, h.Object, jsonval.Set(h.Object, h.path, value))
		p.Method, p.Manager = spec.MethodApply, otherManager
		return p
	})
}

// otherLists have a new item, an old one with one field changed, which may or may not be a key, or nothing.
func otherLists(n *shape.Node, items jsonval.List) jsonval.List {
	const maxFields = 6

	if n.Item == nil || len(items) == 0 {
		return nil
	}

	others := jsonval.List{jsonval.List{n.Item.Sample(len(items), 0)}, jsonval.List{n.Item.Sample(len(items)+1, 0)}}
	first, _ := items[0].(jsonval.Map)
	for _, field := range lists.First(lists.Filter(n.Item.Fields, (*shape.Node).Scalar), maxFields) {
		others = append(others, jsonval.List{jsonval.Set(first, jsonval.Keys(field.Name), field.Sample(1, 0))})
	}
	return append(others, jsonval.List{})
}

// otherMaps have a new member, or none.
func otherMaps(n *shape.Node, members jsonval.Map) jsonval.List {
	if n.Type != shape.Map {
		return jsonval.List{jsonval.Map{}}
	}
	return jsonval.List{jsonval.Map{n.SampleKey(len(members)): n.Item.Sample(0, 0)}, jsonval.Map{}}
}

// replicasNode returns the node that a scale sets, or nil if the kind has no scale or its schema no such field.
func replicasNode(kind *shape.Kind) *shape.Node {
	if n := kind.Root.Nearest(kind.Replicas.String()); n.Scalar() {
		return n
	}
	return nil
}

// replicaCounts returns the values of the field that a scale sets, among the counts that people use.
func (g *Generator) replicaCounts(kind *shape.Kind) jsonval.List {
	usual := lists.Map([]int64{2, 0, 1, 3, 1000, 4, 5, 10, 100, math.MaxInt32}, jsonval.Int)

	n := replicasNode(kind)
	if n == nil {
		return usual
	}
	return lists.Distinct(lists.Interleave(usual, g.values(n, g.host(n, 0).Object)))
}

// scales sets a valid object to each of the values that a Scale can hold.
func (g *Generator) scales(kind *shape.Kind, values func() jsonval.List) source {
	counts := func() jsonval.List { return lists.Filter(values(), isReplicaCount) }

	return sourceOf(counts, func(count jsonval.Value) probe.Probe {
		h, n := g.host(kind.Root, 0), replicasNode(kind)

		p := h.AsScale(h.Object, count)
		p.Change = probe.Change{Node: n, Path: kind.Replicas, From: h.Object}
		return p
	})
}

// scalingTo returns the scale, if there is one, that leads to p's object: a rule may tie the count to other fields.
func (g *Generator) scalingTo(p probe.Probe) []probe.Probe {
	if p.Kind.Replicas == nil || p.Subresource != "" || p.Object == nil {
		return nil
	}

	count := jsonval.Get(p.Object, p.Kind.Replicas)
	if !isReplicaCount(count) {
		return nil
	}

	// Some count may make the object valid. A scale away from a valid one may break it.
	others := jsonval.List{jsonval.Get(g.before(p), p.Kind.Replicas), jsonval.Int(1), jsonval.Int(1000)}
	others = lists.Filter(others, func(other jsonval.Value) bool { return isReplicaCount(other) && other != count })

	var probes []probe.Probe
	for _, other := range lists.Distinct(others) {
		withOther := jsonval.Set(p.Object, p.Kind.Replicas, other)
		probes = append(probes, p.AsScale(withOther, count), p.AsScale(p.Object, other))
	}
	return probes
}

func isReplicaCount(value jsonval.Value) bool {
	integers := integersIn(jsonval.List{value})
	return len(integers) == 1 && integers[0] >= 0 && integers[0] <= math.MaxInt32
}
