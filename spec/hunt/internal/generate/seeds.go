package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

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

// takeSeed learns from an answer that came before the first try.
func (g *Generator) takeSeed(seed probe.Answered) {
	if seed.User != nil {
		g.users = append(g.users, seed.User)
	}
	for _, given := range seed.Given {
		g.world.AddLookupValues(given)
	}

	seed.Kind.Remember(seed.Subject(), isValid(seed))
	g.offerHost(seed)
	g.offerCanvas(seed, true)
}

// takeSample keeps an object of the corpus if it is valid, and has a field or a switch as no earlier one has it.
func (g *Generator) takeSample(seed probe.Answered, settings map[string]bool) {
	const maxSamples = 100

	isCreate := seed.Old == nil && size(seed.Object) <= maxHostSize
	if !isCreate || !g.isTaken(seed) || len(g.samples[seed.Kind]) >= maxSamples {
		return
	}

	sample, before := asHost(seed.Probe), len(settings)
	seed.Kind.Root.Walk(sample.Object, nil, func(n *shape.Node, path jsonval.Path, _ jsonval.Value) {
		g.state(n).inCorpus = true
		if n.Type == shape.Object {
			settings[sample.Kind.APIVersion+sample.Kind.Name+n.Path+settingOf(sample, n, path)] = true
		}
	})

	if len(settings) > before {
		g.samples[seed.Kind] = append(g.samples[seed.Kind], sample)
	}
}
