package generate

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file puts a value into an object that may lack its place, and keeps the rest of the object valid.

// graft returns an object with a place for a node, and that place. In a list it takes the item that near is in.
func (g *Generator) graft(object jsonval.Map, n *shape.Node, near jsonval.Path) (jsonval.Map, jsonval.Path) {
	if n.IsRoot() {
		return object, nil
	}

	object, parent := g.graft(object, n.Parent, near)
	if jsonval.Empty(jsonval.Get(object, parent)) {
		object = jsonval.Set(object, parent, n.Parent.Sample(0, 0))
	}

	if n.Parent.Type != shape.Object && len(near) > len(parent) && hasPrefix(near, parent) {
		if path := near[:len(parent)+1]; jsonval.Get(object, path) != jsonval.Absent {
			return object, path
		}
	}

	h := host{path: parent}
	h.Object = object
	return object, h.pathOf(n, 0)
}

// settle makes each union on a path choose the member that the path goes through. By Kubernetes' convention, a union
// has a field such as `type: Cloud` that names the one sibling which is set, here `cloud`.
func settle(kind *shape.Kind, object jsonval.Map, path jsonval.Path) jsonval.Map {
	for ; len(path) > 0; path = parentOf(path) {
		member := nodeAt(kind, path)
		tag, choice := tagOf(member)
		if tag == nil || member.Name != path[len(path)-1].Key || jsonval.Get(object, path) == jsonval.Absent {
			continue
		}

		object = jsonval.Set(object, parentOf(path).Key(tag.Name), choice)
		for _, sibling := range member.Parent.Fields {
			if its, _ := tagOf(sibling); its == tag && sibling != member {
				object = jsonval.Remove(object, parentOf(path).Key(sibling.Name))
			}
		}
	}
	return object
}

// settleAll leaves each union in an object with only the member that it has chosen.
func settleAll(kind *shape.Kind, object jsonval.Map) jsonval.Map {
	kind.Root.Walk(object, nil, func(n *shape.Node, path jsonval.Path, _ jsonval.Value) {
		if tag, choice := tagOf(n); tag != nil && jsonval.Get(object, parentOf(path).Key(tag.Name)) == choice {
			object = settle(kind, object, path)
		}
	})
	return object
}

// tagOf returns the field that chooses a member of a union, and its value for that member. It is nil for other nodes.
func tagOf(member *shape.Node) (tag *shape.Node, choice string) {
	if member.IsRoot() {
		return nil, ""
	}

	for _, sibling := range member.Parent.Fields {
		for _, choice := range stringsIn(sibling.Enum()) {
			if sibling != member && strings.EqualFold(choice, member.Name) {
				return sibling, choice
			}
		}
	}
	return nil, ""
}

// settledHost returns a host of a node in which the unions above it agree.
func (g *Generator) settledHost(n *shape.Node) host {
	h := g.host(n, 0)
	h.Object = settle(h.Kind, h.Object, h.path)
	return h
}

// writing returns the step that stores an object like a host's, which was changed at the foci.
func (h host) writing(object jsonval.Map, foci ...jsonval.Path) step {
	return step{Probe: write(h.Probe, foci[0], settle(h.Kind, object, foci[0])), foci: foci}
}

// choosing returns objects that choose a member of a union, with and without its optional fields.
// No single change does, so the rules within the member would be met only beside the union's own.
func (g *Generator) choosing(n *shape.Node) []step {
	if tag, _ := tagOf(n); tag == nil {
		return nil
	}

	h := g.host(n, 0)
	return lists.Map(jsonval.List{n.Sample(0, 0), n.Sample(0, 1), n.Sample(0, 2)}, func(value jsonval.Value) step {
		return h.writing(jsonval.Set(h.Object, h.path, value), h.path)
	})
}

// transplants move the fault to the other places where a type around it occurs. A rule may be written for each place.
func (g *Generator) transplants(w *walk) []step {
	const maxSteps = 6

	if isUpdate(w.Probe) {
		return nil
	}

	var steps []step
	var taken []*shape.Node
	for from := w.foci[0]; len(from) > 1 && len(steps) < maxSteps; from = parentOf(from) {
		n, value := nodeAt(w.Kind, from), jsonval.Get(w.Object, from)
		if value == jsonval.Absent || n.IsRoot() || isItem(n) {
			continue
		}

		for _, other := range g.nodes[w.Kind][1:] {
			// An outer type brings along the inner ones, which have been moved already.
			isTaken := slices.ContainsFunc(taken, func(inner *shape.Node) bool { return isWithin(inner, other) })
			if other == n || isTaken || len(steps) >= maxSteps || !isSameType(n, other) {
				continue
			}

			object, to := g.graft(w.without(from), other, from)
			h := host{Probe: w.Probe}
			steps = append(steps, h.writing(jsonval.Set(object, to, value), to.Join(w.foci[0][len(from):])))
			taken = append(taken, other)
		}
	}
	return steps
}

// without returns the witness's object less the fault at a path, and less a union's item that would be left hollow.
func (w *walk) without(path jsonval.Path) jsonval.Map {
	n := nodeAt(w.Kind, path)
	if tag, _ := tagOf(n); tag != nil && isItem(n.Parent) {
		return jsonval.Remove(w.Object, parentOf(path))
	}

	switch {
	case w.Change.From != nil && jsonval.Get(w.Change.From, path) != jsonval.Absent:
		return jsonval.Set(w.Object, path, jsonval.Get(w.Change.From, path))
	case n.Required:
		return jsonval.Set(w.Object, path, n.Sample(0, 0))
	}
	return jsonval.Remove(w.Object, path)
}

func isWithin(n, outer *shape.Node) bool {
	for n != nil && n != outer {
		n = n.Parent
	}
	return n != nil
}

// isSameType goes by the names of fields. Lists and maps of scalars have none, so they must be siblings or namesakes.
func isSameType(a, b *shape.Node) bool {
	if a.Scalar() || isItem(b) || !areAlike(a, b) {
		return false
	}

	hasFields := len(a.Fields) > 1 || (a.Item != nil && len(a.Item.Fields) > 1)
	return hasFields || (a.Item != nil && (a.Parent == b.Parent || a.Name == b.Name))
}

// overlaps put one key into a list and into each later sibling, since two such as add and remove may not share one.
func (g *Generator) overlaps(n *shape.Node) []step {
	const maxSiblings = 3

	if n.Type != shape.List || n.Item == nil || keyOf(n.Item) == nil {
		return nil
	}

	siblings := lists.Filter(n.Parent.Fields, func(other *shape.Node) bool {
		if other.Name <= n.Name || other.Type != shape.List || other.Item == nil || keyOf(other.Item) == nil {
			return false
		}
		return areAlike(n, other) || n.Item.Scalar() || other.Item.Scalar()
	})

	var exact, inOtherCase []step
	for _, other := range lists.First(siblings, maxSiblings) {
		h := g.settledHost(keyOf(n.Item))
		key, _ := h.value().(string)

		object, path := g.graft(h.Object, keyOf(other.Item), h.path)
		add := func(to *[]step, key string) {
			if keyOf(other.Item).Takes(key) {
				*to = append(*to, h.writing(jsonval.Set(object, path, key), path, h.path))
			}
		}
		add(&exact, key)
		add(&inOtherCase, strings.ToUpper(key))
	}
	return append(exact, inOtherCase...)
}

// keyOf returns the string that seems to tell the items of a list apart: the item itself, or one of its fields.
func keyOf(item *shape.Node) *shape.Node {
	for _, key := range []*shape.Node{item, item.Field("name"), item.Field("key")} {
		if key != nil && key.Type == shape.String {
			return key
		}
	}
	return nil
}

// pathWithin returns where an item's key is in it.
func pathWithin(item, key *shape.Node) jsonval.Path {
	if key == item {
		return nil
	}
	return jsonval.Keys(key.Name)
}
