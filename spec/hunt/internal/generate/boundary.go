package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file walks the boundaries of rules. That all targets refuse one request does not show that they draw the line
// in the same place. So for each rule it keeps a witness, the request that was refused for the fewest other reasons,
// and takes small steps from there. A step that sheds a reason, or meets a new one, is a witness in its turn.

// boundaries is what is known of the edges of the targets' rules.
type boundaries struct {
	// walks starts from witnesses, approaches seeks more of them, and parsers has the edges of strings.
	// They have turns of their own, so that a sort with many sources crowds out no other.
	walks, approaches, parsers queue

	// best holds the walk from the best witness of each reason.
	best map[reason]*walk
	// begun lists the reasons that have been walked at each field.
	begun map[string][]reason
	// pending holds the steps that have no answer yet.
	pending map[probe.ID]step
	// verdicts holds those of the requests so far, since none is asked twice. It is empty where the targets differ.
	verdicts map[probe.ID]spec.Verdict

	// fired holds the rules that have refused a request alone, by [ruleKey].
	fired      map[string]bool
	bisections bisections
}

// step is a request near a boundary. Its probe names no change, since the fault may not be where it was last changed.
type step struct {
	probe.Probe
	// foci are where it was changed.
	foci []jsonval.Path
	// from is nil unless the step is one nudge away from a witness.
	from  *walk
	nudge nudge
}

// queueBoundaries queues what needs no witness. Types recur, so only the first node of each gets a source.
func (g *Generator) queueBoundaries() {
	g.boundaries = boundaries{
		best: map[reason]*walk{}, begun: map[string][]reason{}, pending: map[probe.ID]step{},
		verdicts: map[probe.ID]spec.Verdict{}, fired: map[string]bool{},
		bisections: bisections{begun: map[string]bool{}, waiting: map[probe.ID]*bisection{}},
	}

	seen := map[string]bool{}
	isFirst := func(key string) bool {
		defer func() { seen[key] = true }()
		return !seen[key]
	}

	for _, kind := range lists.Filter(g.kinds, g.world.IsWatched) {
		for _, n := range g.nodesOf(kind, false) {
			if isFirst(kind.Name + " " + n.Path) {
				g.boundaries.approaches.add(every(1), g.stepping(func() []step { return g.choosing(n) }))
				g.boundaries.approaches.add(every(2), g.stepping(func() []step { return g.overlaps(n) }))
			}
			if checked := checkedString(n); checked != nil && isFirst(parserKey(checked)) {
				g.queueParserEdges(n)
			}
		}

		for _, rule := range kind.Root.Rules {
			if isFirst(fmt.Sprint(kind.Name, rule.Self.Path, rule.Clues)) {
				g.queueProvoking(kind, rule)
			}
		}
	}
}

// unasked passes over the requests that have been answered. Many steps are, and each would lose a turn.
func (g *Generator) unasked(q *queue) source {
	return func() (probe.Probe, bool) {
		for p, ok := q.next(); ok; p, ok = q.next() {
			id := p.ID()
			if _, isAnswered := g.boundaries.verdicts[id]; !isAnswered {
				return p, true
			}
			delete(g.boundaries.pending, id)
		}
		return probe.Probe{}, false
	}
}

// stepping returns a source of steps, each of which is kept until it is answered.
func (g *Generator) stepping(list func() []step) source {
	return sourceOf(list, func(s step) probe.Probe {
		s.Change = probe.Change{}
		g.boundaries.pending[s.ID()] = s
		return s.Probe
	})
}

// while ends a source as soon as it is of no more use.
func while(isUseful func() bool, next source) source {
	return func() (probe.Probe, bool) {
		if !isUseful() {
			return probe.Probe{}, false
		}
		return next()
	}
}

// learnBoundaries takes every answer.
func (g *Generator) learnBoundaries(a probe.Answered) {
	id := a.ID()
	s := g.boundaries.pending[id]
	delete(g.boundaries.pending, id)

	if !a.Complete() || !g.isStarted(a.Kind) {
		return
	}

	g.boundaries.verdicts[id] = ""
	if !a.VerdictsDiffer() {
		g.boundaries.verdicts[id] = a.Baseline().Verdict
	}

	g.resumeBisection(id)
	g.noteFired(a)

	reasons := reasonsOf(a)
	if s.from != nil && !a.Malformed() && !a.VerdictsDiffer() && !slices.Equal(reasons, s.from.reasons) {
		g.queueAfterFlip(s.from, s.nudge)
	}

	// A group is split until it is a single change.
	if !mayWitness(a) || a.Change.Group != 0 || !g.world.IsWatched(a.Kind) {
		return
	}
	if a.Change.Node != nil {
		s.foci = []jsonval.Path{a.Change.Path}
	}
	if len(s.foci) > 0 && !a.VerdictsDiffer() {
		g.queueBisection(a.Probe, s.foci[0], reasons)
	}
	g.offerWitness(a, reasons, s.foci)
}

// nodeAt returns the deepest node on a path.
func nodeAt(kind *shape.Kind, path jsonval.Path) *shape.Node { return kind.Root.Nearest(path.String()) }

// hasPrefix reports whether a path is prefix, or lies beneath it.
func hasPrefix(path, prefix jsonval.Path) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// depthOf counts the fields above a node.
func depthOf(n *shape.Node) int { return strings.Count(n.Path, ".") }
