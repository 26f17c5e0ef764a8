package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// transition is two values of a node. An update is tried from each to the other.
type transition struct{ from, to jsonval.Value }

// transitions returns the updates that add, remove, change or only respell a node.
func (g *Generator) transitions(n *shape.Node) []probe.Probe {
	h := g.host(n, 0)
	change := func(from, to jsonval.Value) probe.Probe {
		old := jsonval.Set(h.Object, h.path, from)
		p := update(h.Probe, h.path, old, jsonval.Set(h.Object, h.path, to))
		p.Change = probe.Change{Node: n, Path: h.path, From: old}
		return p
	}

	var probes []probe.Probe
	value := h.value()
	for _, t := range lists.Interleave(edits(n, value), steps(n, value), respellings(n, value), switches(n)) {
		isRefused := n.Scalar() && (n.Refused(t.from) || n.Refused(t.to))
		if !isRefused || t.to == jsonval.Absent {
			probes = append(probes, change(t.from, t.to), change(t.to, t.from))
		}
	}
	return probes
}

// edits remove, replace, extend and empty a value, and remove a zero and a default.
func edits(n *shape.Node, value jsonval.Value) []transition {
	edits := []transition{{value, jsonval.Absent}, {value, n.Sample(1, 0)}, {n.Zero(), jsonval.Absent}}

	if longer, isList := extended(n, value); isList {
		edits = append(edits, transition{value, longer})
	} else if n.Type == shape.Map {
		edits = append(edits, transition{value, n.Sized(2, 0, 0)})
	}

	edits = append(edits, transition{value, n.Zero()})
	for _, byDefault := range n.Defaults {
		edits = append(edits, transition{byDefault, jsonval.Absent})
	}
	return edits
}

// steps make a value larger and smaller.
func steps(n *shape.Node, value jsonval.Value) []transition {
	others := lists.Interleave(larger(n, value), smaller(n, value))
	return lists.Map(others, func(other jsonval.Value) transition { return transition{value, other} })
}

// extended returns a list with one more item.
func extended(n *shape.Node, value jsonval.Value) (longer jsonval.List, isList bool) {
	items, isList := value.(jsonval.List)
	if !isList || n.Item == nil {
		return nil, false
	}
	return append(slices.Clip(items), n.Item.Sample(len(items), 0)), true
}

// respellings keep what a value means, as from 90m to 1h30m0s. A webhook that compares
// parsed values sees no change in them, and self == oldSelf does.
func respellings(n *shape.Node, value jsonval.Value) []transition {
	const maxSpellings = 4

	originals := jsonval.List{value}
	if n.Scalar() {
		for _, family := range n.Families() {
			originals = append(originals, family.Edges[0])
		}
	} else if longer, isList := extended(n, value); isList {
		originals = jsonval.List{longer} // a list needs two items to have another order
	}

	return lists.Interleave(lists.Map(originals, func(original jsonval.Value) []transition {
		others := lists.First(respell(original), maxSpellings)
		return lists.Map(others, func(other jsonval.Value) transition { return transition{original, other} })
	})...)
}

// switches pair the values that a scalar is known to take, since a rule may bar just one step between them.
func switches(n *shape.Node) []transition {
	const maxValues = 5

	if !n.Scalar() {
		return nil
	}

	known := slices.Concat(n.Enum(), jsonval.Values(n.Clues.Strings), n.Samples())
	values := lists.First(lists.Distinct(known), maxValues)

	var switches []transition
	for i, from := range values {
		for _, to := range values[:i] {
			switches = append(switches, transition{from, to})
		}
	}
	return switches
}
