package generate

import (
	"math/rand/v2"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

func oneOf[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// early picks an index below n, the low ones more often.
func (g *Generator) early(n int) int { return g.random.IntN(g.random.IntN(n) + 1) }

// combine makes a few random changes to a probe that gave a new outcome, or to a valid object.
func (g *Generator) combine() probe.Probe {
	p := g.host(oneOf(g.random, g.kinds).Root, g.random.IntN(mostHosts)).Probe
	if len(g.pool) > 0 && g.random.IntN(4) > 0 {
		p = oneOf(g.random, g.pool)
	}
	start := p.Subject()
	object, path, roll := start, jsonval.Path(nil), g.random.IntN(10)
	if rules := p.Kind.Root.Rules; len(rules) > 0 && g.random.IntN(2) == 0 {
		rule := oneOf(g.random, rules)
		if rule.Transition() && roll > 1 {
			start, _ = g.aim(rule, start)
			p, roll = p.As(nil, start), max(roll, 6)
		}
		object, path = g.aim(rule, start)
	} else {
		for range 1 + g.early(4) {
			object, path = g.change(p.Kind, object)
		}
	}
	switch {
	case p.Object == nil:
		p.Old = object
	case p.Old != nil && (p.Legacy || roll < 6):
		p.Object = object
	case p.Old != nil:
		p.Old, p.Object = transplant(p.Old, object, path), object
	case roll < 6:
		p = write(p, path, object)
	case roll < 9:
		p = update(p, path, start, object)
	default:
		p = p.As(object, nil)
	}
	if p.Old != nil && p.Object != nil {
		p = p.Both(namePath, jsonval.Get(p.Old, namePath))
	}
	if g.random.IntN(5) == 0 {
		p = g.contexts[g.early(len(g.contexts))](p)
	}
	if len(p.Kind.Versions) > 0 && g.random.IntN(4) == 0 {
		if kind := oneOf(g.random, p.Kind.Versions); g.nodes[kind] != nil {
			p = inVersion(p, kind)
		}
	}
	p.Change = probe.Change{}
	return p
}

// aim sets several of the fields that one rule reads to the values that it names,
// since its conditions may fail only together.
func (g *Generator) aim(rule shape.Rule, object jsonval.Map) (jsonval.Map, jsonval.Path) {
	const mostFields = 5
	var path jsonval.Path
	for _, i := range lists.First(g.random.Perm(len(rule.Nodes)), mostFields) {
		n := rule.Nodes[i]
		if path != nil && g.random.IntN(5) == 0 {
			continue
		}
		h := g.host(n, g.random.IntN(mostHosts))
		values := jsonval.List{n.Zero(), n.Sample(0, 0), n.Sample(1, 0)}
		named := jsonval.Values(rule.Strings)
		if n.Type == shape.Integer || n.Type == shape.Number {
			named = beside(rule.Numbers)
		}
		if n.Type != shape.Boolean {
			values = slices.Concat(values, named, named, n.Enum())
		}
		if values = slices.DeleteFunc(values, n.Refused); !n.Required || len(values) == 0 {
			values = append(values, jsonval.Absent)
		}
		if path = h.path; jsonval.Get(object, path) == jsonval.Absent {
			object = transplant(object, h.Object, path)
		}
		object = jsonval.Set(object, path, oneOf(g.random, values))
	}
	return object, path
}

// change makes one change, and says where.
func (g *Generator) change(kind *shape.Kind, object jsonval.Map) (jsonval.Map, jsonval.Path) {
	if known := g.changes[kind]; len(known) > 0 && g.random.IntN(3) == 0 {
		other := oneOf(g.random, known)
		return transplant(object, other.Subject(), other.Change.Path), other.Change.Path
	}
	n, path := g.somewhere(kind, object)
	if jsonval.Get(object, path) == jsonval.Absent {
		object = transplant(object, g.host(n, 0).Object, path)
	}
	value := jsonval.Get(object, path)
	switch roll := g.random.IntN(12); {
	case roll == 0 && !n.Required:
		value = jsonval.Absent
	case roll == 1:
		value = n.Zero()
	case n.Scalar():
		value = g.scalar(n, object, value)
	case n.Type == shape.List && n.Item != nil:
		items, _ := value.(jsonval.List)
		value = n.Item.Sample(g.early(6), g.random.IntN(2))
		if len(items) > 0 && roll < 7 {
			value = oneOf(g.random, items)
		}
		path = path.Item(len(items))
	case n.Type == shape.Map:
		key, _ := g.scalar(n.Key, object, n.Key.Sample(g.early(6), 0)).(string)
		path, value = path.Key(key), n.Item.Sample(g.early(4), 0)
	default:
		value = n.Sample(g.early(6), g.random.IntN(3))
	}
	return jsonval.Set(object, path, value), path
}

// somewhere picks a node: more often one that rules read, and one that the object has.
func (g *Generator) somewhere(kind *shape.Kind, object jsonval.Map) (*shape.Node, jsonval.Path) {
	var nodes []*shape.Node
	var paths []jsonval.Path
	if g.random.IntN(2) == 0 {
		kind.Root.Walk(object, nil, func(n *shape.Node, path jsonval.Path, _ jsonval.Value) {
			nodes, paths = append(nodes, n), append(paths, path)
		})
	}
	for {
		n, path := oneOf(g.random, g.nodes[kind]), jsonval.Path(nil)
		if i := g.random.IntN(len(nodes) + 1); i < len(nodes) {
			n, path = nodes[i], paths[i]
		}
		if n.Parent == nil || n.Path == "metadata" || g.random.IntN(g.wait(n)) > 0 {
			continue
		}
		if path == nil {
			path = g.host(n, 0).path
		}
		return n, path
	}
}

func (g *Generator) scalar(n *shape.Node, object jsonval.Map, current jsonval.Value) jsonval.Value {
	values := g.values(n, object)
	value := values[g.early(len(values))]
	now, isString := current.(string)
	switch roll := g.random.IntN(8); {
	case roll == 0:
		return n.Sample(g.early(8), 0)
	case roll == 1 && n.Type == shape.Integer:
		if near := beside(wholes(scalarsOf(object))); len(near) > 0 {
			return oneOf(g.random, near)
		}
	case roll == 2 && n.Type == shape.Integer:
		return jsonval.Int(g.random.Int64N(1 << (1 + g.early(40))))
	case roll <= 3 && isString:
		other, _ := value.(string)
		for range 4 {
			if garbled := text.Garble(g.random, now, other); !n.Refused(garbled) && !text.Stalls(garbled) {
				return garbled
			}
		}
	}
	return value
}
