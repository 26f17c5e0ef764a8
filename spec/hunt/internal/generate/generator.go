// Package generate makes up requests. It sweeps over all the fields of valid objects, many
// at once, and changes them in one place at a time. It follows each new outcome up with
// other sorts of request, and combines changes at random.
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
	// samples holds the corpus's valid objects, less those that are like an earlier one.
	samples map[*shape.Kind][]probe.Probe

	fills  fills
	groups groups
	// mended holds the refusals whose advice was taken.
	mended map[string]bool
	// updates makes every move on every field, and groupedValues tries each one's
	// values. sweeps holds all else that is done whatever the answers.
	updates, groupedValues source
	sweeps                 queue
	// quietSingles holds the single changes of the nodes of wide kinds that have no known rule.
	quietSingles queue
	postponed    postponed
	// refusals counts the nodes that were promoted for each [refusalKey].
	refusals map[string]int
	// sentByControllers holds the sorts of request, and the refusals, that the controllers have sent again.
	sentByControllers map[string]bool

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
	// canvas is nil until a valid object has the node, at canvasPath.
	canvas     *canvas
	canvasPath jsonval.Path
	// needsCanvas says that the node was refused in a smaller object, and inCorpus that a valid case has it.
	needsCanvas, inCorpus bool
	// widenedAt is the anchor to whose canvas the node was last added.
	widenedAt *shape.Node
	// fillings counts the ways in which it was added to a host, and mends those that refusals suggested.
	fillings, mends int

	// refusedValue and refusedUpdate say that a rule has refused a single change here.
	refusedValue, refusedUpdate bool
	// setApart are the node's sources among the quiet singles. Once it isPromoted, they are among the others too.
	setApart   []timedSource
	isPromoted bool
	// sweptValues are those that groups try, once they have been listed.
	sweptValues jsonval.List
	tried       tried
	// collides says of a root that an object was refused beside its copy.
	collides bool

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
		samples:  map[*shape.Kind][]probe.Probe{},

		fills:             fills{isStale: true},
		groups:            groups{sent: map[int]group{}},
		postponed:         postponed{waiting: map[string][]probe.Probe{}},
		refusals:          map[string]int{},
		mended:            map[string]bool{},
		sentByControllers: map[string]bool{},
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

	settings := map[string]bool{}
	for _, seed := range seeds[:fromCorpus] {
		g.takeSample(seed, settings)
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

	g.queueSweeps()
	g.queueBoundaries()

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

// isStarted reports whether the generator makes requests of a kind.
func (g *Generator) isStarted(kind *shape.Kind) bool { return g.nodes[kind] != nil }
