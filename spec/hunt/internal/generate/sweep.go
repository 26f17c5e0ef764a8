package generate

import (
	"math"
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

	// By the time of their first turns, most of the status and of the other minor nodes has been filled in.
	const firstStatusTurn, firstMinorTurn, waitMinor, statuses = 8, 128, 6, 5
	g.sweeps.push(firstStatusTurn, every(1), g.inRounds(statuses, g.changesUnderStatus))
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
		return g.send(g.withoutRefused(first)), true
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

// worstValues are wrong in many ways at once, so that the first rounds show
// which fields have any rule. The number is not -1, which often means no limit.
var worstValues = jsonval.List{
	"../../A b([é*:,\t", strings.Repeat("a", 300), jsonval.Int(-7), jsonval.Int(math.MaxInt32),
}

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

	// With the object's own name, every string is also equal to every other.
	name := jsonval.Get(h.Object, namePath)
	first := lists.Filter(append(slices.Clip(worstValues), name), func(value jsonval.Value) bool {
		_, isString := value.(string)
		return n.Type != shape.Boolean && value != jsonval.Absent && isString == (n.Type == shape.String)
	})

	values := lists.Interleave(first, lists.Interleave(g.values(n, h.Object), g.builtValues(n)))
	return lists.Filter(lists.Distinct(values), n.Takes)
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
