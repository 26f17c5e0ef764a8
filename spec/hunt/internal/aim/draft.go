package aim

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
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

	// like is the request that it started from.
	like probe.Probe
	// objects holds one for each side. The old one is nil in a create, and the sibling unless the plan reads one.
	objects [3]jsonval.Map
	change  probe.Change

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

// newDraft returns one that is the bolder, the more drafts were made in vain.
func newDraft(a *Aimer, p *plan, inVain int) *draft {
	const variants = 8

	c := chooser{random: a.random, drafts: inVain}
	return &draft{
		chooser: c, ground: a.ground, plan: p, variant: c.index(variants),
		members: map[member]jsonval.Step{}, firstTwins: map[member]jsonval.Step{},
	}
}

// begin takes the objects of a request. A create becomes an update if the plan needs one.
func (d *draft) begin(like probe.Probe) {
	d.like, d.objects[oldObject], d.objects[newObject] = like, like.Old, like.Subject()
	d.change = probe.Change{From: like.Change.From, Notable: true}

	needsOld := d.plan.operation == gosource.Update || d.plan.operation == gosource.Delete ||
		d.plan.reads(func(f field) bool { return f.in == oldObject || d.isStatus(f) })
	if like.Old == nil && (needsOld || (d.isBold() && d.oneIn(4))) {
		d.objects[oldObject] = like.Object
	}

	if d.plan.reads(func(f field) bool { return f.in == sibling }) {
		d.objects[sibling] = jsonval.Set(like.Subject(), jsonval.Keys("metadata", "name"), "sibling")
	}

	d.findMembers()
}

// findMembers has the guards speak of the items and keys that already meet the most of them, as far as a few guesses show.
func (d *draft) findMembers() {
	const guesses = 8

	best, mostHeld := map[member]jsonval.Step{}, 0
	for range guesses {
		d.members = map[member]jsonval.Step{}
		held := lists.Filter(d.plan.tests(), func(t test) bool {
			holds, _ := t.holdsOf(d.get(t.field))
			return holds
		})

		if len(held) > mostHeld {
			best, mostHeld = d.members, len(held)
		}
		if len(d.members) == 0 {
			break
		}
	}
	d.members = best
}

// has reports whether the draft has the object that a field is in.
func (d *draft) has(f field) bool { return d.objects[f.in] != nil }

// isStatus reports whether a field is in a status that only its subresource writes.
func (d *draft) isStatus(f field) bool { return d.plan.kind.Status && f.node.Under("status") }

// request returns the draft as a probe.
func (d *draft) request() probe.Probe {
	old, object := d.objects[oldObject], d.objects[newObject]
	p := d.like.AsUpdate(old, object)
	p.Change = d.change

	switch {
	case old == nil:
	case d.plan.operation == gosource.Delete || d.like.Object == nil:
		p = p.AsDelete(object)
	case d.plan.kind.Status && !jsonval.Equal(old["status"], object["status"]):
		p.Subresource = subresource.Status
	}

	if other := d.objects[sibling]; other != nil {
		isOfOtherKind := func(given jsonval.Map) bool { return given["kind"] != other["kind"] }
		p.Given = append(lists.Filter(p.Given, isOfOtherKind), other)
	}

	// What a guard asks of the old object may be invalid, or have become so.
	p.Legacy = old != nil && (d.like.Legacy || (d.isBold() && d.oneIn(3)))
	return p
}

// get returns what the draft has at a field. That of a map's keys is the key.
func (d *draft) get(f field) jsonval.Value {
	path := d.pathOf(f)

	value := jsonval.Get(d.objects[f.in], path)
	if isKey(f.node) && value != jsonval.Absent {
		return path[len(path)-1].Key
	}
	return value
}

// put writes a value at a field.
func (d *draft) put(f field, value jsonval.Value) {
	if key, isString := value.(string); isString && isKey(f.node) {
		d.putKey(f, key)
		return
	}

	path := d.pathOf(f)
	for _, in := range d.sidesToWrite(f, path) {
		if d.objects[in] != nil {
			d.objects[in] = d.with(d.objects[in], f.node, path, value)
		}
	}

	d.change.Node, d.change.Path = f.node, path
	if isKey(f.node) {
		d.change.Node = f.node.Parent
	}
}

// sidesToWrite keeps the objects alike, but for what the guards ask to differ.
func (d *draft) sidesToWrite(f field, path jsonval.Path) []side {
	isName := f.node.Path == "metadata.name"
	isAlike := func(in side) bool {
		return jsonval.Equal(jsonval.Get(d.objects[in], path), jsonval.Get(d.objects[newObject], path))
	}

	// An update changes no name, and a status only through its subresource, which few webhooks are sent.
	isKept := isName || (d.isStatus(f) && !d.like.WritesStatus() && d.variant%4 != 3)

	switch {
	case f.in == sibling:
		return []side{sibling}
	case isKept || (f.in == oldObject && isAlike(oldObject)):
		return []side{oldObject, newObject}
	case f.in == newObject && isAlike(sibling):
		return []side{sibling, newObject}
	}
	return []side{f.in}
}

// putKey has the guards speak of a map's member under a key, and adds it if need be.
func (d *draft) putKey(f field, key string) {
	values := field{node: f.node.Parent.Item, in: f.in}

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
		switch whole := jsonval.Get(d.objects[f.in], path); {
		case n.Parent.Type == shape.Object:
			path = path.Key(n.Name)
		case n.Parent == keyed:
			path = append(path, d.memberOf(n.Parent, f.keys, whole))
		default:
			path = append(path, d.memberOf(n.Parent, nil, whole))
		}
	}
	return slices.Clip(path)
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
