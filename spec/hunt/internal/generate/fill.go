package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file looks for valid objects where the corpus has none: of a whole kind, and with each optional field.

// ExtraSeeds returns objects of a kind to start from, beside the seeds so far: the valid objects
// of its other versions and, unless it has an undisputed object, some that are made from the schema alone.
func ExtraSeeds(kind *shape.Kind, seeds []probe.Answered) []probe.Probe {
	const maxBorrowed, variants = 24, 4

	var extra []probe.Probe
	hasUndisputed := false
	for _, seed := range seeds {
		if seed.Old != nil {
			continue
		}

		if isValid(seed) && slices.Contains(kind.Versions, seed.Kind) && len(extra) < maxBorrowed {
			extra = append(extra, inVersion(seed.Probe, kind))
		}
		hasUndisputed = hasUndisputed || (seed.Kind == kind && rankOf(seed) == undisputed)
	}
	if hasUndisputed {
		return extra
	}

	for variant := range variants {
		for _, depth := range []int{1, 2, 6} {
			object, _ := kind.Root.Sample(variant, depth).(jsonval.Map)
			object["apiVersion"], object["kind"] = kind.APIVersion, kind.Name
			object["metadata"] = jsonval.Map{"name": "a"}
			extra = append(extra, probe.Probe{Kind: kind, Object: object})
		}
	}
	return extra
}

// inVersion returns the same request in another version of its kind. Nothing is converted.
func inVersion(p probe.Probe, kind *shape.Kind) probe.Probe {
	p.Kind, p.Change = kind, probe.Change{}
	return p.SetInBoth(jsonval.Keys("apiVersion"), kind.APIVersion)
}

// Filling is one way to add a field to an object that lacks it.
type Filling struct {
	// host picks among the parent's hosts, and among the samples of any siblings.
	host int
	// variant and depth are those of the field's sample.
	variant, depth int
	siblings       siblings
}

// siblings says what becomes of the fields beside the one that is filled in, which may
// be valid only with them, or only without them.
type siblings int

const (
	siblingsAsTheyAre siblings = iota
	allSiblings
	requiredSiblings
)

// Fillings lists the ways to fill a field, in the order in which to try them.
var Fillings = []Filling{
	{host: 0, variant: 0, depth: 0, siblings: siblingsAsTheyAre},
	{host: 0, variant: 0, depth: 2, siblings: allSiblings},
	{host: 0, variant: 1, depth: 0, siblings: requiredSiblings},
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

// Fill returns one probe for each node that no valid object has yet, those that rules read first.
func (g *Generator) Fill(way Filling) []probe.Probe {
	var ruled, rest []probe.Probe
	for _, kind := range g.kinds {
		for _, n := range g.nodes[kind][1:] {
			// A host that only the baseline accepts will do if the kind has no better object.
			isFilled := g.rank(n).isValid() && g.rank(n) <= max(acceptedByAll, g.rank(kind.Root))

			switch {
			case isFilled:
			case n.Ruled:
				ruled = append(ruled, g.fill(n, way))
			default:
				rest = append(rest, g.fill(n, way))
			}
		}
	}
	return append(ruled, rest...)
}

func (g *Generator) fill(n *shape.Node, way Filling) probe.Probe {
	h := g.addToParent(n, way.host, way.variant, way.depth)
	if way.siblings != siblingsAsTheyAre && n.Parent.Type == shape.Object && !n.Parent.IsRoot() {
		h.Object = withSiblings(h, n, way)
	}

	p := write(h.Probe, h.path, h.Object)
	p.Change = probe.Change{Node: n, Path: h.path, From: g.host(n.Parent, way.host).Object, Notable: true}
	return p
}

// withSiblings returns the host's object with just the siblings of n that way asks for.
// Those that the host has already keep their values.
func withSiblings(h host, n *shape.Node, way Filling) jsonval.Map {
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
