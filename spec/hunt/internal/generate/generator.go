// Package generate makes up requests. It changes valid objects in one place at a
// time, follows each new outcome up with other sorts of request, and combines
// changes at random. The same seed and answers give the same requests.
package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// Generator makes probes, and learns from their answers. Its methods must be called one at a time.
type Generator struct {
	world  *shape.World
	random *rand.Rand
	kinds  []*shape.Kind
	nodes  map[*shape.Kind][]*shape.Node
	places map[*shape.Node]*place

	bases map[*shape.Kind]jsonval.Map

	// Follow-ups of what met a rule have a queue of their own, since they are few and matter most.
	singles, afterRules, afterCalm queue
	turn                           int

	// outcomes holds those that were seen, and pool the probes that first gave each.
	outcomes map[string]bool
	pool     []probe.Probe
	// changes holds, by kind, the single changes that are worth combining.
	changes  map[*shape.Kind][]probe.Probe
	contexts []context
	users    []*spec.User
}

// place is what has been learnt of one node.
type place struct {
	hosts []host
	// lively says that a change here has met a rule.
	lively bool
	// followed counts the accepted changes that were followed up.
	followed int
	values   jsonval.List
	// heard holds the words of the rejections that changes here have met.
	heard map[string]bool
}

// New returns a generator that knows no object yet.
func New(world *shape.World, seed uint64) *Generator {
	return &Generator{
		world: world, random: rand.New(rand.NewPCG(seed, 0)), nodes: map[*shape.Kind][]*shape.Node{}, bases: map[*shape.Kind]jsonval.Map{},
		places: map[*shape.Node]*place{}, outcomes: map[string]bool{}, changes: map[*shape.Kind][]probe.Probe{},
	}
}

func (g *Generator) place(n *shape.Node) *place {
	if g.places[n] == nil {
		g.places[n] = &place{heard: map[string]bool{}}
	}
	return g.places[n]
}

// Start learns from the seeds, which come best first, and lists the single
// changes. The first fromCorpus are the corpus's, and the rest are sketches.
func (g *Generator) Start(seeds []probe.Answered, fromCorpus int) {
	valid := map[*shape.Kind][]jsonval.Map{}
	for _, seed := range seeds {
		if isValid(seed) {
			valid[seed.Kind] = append(valid[seed.Kind], seed.Object)
		}
	}
	for _, kind := range g.world.Kinds {
		g.world.Infer(kind, valid[kind])
	}
	for i, seed := range seeds {
		if seed.User != nil {
			g.users = append(g.users, seed.User)
		}
		for _, given := range seed.Given {
			g.world.Overhear(given)
		}
		seed.Kind.Note(seed.Subject(), isValid(seed))
		if g.adopt(seed); i < fromCorpus {
			g.bases[seed.Kind] = g.validRoot(seed.Kind)
		}
	}
	for _, kind := range g.world.Kinds {
		if len(g.place(kind.Root).hosts) > 0 {
			g.kinds, g.nodes[kind] = append(g.kinds, kind), kind.Root.All()
			for _, n := range g.nodes[kind] {
				g.listSingles(kind, n)
			}
		}
	}
	g.contexts = g.listContexts()
	for _, kind := range g.kinds {
		for _, enter := range g.contexts {
			g.afterRules.add(func() int { return 4 }, g.inContext(kind, enter))
		}
	}
	for _, seed := range seeds {
		g.Learn(seed)
	}
}

// turns deals the tries out: s to single changes, f and c to the follow-ups of
// what met a rule and of what did not, and r to random changes. Each gets some
// from the start, since the budget may be small.
const turns = "sfsrscsfsrscs"

// Next returns a probe, which may be one that it has returned before.
func (g *Generator) Next() (probe.Probe, bool) {
	for len(g.kinds) > 0 {
		g.turn++
		from := &g.singles
		switch turns[g.turn%len(turns)] {
		case 'r':
			return g.combine(), true
		case 'f':
			from = &g.afterRules
		case 'c':
			from = &g.afterCalm
		}
		if p, ok := from.next(); ok {
			return p, true
		}
	}
	return probe.Probe{}, false
}

// Learn takes the answer to a probe.
func (g *Generator) Learn(a probe.Answered) {
	if !a.Complete() || g.nodes[a.Kind] == nil {
		return
	}
	changed := a.Change.Node
	worthy, metRule := g.isNew(a), metRule(a)
	if changed != nil {
		at := g.place(changed)
		at.lively = at.lively || metRule
		// Most accepted values are alike. A few stand for the rest, beside those that a rule or the schema names.
		const plain, notable = 3, 24
		if isValid(a) && (at.followed < plain || (a.Change.Notable && at.followed < notable)) {
			at.followed, worthy = at.followed+1, true
		}
	}
	if g.adopt(a) {
		a.Kind.Note(a.Object, true)
	} else if !worthy {
		return
	}
	g.hear(a)
	if a.Malformed() && !a.Split() {
		return
	}
	if changed != nil {
		g.changes[a.Kind] = append(g.changes[a.Kind], a.Probe)
	}
	if a.Split() || size(a.Subject()) > largestHost {
		return // whatever is made from it would show the same difference, or be slow
	}
	g.pool = append(g.pool, a.Probe)
	followUps := all(func() []probe.Probe { return g.followUp(a) })
	if metRule {
		g.afterRules.add(func() int { return 1 }, followUps)
	} else {
		g.afterCalm.add(func() int { return g.wait(changed) }, followUps)
	}
}

func metRule(a probe.Answered) bool {
	return slices.ContainsFunc(a.Outcomes, func(o spec.Outcome) bool {
		return len(o.Warnings) > 0 || o.Verdict != a.Outcomes[0].Verdict || (o.Verdict == spec.Rejected && o.Layer != spec.LayerSchema && o.Layer != spec.LayerDecode)
	})
}

// isNew reports whether this sort of request, changed in this place, has had such an outcome.
func (g *Generator) isNew(a probe.Answered) bool {
	var key strings.Builder
	fmt.Fprintf(&key, "%p %p %s %t %t %s", a.Kind, a.Change.Node, a.Operation(), a.Status, a.Legacy, a.Result.Status)
	for _, outcome := range a.Outcomes {
		key.WriteString("|" + string(outcome.Verdict) + string(outcome.Layer))
		var parts []string
		for _, call := range outcome.Calls {
			parts = append(parts, fmt.Sprint(call.Name, call.Changed))
		}
		for _, warning := range lists.First(outcome.Warnings, 2) {
			parts = append(parts, gist(a.Probe, warning))
		}
		if outcome.Layer != spec.LayerSchema && outcome.Layer != spec.LayerDecode {
			for _, cause := range lists.First(outcome.Errors, 2) {
				parts = append(parts, gist(a.Probe, probe.Words(cause)))
			}
		}
		slices.Sort(parts)
		key.WriteString(strings.Join(slices.Compact(parts), ","))
	}
	seen := g.outcomes[key.String()]
	g.outcomes[key.String()] = true
	return !seen
}

func gist(p probe.Probe, message string) string {
	templates := p.Templates(message)
	return templates[len(templates)-1]
}

// hear tries the words of a rejection or warning at the node that it is about.
// They are all that a webhook tells of its rules.
func (g *Generator) hear(a probe.Answered) {
	for _, outcome := range a.Outcomes {
		if outcome.Layer == spec.LayerSchema || outcome.Layer == spec.LayerDecode {
			continue
		}
		causes := lists.First(outcome.Errors, 2)
		for _, warning := range lists.First(outcome.Warnings, 2) {
			causes = append(causes, spec.Cause{Message: warning})
		}
		for _, cause := range causes {
			n := a.Change.Node
			if n == nil {
				n = a.Kind.Root.Nearest(cause.Field)
			}
			const mostHeard = 48
			heard := g.place(n).heard
			words := slices.DeleteFunc(lists.First(text.Words(probe.Words(cause)), 16), func(word string) bool { return heard[word] || len(heard) >= mostHeard })
			if cause.Crashed || len(words) == 0 {
				continue
			}
			for _, word := range words {
				heard[word] = true
			}
			g.listHeard(n, shape.CluesIn(words))
		}
	}
}

// wait says how long a node's changes wait for their turn. Those that rules are known to read come first.
func (g *Generator) wait(n *shape.Node) int {
	switch {
	case n == nil || g.place(n).lively:
		return 1
	case n.Ruled:
		return 2
	case !g.world.Opaque:
		return 16
	case n.Under("status") || (n.Under("metadata") && n.Name != "name"):
		return 10
	}
	return 3
}
