package aim

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// relate meets a test that holds one field against another. One of them is given a sound value, and the other is moved.
func (d *draft) relate(t test) {
	moved, fixed, want := t.field, *t.other, t.want
	if moved.is(fixed) && moved.in == fixed.in {
		d.relateItems(t)
		return
	}

	if len(t.forms) == 0 && d.isFreer(fixed, moved) {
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
	d.putOneOf(moved, values)

	// The other objects follow a change of one that they were like.
	if moved.is(fixed) && !isKey(fixed.node) {
		d.objects[fixed.in] = d.with(d.objects[fixed.in], fixed.node, d.pathOf(fixed), anchor)
	}
}

// isFreer reports whether one field had better be moved than another.
func (d *draft) isFreer(f, than field) bool {
	isPinned := func(f field) bool {
		return slices.ContainsFunc(d.metAt(f), func(t test) bool {
			return t.want == gosource.Equal || t.want == gosource.Match
		})
	}

	switch {
	case isPinned(f) != isPinned(than):
		return isPinned(than)
	case d.isStatus(f) != d.isStatus(than):
		return d.isStatus(f) // few rules judge a status
	case f.in != than.in:
		return than.in == oldObject || f.in == sibling // an old object must stay valid
	}
	return d.oneIn(3)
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
	switch {
	case t.ofLength && f.node.Type != shape.Integer, f.node.Item != nil && isOrder(want):
		return d.ofLengths(f, lengthsFor(test{want: want, Clues: shape.Clues{Numbers: []int64{sizeOf(anchor)}}}))

	case t.ofLength, isOrder(want) && f.node.Type == shape.Integer:
		return lists.Map(numbersFor(want, []int64{sizeOf(anchor)}), jsonval.Int)

	case isOrder(want):
		// The two may be spelt otherwise, as are a version and an image's tag, or sizes in two notations.
		like, _ := d.current(f).(string)
		inOwnSpelling := withNumbers(like, numbersFor(want, []int64{sizeOf(anchor)}))
		return lists.Interleave(scaled(anchor, want), jsonval.Values(inOwnSpelling))

	case want == gosource.Equal || want == gosource.Match:
		written, _ := anchor.(string)
		formed := lists.Map(t.forms, func(form string) string { return strings.Replace(form, "%s", written, 1) })
		return append(jsonval.Values(formed), anchor)
	}

	others := lists.Interleave(d.samples(f), scaled(anchor, gosource.Above), jsonval.List{jsonval.Absent})
	if !f.node.Scalar() {
		others = lists.Interleave(others, d.spoilt(f.node, anchor))
	}
	return lists.Filter(others, func(other jsonval.Value) bool { return !jsonval.Equal(other, anchor) })
}

func isOrder(want gosource.Want) bool { return want == gosource.Above || want == gosource.Below }

// sizeOf returns a number, the one that weighs most in a string, or else a length.
func sizeOf(value jsonval.Value) int64 {
	written, _ := value.(string)
	if at := firstNumberIn(written); at != nil {
		value = json.Number(written[at[0]:at[1]])
	}

	if number, isNumber := (test{}).measure(value); isNumber {
		return number
	}
	return int64(lengthOf(value))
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
	if firstNumberIn(written) == nil {
		return nil
	}

	// Zero comes last, since it often stands for no value.
	numbers := lists.Filter(numbersFor(want, []int64{sizeOf(value)}), func(number int64) bool { return number > 0 })
	if want == gosource.Below {
		numbers = append(numbers, 0)
	}
	return jsonval.Values(withNumbers(written, numbers))
}
