package generate

import (
	"math/rand/v2"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// This file has all of the generator's random draws.

func oneOf[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// oneIn is true once in so many draws.
func (g *Generator) oneIn(draws int) bool { return g.random.IntN(draws) == 0 }

// lowIndex picks an index below n, the low ones more often.
func (g *Generator) lowIndex(n int) int { return g.random.IntN(g.random.IntN(n) + 1) }

// A roll below allRolls says which sort of request carries random changes.
// Six rolls in ten give a create, three an update and one a delete.
const (
	firstUpdateRoll = 6
	deleteRoll      = 9
	allRolls        = 10

	// firstTransitionRoll gives most changes for a transition rule an old object of their own.
	firstTransitionRoll = 2
)

// combine makes a few random changes to a probe that gave a new outcome, or to a valid object.
func (g *Generator) combine() probe.Probe {
	kind := oneOf(g.random, g.kinds)
	p := g.host(kind.Root, g.random.IntN(maxHosts)).Probe
	if len(g.samples[kind]) > maxHosts {
		p = oneOf(g.random, g.samples[kind])
	}
	if len(g.pool) > 0 && !g.oneIn(4) {
		p = oneOf(g.random, g.pool)
	}
	roll := g.random.IntN(allRolls)

	object := p.Subject()
	var lastChanged jsonval.Path
	if rules := p.Kind.Root.Rules; len(rules) > 0 && g.oneIn(2) {
		rule := oneOf(g.random, rules)
		if rule.Transition() && roll >= firstTransitionRoll {
			object, _ = g.setRuleFields(rule, object)
			p, roll = p.AsCreate(object), max(roll, firstUpdateRoll)
		}
		object, lastChanged = g.setRuleFields(rule, object)
	} else {
		for range 1 + g.lowIndex(4) {
			object, lastChanged = g.changeOnce(p.Kind, object)
		}
	}

	p = g.varyContext(withChanges(p, object, lastChanged, roll))
	p.Change = probe.Change{}
	return p
}

// withChanges returns a request that has object, a changed copy of p's subject.
// An update or a delete stays one, and a create becomes what the roll says.
func withChanges(p probe.Probe, object jsonval.Map, lastChanged jsonval.Path, roll int) probe.Probe {
	switch operation := p.Operation(); {
	case operation == spec.Delete:
		p.Old = object
	case operation == spec.Update && (p.Legacy || roll < firstUpdateRoll):
		p.Object = object
	case operation == spec.Update:
		p.Old, p.Object = copyPath(p.Old, object, lastChanged), object
	case roll < firstUpdateRoll:
		p = write(p, lastChanged, object)
	case roll < deleteRoll:
		p = update(p, lastChanged, p.Object, object)
	default:
		p = p.AsDelete(object)
	}

	// No update can change the name.
	if p.Operation() == spec.Update {
		p = p.SetInBoth(namePath, jsonval.Get(p.Old, namePath))
	}
	return p
}

// varyContext sometimes puts a request into another context, and sometimes into another version.
func (g *Generator) varyContext(p probe.Probe) probe.Probe {
	if g.oneIn(5) {
		inContext := g.contexts[g.lowIndex(len(g.contexts))]
		p = inContext(p)
	}

	if len(p.Kind.Versions) > 0 && g.oneIn(4) {
		if other := oneOf(g.random, p.Kind.Versions); g.isStarted(other) {
			p = inVersion(p, other)
		}
	}
	return p
}

// setRuleFields sets several of the fields that one rule reads to the values that it
// names, since its conditions may fail only together. It says where it set the last.
func (g *Generator) setRuleFields(rule shape.Rule, object jsonval.Map) (jsonval.Map, jsonval.Path) {
	const maxFields = 5

	var path jsonval.Path
	for _, i := range lists.First(g.random.Perm(len(rule.Nodes)), maxFields) {
		if path != nil && g.oneIn(5) {
			continue
		}

		n := rule.Nodes[i]
		h := g.host(n, g.random.IntN(maxHosts))
		path = h.path
		if jsonval.Get(object, path) == jsonval.Absent {
			object = copyPath(object, h.Object, path)
		}
		object = jsonval.Set(object, path, oneOf(g.random, ruleValues(rule, n)))
	}
	return object, path
}

// ruleValues returns at least one value for a scalar. Those that the rule names are there twice, to be likelier.
func ruleValues(rule shape.Rule, n *shape.Node) jsonval.List {
	named := jsonval.Values(rule.Strings)
	if n.Type == shape.Integer || n.Type == shape.Number {
		named = beside(rule.Numbers)
	}

	values := jsonval.List{n.Zero(), n.Sample(0, 0), n.Sample(1, 0)}
	if n.Type != shape.Boolean {
		values = slices.Concat(values, named, named, n.Enum())
	}

	values = slices.DeleteFunc(values, n.Refused)
	if !n.Required || len(values) == 0 {
		values = append(values, jsonval.Absent)
	}
	return values
}

// changeOnce makes one change, either a new one or one that was of interest before, and says where.
func (g *Generator) changeOnce(kind *shape.Kind, object jsonval.Map) (jsonval.Map, jsonval.Path) {
	// Of twelve rolls, one removes the node and one zeroes it. On a list, half of the others repeat an item.
	const removeRoll, zeroRoll, firstNewItemRoll, rolls = 0, 1, 7, 12

	if known := g.changes[kind]; len(known) > 0 && g.oneIn(3) {
		earlier := oneOf(g.random, known)
		return copyPath(object, earlier.Subject(), earlier.Change.Path), earlier.Change.Path
	}

	n, path := g.pickNode(kind, object)
	if jsonval.Get(object, path) == jsonval.Absent {
		object = copyPath(object, g.host(n, 0).Object, path)
	}
	current := jsonval.Get(object, path)

	var value jsonval.Value
	switch roll := g.random.IntN(rolls); {
	case roll == removeRoll && !n.Required:
		value = jsonval.Absent

	case roll == zeroRoll:
		value = n.Zero()

	case n.Scalar():
		value = g.randomScalar(n, object, current)

	case n.Type == shape.List && n.Item != nil:
		items, _ := current.(jsonval.List)
		path = path.Item(len(items))
		value = n.Item.Sample(g.lowIndex(6), g.random.IntN(2))
		if len(items) > 0 && roll < firstNewItemRoll {
			value = oneOf(g.random, items)
		}

	case n.Type == shape.Map:
		key, _ := g.randomScalar(n.Key, object, n.Key.Sample(g.lowIndex(6), 0)).(string)
		path = path.Key(key)
		value = n.Item.Sample(g.lowIndex(4), 0)

	default:
		value = n.Sample(g.lowIndex(6), g.random.IntN(3))
	}

	return jsonval.Set(object, path, value), path
}

// pickNode picks a node: more often one that rules read, and one that the object has.
func (g *Generator) pickNode(kind *shape.Kind, object jsonval.Map) (*shape.Node, jsonval.Path) {
	var present []*shape.Node
	var paths []jsonval.Path
	if g.oneIn(2) {
		kind.Root.Walk(object, nil, func(n *shape.Node, path jsonval.Path, _ jsonval.Value) {
			present = append(present, n)
			paths = append(paths, path)
		})
	}

	for {
		n := oneOf(g.random, g.nodes[kind])
		i := g.random.IntN(len(present) + 1)
		if i < len(present) {
			n = present[i]
		}

		// The longer a node waits in a queue, the more often it is passed over here.
		if n.IsRoot() || n.Path == "metadata" || !g.oneIn(g.wait(n)) {
			continue
		}

		if i < len(present) {
			return n, paths[i]
		}
		return n, g.host(n, 0).path
	}
}

// randomScalar mostly returns one of the node's listed values, and otherwise one that is on no list.
func (g *Generator) randomScalar(n *shape.Node, object jsonval.Map, current jsonval.Value) jsonval.Value {
	// A string is garbled on the two rolls that only an integer has a use for, as well as on its own.
	const sampleRoll, nearOthersRoll, anyIntegerRoll, lastGarbleRoll, rolls = 0, 1, 2, 3, 8
	const maxBits, maxGarbles = 40, 4

	values := g.values(n, object)
	listed := values[g.lowIndex(len(values))]
	written, isString := current.(string)

	switch roll := g.random.IntN(rolls); {
	case roll == sampleRoll:
		return n.Sample(g.lowIndex(8), 0)

	case roll == nearOthersRoll && n.Type == shape.Integer:
		if near := beside(integersIn(scalarsOf(object))); len(near) > 0 {
			return oneOf(g.random, near)
		}

	case roll == anyIntegerRoll && n.Type == shape.Integer:
		return jsonval.Int(g.random.Int64N(1 << (1 + g.lowIndex(maxBits))))

	case roll <= lastGarbleRoll && isString:
		other, _ := listed.(string)
		for range maxGarbles {
			garbled := text.Garble(g.random, written, other)
			if !n.Refused(garbled) && !text.Stalls(garbled) {
				return garbled
			}
		}
	}

	return listed
}
