package aim

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// member is a place in a list or a map. Guards that look a map up under other keys speak of other members.
type member struct {
	of   *shape.Node
	keys string
}

// findMembers has the guards speak of the items and keys that already meet the most of them, among a few guesses.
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
