package aim

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// draft is a request that is being edited.
type draft struct {
	chooser
	ground Ground
	plan   *plan
	// variant chooses among hosts and samples. It is fixed, so that the old and the new object get the same.
	variant int

	// like is the request that it started from. old is nil while it is a create.
	like        probe.Probe
	old, object jsonval.Map
	change      probe.Change

	// members holds the item or the key that the guards speak of, and firstTwins the item that it was copied from.
	members, firstTwins map[member]jsonval.Step
	// met holds the tests so far, which a later edit of the same field should not undo.
	met []test
}

// member is a place in a list or a map. Guards that look a map up under other keys speak of other members.
type member struct {
	of   *shape.Node
	keys string
}

func newDraft(a *Aimer, p *plan) *draft {
	const variants = 8

	c := chooser{random: a.random, drafts: p.drafts}
	return &draft{
		chooser: c, ground: a.ground, plan: p, variant: c.index(variants),
		members: map[member]jsonval.Step{}, firstTwins: map[member]jsonval.Step{},
	}
}

// begin takes the objects of a request. A create becomes an update if the plan needs one.
func (d *draft) begin(like probe.Probe) {
	d.like, d.old, d.object = like, like.Old, like.Subject()
	d.change = probe.Change{From: like.Change.From, Notable: true}

	needsOld := d.plan.reads(func(f field) bool { return f.old || d.isStatus(f) })
	if d.old == nil && (needsOld || (d.isBold() && d.oneIn(4))) {
		d.old = d.object
	}
}

// isStatus reports whether a field is in a status that only its subresource writes.
func (d *draft) isStatus(f field) bool { return d.plan.kind.Status && f.node.Under("status") }

// request returns the draft as a probe.
func (d *draft) request() probe.Probe {
	p := d.like.AsUpdate(d.old, d.object)
	p.Change = d.change

	switch {
	case d.old == nil:
	case d.like.Object == nil || (jsonval.Equal(d.old, d.object) && d.oneIn(2)):
		p = p.AsDelete(d.object)
	case d.plan.kind.Status && !jsonval.Equal(d.old["status"], d.object["status"]):
		p.Subresource = subresource.Status
	}

	// What a guard asks of the old object may be invalid, or have become so.
	p.Legacy = d.old != nil && (d.like.Legacy || (d.isBold() && d.oneIn(3)))
	return p
}

// get returns what the draft has at a field. That of a map's keys is the key.
func (d *draft) get(f field) jsonval.Value {
	path := d.pathOf(f)

	value := jsonval.Get(d.side(f), path)
	if isKey(f.node) && value != jsonval.Absent {
		return path[len(path)-1].Key
	}
	return value
}

func (d *draft) side(f field) jsonval.Map {
	if f.old {
		return d.old
	}
	return d.object
}

// put writes a value at a field. What is written to the old object is kept in the new one, unless the two differ
// there already. A name is written to both, and so mostly is a status, since an update changes neither.
func (d *draft) put(f field, value jsonval.Value) {
	if key, isString := value.(string); isString && isKey(f.node) {
		d.putKey(f, key)
		return
	}

	path := d.pathOf(f)
	isShared := f.node.Path == "metadata.name" || (d.isStatus(f) && !d.like.WritesStatus() && d.variant%4 != 3)
	wereEqual := jsonval.Equal(jsonval.Get(d.old, path), jsonval.Get(d.object, path))

	if d.old != nil && (f.old || isShared) {
		d.old = d.with(d.old, f.node, path, value)
	}
	if !f.old || wereEqual {
		d.object = d.with(d.object, f.node, path, value)
	}

	d.change.Node, d.change.Path = f.node, path
	if isKey(f.node) {
		d.change.Node = f.node.Parent
	}
}

// putKey has the guards speak of a map's member under a key, and adds it if need be.
func (d *draft) putKey(f field, key string) {
	values := field{node: f.node.Parent.Item, old: f.old}

	d.members[member{of: f.node.Parent}] = jsonval.Keys(key)[0]
	if d.get(values) == jsonval.Absent {
		d.put(values, pick(d.chooser, d.samples(values)))
	}
	d.change.Node, d.change.Path = f.node.Parent, d.pathOf(f)
}

// with returns an object with a node's value at path. What it lacks on the way is made valid, as far as is known.
func (d *draft) with(object jsonval.Map, n *shape.Node, path jsonval.Path, value jsonval.Value) jsonval.Map {
	if value == jsonval.Absent {
		return jsonval.Remove(object, path)
	}

	nodes := lineTo(n)
	for depth := 1; depth < len(path); depth++ {
		if part := jsonval.Get(object, path[:depth]); part == jsonval.Absent || part == nil {
			object = jsonval.Set(object, path[:depth], d.filling(nodes[depth-1], n, depth))
		}
	}
	return jsonval.Set(object, path, value)
}

// filling returns a value for a node that is on the way to another, at some depth: the least
// that its schema asks for, or what a valid object has there.
func (d *draft) filling(n, toward *shape.Node, depth int) jsonval.Value {
	if n.Type == shape.Map {
		return jsonval.Map{}
	}
	if d.variant%2 == 1 {
		return n.Sample(d.variant/2, 0)
	}

	host, path := d.ground.Host(toward, d.variant/2)
	return jsonval.Get(host.Object, path[:depth])
}

// pathOf returns the place of a field. For a map's keys, it is that of the member.
func (d *draft) pathOf(f field) jsonval.Path {
	keyed := mapAround(f.node)

	var path jsonval.Path
	for _, n := range lineTo(f.node) {
		switch n.Parent {
		case keyed:
			path = append(path, d.memberOf(n.Parent, f.keys, jsonval.Get(d.side(f), path)))
		default:
			path = append(path, d.stepTo(n, jsonval.Get(d.side(f), path)))
		}
	}
	return slices.Clip(path)
}

func (d *draft) stepTo(n *shape.Node, parent jsonval.Value) jsonval.Step {
	if n.Parent.Type == shape.Object {
		return jsonval.Keys(n.Name)[0]
	}
	return d.memberOf(n.Parent, nil, parent)
}

// memberOf chooses the member of a list or a map that the guards speak of, once for each draft.
func (d *draft) memberOf(n *shape.Node, keys []string, whole jsonval.Value) jsonval.Step {
	id := member{n, strings.Join(keys, "\n")}
	items, _ := whole.(jsonval.List)
	entries, _ := whole.(jsonval.Map)

	step, isChosen := d.members[id]
	switch {
	case isChosen && step.Index <= len(items):
		return step
	case n.Type == shape.List:
		step = jsonval.Path{}.Item(d.random.IntN(max(len(items), 1)))[0]
	case len(keys) > 0:
		has := func(key string) bool { return jsonval.Get(entries, jsonval.Keys(key)) != jsonval.Absent }
		step = jsonval.Keys(pick(d.chooser, append(preferring(keys, has), keys...)))[0]
	case len(entries) > 0:
		step = jsonval.Keys(jsonval.SortedKeys(entries)[d.random.IntN(len(entries))])[0]
	default:
		step = jsonval.Keys(n.SampleKey(d.variant))[0]
	}

	d.members[id] = step
	return step
}

// lineTo returns the nodes from beneath the root down to n. A map's values stand for its keys.
func lineTo(n *shape.Node) []*shape.Node {
	if isKey(n) {
		n = n.Parent.Item
	}

	var line []*shape.Node
	for ; !n.IsRoot(); n = n.Parent {
		line = append(line, n)
	}
	slices.Reverse(line)
	return line
}

func isKey(n *shape.Node) bool { return n.Parent != nil && n.Parent.Key == n }
