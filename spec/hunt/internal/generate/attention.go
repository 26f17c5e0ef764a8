package generate

import (
	"fmt"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file decides which nodes and requests get the tries.

// How long the changes of a node wait between their turns in a queue.
const (
	waitMetRule = 1
	waitRuled   = 2
	// A webhook may read any field, though seldom the status, or metadata other than the name.
	waitWebhookMayRead    = 3
	waitWebhookSeldomRead = 10
	waitUnread            = 16
	waitEmbedded          = 48
)

// wait gives more turns to a node, the likelier a rule is to read it. n is nil for a probe that is no single change.
func (g *Generator) wait(n *shape.Node) int {
	switch {
	case n == nil || g.state(n).metRule:
		return waitMetRule
	case n.Ruled || n.Read:
		return waitRuled
	case g.isPassedOn(n):
		return waitEmbedded
	case !g.world.HasWebhook:
		return waitUnread
	case n.Under("status") || (n.Under("metadata") && n.Name != "name"):
		return waitWebhookSeldomRead
	}
	return waitWebhookMayRead
}

// isWide reports whether a kind has too many nodes for each to get many single changes.
func (g *Generator) isWide(kind *shape.Kind) bool {
	const maxNarrow = 64

	return len(g.nodes[kind]) > maxNarrow
}

// isPassedOn reports whether a node is of an embedded type, and nothing suggests that a rule reads it.
func (g *Generator) isPassedOn(n *shape.Node) bool {
	return n.Embedded && !n.Ruled && !n.Read && !g.state(n).inCorpus && !g.state(n).isPromoted
}

// isMinor reports whether a node is filled and swept after the others, and more thinly.
func (g *Generator) isMinor(kind *shape.Kind, n *shape.Node) bool {
	isStatusUnread := kind.Status && n.Under("status") && !n.Ruled && !n.Read &&
		g.world.WatcherOf(kind, spec.Update, subresource.Status) != shape.Baseline

	return g.isPassedOn(n) || !g.world.IsWatched(kind) || (isStatusUnread && g.isWide(kind))
}

// nodesOf returns either the minor nodes of a kind or the others, without the root.
func (g *Generator) nodesOf(kind *shape.Kind, minor bool) []*shape.Node {
	return lists.Filter(g.nodes[kind][1:], func(n *shape.Node) bool { return g.isMinor(kind, n) == minor })
}

// timedSource is a source of a node's single changes, which waits so many times as long as the node's values do.
type timedSource struct {
	times int
	next  source
}

// queueSource queues some single changes of a node. In a wide kind, those of a node with no known rule are set apart,
// since there are thousands and they would crowd out the few that have one.
func (g *Generator) queueSource(kind *shape.Kind, n *shape.Node, s timedSource) {
	if !g.isWide(kind) {
		g.singles.add(func() int { return s.times * g.wait(n) }, s.next)
		return
	}

	wait := func() int { return s.times * g.waitInWideKind(n) }
	if n.Ruled || n.Path == "metadata.name" {
		g.singles.add(wait, s.next)
		return
	}

	g.quietSingles.push(wait(), wait, s.next)
	g.state(n).setApart = append(g.state(n).setApart, s)
}

// waitInWideKind gives fewer turns to a node that no valid object has, since one fault may hide what any change does.
func (g *Generator) waitInWideKind(n *shape.Node) int {
	const slowdown = 3

	if g.state(n).canvas == nil {
		return slowdown * g.wait(n)
	}
	return g.wait(n)
}

// noteRefusal takes a single change that some target refused by a rule. The node is left
// out of groups from now on, and its changes join those of the nodes with a known rule.
func (g *Generator) noteRefusal(a probe.Answered) {
	// One fault of a host, or one rule on a whole object, is met at every node beneath it.
	const maxNodesPerRefusal = 3

	state := g.state(a.Change.Node)
	if isUpdate(a.Probe) {
		state.refusedUpdate = true
	} else {
		state.refusedValue = true
	}

	key := refusalKey(a)
	if state.isPromoted || g.refusals[key] >= maxNodesPerRefusal {
		return
	}
	g.refusals[key]++

	state.isPromoted = true
	for _, s := range state.setApart {
		g.singles.add(func() int { return s.times * g.waitInWideKind(a.Change.Node) }, s.next)
	}
}

// isUpdate leaves out the first write of a status, which is to the status what a create is to the rest.
func isUpdate(p probe.Probe) bool {
	return p.Old != nil && (!p.WritesStatus() || p.Old["status"] != nil)
}

// refusalKey is the same for the answers that one rule gives on one field.
func refusalKey(a probe.Answered) string {
	key := a.Kind.APIVersion + " " + a.Kind.Name
	for _, outcome := range lists.Filter(a.Outcomes, isRefusal) {
		for _, cause := range lists.First(outcome.Errors, maxMessages) {
			templates := a.Templates(probe.Message(cause))
			key += "|" + a.Kind.Root.Nearest(cause.Field).Path + ": " + templates[len(templates)-1]
		}
	}
	return key
}

// isRefusal reports whether a rule rejected the request, and not the schema.
func isRefusal(outcome spec.Outcome) bool {
	return outcome.Verdict == spec.Rejected && outcome.Layer.ReachedRules()
}

// postponed holds the probes that the baseline is not registered for. No rule can be lost on
// those, but a candidate may newly refuse them, so they share a few of the tries.
type postponed struct {
	queue
	// waiting holds them by their kind, operation and subresource, which take turns.
	waiting map[string][]probe.Probe
}

// watcherOf takes a create for watched if anything of its kind is, since the other requests are made from creates.
// So it does the change of a node that a rule reads.
func (g *Generator) watcherOf(p probe.Probe) shape.Watcher {
	n := p.Change.Node
	if g.world.IsWatched(p.Kind) && (p.Old == nil || (n != nil && n.Ruled)) {
		return shape.Baseline
	}
	return g.world.WatcherOf(p.Kind, p.Operation(), p.Subresource)
}

// nextWatched returns a queue's next probe that the baseline is registered for, and postpones those before it.
func (g *Generator) nextWatched(q *queue) (probe.Probe, bool) {
	const maxAtOnce = 8

	for range maxAtOnce {
		p, ok := q.next()
		if !ok || g.watcherOf(p) == shape.Baseline {
			return p, ok
		}
		g.postpone(p)
	}
	return probe.Probe{}, false
}

func (g *Generator) postpone(p probe.Probe) {
	// maxWaiting bounds the memory of a long hunt.
	const maxWaiting, waitUnwatched = 10000, 3

	waiting := g.postponed.waiting
	key := fmt.Sprint(p.Kind.APIVersion, p.Kind.Name, p.Operation(), p.Subresource)
	if _, isQueued := waiting[key]; !isQueued {
		wait := 1
		if g.watcherOf(p) == shape.Nobody {
			wait = waitUnwatched
		}

		g.postponed.add(every(wait), func() (probe.Probe, bool) {
			if len(waiting[key]) == 0 {
				delete(waiting, key)
				return probe.Probe{}, false
			}

			first := waiting[key][0]
			waiting[key] = waiting[key][1:]
			return first, true
		})
	}

	if len(waiting[key]) < maxWaiting {
		waiting[key] = append(waiting[key], p)
	}
}
