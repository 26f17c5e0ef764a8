package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file puts an object beside a copy of itself, for a webhook that lists the objects of a kind and wants
// something in them to be unique. No CRD rule can do that, and a policy hardly, so such a rule is often lost.

// twinName is that of the copy.
const twinName = "twin"

// besideTwin returns a request among whose given objects is a twin, under its own name.
func besideTwin(p probe.Probe, twin jsonval.Map) probe.Probe {
	p.Change = probe.Change{}
	return give(p, jsonval.Set(twin, namePath, twinName))
}

// collisions creates objects beside their copies, and the first also beside near copies: two may
// be allowed to share a host name, say, only if they have the same owner.
func (g *Generator) collisions(kind *shape.Kind) []probe.Probe {
	// The server stores a given object, which is slow.
	const maxSamples, maxNear = 4, 8

	if !g.rank(kind.Root).isValid() {
		return nil
	}

	first := g.host(kind.Root, 0).Probe
	originals := []probe.Probe{first}
	if widest := g.state(kind.Root).canvas; widest != nil {
		originals = append(originals, widest.Probe)
	}
	originals = append(originals, lists.First(g.samples[kind], maxSamples)...)

	whole := lists.Map(originals, func(p probe.Probe) probe.Probe { return besideTwin(p, p.Object) })
	near := lists.Map(lists.First(nearCopies(first), maxNear), func(twin jsonval.Map) probe.Probe {
		return besideTwin(first, twin)
	})
	return lists.Interleave(whole, near)
}

// nearCopies returns p's object in another namespace, and with one scalar changed, respelled or removed.
func nearCopies(p probe.Probe) []jsonval.Map {
	var byField [][]jsonval.Map
	if p.Kind.Namespaced {
		byField = append(byField, []jsonval.Map{jsonval.Set(p.Object, namespacePath, "other")})
	}

	p.Kind.Root.Walk(p.Object, nil, func(n *shape.Node, path jsonval.Path, value jsonval.Value) {
		if !n.Scalar() || n.Under("metadata") {
			return
		}

		others := slices.Concat(lists.First(changed(n, value), 1), lists.First(respell(value), 1), removed(n, value))
		byField = append(byField, lists.Map(lists.Filter(others, n.Takes), func(other jsonval.Value) jsonval.Map {
			return jsonval.Set(p.Object, path, other)
		}))
	})
	return lists.Interleave(byField...)
}

// queueAfterCollision takes a refused request. If it is the kind's first beside a twin, the
// near copies show what the rule takes for the same, and whether it holds on an update.
func (g *Generator) queueAfterCollision(a probe.Answered) {
	const maxNear = 32

	isTwin := func(given jsonval.Map) bool {
		return jsonval.Equal(given, jsonval.Set(a.Object, namePath, twinName))
	}
	state := g.state(a.Kind.Root)
	if state.collides || a.Old != nil || !slices.ContainsFunc(a.Given, isTwin) {
		return
	}
	state.collides = true

	var probes []probe.Probe
	for _, near := range lists.First(nearCopies(a.Probe), maxNear) {
		probes = append(probes, besideTwin(a.Probe, near))
		if jsonval.Equal(jsonval.Get(near, namespacePath), jsonval.Get(a.Object, namespacePath)) {
			probes = append(probes, besideTwin(a.AsUpdate(near, a.Object), a.Object))
		}
	}
	g.sweeps.add(every(2), probesOf(func() []probe.Probe { return probes }))
}
