package generate

import (
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file changes many fields in one request. Few fields of a wide kind have a rule, so most such
// requests are accepted, and each then stands for dozens. One that is refused is split, to find out why.

// maxEdits bounds those of a group. With more, most groups would be refused.
const maxEdits = 40

// edit is one change in a group. Only an update has a use for the value that it is from.
type edit struct {
	node *shape.Node
	path jsonval.Path
	transition
}

// purpose is what a group is to find out.
type purpose int

const (
	// refusedValues and refusedUpdates look for the edits that are refused by themselves.
	refusedValues purpose = iota
	refusedUpdates
	// refusedPairs looks for those that are refused only together.
	refusedPairs
	// widerCanvas looks for a valid object that has more fields.
	widerCanvas
)

// group is some edits of one host. They are all within the status, or all outside it.
type group struct {
	purpose purpose
	host    probe.Probe
	edits   []edit
	// splitFor holds the refusals for which another part of the same group was split.
	splitFor map[string]bool
}

// groups keeps track of those that were sent.
type groups struct {
	// sent holds those that await an answer, by [probe.Change.Group], and count how many there have been.
	sent  map[int]group
	count int
	// parts holds what refused groups were split into.
	parts []group
}

// packed returns few groups that hold all the edits, and in which no edit is within another.
func packed(purpose purpose, host probe.Probe, edits []edit) []group {
	var all []group
	for _, e := range edits {
		clashes := func(other edit) bool {
			length := min(len(e.path), len(other.path))
			return e.path.Under("status") != other.path.Under("status") ||
				slices.Equal(e.path[:length], other.path[:length])
		}

		i := slices.IndexFunc(all, func(open group) bool {
			return len(open.edits) < maxEdits && !slices.ContainsFunc(open.edits, clashes)
		})
		if i < 0 {
			i, all = len(all), append(all, group{purpose: purpose, host: host})
		}
		all[i].edits = append(all[i].edits, e)
	}
	return all
}

// send returns a group's request. That of a group which cannot be split is a single change like any other.
func (g *Generator) send(sent group) probe.Probe {
	old, object := sent.host.Object, sent.host.Object
	for _, e := range sent.edits {
		object = jsonval.Set(object, e.path, e.to)
		if sent.purpose == refusedUpdates {
			old = jsonval.Set(old, e.path, e.from)
		}
	}

	last := sent.edits[len(sent.edits)-1]
	p := write(sent.host, last.path, object)
	if sent.purpose == refusedUpdates {
		p = update(sent.host, last.path, old, object)
	}

	if len(sent.edits) == 1 || (sent.purpose == refusedPairs && len(sent.edits) == 2) {
		p.Change = probe.Change{Node: last.node, Path: last.path, From: old}
		return p
	}

	g.groups.count++
	g.groups.sent[g.groups.count] = sent
	p.Change = probe.Change{Group: g.groups.count}
	return p
}

// nextPart returns the request for a part of a refused group, if one is waiting.
func (g *Generator) nextPart() (probe.Probe, bool) {
	if len(g.groups.parts) == 0 {
		return probe.Probe{}, false
	}

	part := g.groups.parts[0]
	g.groups.parts = g.groups.parts[1:]
	return g.send(g.withoutRefused(part)), true
}

// withoutRefused leaves out the nodes that were refused alone since the group was planned, unless it has no other.
func (g *Generator) withoutRefused(planned group) group {
	edits := lists.Filter(planned.edits, func(e edit) bool {
		state := g.state(e.node)
		return (planned.purpose != refusedValues || !state.refusedValue) &&
			(planned.purpose != refusedUpdates || !state.refusedUpdate)
	})

	if len(edits) > 0 {
		planned.edits = edits
	}
	return planned
}

// learnFromGroup splits a group that was refused.
func (g *Generator) learnFromGroup(a probe.Answered) {
	sent := g.groups.sent[a.Change.Group]
	delete(g.groups.sent, a.Change.Group)

	var parts [][]edit
	switch {
	case g.isTaken(a):
		if sent.purpose == widerCanvas {
			g.offerCanvas(a, true)
			a.Kind.Remember(a.Object, true)
		}
		g.queueOtherMethods(a)
	case sent.purpose == refusedPairs:
		parts = g.towardPairs(sent, a)
	default:
		parts = byBlame(sent.edits, a)
	}

	g.queueParts(sent, parts)
}

// Disband takes a probe that killed a webhook. If it was a group, its nodes are changed one at a time from now on.
func (g *Generator) Disband(p probe.Probe) {
	for _, e := range g.groups.sent[p.Change.Group].edits {
		state := g.state(e.node)
		state.refusedValue, state.refusedUpdate = true, true
	}
	delete(g.groups.sent, p.Change.Group)
}

func (g *Generator) queueParts(whole group, parts [][]edit) {
	whole.splitFor = map[string]bool{}

	queue := &g.groups.parts
	if whole.purpose == widerCanvas {
		queue = &g.fills.parts
	}
	for _, whole.edits = range parts {
		*queue = append(*queue, whole)
	}
}

// isTaken reports whether the targets took a request. The baseline's word will do if the kind has no better object.
func (g *Generator) isTaken(a probe.Answered) bool {
	return a.Complete() && g.isGoodEnough(a.Kind, rankOf(a))
}

func (g *Generator) isGoodEnough(kind *shape.Kind, r rank) bool {
	return r.isValid() && r <= max(acceptedByAll, g.rank(kind.Root))
}
