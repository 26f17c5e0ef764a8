package generate

import (
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// canvas is a create of a valid object in which many nodes are changed at once.
// A node's hosts are as small as can be, and its canvas as wide, so that many nodes share it.
type canvas struct {
	probe.Probe
	size int
}

// offerCanvas makes a valid object the canvas of the nodes that have none and, if mayReplace, a narrower one.
func (g *Generator) offerCanvas(a probe.Answered, mayReplace bool) {
	// Beyond this size, a canvas costs more in each request than it saves in their number.
	const maxPreferred = 160

	if !isValid(a) || !g.isTaken(a) {
		return
	}

	offered := &canvas{Probe: asHost(a.Probe)}
	offered.size = size(offered.Object)
	if offered.size > maxHostSize {
		return
	}
	mayReplace = mayReplace && offered.size <= maxPreferred && a.User == nil && len(a.Given) == 0

	a.Kind.Root.Walk(offered.Object, nil, func(n *shape.Node, path jsonval.Path, value jsonval.Value) {
		if jsonval.Empty(value) || (a.WritesStatus() && !n.Under("status")) {
			return
		}

		if state := g.state(n); state.canvas == nil || (mayReplace && offered.size > state.canvas.size) {
			state.canvas, state.canvasPath = offered, path
		}
	})
}

// onCanvas returns a node's canvas, which it must have, as a host.
func (g *Generator) onCanvas(n *shape.Node) host {
	state := g.state(n)
	return host{Probe: state.canvas.Probe, path: state.canvasPath}
}

// canvasEdits gathers edits by the canvas that they are made on, in the order in which those first came.
type canvasEdits struct {
	canvases []*canvas
	edits    map[*canvas][]edit
}

func (c *canvasEdits) add(on *canvas, e edit) {
	if c.edits == nil {
		c.edits = map[*canvas][]edit{}
	}
	if c.edits[on] == nil {
		c.canvases = append(c.canvases, on)
	}
	c.edits[on] = append(c.edits[on], e)
}

func (c *canvasEdits) groups(purpose purpose) []group {
	var all []group
	for _, on := range c.canvases {
		all = append(all, packed(purpose, on.Probe, c.edits[on])...)
	}
	return all
}
