package generate

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file goes over all fields in rounds, each of which does one thing to every field.

// How many of each node's values are tried in groups, and how many of the moves are made on a minor node.
const (
	valueRounds      = 96
	minorValueRounds = 3
	minorMoves       = 2
)

// queueSweeps queues what is tried on every kind, whatever the answers.
func (g *Generator) queueSweeps() {
	g.updates = g.inRounds(len(moves), func(kind *shape.Kind, round int) []group {
		return g.movesOf(kind, g.sweptNodes(kind), moves[round])
	})
	g.groupedValues = g.inRounds(valueRounds, func(kind *shape.Kind, round int) []group {
		return g.valuesOf(kind, g.sweptNodes(kind), round)
	})

	for _, kind := range lists.Filter(g.kinds, g.world.IsWatched) {
		g.sweeps.add(every(2), probesOf(func() []probe.Probe { return g.collisions(kind) }))
		g.sweeps.add(every(4), probesOf(func() []probe.Probe { return g.namesOfEachLength(kind) }))
		g.sweeps.add(every(8), probesOf(func() []probe.Probe { return g.lifeByControllers(kind) }))
		g.sweeps.add(every(8), probesOf(func() []probe.Probe { return g.betweenSamples(kind) }))
	}

	g.sweeps.add(every(1), g.inRounds(len(pairings), func(kind *shape.Kind, round int) []group {
		return g.pairsOf(kind, pairings[round])
	}))
	g.sweeps.add(every(2), g.inRounds(1, func(kind *shape.Kind, _ int) []group { return g.eachAlone(kind) }))
	g.sweeps.add(every(4), g.inRounds(len(moves), func(kind *shape.Kind, round int) []group {
		return g.movesInSamples(kind, moves[round])
	}))

	// By the time of its first turn, the minor nodes have been filled in.
	const firstMinorTurn, waitMinor = 128, 6
	g.sweeps.push(firstMinorTurn, every(waitMinor), g.inRounds(minorMoves+minorValueRounds, g.minorRound))
}

// isSwept reports whether a node is in every round. Where no target has a webhook, it is known which the rules read.
func (g *Generator) isSwept(kind *shape.Kind, n *shape.Node) bool {
	return !g.isMinor(kind, n) && (g.world.HasWebhook || n.Ruled)
}

func (g *Generator) sweptNodes(kind *shape.Kind) []*shape.Node {
	return lists.Filter(g.nodes[kind][1:], func(n *shape.Node) bool { return g.isSwept(kind, n) })
}

func (g *Generator) minorRound(kind *shape.Kind, round int) []group {
	nodes := lists.Filter(g.nodes[kind][1:], func(n *shape.Node) bool { return !g.isSwept(kind, n) })
	if round < minorValueRounds {
		return g.valuesOf(kind, nodes, round)
	}
	return g.movesOf(kind, nodes, moves[round-minorValueRounds])
}

// inRounds plans each round when the last one has been sent. Within a round, the kinds take turns.
func (g *Generator) inRounds(count int, plan func(kind *shape.Kind, round int) []group) source {
	var planned []group
	round := 0

	return func() (probe.Probe, bool) {
		for ; len(planned) == 0 && round < count; round++ {
			byKind := lists.Map(g.kinds, func(kind *shape.Kind) []group { return plan(kind, round) })
			planned = lists.Interleave(byKind...)
		}
		if len(planned) == 0 {
			return probe.Probe{}, false
		}

		first := planned[0]
		planned = planned[1:]
		return g.send(first), true
	}
}

// learnFromSweep takes every answer, and reports whether it was a group's, of which nothing else is to be learnt.
func (g *Generator) learnFromSweep(a probe.Answered) bool {
	if !g.isStarted(a.Kind) {
		return false
	}

	g.fills.isStale = true
	g.noteTried(a)
	if _, isGroup := g.groups.sent[a.Change.Group]; isGroup {
		g.learnFromGroup(a)
		return true
	}

	g.offerCanvas(a, false)
	g.learnFromFilling(a)
	if slices.ContainsFunc(a.Outcomes, isRefusal) && !g.isTaken(a) {
		g.queueAfterCollision(a)
		g.queueByControllers(a)
		if a.Change.Node != nil {
			g.noteRefusal(a)
			g.queueMends(a)
		}
	}
	return false
}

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

// valuesOf gives each node of a wide kind its next value, or its next key, until one is refused.
func (g *Generator) valuesOf(kind *shape.Kind, nodes []*shape.Node, round int) []group {
	if !g.isWide(kind) {
		return nil
	}

	var together canvasEdits
	for _, n := range nodes {
		state := g.state(n)
		if state.canvas == nil || state.refusedValue || n.Under("metadata") {
			continue
		}

		if state.sweptValues == nil {
			state.sweptValues = lists.First(g.sweptValues(n), valueRounds)
		}
		if round < len(state.sweptValues) {
			together.add(state.canvas, edit{n, state.canvasPath, transition{to: state.sweptValues[round]}})
		}
	}
	return together.groups(refusedValues)
}

// worstStrings are wrong in many ways at once, so that the first rounds show which strings have any rule.
var worstStrings = jsonval.List{"-A b/../é*:,\t", strings.Repeat("a", 300)}

// sweptValues returns values that the schemas allow, since any other would have the whole group refused.
func (g *Generator) sweptValues(n *shape.Node) jsonval.List {
	h := g.onCanvas(n)

	switch value := h.value().(type) {
	case jsonval.List:
		if n.Item == nil {
			return nil
		}
		return lists.Filter(jsonval.List{jsonval.List{value[0], value[0]}, n.Zero()}, n.Fits)

	case jsonval.Map:
		if n.Type != shape.Map {
			return nil
		}
		return lists.Map(lists.First(g.members(n), valueRounds), func(m member) jsonval.Value {
			return jsonval.Set(value, jsonval.Keys(m.key), m.value)
		})
	}

	values := slices.Concat(worstStrings, lists.Interleave(g.values(n, h.Object), g.builtValues(n)))
	return lists.Filter(lists.Distinct(values), n.Takes)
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

// nameLengths are just over what a name may have if the names of services, pods or jobs are made from it.
var nameLengths = []int{63, 253, 64, 53, 51, 41, 58, 46, 33, 25, 1}

// namesOfEachLength also has the names that suit a custom resource, and no service.
func (g *Generator) namesOfEachLength(kind *shape.Kind) []probe.Probe {
	names := lists.Map(nameLengths, func(length int) string { return strings.Repeat("a", length) })

	return lists.Map(lists.Interleave(names, []string{"a.b", "1a"}), func(name string) probe.Probe {
		return g.host(kind.Root, 0).put(kind.Root.Nearest(namePath.String()), namePath, name)
	})
}
