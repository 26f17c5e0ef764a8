package generate

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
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

// groupsOf is [sourceOf] for groups.
func (g *Generator) groupsOf(list func() []group) source { return sourceOf(list, g.send) }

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
	return g.send(part), true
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

// towardPairs splits a refused group of siblings. Where the refusal is known, or is a difference
// and so will be shrunk, it is enough to go on without the fields that are blamed: they may hide others.
func (g *Generator) towardPairs(sent group, a probe.Answered) [][]edit {
	key := refusalKey(a)
	if sent.splitFor[key] {
		return nil
	}
	if sent.splitFor != nil {
		sent.splitFor[key] = true
	}

	named, rest := partition(sent.edits, isNamedBy(a))
	switch {
	case len(named) == 0 || (!a.VerdictsDiffer() && !a.Malformed() && g.refusals[key] == 0):
		return keepingPairs(sent.edits)
	case len(rest) < 2:
		return nil
	}
	return [][]edit{rest}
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

func messagesOf(a probe.Answered) string {
	return strings.Join(lists.Map(a.Outcomes, func(outcome spec.Outcome) string { return outcome.Message }), "\n")
}

// byBlame sets apart each edit that an error names, or else those beneath a field that one names. Failing
// that, it halves them.
func byBlame(edits []edit, a probe.Answered) [][]edit {
	named, rest := partition(edits, isNamedBy(a))
	if len(named) > 0 {
		parts := append(slices.Collect(slices.Chunk(named, 1)), rest)
		return lists.Filter(parts, func(part []edit) bool { return len(part) > 0 })
	}

	fields := fieldsOf(a)
	beneath, rest := partition(edits, func(e edit) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return jsonval.Within(e.path.String(), field) })
	})
	if len(beneath) > 0 && len(rest) > 0 {
		return [][]edit{beneath, rest}
	}
	return slices.Collect(slices.Chunk(edits, (len(edits)+1)/2))
}

// fieldsOf returns those that the errors are on.
func fieldsOf(a probe.Answered) []string {
	var fields []string
	for _, outcome := range a.Outcomes {
		fields = append(fields, lists.Map(outcome.Errors, func(cause spec.Cause) string { return cause.Field })...)
	}
	return lists.Filter(fields, func(field string) bool { return field != "" })
}

// isNamedBy tells the edits that an error is on, or within. Some webhooks name the field only in their message.
func isNamedBy(a probe.Answered) func(edit) bool {
	fields, message := fieldsOf(a), messagesOf(a)

	return func(e edit) bool {
		path := e.path.String()
		return strings.Contains(message, path+":") ||
			slices.ContainsFunc(fields, func(field string) bool { return jsonval.Within(field, path) })
	}
}

func partition(edits []edit, isIn func(edit) bool) (in, out []edit) {
	return lists.Filter(edits, isIn), lists.Filter(edits, func(e edit) bool { return !isIn(e) })
}

// keepingPairs returns parts of about half the size, such that any two edits are together in one of them.
func keepingPairs(edits []edit) [][]edit {
	const maxBlocks = 4

	blocks := slices.Collect(slices.Chunk(edits, (len(edits)+maxBlocks-1)/maxBlocks))

	var parts [][]edit
	for i, block := range blocks {
		for _, earlier := range blocks[:i] {
			parts = append(parts, slices.Concat(earlier, block))
		}
	}
	return parts
}
