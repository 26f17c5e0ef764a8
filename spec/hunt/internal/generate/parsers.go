package generate

import (
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// This file walks the boundary of a string that one side parses, and the other only matches. The strings that matter
// are the odd ones which the schemas let through, and single changes come to those late.

// checkedString returns a node, or a map's key, if it is a string that a pattern, a format or a CEL rule checks.
func checkedString(n *shape.Node) *shape.Node {
	if n.Type == shape.Map {
		n = n.Key
	}
	if n.Type != shape.String && n.Type != shape.IntOrString {
		return nil
	}

	hasEnum := slices.ContainsFunc(n.Limits, func(limit shape.Limit) bool { return len(limit.Enum) > 0 })
	hasFormat := slices.ContainsFunc(n.Limits, func(limit shape.Limit) bool { return limit.Format != "" })
	if hasEnum || (!hasFormat && !n.Ruled && len(n.Patterns()) == 0) {
		return nil
	}
	return n
}

// parserKey is the same for strings that seem to be one field of one type.
func parserKey(n *shape.Node) string {
	return fmt.Sprint(n.Name, n.Parent.FieldNames(), n.Parent.Key == n, n.Under("status"), n.Patterns())
}

// queueParserEdges gives more turns to a string once a rule has refused one.
func (g *Generator) queueParserEdges(n *shape.Node) {
	edges := probesOf(func() []probe.Probe { return g.parserEdges(n) })
	g.boundaries.parsers.add(func() int { return g.wait(n) }, edges)
}

// parserEdges tries the edges of a string's families and the corners of its patterns, if the schemas allow them.
func (g *Generator) parserEdges(n *shape.Node) []probe.Probe {
	const maxGrown, maxProbes = 24, 64

	checked := checkedString(n)
	putAll := func(h host, candidates []string) []probe.Probe {
		allowed := lists.Filter(candidates, func(s string) bool { return checked.Takes(s) && !text.Stalls(s) })
		return lists.Map(allowed, func(s string) probe.Probe {
			if n.Type == shape.Map {
				return h.put(n, h.path.Key(s), n.Item.Sample(0, 0))
			}
			return h.put(n, h.path, s)
		})
	}

	var groups [][]probe.Probe
	for _, family := range checked.Families() {
		groups = append(groups, putAll(g.hostOfFamily(n, family), family.Edges[2:]))
	}

	// The family that the schemas let the most of through is likely the one that they were written for.
	slices.SortStableFunc(groups, func(a, b []probe.Probe) int { return len(b) - len(a) })

	var corners []probe.Probe
	for _, pattern := range checked.Patterns() {
		corners = append(corners, lists.First(putAll(g.settledHost(n), text.Corners(pattern)), maxGrown)...)
	}

	likeliest := slices.Concat(lists.First(groups, 1)...)
	others := lists.Interleave(groups[min(1, len(groups)):]...)
	return lists.First(lists.Interleave(likeliest, corners, others), maxProbes)
}

// hostOfFamily prefers a host whose value is of the family, since a sibling may say how the string is read.
func (g *Generator) hostOfFamily(n *shape.Node, family text.Family) host {
	for _, h := range g.state(n).hosts {
		if written, _ := h.value().(string); h.rank.isValid() && family.Looks.MatchString(written) {
			return h
		}
	}
	return g.settledHost(n)
}
