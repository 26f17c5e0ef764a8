package aim

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// relate meets a test that holds one field against another. One of them is given a sound value, and the other is moved.
func (d *draft) relate(t test) {
	moved, fixed, want := t.field, *t.other, t.want
	if moved.is(fixed) && moved.old == fixed.old {
		d.relateItems(t)
		return
	}

	// The old object must stay valid, so it is the new one that moves.
	if moved.old && !fixed.old || moved.old == fixed.old && d.oneIn(3) {
		moved, fixed, want = fixed, moved, mirrored(want)
	}
	if want == gosource.Unknown {
		want = []gosource.Want{gosource.Unequal, gosource.Equal, gosource.Above, gosource.Below}[d.random.IntN(4)]
	}

	anchor := d.current(fixed)
	d.put(fixed, anchor)

	values := lists.Filter(d.relatedTo(anchor, moved, want, t), func(value jsonval.Value) bool {
		return isOfType(moved.node, value) && isSendable(moved.node, value)
	})
	if len(values) == 0 {
		values = d.values(test{field: moved, want: want})
	}
	d.put(moved, pick(d.chooser, values))
}

func mirrored(want gosource.Want) gosource.Want {
	switch want {
	case gosource.Above:
		return gosource.Below
	case gosource.Below:
		return gosource.Above
	}
	return want
}

// relatedTo returns values for a field that stand as wanted to an anchor.
func (d *draft) relatedTo(anchor jsonval.Value, f field, want gosource.Want, t test) jsonval.List {
	written, _ := anchor.(string)

	switch {
	case t.ofLength && f.node.Type != shape.Integer:
		length, isNumber := test{}.measure(anchor)
		if !isNumber {
			length = int64(lengthOf(anchor))
		}
		return d.ofLengths(f, lengthsFor(test{want: want, Clues: shape.Clues{Numbers: []int64{length}}}))

	case want == gosource.Above || want == gosource.Below:
		// A number may be held against one within a string, such as a version against an image's tag.
		if like, isString := d.current(f).(string); isString && written == "" {
			number, _ := test{}.measure(anchor)
			return jsonval.Values(withNumbers(like, numbersFor(want, []int64{number})))
		}
		return scaled(anchor, want)

	case want == gosource.Equal || want == gosource.Match:
		affixed := lists.Map(t.Strings, func(affix string) []string { return []string{written + affix, affix + written} })
		if len(affixed) > 0 {
			return append(jsonval.Values(lists.Interleave(affixed...)), anchor)
		}
		return jsonval.List{anchor}
	}

	others := lists.Interleave(d.samples(f), scaled(anchor, gosource.Above), jsonval.List{jsonval.Absent})
	if !f.node.Scalar() {
		others = lists.Interleave(others, d.spoilt(f.node, anchor))
	}
	return lists.Filter(others, func(other jsonval.Value) bool { return !jsonval.Equal(other, anchor) })
}

// isOfType reports whether a node may hold a value that was made from another node's.
func isOfType(n *shape.Node, value jsonval.Value) bool {
	switch value.(type) {
	case string:
		return n.Type == shape.String || n.Type == shape.IntOrString
	case json.Number:
		return n.Type == shape.Integer || n.Type == shape.Number || n.Type == shape.IntOrString
	case jsonval.List:
		return n.Type == shape.List
	case jsonval.Map:
		return n.Type == shape.Object || n.Type == shape.Map
	}
	return value == jsonval.Absent || n.Type == shape.Boolean
}

// scaled returns values above or below a number, or a string that has one, such as 2Gi.
func scaled(value jsonval.Value, want gosource.Want) jsonval.List {
	if number, isNumber := (test{}).measure(value); isNumber {
		return lists.Map(numbersFor(want, []int64{number}), jsonval.Int)
	}

	written, _ := value.(string)
	at := firstNumberIn(written)
	if at == nil {
		return nil
	}

	number, _ := strconv.ParseInt(written[at[0]:at[1]], 10, 32) // one that is too large is as large as can be
	numbers := lists.Filter(numbersFor(want, []int64{number}), func(n int64) bool { return n > 0 })

	values := withNumbers(written, numbers)
	if want == gosource.Below {
		values = append(values, withNumbers(written, []int64{0})...)
	}
	return jsonval.Values(values)
}

// relateItems meets a test that holds a field against the same field of another item.
func (d *draft) relateItems(t test) {
	if isKey(t.node) {
		key, _ := d.current(t.field).(string)
		d.put(t.field, key)
		d.put(t.field, pick(d.chooser, text.Respell(key)))
		return
	}

	list := d.listAround(t.node)
	if list == nil {
		return
	}

	pair := pick(d.chooser, d.pairs(t))
	id := member{of: list}

	// A rule on two fields of an item has two such guards, which speak of the same two items.
	if _, hasTwin := d.firstTwins[id]; !hasTwin {
		d.put(t.field, pair[0])
		d.addTwin(field{node: list.Item, old: t.old}, d.oneIn(2))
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
	near = lists.Filter(near, func(pair [2]jsonval.Value) bool { return !t.node.Refused(pair[0]) && !t.node.Refused(pair[1]) })

	if len(t.Calls) > 0 && d.oneIn(2) {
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
	items, _ := d.get(field{node: id.of, old: item.old}).(jsonval.List)
	d.firstTwins[id], d.members[id] = d.members[id], jsonval.Path{}.Item(len(items))[0]
	d.put(item, first)

	for _, n := range item.node.Fields {
		isTested := slices.ContainsFunc(d.met, func(t test) bool { return t.node == n && t.want != gosource.Set })
		if renamed && n.Type == shape.String && len(n.Enum()) == 0 && (n.Required || n.Name == "name") && !isTested {
			d.meetOther(field{node: n, old: item.old})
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
