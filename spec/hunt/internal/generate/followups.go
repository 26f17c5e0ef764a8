package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// followUp returns other requests that carry what a probe did: a rule that
// holds on a create may be lost on an update, or in another version.
func (g *Generator) followUp(a probe.Answered) []probe.Probe {
	// The first write of a status is to the status what a create is to the rest.
	isFirstWrite := a.Old == nil || (a.WritesStatus() && !a.Legacy && a.Old["status"] == nil)

	var otherSorts []probe.Probe
	switch {
	case !isFirstWrite:
		otherSorts = afterUpdate(a.Probe)
	case a.Baseline().Verdict == spec.Accepted:
		otherSorts = g.afterAcceptance(a.Probe)
	default:
		otherSorts = g.afterRejection(a.Probe)
	}

	var elsewhere []probe.Probe
	for _, kind := range lists.Filter(a.Kind.Versions, g.isStarted) {
		elsewhere = append(elsewhere, inVersion(a.Probe, kind))
	}
	for _, inContext := range g.contexts {
		elsewhere = append(elsewhere, inContext(a.Probe))
	}

	probes := lists.Interleave(g.amongOtherItems(a.Probe), lists.Interleave(otherSorts, elsewhere))
	for i := range probes {
		probes[i].Change = probe.Change{}
	}
	return probes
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

// afterAcceptance takes an accepted object through its life.
func (g *Generator) afterAcceptance(p probe.Probe) []probe.Probe {
	object, from, path := p.Object, g.before(p), p.Change.Path
	deleting, changing, undoing := p.AsDelete(object), update(p, path, from, object), update(p, path, object, from)

	probes := []probe.Probe{deleting, changing, undoing, removingFinalizer(p), p.AsUpdate(object, object)}
	if p.Kind.Status {
		probes = append(probes, g.writingStatus(p))
	}
	for _, other := range lists.First(respell(jsonval.Get(object, path)), 2) {
		probes = append(probes, changingAgain(p, other))
	}

	// A value such as locked: true may decide what else can change, and who can delete.
	byAnother := byUser(&spec.User{Name: plainUser})
	guarded := append(g.neighbourChanges(p, 6), byAnother(deleting), byAnother(changing))

	return lists.Interleave(probes, guarded)
}

// afterRejection makes the rejected change by an update, and then takes the rejected
// object for a legacy one: stored before the rule was, and still in need of updates.
func (g *Generator) afterRejection(p probe.Probe) []probe.Probe {
	object, from, path := p.Object, g.before(p), p.Change.Path
	changing := update(p, path, from, object)

	probes := []probe.Probe{changing, legacy(removingFinalizer(p))}
	if p.Kind.Status {
		probes = append(probes, legacy(g.writingStatus(p)), throughOtherResource(changing))
	}
	probes = append(probes, lists.Map(g.neighbourChanges(p, 3), legacy)...)

	labelling := p.AsUpdate(object, jsonval.Set(object, labelsPath.Key("touched"), "a"))
	undoing := update(p, path, object, from)
	probes = append(probes, legacy(p.AsDelete(object)), terminating(changing), legacy(labelling), legacy(undoing))

	if n := p.Change.Node; n != nil && n.Scalar() {
		for _, other := range lists.First(g.values(n, from), 2) {
			probes = append(probes, legacy(changingAgain(p, other)))
		}
	}

	// Ratcheting forgives an unchanged list, and not its old items once another is added.
	for _, longer := range lists.First(g.amongOtherItems(p), 2) {
		probes = append(probes, legacy(update(p, path, object, longer.Object)))
	}

	return probes
}

// afterUpdate follows up an update or a delete.
func afterUpdate(p probe.Probe) []probe.Probe {
	probes := []probe.Probe{terminating(p)}
	if p.Object == nil || p.Manager != "" {
		return probes
	}

	if p.Kind.Status {
		probes = append(probes, throughOtherResource(p))
	}
	if !p.Legacy {
		probes = append(probes, update(p, p.Change.Path, p.Object, p.Old))
	}
	return probes
}

func legacy(p probe.Probe) probe.Probe {
	p.Legacy = true
	return p
}

// throughOtherResource sends a plain update to the status subresource, and any other to the main resource.
func throughOtherResource(p probe.Probe) probe.Probe {
	if p.Subresource == "" {
		p.Subresource = subresource.Status
	} else {
		p.Subresource = ""
	}
	return p
}

// changingAgain returns an update of p's object that puts another value where p's change is.
func changingAgain(p probe.Probe, value jsonval.Value) probe.Probe {
	return update(p, p.Change.Path, p.Object, jsonval.Set(p.Object, p.Change.Path, value))
}

var oneFinalizer = jsonval.List{"example.com/hold"}

// removingFinalizer returns the update with which a controller lets go of p's object.
func removingFinalizer(p probe.Probe) probe.Probe {
	return p.AsUpdate(jsonval.Set(p.Object, finalizersPath, oneFinalizer), jsonval.Remove(p.Object, finalizersPath))
}

// terminating returns the same request, about an object that is being deleted.
func terminating(p probe.Probe) probe.Probe {
	p = p.SetInBoth(finalizersPath, oneFinalizer)
	return p.SetInBoth(jsonval.Keys("metadata", "deletionTimestamp"), "2020-01-02T00:00:00Z")
}

// writingStatus returns a write of a valid status to p's object.
func (g *Generator) writingStatus(p probe.Probe) probe.Probe {
	var status jsonval.Value = jsonval.Map{}
	if n := p.Kind.Root.Field("status"); n != nil {
		status = jsonval.Get(g.host(n, 0).Object, statusPath)
	}
	return update(p, statusPath, p.Object, jsonval.Set(p.Object, statusPath, status))
}

// neighbourChanges returns at most count updates of p's object.
// Each changes another field than p did, the nearest first.
func (g *Generator) neighbourChanges(p probe.Probe, count int) []probe.Probe {
	neighbours := lists.Filter(g.nodes[p.Kind], func(n *shape.Node) bool {
		return n.Scalar() && n != p.Change.Node && !n.Under("metadata") && !n.Under("status") && g.rank(n).isValid()
	})

	changedField := p.Change.Path.String()
	slices.SortStableFunc(neighbours, func(a, b *shape.Node) int {
		return commonPrefixLength(b.Path, changedField) - commonPrefixLength(a.Path, changedField)
	})

	return lists.Map(lists.First(neighbours, count), func(n *shape.Node) probe.Probe {
		h := g.host(n, 0)
		changed := copyPath(p.Object, h.Object, h.path)
		if jsonval.Equal(changed, p.Object) {
			changed = jsonval.Set(p.Object, h.path, n.Sample(1, 0))
		}
		return p.AsUpdate(p.Object, changed)
	})
}

func commonPrefixLength(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// amongOtherItems puts a changed item beside valid ones, and into the other lists of its shape.
// It does so for each list around the change, the innermost first.
func (g *Generator) amongOtherItems(p probe.Probe) []probe.Probe {
	if p.Change.Node == nil || p.Object == nil {
		return nil
	}

	var probes []probe.Probe
	add := func(path jsonval.Path, items jsonval.List) {
		other := p
		other.Object, other.Change = jsonval.Set(p.Object, path, items), probe.Change{}
		probes = append(probes, other)
	}

	for path := p.Change.Path; len(path) > 0; path = parentOf(path) {
		listPath := parentOf(path)
		list, item := p.Kind.Root.Nearest(listPath.String()), jsonval.Get(p.Object, path)
		if !path[len(path)-1].IsItem() || list.Type != shape.List || item == jsonval.Absent {
			continue
		}

		valid, sample := g.host(list.Item, 0).value(), list.Item.Sample(1, 0)
		for _, items := range []jsonval.List{{valid, item}, {item, valid}, {sample, item}, {valid, item, sample}} {
			add(listPath, items)
		}

		for _, sibling := range list.Parent.Fields {
			if sibling != list && areLikeLists(sibling, list) {
				add(parentOf(listPath).Key(sibling.Name), jsonval.List{item})
			}
		}
	}
	return probes
}
