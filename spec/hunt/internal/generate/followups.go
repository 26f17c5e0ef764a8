package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

var (
	namePath       = jsonval.Keys("metadata", "name")
	namespacePath  = jsonval.Keys("metadata", "namespace")
	finalizersPath = jsonval.Keys("metadata", "finalizers")
	statusPath     = jsonval.Keys("status")
)

// followUp returns other requests that carry what a probe did: a rule that
// holds on a create may be lost on an update, or in another version.
func (g *Generator) followUp(a probe.Answered) []probe.Probe {
	var sorts []probe.Probe
	switch fresh := a.Old == nil || (a.Status && !a.Legacy && a.Old["status"] == nil); {
	case !fresh:
		sorts = g.afterUpdate(a.Probe)
	case a.Outcomes[0].Verdict == spec.Accepted:
		sorts = g.afterAcceptance(a.Probe)
	default:
		sorts = g.afterRejection(a.Probe)
	}
	var settings []probe.Probe
	for _, kind := range a.Kind.Versions {
		if g.nodes[kind] != nil {
			settings = append(settings, inVersion(a.Probe, kind))
		}
	}
	for _, enter := range g.contexts {
		settings = append(settings, enter(a.Probe))
	}
	probes := lists.Interleave(sorts, settings)
	for i := range probes {
		probes[i].Change = probe.Change{}
	}
	return lists.Interleave(g.amongOthers(a.Probe), probes)
}

// before returns the valid object from which a probe's was made, under the same name.
func (g *Generator) before(p probe.Probe) jsonval.Map {
	from := p.Change.From
	if from == nil {
		from = g.host(p.Kind.Root, 0).Object
	}
	for _, path := range []jsonval.Path{namePath, namespacePath} {
		from = jsonval.Set(from, path, jsonval.Get(p.Object, path))
	}
	return from
}

func (g *Generator) afterAcceptance(p probe.Probe) []probe.Probe {
	object, from, path := p.Object, g.before(p), p.Change.Path
	probes := []probe.Probe{
		p.As(object, nil), update(p, path, from, object), update(p, path, object, from), releasing(p, object), p.As(object, object),
	}
	if p.Kind.Status {
		probes = append(probes, g.writingStatus(p, object))
	}
	for _, other := range lists.First(respell(jsonval.Get(object, path)), 2) {
		probes = append(probes, update(p, path, object, jsonval.Set(object, path, other)))
	}
	// A value such as locked: true may decide what else can change, and who can delete.
	others := []probe.Probe{asStranger(probes[0]), asStranger(probes[1])}
	return lists.Interleave(probes, append(g.neighbourChanges(p, object, 6), others...))
}

func (g *Generator) afterRejection(p probe.Probe) []probe.Probe {
	object, from, path := p.Object, g.before(p), p.Change.Path
	legacy := func(p probe.Probe) probe.Probe {
		p.Legacy = true
		return p
	}
	changing := update(p, path, from, object)
	probes := []probe.Probe{changing, legacy(releasing(p, object))}
	if p.Kind.Status {
		other := changing
		other.Status = !other.Status
		probes = append(probes, legacy(g.writingStatus(p, object)), other)
	}
	for _, neighbour := range g.neighbourChanges(p, object, 3) {
		probes = append(probes, legacy(neighbour))
	}
	labelled := jsonval.Set(object, jsonval.Keys("metadata", "labels", "touched"), "a")
	probes = append(probes, legacy(p.As(object, nil)), terminating(changing), legacy(p.As(object, labelled)), legacy(update(p, path, object, from)))
	if n := p.Change.Node; n != nil && n.Scalar() {
		for _, worse := range lists.First(g.values(n, from), 2) {
			probes = append(probes, legacy(update(p, path, object, jsonval.Set(object, path, worse))))
		}
	}
	// Ratcheting forgives an unchanged list, and not its old items once another is added.
	for _, longer := range lists.First(g.amongOthers(p), 2) {
		probes = append(probes, legacy(update(p, path, object, longer.Object)))
	}
	return probes
}

func (g *Generator) afterUpdate(p probe.Probe) []probe.Probe {
	probes := []probe.Probe{terminating(p)}
	if p.Object == nil {
		return probes
	}
	if p.Kind.Status {
		other := p
		other.Status = !p.Status
		probes = append(probes, other)
	}
	if !p.Legacy {
		probes = append(probes, update(p, p.Change.Path, p.Object, p.Old))
	}
	return probes
}

// releasing returns the update with which a controller lets go of an object.
func releasing(like probe.Probe, object jsonval.Map) probe.Probe {
	return like.As(jsonval.Set(object, finalizersPath, jsonval.List{"example.com/hold"}), jsonval.Set(object, finalizersPath, jsonval.Absent))
}

// terminating returns the same request, about an object that is being deleted.
func terminating(p probe.Probe) probe.Probe {
	return p.Both(finalizersPath, jsonval.List{"example.com/hold"}).Both(jsonval.Keys("metadata", "deletionTimestamp"), "2020-01-02T00:00:00Z")
}

func (g *Generator) writingStatus(like probe.Probe, object jsonval.Map) probe.Probe {
	var status jsonval.Value = jsonval.Map{}
	if n := like.Kind.Root.Field("status"); n != nil {
		status = jsonval.Get(g.host(n, 0).Object, statusPath)
	}
	return update(like, statusPath, object, jsonval.Set(object, statusPath, status))
}

// neighbourChanges returns updates that change something else than p did, the nearest first.
func (g *Generator) neighbourChanges(p probe.Probe, object jsonval.Map, most int) (probes []probe.Probe) {
	var leaves []*shape.Node
	for _, n := range g.nodes[p.Kind] {
		if n.Scalar() && n != p.Change.Node && !n.Under("metadata") && !n.Under("status") && g.rank(n) < refused {
			leaves = append(leaves, n)
		}
	}
	at := p.Change.Path.String()
	nearness := func(n *shape.Node) (shared int) {
		for shared < min(len(at), len(n.Path)) && at[shared] == n.Path[shared] {
			shared++
		}
		return shared
	}
	slices.SortStableFunc(leaves, func(a, b *shape.Node) int { return nearness(b) - nearness(a) })
	for _, n := range lists.First(leaves, most) {
		h := g.host(n, 0)
		changed := transplant(object, h.Object, h.path)
		if jsonval.Equal(changed, object) {
			changed = jsonval.Set(object, h.path, n.Sample(1, 0))
		}
		probes = append(probes, p.As(object, changed))
	}
	return probes
}

// transplant copies what donor has at path into object, with as much around it as object lacks.
func transplant(object, donor jsonval.Map, path jsonval.Path) jsonval.Map {
	for len(path) > 1 && jsonval.Get(object, path[:len(path)-1]) == jsonval.Absent {
		path = path[:len(path)-1]
	}
	return jsonval.Set(object, path, jsonval.Get(donor, path))
}

// amongOthers puts a changed item beside good ones, and into the other lists of its shape.
func (g *Generator) amongOthers(p probe.Probe) (probes []probe.Probe) {
	path := p.Change.Path
	if p.Change.Node == nil || p.Object == nil {
		return nil
	}
	with := func(at jsonval.Path, value jsonval.Value) {
		other := p
		other.Object, other.Change = jsonval.Set(p.Object, at, value), probe.Change{}
		probes = append(probes, other)
	}
	for end := len(path); end > 0; end-- {
		list, item := p.Kind.Root.Nearest(path[:end-1].String()), jsonval.Get(p.Object, path[:end])
		if path[end-1].Index < 0 || list.Type != shape.List || item == jsonval.Absent {
			continue
		}
		h := g.host(list.Item, 0)
		good, fresh := jsonval.Get(h.Object, h.path), list.Item.Sample(1, 0)
		for _, items := range []jsonval.List{{good, item}, {item, good}, {fresh, item}, {good, item, fresh}} {
			with(path[:end-1], items)
		}
		for _, sibling := range list.Parent.Fields {
			if sibling != list && alike(sibling, list) {
				with(path[:end-2].Key(sibling.Name), jsonval.List{item})
			}
		}
	}
	return probes
}
