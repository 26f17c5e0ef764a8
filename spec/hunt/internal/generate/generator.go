// Package generate makes up requests. It changes valid objects in one place at a
// time, follows each new outcome up with other sorts of request, and combines
// changes at random.
//
// The same seed and answers give the same requests. So nothing here may depend on the
// order of a map, and any change to an order or to a random draw changes what a seed finds.
package generate

import (
	"math/rand/v2"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

var (
	namePath       = jsonval.Keys("metadata", "name")
	namespacePath  = jsonval.Keys("metadata", "namespace")
	labelsPath     = jsonval.Keys("metadata", "labels")
	finalizersPath = jsonval.Keys("metadata", "finalizers")
	statusPath     = jsonval.Keys("status")
)

// Generator makes probes, and learns from their answers. Its methods must be called one at a time.
type Generator struct {
	world  *shape.World
	random *rand.Rand
	// method is the suite's.
	method spec.Method

	// kinds are those of which an object is known, and nodes holds all the nodes of each, the root first.
	kinds  []*shape.Kind
	nodes  map[*shape.Kind][]*shape.Node
	states map[*shape.Node]*nodeState
	// bases holds the corpus's best valid object of each kind.
	bases map[*shape.Kind]jsonval.Map

	// ruleFollowUps follows up the requests that met a rule. They are few and matter most, so they
	// do not share a queue with otherFollowUps.
	singles, ruleFollowUps, otherFollowUps queue
	// methods holds the patches, applies and scales.
	methods    queue
	boundaries boundaries
	turn       int

	// outcomes holds a key for each that was seen, and pool the probes that were followed up.
	outcomes map[string]bool
	pool     []probe.Probe
	// changes holds, by kind, the single changes that are worth combining.
	changes map[*shape.Kind][]probe.Probe

	contexts []requestContext
	// users are those of the corpus.
	users []*spec.User
}

// nodeState is what has been learnt of one node.
type nodeState struct {
	// hosts are all of one rank, the best that is known.
	hosts []host
	// metRule says that a change here has met a rule.
	metRule bool
	// followed counts the accepted changes that were followed up.
	followed int
	// values are the scalars to try, once they have been listed.
	values jsonval.List
	// messageWords holds the words that were taken from rejections and warnings.
	messageWords map[string]bool
}

// New returns a generator that knows no object yet. method is the suite's.
func New(world *shape.World, seed uint64, method spec.Method) *Generator {
	return &Generator{
		world:    world,
		random:   rand.New(rand.NewPCG(seed, 0)),
		method:   method,
		nodes:    map[*shape.Kind][]*shape.Node{},
		states:   map[*shape.Node]*nodeState{},
		bases:    map[*shape.Kind]jsonval.Map{},
		outcomes: map[string]bool{},
		changes:  map[*shape.Kind][]probe.Probe{},
	}
}

func (g *Generator) state(n *shape.Node) *nodeState {
	if g.states[n] == nil {
		g.states[n] = &nodeState{messageWords: map[string]bool{}}
	}
	return g.states[n]
}

// Start learns from the seeds, which come best first, and fills the queues.
// The first fromCorpus are the corpus's, and the rest come from [ExtraSeeds].
func (g *Generator) Start(seeds []probe.Answered, fromCorpus int) {
	g.inferFields(seeds)

	for i, seed := range seeds {
		g.takeSeed(seed)
		if i < fromCorpus {
			g.bases[seed.Kind] = g.validObject(seed.Kind)
		}
	}

	for _, kind := range g.world.Kinds {
		if len(g.state(kind.Root).hosts) == 0 {
			continue
		}

		g.kinds = append(g.kinds, kind)
		g.nodes[kind] = kind.Root.All()
		for _, n := range g.nodes[kind][1:] {
			g.queueSingles(kind, n)
		}
		g.queueMethods(kind)
	}

	g.contexts = g.listContexts()
	for _, kind := range g.kinds {
		for _, inContext := range g.contexts {
			g.ruleFollowUps.add(every(4), g.valuesInContext(kind, inContext))
		}
	}

	for _, seed := range seeds {
		g.Learn(seed)
	}
}

func (g *Generator) inferFields(seeds []probe.Answered) {
	valid := map[*shape.Kind][]jsonval.Map{}
	for _, seed := range lists.Filter(seeds, isValid) {
		valid[seed.Kind] = append(valid[seed.Kind], seed.Object)
	}

	for _, kind := range g.world.Kinds {
		g.world.InferFields(kind, valid[kind])
	}
}

func (g *Generator) takeSeed(seed probe.Answered) {
	if seed.User != nil {
		g.users = append(g.users, seed.User)
	}
	for _, given := range seed.Given {
		g.world.AddLookupValues(given)
	}

	seed.Kind.Remember(seed.Subject(), isValid(seed))
	g.offerHost(seed)
}

// isStarted reports whether the generator makes requests of a kind.
func (g *Generator) isStarted(kind *shape.Kind) bool { return g.nodes[kind] != nil }

// strategy is a way to make a probe.
type strategy int

const (
	singleChange strategy = iota
	ruleFollowUp
	otherFollowUp
	randomChanges
	otherMethod
	boundaryWalk
)

// schedule deals out the tries, round after round. Single changes get about half.
// Each strategy gets some from the start, since the budget may be small.
var schedule = []strategy{
	singleChange, ruleFollowUp, singleChange, randomChanges, singleChange, otherFollowUp,
	singleChange, ruleFollowUp, singleChange, randomChanges, singleChange, otherFollowUp,
	singleChange, otherMethod, boundaryWalk, boundaryWalk, boundaryWalk, boundaryWalk,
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
		return g.singles.next()
	case ruleFollowUp:
		return g.ruleFollowUps.next()
	case otherFollowUp:
		return g.otherFollowUps.next()
	case otherMethod:
		return g.methods.next()
	case boundaryWalk:
		return g.boundaries.walks.next()
	}
	return g.combine(), true
}

// How long the changes of a node wait between their turns in a queue.
const (
	waitMetRule = 1
	waitRuled   = 2
	// A webhook may read any field, though seldom the status, or metadata other than the name.
	waitWebhookMayRead    = 3
	waitWebhookSeldomRead = 10
	waitUnread            = 16
)

// wait gives more turns to a node, the likelier a rule is to read it. n is nil for a probe that is no single change.
func (g *Generator) wait(n *shape.Node) int {
	switch {
	case n == nil || g.state(n).metRule:
		return waitMetRule
	case n.Ruled:
		return waitRuled
	case !g.world.HasWebhook:
		return waitUnread
	case n.Under("status") || (n.Under("metadata") && n.Name != "name"):
		return waitWebhookSeldomRead
	}
	return waitWebhookMayRead
}
