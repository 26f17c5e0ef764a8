package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// tried is what the requests that got past the schema did with a node.
type tried struct {
	// set says that one had the node, accepted that the baseline took one that did, and updated that one changed it.
	set, accepted, updated bool
}

// noteTried takes any answer. A request shows nothing of a null, nor of what its subresource does not write.
func (g *Generator) noteTried(a probe.Answered) {
	if !a.Complete() || a.Result.SchemaOnly || a.Object == nil {
		return
	}
	isAccepted := rankOf(a).isValid() && !a.Legacy

	note := func(object, other jsonval.Map, isNew bool) {
		a.Kind.Root.Walk(object, nil, func(n *shape.Node, path jsonval.Path, value jsonval.Value) {
			if value == nil || (a.Kind.Status && n.Under("status") != a.WritesStatus()) {
				return
			}

			t := &g.state(n).tried
			t.set, t.accepted = t.set || isNew, t.accepted || (isNew && isAccepted)
			t.updated = t.updated || (a.Old != nil && !jsonval.Equal(value, jsonval.Get(other, path)))
		})
	}

	note(a.Object, a.Old, true)
	if a.Old != nil {
		note(a.Old, a.Object, false)
	}
}

// Untried is the fields of a kind of which a hunt shows little. A field stands for all beneath it, and is in one list.
type Untried struct {
	// NeverSet are those that no request had, NeverAccepted those that only
	// refused ones had, and NeverUpdated those that no update changed.
	NeverSet, NeverAccepted, NeverUpdated []string
}

// Untried returns what has not been tried so far, the fields that a rule is likelier
// to read first. It leaves out the metadata, which every kind has.
func (g *Generator) Untried(kind *shape.Kind) Untried {
	var unset, unaccepted, unchanged []*shape.Node

	open := slices.Clone(kind.Root.Fields)
	for i := 0; i < len(open); i++ {
		switch n, t := open[i], g.state(open[i]).tried; {
		case n.Path == "metadata":
		case !t.set:
			unset = append(unset, n)
		case !t.accepted:
			unaccepted = append(unaccepted, n)
		case !t.updated:
			unchanged = append(unchanged, n)
		default:
			open = append(open, n.Children()...)
		}
	}

	paths := func(nodes []*shape.Node) []string {
		minor := lists.Filter(nodes, func(n *shape.Node) bool { return g.isMinor(kind, n) })
		others := lists.Filter(nodes, func(n *shape.Node) bool { return !g.isMinor(kind, n) })

		var paths []string
		for _, n := range append(others, minor...) {
			paths = append(paths, n.Path)
		}
		return paths
	}
	return Untried{NeverSet: paths(unset), NeverAccepted: paths(unaccepted), NeverUpdated: paths(unchanged)}
}
