package generate

import (
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

const (
	// maxHosts bounds the hosts of one node.
	maxHosts = 5
	// maxHostSize counts values. A larger object makes every try slow.
	maxHostSize = 400
)

// host is a request to create an object that has a node, at path. A node is changed in one of its hosts.
type host struct {
	probe.Probe
	path jsonval.Path
	rank rank
	// setting tells apart the hosts in which other rules may apply to the node.
	setting string
}

// value returns what the host has at its node.
func (h host) value() jsonval.Value { return jsonval.Get(h.Object, h.path) }

// put returns the request that writes a value into the host, as a single change of n.
func (h host) put(n *shape.Node, path jsonval.Path, value jsonval.Value) probe.Probe {
	p := write(h.Probe, path, jsonval.Set(h.Object, path, value))
	p.Change = probe.Change{Node: n, Path: path, From: h.Object}
	return p
}

// write returns the request that stores what object has at path: a create or, since a create drops the
// status, a write of the status. It is by like's user, and among like's given objects.
func write(like probe.Probe, path jsonval.Path, object jsonval.Map) probe.Probe {
	if like.Kind.Status && path.Under("status") {
		return update(like, path, jsonval.Remove(object, statusPath), object)
	}
	return like.AsCreate(object)
}

// update returns an update that changes what is at path, through the subresource if need be.
func update(like probe.Probe, path jsonval.Path, old, object jsonval.Map) probe.Probe {
	p := like.AsUpdate(old, object)
	if like.Kind.Status && path.Under("status") {
		p.Subresource = subresource.Status
	}
	return p
}

// rank is how well an object serves as a host; lower is better. In one that a target
// refuses already, that refusal hides whatever a change brings about.
type rank int

const (
	// undisputed is accepted by every target, with no difference.
	undisputed rank = iota
	acceptedByAll
	acceptedByBaseline
	refused
	// noHost is the rank of a node that no known object has.
	noHost
)

func (r rank) isValid() bool { return r < refused }

func rankOf(a probe.Answered) rank {
	switch {
	case a.Baseline().Verdict != spec.Accepted:
		return refused
	case a.VerdictsDiffer():
		return acceptedByBaseline
	case !a.Result.Status.Holds():
		return acceptedByAll
	}
	return undisputed
}

// rank returns that of the node's hosts.
func (g *Generator) rank(n *shape.Node) rank {
	if hosts := g.state(n).hosts; len(hosts) > 0 {
		return hosts[0].rank
	}
	return noHost
}

// isValid reports whether the baseline judged a whole object, or a whole status, and took it.
func isValid(a probe.Answered) bool {
	return a.Baseline().Verdict == spec.Accepted && (a.Old == nil || (a.WritesStatus() && !a.Legacy))
}

// size counts the values in a value. A long string counts as several.
func size(value jsonval.Value) int {
	const bytesPerValue = 64

	count := 1
	switch value := value.(type) {
	case jsonval.Map:
		for _, member := range value {
			count += size(member)
		}
	case jsonval.List:
		for _, item := range value {
			count += size(item)
		}
	case string:
		count += len(value) / bytesPerValue
	}
	return count
}

// offerHost makes an object a host of the nodes that have none better, and reports whether it is now the best of any.
func (g *Generator) offerHost(a probe.Answered) (isBest bool) {
	if !g.mayHost(a) {
		return false
	}

	created, rank := asHost(a.Probe), rankOf(a)
	// Beside hosts that are as good, only a seed or a notable value is worth a place.
	mayJoin := !g.isStarted(a.Kind) || a.Change.Notable

	a.Kind.Root.Walk(created.Object, nil, func(n *shape.Node, path jsonval.Path, value jsonval.Value) {
		state := g.state(n)
		switch {
		case jsonval.Empty(value) || rank > g.rank(n):
			return
		case a.WritesStatus() && !n.Under("status"):
			return // a write of the status shows nothing of the other fields
		case rank < g.rank(n):
			state.hosts, isBest = nil, true
			if g.isStarted(a.Kind) && n.MergesDiffer() {
				g.queueApplies(n) // an old object must be valid, and the earlier hosts may not have been
			}
		case !mayJoin || len(state.hosts) >= maxHosts:
			return
		}

		setting := settingOf(created, n, path)
		if !slices.ContainsFunc(state.hosts, func(h host) bool { return h.setting == setting }) {
			state.hosts = append(state.hosts, host{created, path, rank, setting})
		}
	})

	return isBest
}

// mayHost takes a seed's create although it is refused, and a large object, for lack of anything better.
func (g *Generator) mayHost(a probe.Answered) bool {
	isSeedCreate := !g.isStarted(a.Kind) && a.Old == nil
	if !a.Complete() || (!isValid(a) && !isSeedCreate) {
		return false
	}
	return size(a.Object) <= maxHostSize || !g.rank(a.Kind.Root).isValid()
}

// asHost returns a create of what the server took from a probe. Where the status is a
// subresource, a write of it takes nothing else, and a create takes all but it.
func asHost(p probe.Probe) probe.Probe {
	object := p.Object
	if p.WritesStatus() {
		object = jsonval.Set(p.Old, statusPath, jsonval.Get(p.Object, statusPath))
	} else if p.Kind.Status {
		object = jsonval.Remove(object, statusPath)
	}

	created := p.AsCreate(object)
	created.Change = probe.Change{}
	return created
}

// settingOf describes what stands beside a node: which fields, and which value of each boolean and enum.
func settingOf(p probe.Probe, n *shape.Node, path jsonval.Path) string {
	for !n.IsRoot() && (n.Type != shape.Object || len(n.Fields) == 0) {
		n, path = n.Parent, parentOf(path)
	}

	setting := p.Sort()
	fields, _ := jsonval.Get(p.Object, path).(jsonval.Map)
	for _, field := range n.Fields {
		value, has := fields[field.Name]
		if !has {
			continue
		}

		setting += " " + field.Name
		if field.Type == shape.Boolean || (len(field.Limits) > 0 && len(field.Limits[0].Enum) > 0) {
			setting += "=" + fmt.Sprint(value)
		}
	}
	return setting
}

func parentOf(path jsonval.Path) jsonval.Path { return path[:len(path)-1] }

// Base returns the smallest valid object of a kind, from the corpus if that has one. It is nil if none is known.
func (g *Generator) Base(kind *shape.Kind) jsonval.Map {
	if base := g.bases[kind]; base != nil {
		return base
	}
	return g.validObject(kind)
}

func (g *Generator) validObject(kind *shape.Kind) jsonval.Map {
	if !g.rank(kind.Root).isValid() {
		return nil
	}
	return g.state(kind.Root).hosts[0].Object
}

// host returns one of a node's hosts; any index will do. A node with none, or with only refused
// ones where its parent has better, gets one that is made from its parent's, or else its canvas.
func (g *Generator) host(n *shape.Node, index int) host {
	state := g.state(n)
	if state.needsCanvas && state.canvas != nil && !g.rank(n).isValid() {
		return g.onCanvas(n)
	}

	hosts := state.hosts
	if len(hosts) > 0 && (n.IsRoot() || g.rank(n).isValid() || !g.rank(n.Parent).isValid()) {
		return hosts[index%len(hosts)]
	}
	return g.addToParent(n, index, 0, 0)
}

// addToParent puts a sample of a node into one of its parent's hosts. variant and depth are the sample's.
func (g *Generator) addToParent(n *shape.Node, index, variant, depth int) host {
	h := g.host(n.Parent, index)
	if fields, isMap := h.value().(jsonval.Map); isMap && n.Parent.Type == shape.Object && !n.Parent.IsRoot() {
		h.Object = jsonval.Set(h.Object, h.path, n.Choosing(fields))
	}

	h.path = h.pathOf(n, variant)
	h.Object = jsonval.Set(h.Object, h.path, n.Sample(variant, depth))
	return h
}

// pathOf returns where a child of the host's node goes. variant is that of its key, if it is a map's first value.
func (h host) pathOf(child *shape.Node, variant int) jsonval.Path {
	switch members, _ := h.value().(jsonval.Map); {
	case child.Parent.Type == shape.List:
		return h.path.Item(0)
	case child.Parent.Type == shape.Object:
		return h.path.Key(child.Name)
	case len(members) > 0:
		return h.path.Key(jsonval.SortedKeys(members)[0])
	}
	return h.path.Key(child.Parent.SampleKey(variant))
}

// copyPath copies what from has at path into object, with as much around it as object lacks.
func copyPath(object, from jsonval.Map, path jsonval.Path) jsonval.Map {
	for len(path) > 1 && jsonval.Get(object, parentOf(path)) == jsonval.Absent {
		path = parentOf(path)
	}
	return jsonval.Set(object, path, jsonval.Get(from, path))
}
