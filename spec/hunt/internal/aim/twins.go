package aim

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// relateItems meets a test that holds a field against the same field of another item.
func (d *draft) relateItems(t test) {
	// One item by itself differs from all the others.
	list := d.listAround(t.node)
	if _, hasTwin := d.firstTwins[member{of: list}]; t.want == gosource.Unequal && !hasTwin && !d.isBold() {
		return
	}

	if isKey(t.node) {
		key, _ := d.current(t.field).(string)
		d.put(t.field, key)
		d.put(t.field, pick(d.chooser, text.Respell(key)))
		return
	}

	if list == nil {
		return
	}

	pair := pick(d.chooser, d.pairs(t))
	id := member{of: list}

	// A rule on two fields of an item has two such guards, which speak of the same two items.
	if _, hasTwin := d.firstTwins[id]; !hasTwin {
		d.put(t.field, pair[0])
		d.addTwin(field{node: list.Item, in: t.in}, d.oneIn(2))
	}

	second := d.members[id]
	d.members[id] = d.firstTwins[id]
	d.put(t.field, pair[0])
	d.members[id] = second
	d.put(t.field, pair[1])
}

// pairs returns values for a field of two items. Those that are to be equal may be so only once they are cleaned up.
func (d *draft) pairs(t test) [][2]jsonval.Value {
	now := d.current(t.field)
	if t.want == gosource.Unequal {
		others := append(d.relatedTo(now, t.field, t.want, t), now)
		return lists.Map(others, func(other jsonval.Value) [2]jsonval.Value { return [2]jsonval.Value{now, other} })
	}

	pairs := [][2]jsonval.Value{{now, now}}
	written, isString := now.(string)
	if !isString {
		return pairs
	}

	near := [][2]jsonval.Value{{written, strings.ToUpper(written)}}
	for _, separators := range []string{"_-", "_$", "_.", "-."} {
		near = append(near, [2]jsonval.Value{written + separators[:1] + "a", written + separators[1:] + "a"})
	}
	near = lists.Filter(near, func(pair [2]jsonval.Value) bool { return !slices.ContainsFunc(pair[:], t.node.Refused) })

	mustDiffer := slices.ContainsFunc(d.metAt(t.field), func(met test) bool { return met.other != nil })
	if mustDiffer || (len(t.Calls) > 0 && d.oneIn(3)) {
		d.random.Shuffle(len(near), func(i, j int) { near[i], near[j] = near[j], near[i] })
		return append(near, pairs...)
	}
	return append(pairs, near...)
}

// listAround returns the list that a node is in: mostly the innermost. It returns nil if there is none.
func (d *draft) listAround(n *shape.Node) *shape.Node {
	around := lists.Filter(lineTo(n), func(outer *shape.Node) bool { return outer.Type == shape.List && outer != n })
	switch {
	case len(around) == 0 && n.Type == shape.List:
		return n
	case len(around) == 0:
		return nil
	case d.isBold():
		return around[d.random.IntN(len(around))]
	}
	return around[len(around)-1]
}

// addTwin appends a copy of a list's item, of which the guards then speak. A renamed one has other required strings.
func (d *draft) addTwin(item field, renamed bool) {
	first := d.current(item)
	d.put(item, first)

	id := member{of: item.node.Parent}
	items, _ := d.get(field{node: id.of, in: item.in}).(jsonval.List)
	d.firstTwins[id], d.members[id] = d.members[id], jsonval.Path{}.Item(len(items))[0]
	d.put(item, first)

	for _, n := range item.node.Fields {
		isTested := slices.ContainsFunc(d.met, func(t test) bool { return t.node == n && t.want != gosource.Set })
		if renamed && n.Type == shape.String && len(n.Enum()) == 0 && (n.Required || n.Name == "name") && !isTested {
			d.meetOther(field{node: n, in: item.in})
		}
	}
}

// meetOther gives a field another value than it has.
func (d *draft) meetOther(f field) {
	others := lists.Filter(d.samples(f), func(sample jsonval.Value) bool { return !jsonval.Equal(sample, d.get(f)) })
	if len(others) > 0 {
		d.put(f, pick(d.chooser, others))
	}
}
