package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file looks for a valid object with each optional field, from the top down. In a wide kind
// it adds many fields at once, and tries one by itself only if it was refused, or has others in it.

// fills is the search's state. It goes in waves, each planned from the answers to the last.
type fills struct {
	wave []probe.Probe
	// parts holds what refused groups were split into.
	parts []group
	// mends holds what refusals have suggested.
	mends []probe.Probe
	// isStale says that answers have come since the last wave was planned.
	isStale bool
}

// Fill returns at most count probes that look for valid objects. It returns none
// once the answers so far leave nothing to try, but for minor nodes.
func (g *Generator) Fill(count int) []probe.Probe {
	var probes []probe.Probe
	for len(probes) < count {
		p, ok := g.nextFill(false)
		if !ok {
			break
		}
		probes = append(probes, p)
	}

	// They may all have been made before, so that no answer comes.
	g.fills.isStale = true
	return probes
}

func (g *Generator) nextFill(minorToo bool) (probe.Probe, bool) {
	f := &g.fills
	if mend, ok := pop(&f.mends, g.isUnfilled); ok {
		return mend, true
	}

	for len(f.parts) > 0 {
		part := f.parts[0]
		f.parts = f.parts[1:]

		// A node whose parent has been filled in meanwhile is better added to that.
		part.edits = lists.Filter(part.edits, func(e edit) bool {
			return g.state(e.node).canvas == nil && g.state(e.node).widenedAt == g.anchorOf(e.node)
		})
		if len(part.edits) > 0 {
			return g.send(part), true
		}
	}

	if len(f.wave) == 0 && f.isStale {
		f.wave, f.isStale = g.planFills(false), false
		if len(f.wave) == 0 && minorToo {
			f.wave = g.planFills(true)
		}
	}
	return pop(&f.wave, func(probe.Probe) bool { return true })
}

// pop takes probes off the front of a list, up to the first that is still wanted.
func pop(probes *[]probe.Probe, isWanted func(probe.Probe) bool) (probe.Probe, bool) {
	for len(*probes) > 0 {
		first := (*probes)[0]
		*probes = (*probes)[1:]
		if isWanted(first) {
			return first, true
		}
	}
	return probe.Probe{}, false
}

func (g *Generator) isUnfilled(p probe.Probe) bool { return g.state(p.Change.Node).canvas == nil }

// planFills returns the groups that widen the canvases or, once there are none, the next filling of each node.
// Those that rules read come first.
func (g *Generator) planFills(minor bool) []probe.Probe {
	var wider []group
	for _, kind := range lists.Filter(g.kinds, g.isWide) {
		wider = append(wider, g.widen(g.nodesOf(kind, minor))...)
	}
	if len(wider) > 0 {
		return lists.Map(wider, g.send)
	}

	var ruled, rest []probe.Probe
	for _, kind := range g.kinds {
		for _, n := range g.nodesOf(kind, minor) {
			switch {
			case !g.needsFilling(kind, n):
			case n.Ruled || n.Read:
				ruled = append(ruled, g.nextFilling(n))
			default:
				rest = append(rest, g.nextFilling(n))
			}
		}
	}
	return append(ruled, rest...)
}

// isHollow reports whether a node's smallest value has nothing in it, so that it is filled in only with its fields.
func isHollow(n *shape.Node) bool {
	if n.Item != nil {
		return isHollow(n.Item)
	}
	return !n.Scalar() && !slices.ContainsFunc(n.Fields, func(field *shape.Node) bool { return field.Required })
}

// anchorOf returns the nearest node above n that is not hollow, or that a valid object has.
func (g *Generator) anchorOf(n *shape.Node) *shape.Node {
	above := n.Parent
	for !above.IsRoot() && g.state(above).canvas == nil && isHollow(above) {
		above = above.Parent
	}
	return above
}

// widen adds each node that no valid object has to the canvas of its anchor, once for each anchor.
func (g *Generator) widen(nodes []*shape.Node) []group {
	var wider canvasEdits
	for _, n := range nodes {
		state, anchor := g.state(n), g.anchorOf(n)
		isOpen := g.state(anchor).canvas != nil && state.widenedAt != anchor
		if !isOpen || state.canvas != nil || isHollow(n) || n.Under("metadata") {
			continue
		}

		state.widenedAt = anchor
		path := pathDown(g.onCanvas(anchor), anchor, n)
		wider.add(g.state(anchor).canvas, edit{n, path, transition{to: n.Sample(0, 0)}})
	}
	return wider.groups(widerCanvas)
}

// pathDown returns where a node goes in a host of a node above it.
func pathDown(h host, above, n *shape.Node) jsonval.Path {
	if n == above {
		return h.path
	}

	h.path = pathDown(h, above, n.Parent)
	return h.pathOf(n, 0)
}

func (g *Generator) needsFilling(kind *shape.Kind, n *shape.Node) bool {
	state, anchor := g.state(n), g.anchorOf(n)
	if isHollow(n) || g.isGoodEnough(kind, g.rank(n)) || state.fillings >= g.maxFillings(kind, n) {
		return false
	}

	// An object that is refused in its smallest form may lack just this field.
	isOpen := func(above *shape.Node) bool { return above.IsRoot() || g.state(above).canvas != nil }
	return isOpen(anchor) || (g.state(anchor).fillings > 0 && isOpen(g.anchorOf(anchor)))
}

// maxFillings says in how many ways a node is tried by itself.
func (g *Generator) maxFillings(kind *shape.Kind, n *shape.Node) int {
	const inWideKind, onCanvas = 5, 3

	state := g.state(n)
	switch isLeaf := n.Scalar() || (n.Item != nil && n.Item.Scalar()); {
	case !g.isWide(kind) || (n.Ruled && state.canvas == nil && !g.isMinor(kind, n)):
		return len(fillings)
	case g.isMinor(kind, n) && state.canvas != nil:
		return 0
	case g.isMinor(kind, n) || (state.canvas == nil && g.state(g.anchorOf(n)).canvas == nil):
		return 2
	case state.canvas == nil:
		return inWideKind
	case isLeaf:
		return 0
	}
	return onCanvas
}

// learnFromFilling takes any answer. A node that was refused by itself is changed on its canvas, if it has one.
func (g *Generator) learnFromFilling(a probe.Answered) {
	n := a.Change.Node
	if n == nil || isUpdate(a.Probe) || g.isTaken(a) || g.rank(n).isValid() {
		return
	}

	if jsonval.Equal(jsonval.Get(a.Object, a.Change.Path), n.Sample(0, 0)) {
		g.state(n).needsCanvas = true
	}
}

// eachAlone adds each field that is known only among many others to a small object, since it may need one of those.
func (g *Generator) eachAlone(kind *shape.Kind) []group {
	var read, rest []group
	for _, n := range g.nodesOf(kind, false) {
		if g.state(n).canvas == nil || g.rank(n).isValid() || n.Parent.Type != shape.Object || isHollow(n) {
			continue
		}

		h := g.addToParent(n, 0, 0, 0)
		alone := group{host: h.Probe, edits: []edit{{n, h.path, transition{to: h.value()}}}}
		if n.Ruled || n.Read {
			read = append(read, alone)
		} else {
			rest = append(rest, alone)
		}
	}
	return append(read, rest...)
}
