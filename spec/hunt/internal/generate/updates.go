package generate

import (
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file plans the rounds of updates.

// movesOf updates the nodes in groups. One with a rule of its own is updated by itself, as are all of a narrow kind.
func (g *Generator) movesOf(kind *shape.Kind, nodes []*shape.Node, m move) []group {
	var alone []group
	var together canvasEdits

	for _, n := range lists.Filter(nodes, isUpdatable) {
		switch state := g.state(n); {
		case state.canvas == nil:
		case !g.isWide(kind) || (state.refusedUpdate && state.isPromoted):
			h := g.validHost(n)
			if e, ok := m.at(n, h.path, h.value()); ok {
				alone = append(alone, group{purpose: refusedUpdates, host: h.Probe, edits: []edit{e}})
			}
		case !state.refusedUpdate:
			if e, ok := m.at(n, state.canvasPath, g.onCanvas(n).value()); ok {
				together.add(state.canvas, e)
			}
		}
	}
	return append(together.groups(refusedUpdates), alone...)
}

// isUpdatable leaves out the name, which no update can change, and the finalizers, which follow-ups remove.
func isUpdatable(n *shape.Node) bool {
	return !n.IsRoot() && (!n.Under("metadata") || n.Name == "labels" || n.Name == "annotations")
}

// validHost returns the smallest object with a node that is known to be valid. The node must have a canvas.
func (g *Generator) validHost(n *shape.Node) host {
	if g.rank(n).isValid() {
		return g.host(n, 0)
	}
	return g.onCanvas(n)
}

// movesInSamples updates the fields of each of the corpus's objects, since a rule may apply only beside some others.
func (g *Generator) movesInSamples(kind *shape.Kind, m move) []group {
	var all []group
	for _, sample := range g.samples[kind] {
		var edits []edit
		kind.Root.Walk(sample.Object, nil, func(n *shape.Node, path jsonval.Path, value jsonval.Value) {
			if !isUpdatable(n) || !g.isSwept(kind, n) || g.state(n).refusedUpdate || jsonval.Empty(value) {
				return
			}
			if e, ok := m.at(n, path, value); ok {
				edits = append(edits, e)
			}
		})

		all = append(all, packed(refusedUpdates, sample, edits)...)
	}
	return all
}

// changesUnderStatus changes the fields of objects that have a status, since a field may
// be frozen once the work has begun. Each round has another member of the status's enums.
func (g *Generator) changesUnderStatus(kind *shape.Kind, round int) []group {
	n := kind.Root.Field("status")
	if !g.world.HasWebhook || !kind.Status || n == nil {
		return nil
	}

	status, isNew := n.Sample(0, 0), false
	if g.state(n).canvas != nil {
		status, isNew = g.onCanvas(n).value(), round == 0
	}
	for _, field := range n.Fields {
		if members := field.Enum(); round < len(members) {
			status, isNew = setWithin(status, jsonval.Keys(field.Name), members[round]), true
		}
	}
	if !isNew {
		return nil
	}

	nodes := lists.Filter(g.sweptNodes(kind), func(n *shape.Node) bool {
		return !n.Under("status") && !g.state(n).refusedUpdate
	})
	return lists.Map(g.movesOf(kind, nodes, move{others: changed}), func(changes group) group {
		changes.host.Object = jsonval.Set(changes.host.Object, statusPath, status)
		return changes
	})
}

// betweenSamples updates each of the corpus's objects to the next, and back.
func (g *Generator) betweenSamples(kind *shape.Kind) []probe.Probe {
	samples := g.samples[kind]
	change := func(from, to probe.Probe) probe.Probe {
		metadata := jsonval.Keys("metadata")
		return to.AsUpdate(from.Object, jsonval.Set(to.Object, metadata, jsonval.Get(from.Object, metadata)))
	}

	var probes []probe.Probe
	for i := 1; i < len(samples); i++ {
		probes = append(probes, change(samples[i-1], samples[i]), change(samples[i], samples[i-1]))
	}
	return probes
}
