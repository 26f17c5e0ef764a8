package generate

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// reshape drops, empties, nulls and fills a node, and adds it to hosts that lack it.
// The first host gets every other turn.
func (g *Generator) reshape(n *shape.Node) []probe.Probe {
	byHost := make([][]probe.Probe, maxHosts)
	for index := range byHost {
		byHost[index] = lists.Interleave(g.reshapeInHost(n, index), g.addInHost(n, index))
	}

	probes := lists.Interleave(byHost[0], lists.Interleave(byHost[1:]...))
	for i := range probes {
		probes[i].Change.Notable = true
	}
	return probes
}

func (g *Generator) reshapeInHost(n *shape.Node, index int) []probe.Probe {
	h := g.host(n, index)
	if index > 0 && index >= len(g.state(n).hosts) {
		return nil
	}

	return lists.Map(shapes(n, h), func(value jsonval.Value) probe.Probe { return h.put(n, h.path, value) })
}

// addInHost puts a sample of a node, and its zero, into one of its parent's hosts.
func (g *Generator) addInHost(n *shape.Node, index int) []probe.Probe {
	h := g.addToParent(n, index, 0, 0)
	if index >= len(g.state(n.Parent).hosts) {
		return nil
	}

	return lists.Map(jsonval.List{h.value(), n.Zero()}, func(value jsonval.Value) probe.Probe {
		p := h.put(n, h.path, value)
		p.Change.From = g.host(n.Parent, index).Object
		return p
	})
}

func shapes(n *shape.Node, h host) jsonval.List {
	unset := jsonval.List{jsonval.Absent, n.Zero(), nil}

	switch value := h.value().(type) {
	case jsonval.List:
		if len(value) > 0 && n.Item != nil {
			return lists.Interleave(unset, listShapes(n, h, value))
		}
	case jsonval.Map:
		return append(unset, mapShapes(n, value)...)
	}
	return unset
}

// mapShapes fills an object or a map, and leaves each of its members alone in it.
func mapShapes(n *shape.Node, members jsonval.Map) jsonval.List {
	const maxMembers = 6

	shapes := jsonval.List{n.Sample(0, 1), n.Sample(0, 0), n.Sample(1, 4)}
	for _, key := range lists.First(jsonval.SortedKeys(members), maxMembers) {
		shapes = append(shapes, jsonval.Map{key: members[key]})
		if n.Type == shape.Map {
			shapes = append(shapes, jsonval.Set(members, jsonval.Keys(strings.ToUpper(key)), members[key]))
		}
	}

	if n.Type == shape.Object {
		shapes = append(shapes, jsonval.Set(members, jsonval.Keys("unknown"), "a"))
	}
	return shapes
}

// listShapes repeats and reorders the items of a list, which has at least one.
func listShapes(n *shape.Node, h host, items jsonval.List) jsonval.List {
	first, other := items[0], n.Item.Sample(1, 0)

	shapes := jsonval.Values([]jsonval.List{
		{first, first}, {first, other}, {first, other, first}, {other, first}, {first}, {first, n.Item.Zero()},
	})
	if len(items) > 1 {
		shapes = append(shapes, reversed(items))
	}
	for _, near := range nearDuplicates(n.Item, first) {
		shapes = append(shapes, jsonval.List{first, near})
	}

	// A rule may forbid two lists to share an item, as an allow list and a deny list.
	h.Kind.Root.Walk(h.Object, nil, func(other *shape.Node, _ jsonval.Path, value jsonval.Value) {
		if other != n && areLikeLists(other, n) {
			shapes = slices.Insert(shapes, 1, value)
		}
	})

	return shapes
}

// nearDuplicates changes one scalar of an item at a time, to show what a rule against duplicates takes for the key.
func nearDuplicates(n *shape.Node, item jsonval.Value) jsonval.List {
	var duplicates jsonval.List
	n.Walk(item, nil, func(inner *shape.Node, path jsonval.Path, value jsonval.Value) {
		if !inner.Scalar() {
			return
		}

		others := append(lists.First(respell(value), 2), inner.Sample(1, 0), inner.Sample(0, 0), jsonval.Absent)
		for _, other := range others {
			if changed := setWithin(item, path, other); changed != jsonval.Absent {
				duplicates = append(duplicates, changed)
			}
		}
	})
	return duplicates
}

// areLikeLists reports whether two nodes are lists whose items have one type, and the same fields.
func areLikeLists(a, b *shape.Node) bool {
	if a.Type != shape.List || b.Type != shape.List || a.Item == nil || b.Item == nil {
		return false
	}

	sameName := func(x, y *shape.Node) bool { return x.Name == y.Name }
	return a.Item.Type == b.Item.Type && slices.EqualFunc(a.Item.Fields, b.Item.Fields, sameName)
}

func reversed(items jsonval.List) jsonval.List {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// respell returns values that a client or a parser may take for the same.
func respell(value jsonval.Value) jsonval.List {
	switch value := value.(type) {
	case string:
		return jsonval.Values(text.Respell(value))
	case json.Number:
		return jsonval.List{value.String()}
	case jsonval.List:
		return jsonval.List{reversed(value)}
	}
	return nil
}
