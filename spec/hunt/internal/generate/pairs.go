package generate

import (
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file sets the fields of one object together. Two may exclude or need each other, or be held against each other.

// pairing returns values for some of an object's fields, by their names. present is what its host has there.
type pairing func(g *Generator, n *shape.Node, present jsonval.Map) jsonval.Map

// pairings lists the ways, in order. Any two numbers are out of order in one of the last three.
var pairings = []pairing{
	(*Generator).allSet,
	ranked(func(index, count int) int { return count - index }),
	ranked(func(index, _ int) int { return index + 1 }),
	(*Generator).allEqual,
	ranked(func(int, int) int { return 2 }),
}

// pairsOf returns a group for each object of a kind in which a pairing sets several fields.
func (g *Generator) pairsOf(kind *shape.Kind, pair pairing) []group {
	var all []group
	for _, n := range g.sweptNodes(kind) {
		if len(n.Fields) < 2 || n.Under("metadata") || g.state(n).canvas == nil {
			continue
		}

		h := g.host(n, 0)
		present, _ := h.value().(jsonval.Map)
		values := pair(g, n, present)

		var edits []edit
		for _, name := range jsonval.SortedKeys(values) {
			edits = append(edits, edit{n.Field(name), h.path.Key(name), transition{to: values[name]}})
		}
		if len(edits) > 1 {
			all = append(all, group{purpose: refusedPairs, host: h.Probe, edits: edits})
		}
	}
	return all
}

// allSet adds each field that is valid somewhere. Where it is small, a field comes with all that is known to go in it.
func (g *Generator) allSet(n *shape.Node, present jsonval.Map) jsonval.Map {
	const maxSize = 12

	values := jsonval.Map{}
	for _, field := range n.Fields {
		if _, has := present[field.Name]; has || g.state(field).canvas == nil {
			continue
		}

		values[field.Name] = g.onCanvas(field).value()
		if size(values[field.Name]) > maxSize {
			values[field.Name] = g.host(field, 0).value()
		}
	}
	return values
}

// allEqual gives one string to all the fields that take it. It is the one that most of them take.
func (g *Generator) allEqual(n *shape.Node, _ jsonval.Map) jsonval.Map {
	fields := lists.Filter(n.Fields, func(field *shape.Node) bool { return field.Type == shape.String })

	var best jsonval.Map
	for _, from := range fields {
		values := jsonval.Map{}
		for _, field := range fields {
			if word := from.Sample(0, 0); field.Takes(word) && amountFormat(field) == amountFormat(from) {
				values[field.Name] = word
			}
		}

		if len(values) > len(best) {
			best = values
		}
	}
	return best
}

// ranked gives each field that holds an amount the one that rank says, from 1 up. Two objects of one shape, such
// as requests and limits, are ranked by giving the same amount to all that is in them.
func ranked(rank func(index, count int) int) pairing {
	return func(g *Generator, n *shape.Node, _ jsonval.Map) jsonval.Map {
		templates := jsonval.Map{}
		for _, field := range n.Fields {
			if template := g.amountsIn(field); template != nil {
				templates[field.Name] = template
			}
		}

		// The amounts start at the highest minimum, so that the schemas allow them all.
		names, offset := jsonval.SortedKeys(templates), 0
		for _, name := range names {
			offset = max(offset, n.Field(name).Least()-1)
		}

		values := jsonval.Map{}
		for i, name := range names {
			if value, ok := withAmount(n.Field(name), templates[name], offset+rank(i, len(names))); ok {
				values[name] = value
			}
		}
		return values
	}
}

// amountsIn returns a value of a field that may be held against a sibling, or nil. Siblings of one shape get the same.
func (g *Generator) amountsIn(field *shape.Node) jsonval.Value {
	if field.Scalar() {
		if amountFormat(field) == "" {
			return nil
		}
		return field.Sample(0, 0)
	}

	alike := lists.Filter(field.Parent.Fields, func(other *shape.Node) bool { return areAlike(field, other) })
	known := lists.Filter(alike, func(other *shape.Node) bool { return g.state(other).canvas != nil })
	if len(alike) < 2 || len(known) == 0 {
		return nil
	}
	return g.onCanvas(known[0]).value()
}

// areAlike reports whether two nodes that are no scalars seem to be of one type.
func areAlike(a, b *shape.Node) bool {
	if a.Type != b.Type || (a.Item == nil) != (b.Item == nil) {
		return false
	}
	if a.Item != nil {
		return areAlike(a.Item, b.Item)
	}
	return slices.Equal(a.FieldNames(), b.FieldNames())
}

// withAmount sets every amount in a value, and reports whether there was one.
func withAmount(n *shape.Node, whole jsonval.Value, amount int) (jsonval.Value, bool) {
	found := false
	n.Walk(whole, nil, func(inner *shape.Node, path jsonval.Path, _ jsonval.Value) {
		format := amountFormat(inner)
		if format == "" {
			return
		}

		value := jsonval.Int(int64(amount))
		if format != plainNumber {
			value = fmt.Sprintf(format, amount)
		}
		if inner.Takes(value) {
			whole, found = setWithin(whole, path, value), true
		}
	})
	return whole, found
}

const plainNumber = "%d"

// amountFormats are those of quantities, durations, percentages, versions, times and addresses.
var amountFormats = []string{"%dGi", "%dh", "%d%%", "1.%d.0", "2%03d-01-02T03:04:05Z", "192.0.2.%d"}

// amountFormat returns how the node's amounts are written, or nothing if it holds none.
func amountFormat(n *shape.Node) string {
	switch n.Type {
	case shape.Integer, shape.Number, shape.IntOrString:
		return plainNumber
	case shape.String:
		for _, family := range lists.First(n.Families(), 1) {
			for _, format := range amountFormats {
				if family.Looks.MatchString(fmt.Sprintf(format, 1)) {
					return format
				}
			}
		}
	}
	return ""
}
