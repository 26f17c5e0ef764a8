package aim

import (
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// values returns those that may meet a test, the likeliest first. There is at least one.
func (d *draft) values(t test) jsonval.List {
	var values jsonval.List
	switch {
	case t.want == gosource.Unset && (len(t.Calls) == 0 || t.node.Type != shape.String):
		values = unset(t.node)
	case t.ofLength && t.want != gosource.Set:
		values = d.ofLengths(t.field, lengthsFor(t))
	case t.node.Scalar():
		values = d.scalars(t)
	default:
		values = d.wholes(t)
	}

	values = lists.Filter(values, func(value jsonval.Value) bool { return isSendable(t.node, value) })
	return append(values, d.samples(t.field)[0])
}

// isSendable reports whether a value gets past the schemas, and is one that a server answers in time.
func isSendable(n *shape.Node, value jsonval.Value) bool {
	written, _ := value.(string)
	if value == jsonval.Absent {
		return !n.Required
	}
	return !n.Scalar() || (!n.Refused(value) && !text.Stalls(written))
}

// unset has the zero first where leaving the field out would not do.
func unset(n *shape.Node) jsonval.List {
	if len(n.Defaults) > 0 || n.Parent.Type == shape.List {
		return jsonval.List{n.Zero(), jsonval.Absent}
	}
	return jsonval.List{jsonval.Absent, jsonval.Absent, n.Zero()}
}

// samples returns values that are likely to be valid at a field. There is at least one.
func (d *draft) samples(f field) jsonval.List {
	n := f.node
	if n.Scalar() {
		return slices.Concat(d.samplesUnderKeys(f), n.Samples())
	}

	host, path := d.ground.Host(n, d.variant/2)
	samples := jsonval.List{jsonval.Get(host.Object, path), n.Sample(d.variant/2, 0), n.Sample(d.variant/2, 1)}
	if d.variant%2 == 1 {
		samples[0], samples[1] = samples[1], samples[0]
	}
	return samples
}

// samplesUnderKeys returns likely values for one member of a map, of which its other members say little.
func (d *draft) samplesUnderKeys(f field) jsonval.List {
	if len(f.keys) == 0 || f.node.Type != shape.String {
		return nil
	}

	var named, hints []string
	for _, t := range d.testsOf[f.node] {
		if t.is(f) {
			hints = append(hints, t.Calls...)
		}
		if t.is(f) && (t.want == gosource.Equal || t.want == gosource.Unequal) {
			named = append(named, t.Strings...)
		}
	}

	plain, _ := membersOf(familiesOf(append(hints, f.keys...)))
	return jsonval.Values(slices.Concat(lists.Distinct(named), lists.Interleave(plain, settings)))
}

// wholes returns values for a test of an object, a list or a map.
func (d *draft) wholes(t test) jsonval.List {
	samples := d.samples(t.field)
	if t.want == gosource.Set || t.want == gosource.Valid {
		return samples
	}

	// A test of the whole may be one of its members, such as slices.Contains.
	var withMembers jsonval.List
	for _, s := range lists.First(t.Strings, maxConstants) {
		switch {
		case t.node.Type == shape.Map:
			withMembers = append(withMembers, jsonval.Map{s: t.node.Item.Sample(d.variant, 0)})
		case t.node.Type == shape.List && t.node.Item.Scalar():
			withMembers = append(withMembers, jsonval.List{s}, jsonval.List{t.node.Item.Sample(0, 0), s})
		}
	}

	spoilt, longer := d.spoilt(t.node, samples[0]), d.ofLengths(t.field, []int{2})
	return lists.Interleave(withMembers, spoilt, samples, unset(t.node), longer)
}

// spoilt returns a value with one of its scalars changed, in a few ways.
func (d *draft) spoilt(n *shape.Node, whole jsonval.Value) jsonval.List {
	const ways = 4

	type part struct {
		node *shape.Node
		path jsonval.Path
	}

	var parts []part
	n.Walk(whole, jsonval.Keys("whole"), func(inner *shape.Node, path jsonval.Path, _ jsonval.Value) {
		if inner.Scalar() {
			parts = append(parts, part{inner, path})
		}
	})

	var spoilt jsonval.List
	for range min(len(parts), 1) * ways {
		chosen := parts[d.random.IntN(len(parts))]
		value := pick(d.chooser, append(d.ground.Values(chosen.node), chosen.node.Zero()))
		spoilt = append(spoilt, jsonval.Set(jsonval.Map{"whole": whole}, chosen.path, value)["whole"])
	}
	return spoilt
}

func lengthsFor(t test) []int {
	const maxLength = 1100

	numbers := numbersFor(t.want, t.Numbers)
	if len(numbers) == 0 {
		numbers = []int64{2, 1, 0, 3}
	}

	numbers = lists.Filter(numbers, func(length int64) bool { return 0 <= length && length <= maxLength })
	return lists.Map(numbers, func(length int64) int { return int(length) })
}

// ofLengths returns the field's value, cut or extended to each length.
func (d *draft) ofLengths(f field, lengths []int) jsonval.List {
	n, now := f.node, d.get(f)
	if !isSet(now) {
		now = d.samples(f)[0]
	}

	var values jsonval.List
	for _, length := range lengths {
		switch now := now.(type) {
		case string:
			values = append(values, jsonval.Values(text.Stretch(now, length))...)
		case jsonval.List:
			// A field that the schema leaves open may hold a list, and has no node for its items.
			if n.Type == shape.List {
				more, _ := n.Sized(length, len(now)+d.variant, 0).(jsonval.List)
				values = append(values, slices.Concat(now, more)[:length])
			}
		case jsonval.Map:
			if n.Type == shape.Map {
				values = append(values, n.Sized(length, d.variant, 0))
			}
		}
	}
	return values
}

// numbersFor returns numbers that stand as wanted to each bound.
func numbersFor(want gosource.Want, bounds []int64) []int64 {
	return lists.Interleave(lists.Map(bounds, func(bound int64) []int64 {
		switch want {
		case gosource.Equal:
			return []int64{bound}
		case gosource.Above:
			return []int64{bound + 1, bound, bound + 2, 2 * bound, 100 * (bound + 1)}
		case gosource.Below:
			return []int64{bound - 1, bound, bound - 2, bound / 2}
		case gosource.Unequal:
			return []int64{bound + 1, bound - 1, bound + 3}
		}
		return []int64{bound + 1, bound - 1, bound}
	})...)
}
