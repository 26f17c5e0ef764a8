package aim

import (
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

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
