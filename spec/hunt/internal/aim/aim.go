package aim

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

const (
	// patience is how many tries a plan gets without coming closer. Some rejections cannot be reached at all.
	patience = 160
	// A try counts for more of them once another route has shown the same rejection, and
	// while nothing has run in the package where the route starts, which may serve another API version.
	costOnceShown, costWhileIdle = 8, 32
	// maxRounds bounds the drafts of one plan in a batch, so that the next ones can build on their answers.
	maxRounds = 4
	// maxRepeats drafts in a row that were all made before cost the plan as much as a try.
	maxRepeats = 8
)

// Ground is what the rest of the hunt has learnt of the kinds.
type Ground interface {
	Kinds() []*shape.Kind
	Host(n *shape.Node, index int) (probe.Probe, jsonval.Path)
	Values(n *shape.Node) jsonval.List
}

// knowledge is what any draft may draw on.
type knowledge struct {
	ground Ground
	// testsOf holds those of all the plans, since the values that one rule allows are often named only by another.
	testsOf map[*shape.Node][]test
	// examples holds a valid object around each string that a test names, if one was seen.
	examples map[use]jsonval.Value
}

// Aimer makes probes, and learns from all the hunt's answers. Its methods must be called one at a time.
type Aimer struct {
	knowledge
	catalog *gosource.Catalog
	random  *rand.Rand

	// open holds the plans that are neither done nor given up, and plansTo all of them, by rejection.
	open    []*plan
	plansTo map[int][]*plan
	// walks holds those that have steps left, the one whose turn it is first.
	walks []*walk
	// asked holds the plans of the probes whose answers are awaited.
	asked map[probe.ID]*plan
	// shown holds the rejections that alone have refused a request.
	shown map[int]bool
	// hasRun holds the packages in which some counted block has.
	hasRun map[string]bool
}

// New plans how to reach each rejection of a catalog, which may be nil. It adds
// the guards' constants to the clues of their nodes, for the rest of the hunt.
func New(catalog *gosource.Catalog, ground Ground, seed uint64) *Aimer {
	a := &Aimer{
		knowledge: knowledge{ground, map[*shape.Node][]test{}, map[use]jsonval.Value{}},
		random:    rand.New(rand.NewPCG(seed, 1)),
		catalog:   catalog,
		hasRun:    map[string]bool{},
		plansTo:   map[int][]*plan{},
		asked:     map[probe.ID]*plan{},
		shown:     map[int]bool{},
	}
	if catalog == nil {
		return a
	}

	for i, rejection := range catalog.Rejections {
		a.plansTo[i] = plansOf(i, rejection, ground.Kinds())
		a.open = append(a.open, a.plansTo[i]...)
	}
	for _, p := range a.open {
		for _, t := range p.tests() {
			a.testsOf[t.node] = append(a.testsOf[t.node], t)
			t.shareClues()
		}
	}

	return a
}

// Next returns at most count probes that claim has taken. The plans that have had
// the fewest tries go first, and the walks get a third or all that those leave.
func (a *Aimer) Next(count int, claim func(probe.Probe) bool) []probe.Probe {
	clear(a.asked)

	probes := a.nextSteps(count/3, claim)
	for range maxRounds {
		a.open = slices.DeleteFunc(a.open, func(p *plan) bool { return p.done || p.spent >= patience })
		slices.SortStableFunc(a.open, func(p, q *plan) int { return cmp.Compare(p.spent, q.spent) })

		for _, p := range lists.First(a.open, count-len(probes)) {
			if made, ok := a.next(p, claim); ok {
				probes = append(probes, made)
			}
		}
	}
	return append(probes, a.nextSteps(count-len(probes), claim)...)
}

// nextSteps takes a step of each walk in turn.
func (a *Aimer) nextSteps(count int, claim func(probe.Probe) bool) []probe.Probe {
	var probes []probe.Probe
	for len(probes) < count && len(a.walks) > 0 {
		w := a.walks[0]
		a.walks = a.walks[1:]

		if made := a.take(w); claim(made) {
			probes = append(probes, made)
		}
		if len(w.steps) > 0 {
			a.walks = append(a.walks, w)
		}
	}
	return probes
}

func (a *Aimer) next(p *plan, claim func(probe.Probe) bool) (probe.Probe, bool) {
	switch {
	case !a.hasRun[a.startOf(p)]:
		p.spent += costWhileIdle
	case a.shown[p.rejection]:
		p.spent += costOnceShown
	default:
		p.spent++
	}

	for range maxRepeats {
		made := a.attempt(p)
		p.drafts++

		if claim(made) {
			a.asked[made.ID()] = p
			return made, true
		}
	}
	return probe.Probe{}, false
}

// startOf returns the package of a plan's first block, or else that of its rejection.
func (a *Aimer) startOf(p *plan) string {
	for _, g := range p.guards {
		if g.block != gosource.NoBlock {
			return a.catalog.Blocks[g.block].Package
		}
	}
	return a.catalog.Rejections[p.rejection].Package
}

// Learn takes the answer to any probe of the hunt.
func (a *Aimer) Learn(answer probe.Answered) {
	trail := answer.Baseline().Trail
	if trail == nil || len(a.open) == 0 {
		return
	}

	var own *plan
	if len(a.asked) > 0 {
		own = a.asked[answer.ID()]
	}

	a.keepExamples(answer)
	for _, block := range trail.Entered {
		a.hasRun[a.catalog.Blocks[block].Package] = true
	}
	for _, rejection := range trail.Refused {
		a.hasRun[a.catalog.Rejections[rejection].Package] = true
		a.shown[rejection] = a.shown[rejection] || trail.Alone
	}

	for _, p := range a.open {
		// Where routes share a rejection, the counters do not say by which of them another's probe came.
		mayBeByAnother := p != own && len(a.plansTo[p.rejection]) > 1 && slices.Contains(trail.Ran, p.rejection)

		switch {
		case p.done || p.kind != answer.Kind || mayBeByAnother:
		case trail.Alone && slices.Contains(trail.Refused, p.rejection):
			a.finish(p, answer)
		default:
			p.offer(answer)
		}
	}
}

// finish takes a request that the plan's rejection alone refused. If a candidate accepted it, the rule is
// lost, and there is nothing more to show. Otherwise the candidate has some rule there, which may not be the same.
func (a *Aimer) finish(p *plan, answer probe.Answered) {
	p.done = true
	if !answer.VerdictsDiffer() && isPlain(answer) {
		a.walks = append(a.walks, newWalk(p, answer.Probe))
	}
}
