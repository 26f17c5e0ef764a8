package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

const (
	mostHosts = 5
	// largestHost counts values. A larger object makes every try slow.
	largestHost = 400
)

// host is a request to create an object that has a node, at path.
type host struct {
	probe.Probe
	path jsonval.Path
	rank rank
	// setting tells apart the hosts in which other rules may apply to the node.
	setting string
}

// rank is how well an object serves as a host. In one that a target refuses
// already, that refusal hides whatever a change brings about.
type rank int

const (
	calm rank = iota
	acceptedByAll
	acceptedByBaseline
	refused
	unknown
)

func rankOf(a probe.Answered) rank {
	switch {
	case a.Outcomes[0].Verdict != spec.Accepted:
		return refused
	case a.Split():
		return acceptedByBaseline
	case !a.Result.Status.Holds():
		return acceptedByAll
	}
	return calm
}

// isValid reports whether the baseline judged a whole object, or a whole status, and took it.
func isValid(a probe.Answered) bool {
	return a.Outcomes[0].Verdict == spec.Accepted && (a.Old == nil || (a.Status && !a.Legacy))
}

func size(value jsonval.Value) (count int) {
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
		count = len(value) / 64
	}
	return count + 1
}

// adopt makes an object the host of the nodes that have none as good, and reports whether it has become the first of any.
func (g *Generator) adopt(a probe.Answered) (first bool) {
	starting := g.nodes[a.Kind] == nil
	if !a.Complete() || (!isValid(a) && (!starting || a.Old != nil)) || (size(a.Object) > largestHost && g.rank(a.Kind.Root) < refused) {
		return false
	}
	object, rank := a.Object, rankOf(a)
	if a.Status {
		object = jsonval.Set(a.Old, jsonval.Keys("status"), jsonval.Get(a.Object, jsonval.Keys("status")))
	} else if a.Kind.Status {
		object = jsonval.Set(object, jsonval.Keys("status"), jsonval.Absent)
	}
	created := a.As(nil, object)
	created.Change = probe.Change{}
	a.Kind.Root.Walk(object, nil, func(n *shape.Node, path jsonval.Path, value jsonval.Value) {
		at := g.place(n)
		if jsonval.Empty(value) || rank > g.rank(n) || (a.Status && !n.Under("status")) {
			return
		}
		if rank < g.rank(n) {
			at.hosts, first = nil, true
		} else if len(at.hosts) >= mostHosts || (!starting && !a.Change.Notable) {
			return
		}
		setting := settingOf(created, n, path)
		if !slices.ContainsFunc(at.hosts, func(h host) bool { return h.setting == setting }) {
			at.hosts = append(at.hosts, host{created, path, rank, setting})
		}
	})
	return first
}

func (g *Generator) rank(n *shape.Node) rank {
	if hosts := g.place(n).hosts; len(hosts) > 0 {
		return hosts[0].rank
	}
	return unknown
}

// settingOf describes what stands beside a node: which fields, and which of their choices.
func settingOf(p probe.Probe, n *shape.Node, path jsonval.Path) string {
	for n.Parent != nil && (n.Type != shape.Object || len(n.Fields) == 0) {
		n, path = n.Parent, path[:len(path)-1]
	}
	setting := p.Sort()
	fields, _ := jsonval.Get(p.Object, path).(jsonval.Map)
	for _, field := range n.Fields {
		if value, has := fields[field.Name]; has && (field.Type == shape.Boolean || (len(field.Limits) > 0 && len(field.Limits[0].Enum) > 0)) {
			setting += fmt.Sprint(" ", field.Name, "=", value)
		} else if has {
			setting += " " + field.Name
		}
	}
	return setting
}

// Base returns the smallest valid object of a kind, from the corpus if that has one. It is nil if none is known.
func (g *Generator) Base(kind *shape.Kind) jsonval.Map {
	if base := g.bases[kind]; base != nil {
		return base
	}
	return g.validRoot(kind)
}

func (g *Generator) validRoot(kind *shape.Kind) jsonval.Map {
	if g.rank(kind.Root) >= refused {
		return nil
	}
	return g.place(kind.Root).hosts[0].Object
}

// host returns one of a node's hosts. A node with none is grafted onto its parent's.
func (g *Generator) host(n *shape.Node, choice int) host {
	if hosts := g.place(n).hosts; len(hosts) > 0 && (n.Parent == nil || hosts[0].rank < refused || g.rank(n.Parent) >= refused) {
		return hosts[choice%len(hosts)]
	}
	return g.graft(n, choice, 0, 0)
}

// graft puts a sample of a node into one of its parent's hosts.
func (g *Generator) graft(n *shape.Node, choice, variant, depth int) host {
	h := g.host(n.Parent, choice)
	switch fields, _ := jsonval.Get(h.Object, h.path).(jsonval.Map); {
	case n.Parent.Type == shape.List:
		h.path = h.path.Item(0)
	case n.Parent.Type == shape.Object:
		h.path = h.path.Key(n.Name)
	case len(fields) > 0:
		h.path = h.path.Key(jsonval.SortedKeys(fields)[0])
	default:
		key, _ := n.Parent.Key.Sample(variant, 0).(string)
		h.path = h.path.Key(key)
	}
	h.Object = jsonval.Set(h.Object, h.path, n.Sample(variant, depth))
	return h
}

// put returns the request that writes a value into the host.
func (h host) put(n *shape.Node, path jsonval.Path, value jsonval.Value) probe.Probe {
	p := write(h.Probe, path, jsonval.Set(h.Object, path, value))
	p.Change = probe.Change{Node: n, Path: path, From: h.Object}
	return p
}

// write returns a create of the object or, since a create drops it, a write of its status.
func write(like probe.Probe, path jsonval.Path, object jsonval.Map) probe.Probe {
	if !like.Kind.Status || !path.Under("status") {
		return like.As(nil, object)
	}
	p := like.As(jsonval.Set(object, path[:1], jsonval.Absent), object)
	p.Status = true
	return p
}

// Sketches returns objects made from the schema alone, and from the valid objects of other versions.
func Sketches(kind *shape.Kind, seeds []probe.Answered) (sketches []probe.Probe) {
	const mostBorrowed = 24
	for _, seed := range seeds {
		if seed.Old == nil && isValid(seed) && slices.Contains(kind.Versions, seed.Kind) && len(sketches) < mostBorrowed {
			sketches = append(sketches, inVersion(seed.Probe, kind))
		}
	}
	if slices.ContainsFunc(seeds, func(seed probe.Answered) bool { return seed.Kind == kind && seed.Old == nil && rankOf(seed) == calm }) {
		return sketches
	}
	for variant := range 4 {
		for _, depth := range []int{1, 2, 6} {
			object, _ := kind.Root.Sample(variant, depth).(jsonval.Map)
			object["apiVersion"], object["kind"], object["metadata"] = kind.APIVersion, kind.Name, jsonval.Map{"name": "a"}
			sketches = append(sketches, probe.Probe{Kind: kind, Object: object})
		}
	}
	return sketches
}

func inVersion(p probe.Probe, kind *shape.Kind) probe.Probe {
	p.Kind, p.Change = kind, probe.Change{}
	return p.Both(jsonval.Keys("apiVersion"), kind.APIVersion)
}

// FillRounds is how many ways [Generator.Fill] has.
const FillRounds = 12

// Fill returns one probe for each node that no valid object has yet. Each round tries another way.
func (g *Generator) Fill(round int) []probe.Probe {
	var ruled, rest []probe.Probe
	for _, kind := range g.kinds {
		for _, n := range g.nodes[kind][1:] {
			if g.rank(n) <= max(acceptedByAll, g.rank(kind.Root)) && g.rank(n) < refused {
				continue
			}
			h := g.graft(n, round/3, round/3+round%3/2, round%2*2)
			path := h.path
			// A field may be valid only beside its siblings, or only without them.
			if fields, _ := jsonval.Get(h.Object, path[:len(path)-1]).(jsonval.Map); round%3 > 0 && n.Parent.Type == shape.Object && n.Parent.Parent != nil {
				whole, _ := n.Parent.Sample(round/3, 2-round%3).(jsonval.Map)
				for key, value := range fields {
					if _, wanted := whole[key]; wanted || key == n.Name {
						whole[key] = value
					}
				}
				h.Object = jsonval.Set(h.Object, path[:len(path)-1], whole)
			}
			p := write(h.Probe, path, h.Object)
			if p.Change = (probe.Change{Node: n, Path: path, From: g.host(n.Parent, round/3).Object, Notable: true}); n.Ruled {
				ruled = append(ruled, p)
			} else {
				rest = append(rest, p)
			}
		}
	}
	return append(ruled, rest...)
}

// Idle reports whether a probe has a made-up finalizer with no domain. The server
// warns of that by itself, unless a CRD rule has rejected the object, and so
// targets would differ in a way that none of them can help.
func Idle(p probe.Probe) bool {
	known := p.Kind.Root.Field("metadata").Field("finalizers").Item.Seen
	finalizers, _ := jsonval.Get(p.Subject(), finalizersPath).(jsonval.List)
	return slices.ContainsFunc(texts(finalizers), func(name string) bool {
		return !strings.Contains(name, "/") && !slices.Contains(known, jsonval.Value(name))
	})
}
