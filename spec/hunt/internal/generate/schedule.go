package generate

import (
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// strategy is a way to make a probe.
type strategy int

const (
	singleChange strategy = iota
	quietChange
	ruleFollowUp
	otherFollowUp
	updateSweep
	valueSweep
	otherSweep
	lateFill
	randomChanges
	otherMethod
	unwatchedRequest
	boundaryWalk
	boundaryApproach
	parserEdge
)

// schedule deals out the tries, round after round. Each strategy gets some from the start, since the budget may be
// small. Only random changes wait, until every field has been updated.
var schedule = []strategy{
	singleChange, valueSweep, ruleFollowUp, singleChange, updateSweep, boundaryWalk, otherSweep, otherFollowUp,
	singleChange, randomChanges, boundaryWalk, valueSweep, quietChange, ruleFollowUp, lateFill, boundaryWalk,
	singleChange, valueSweep, ruleFollowUp, singleChange, updateSweep, boundaryWalk, otherSweep, otherFollowUp,
	singleChange, randomChanges, boundaryWalk, valueSweep, quietChange, ruleFollowUp, lateFill, boundaryWalk,
	otherSweep, unwatchedRequest, otherMethod, boundaryWalk, unwatchedRequest,
	parserEdge, boundaryApproach, parserEdge, boundaryWalk, boundaryApproach, parserEdge, boundaryWalk,
	parserEdge, boundaryApproach, parserEdge,
}

// Next returns a probe, which may be one that it has returned before. It has none if no object is known.
func (g *Generator) Next() (probe.Probe, bool) {
	if len(g.kinds) == 0 {
		return probe.Probe{}, false
	}

	// An empty queue loses its turn. Random changes never run out, so the loop ends.
	for {
		g.turn++
		if p, ok := g.nextBy(schedule[g.turn%len(schedule)]); ok {
			return p, true
		}
	}
}

func (g *Generator) nextBy(way strategy) (probe.Probe, bool) {
	switch way {
	case singleChange:
		return g.nextWatched(&g.singles)
	case quietChange:
		return firstOf(g.watched(&g.quietSingles), g.watched(&g.singles))
	case ruleFollowUp:
		return g.nextWatched(&g.ruleFollowUps)
	case otherFollowUp:
		return g.nextWatched(&g.otherFollowUps)
	case updateSweep:
		return firstOf(g.nextPart, g.updates)
	case valueSweep:
		return firstOf(g.nextPart, g.groupedValues)
	case otherSweep:
		return g.sweeps.next()
	case lateFill:
		return firstOf(func() (probe.Probe, bool) { return g.nextFill(true) }, g.watched(&g.singles))
	case otherMethod:
		return g.methods.next()
	case unwatchedRequest:
		return g.postponed.next()
	case boundaryWalk:
		return firstOf(g.unasked(&g.boundaries.bisections.asks), g.unasked(&g.boundaries.walks))
	case boundaryApproach:
		return firstOf(g.unasked(&g.boundaries.approaches), g.unasked(&g.boundaries.walks))
	case parserEdge:
		return g.unasked(&g.boundaries.parsers)()
	}
	return firstOf(g.updates, g.nextRandom)
}

func (g *Generator) watched(q *queue) source {
	return func() (probe.Probe, bool) { return g.nextWatched(q) }
}

func firstOf(preferred, other source) (probe.Probe, bool) {
	if p, ok := preferred(); ok {
		return p, true
	}
	return other()
}

// nextRandom draws again, a few times, if the baseline is not registered for what came out.
func (g *Generator) nextRandom() (probe.Probe, bool) {
	const maxDraws = 3

	p := g.combine()
	for draws := 1; draws < maxDraws && g.watcherOf(p) != shape.Baseline; draws++ {
		p = g.combine()
	}
	return p, true
}
