package generate

import (
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file shares what the generator has learnt with package aim.

// Kinds returns those of which the generator makes requests.
func (g *Generator) Kinds() []*shape.Kind { return g.kinds }

// Host returns a create of an object that has a node, and the node's place in it. Any index will do.
// The object is valid, if a valid one is known.
func (g *Generator) Host(n *shape.Node, index int) (probe.Probe, jsonval.Path) {
	h := g.host(n, index)
	return h.Probe, h.path
}

// Values returns the scalars that single changes try at a node, the likeliest to matter first.
func (g *Generator) Values(n *shape.Node) jsonval.List {
	return g.values(n, g.host(n.Parent, 0).Object)
}
