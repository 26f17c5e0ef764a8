package generate

import (
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// filling is one way to add a field to an object that lacks it.
type filling struct {
	// host picks among the parent's hosts, and among the samples of any siblings.
	host int
	// variant and depth are those of the field's sample.
	variant, depth int
	siblings       siblings
	// borrowed takes the value of a like field that a valid object has, if there is one.
	borrowed bool
}

// siblings says what becomes of the fields beside the one that is filled in, which may
// be valid only with them, or only without them.
type siblings int

const (
	siblingsAsTheyAre siblings = iota
	allSiblings
	requiredSiblings
)

// fillings lists the ways to fill a field, in the order in which to try them.
var fillings = []filling{
	{host: 0, variant: 0, depth: 0, siblings: siblingsAsTheyAre},
	{host: 0, variant: 1, depth: 0, siblings: siblingsAsTheyAre, borrowed: true},
	{host: 0, variant: 0, depth: 0, siblings: requiredSiblings},
	{host: 0, variant: 0, depth: 2, siblings: allSiblings},
	{host: 1, variant: 1, depth: 0, siblings: requiredSiblings},
	{host: 1, variant: 1, depth: 2, siblings: siblingsAsTheyAre},
	{host: 1, variant: 1, depth: 0, siblings: allSiblings},
	{host: 1, variant: 2, depth: 2, siblings: requiredSiblings},
	{host: 2, variant: 2, depth: 0, siblings: siblingsAsTheyAre},
	{host: 2, variant: 2, depth: 2, siblings: allSiblings},
	{host: 2, variant: 3, depth: 0, siblings: requiredSiblings},
	{host: 3, variant: 3, depth: 2, siblings: siblingsAsTheyAre},
	{host: 3, variant: 3, depth: 0, siblings: allSiblings},
	{host: 3, variant: 4, depth: 2, siblings: requiredSiblings},
}

// nextFilling adds a node to one of its parent's hosts, in the first way that has not been tried.
func (g *Generator) nextFilling(n *shape.Node) probe.Probe {
	way := fillings[g.state(n).fillings]
	g.state(n).fillings++

	h := g.addToParent(n, way.host, way.variant, way.depth)
	if way.borrowed {
		if lender := g.lenderTo(n); lender != nil {
			h.Object = jsonval.Set(h.Object, h.path, g.validHost(lender).value())
		}
	}
	if way.siblings != siblingsAsTheyAre && n.Parent.Type == shape.Object && !n.Parent.IsRoot() {
		h.Object = withSiblings(h, n, way)
	}

	p := write(h.Probe, h.path, h.Object)
	p.Change = probe.Change{Node: n, Path: h.path, From: g.host(n.Parent, way.host).Object, Notable: true}
	return p
}

// lenderTo returns a node that a valid object has, and that seems to be of n's Go type, or nil. It may be n itself.
func (g *Generator) lenderTo(n *shape.Node) *shape.Node {
	if g.state(n).canvas != nil {
		return n
	}

	for _, kind := range g.kinds {
		for _, other := range g.nodes[kind] {
			isNamedAlike := other.Name == n.Name || len(n.Fields) > 1
			if isNamedAlike && g.state(other).inCorpus && g.state(other).canvas != nil && areAlike(n, other) {
				return other
			}
		}
	}
	return nil
}

// withSiblings returns the host's object with just the siblings of n that way asks for.
// Those that the host has already keep their values.
func withSiblings(h host, n *shape.Node, way filling) jsonval.Map {
	depth := 0
	if way.siblings == allSiblings {
		depth = 1
	}
	parent, _ := n.Parent.Sample(way.host, depth).(jsonval.Map)

	present, _ := jsonval.Get(h.Object, parentOf(h.path)).(jsonval.Map)
	for name, value := range present {
		if _, wanted := parent[name]; wanted || name == n.Name {
			parent[name] = value
		}
	}

	return jsonval.Set(h.Object, parentOf(h.path), parent)
}
