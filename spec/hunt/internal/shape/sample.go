package shape

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// Sample returns a value that is likely to be valid, and another for each
// variant. Optional fields are filled to a depth.
func (n *Node) Sample(variant, depth int) jsonval.Value {
	switch n.Type {
	case Object:
		fields := jsonval.Map{}
		for _, field := range n.Fields {
			if field.Required || (depth > 0 && (n.Parent != nil || field.Name != "status")) {
				fields[field.Name] = field.Sample(variant, depth-1)
			}
		}
		return fields
	case Map, List:
		size := int64(1)
		for _, limit := range n.Limits {
			if limit.Shortest != nil {
				size = max(size, min(*limit.Shortest, 64))
			}
		}
		return n.Sized(int(size), variant, depth)
	}
	samples := n.Samples()
	if variant < len(samples) {
		return samples[variant]
	}
	// Past the samples, numbering keeps the items of a long list distinct.
	numbered := jsonval.Int(int64(variant))
	if first, isString := samples[0].(string); isString {
		numbered = first + strconv.Itoa(variant)
	}
	if n.Type != Boolean && n.Fits(numbered) {
		return numbered
	}
	return samples[variant%len(samples)]
}

// Sized returns a list or a map with that many members.
func (n *Node) Sized(size, variant, depth int) jsonval.Value {
	items, fields := make(jsonval.List, size), jsonval.Map{}
	for i := range items {
		if items[i] = n.Item.Sample(variant+i, depth); n.Type == Map {
			key, _ := n.Key.Sample(variant+i, 0).(string)
			fields[key] = items[i]
		}
	}
	if n.Type == Map {
		return fields
	}
	return items
}

// Zero returns what a Go client would take for unset.
func (n *Node) Zero() jsonval.Value {
	switch n.Type {
	case Object, Map:
		return jsonval.Map{}
	case List:
		return jsonval.List{}
	case String:
		return ""
	case Boolean:
		return false
	}
	return jsonval.Int(0)
}

// Samples returns scalars that are likely to be valid, the likeliest first. There is at least one.
func (n *Node) Samples() jsonval.List {
	if n.samples == nil {
		n.samples = n.guess()
	}
	return append(slices.Clip(n.Good), slices.DeleteFunc(slices.Clone(n.samples), func(v jsonval.Value) bool { return slices.Contains(n.Good, v) })...)
}

func (n *Node) guess() jsonval.List {
	guesses := n.Enum()
	switch n.Type {
	case Boolean:
		guesses = jsonval.List{true, false}
	case String:
		guesses = append(guesses, jsonval.Values(n.guessStrings())...)
	default:
		for _, number := range slices.Concat([]int64{1, 2, 3}, n.Bounds(), n.Clues.Numbers, []int64{10, 100}) {
			guesses = append(guesses, jsonval.Int(number))
		}
		guesses = append(guesses, n.Fractions()...)
	}
	fitting := slices.DeleteFunc(lists.Distinct(guesses), func(v jsonval.Value) bool { return v == "" || !n.Fits(v) })
	if len(fitting) == 0 {
		return guesses[:1]
	}
	return lists.First(fitting, 12)
}

func (n *Node) guessStrings() []string {
	var typical, grown []string
	for _, family := range n.Families() {
		typical = append(typical, family.Edges[:2]...)
	}
	for _, pattern := range n.Patterns() {
		grown = append(grown, lists.First(text.Grow(pattern), 6)...)
	}
	plain := []string{"a", "b", "c"}
	for _, bound := range n.Lengths() {
		plain = append(plain, text.Stretch("a", int(min(bound, 256)))...)
	}
	return slices.DeleteFunc(lists.Interleave(plain, typical, grown, n.Clues.Strings), text.Stalls)
}

// Enum returns the scalars that the schemas list, or give as the default.
func (n *Node) Enum() (members jsonval.List) {
	for _, value := range n.Defaults {
		if holds, known := typeOf(value); known && holds >= String {
			members = append(members, value)
		}
	}
	for _, limit := range n.Limits {
		members = append(members, limit.Enum...)
	}
	return lists.Distinct(members)
}

// Patterns returns those of the schemas, and then those of the rules.
func (n *Node) Patterns() (patterns []string) {
	for _, limit := range n.Limits {
		if limit.Pattern != nil {
			patterns = append(patterns, limit.Pattern.String())
		}
	}
	return lists.Distinct(append(patterns, n.Clues.Patterns...))
}

// Bounds returns the schemas' bounds on a number.
func (n *Node) Bounds() (bounds []int64) {
	for _, limit := range n.Limits {
		for _, bound := range []*float64{limit.Min, limit.Max} {
			if bound != nil && math.Abs(*bound) < 1<<63 {
				bounds = append(bounds, int64(*bound))
			}
		}
	}
	return lists.Distinct(bounds)
}

// Fractions returns the numbers at and just beside the bounds of a node that takes fractions.
func (n *Node) Fractions() (fractions jsonval.List) {
	for _, limit := range n.Limits {
		for _, bound := range []*float64{limit.Min, limit.Max} {
			for _, offset := range []float64{0, 0.001, -0.001} {
				if bound != nil && n.Type == Number {
					fractions = append(fractions, json.Number(strconv.FormatFloat(*bound+offset, 'g', -1, 64)))
				}
			}
		}
	}
	return fractions
}

// Lengths returns the schemas' bounds on the length of a string, a list or a map.
func (n *Node) Lengths() (bounds []int64) {
	for _, limit := range n.Limits {
		for _, bound := range []*int64{limit.Shortest, limit.Longest} {
			if bound != nil {
				bounds = append(bounds, *bound)
			}
		}
	}
	return lists.Distinct(bounds)
}

// Families returns those that the node's strings seem to belong to.
func (n *Node) Families() (families []text.Family) {
	hints := append([]string{n.Name}, n.Clues.Calls...)
	for _, limit := range n.Limits {
		hints = append(hints, limit.Format)
	}
	if n.Parent != nil && n.Parent.Key == n {
		hints = []string{"key"}
	}
	known := slices.Concat(n.Good, n.Defaults, jsonval.Values(n.Clues.Strings))
	for _, family := range text.Families {
		looks := func(value jsonval.Value) bool {
			s, _ := value.(string)
			return family.Looks.MatchString(s)
		}
		asks := func(limit Limit) bool {
			return limit.Pattern != nil && limit.Pattern.MatchString(family.Edges[0]) && !limit.Pattern.MatchString("word")
		}
		if slices.ContainsFunc(hints, family.Hints.MatchString) || slices.ContainsFunc(known, looks) || slices.ContainsFunc(n.Limits, asks) {
			families = append(families, family)
		}
	}
	return families
}
