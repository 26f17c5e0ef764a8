package generate

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// values returns the scalars to try at a node, the likeliest to matter first.
// around is an object with the node, whose other values a rule may compare it with.
func (g *Generator) values(n *shape.Node, around jsonval.Map) jsonval.List {
	at := g.place(n)
	if at.values != nil {
		return at.values
	}
	var values jsonval.List
	switch n.Type {
	case shape.Boolean:
		values = jsonval.List{true, false}
	case shape.String:
		values = g.strings(n, around)
	case shape.IntOrString:
		values = lists.Interleave(g.strings(n, around), g.numbers(n, around))
	default:
		values = g.numbers(n, around)
	}
	// What every schema refuses reaches only a mutation, so little of it is tried early.
	const earlyShare = 12
	var late jsonval.List
	for _, value := range lists.Distinct(values) {
		if s, _ := value.(string); text.Stalls(s) {
			continue
		}
		if n.Refused(value) {
			late = append(late, value)
			continue
		}
		if at.values = append(at.values, value); len(at.values)%earlyShare == 2 && len(late) > 0 {
			at.values, late = append(at.values, late[0]), late[1:]
		}
	}
	at.values = append(at.values, lists.First(late, 8)...)
	return at.values
}

var (
	plainStrings = []string{"", "-1", "A b", "é", "0", " ", "A", "a", "1.5", "*", "-", "a\n", "a,b", "a=b", "null", "😀", "a\x00", "İ", "ß", `"`, `\`, "e\u0301"}
	// usualLengths are those of DNS labels and names, and round ones.
	usualLengths = []int64{63, 253, 256, 32, 128, 1024, 4096}
)

func (g *Generator) strings(n *shape.Node, around jsonval.Map) jsonval.List {
	var samples []string
	for _, sample := range n.Samples() {
		if s, isString := sample.(string); isString {
			samples = append(samples, s)
		}
	}
	samples = append(samples, "a")
	literals := slices.Concat(texts(n.Enum()), n.Clues.Strings)
	var edges, grown, broken, near, bounds, lengths [][]string
	for _, family := range n.Families() {
		edges = append(edges, family.Edges)
	}
	for _, pattern := range lists.First(n.Patterns(), 8) {
		all := text.Grow(pattern)
		grown = append(grown, all)
		for _, s := range lists.First(all, 4) {
			broken = append(broken, text.Break(s))
		}
	}
	for _, literal := range lists.First(literals, 32) {
		near = append(near, text.Around(literal))
	}
	for _, bound := range lists.Distinct(slices.Concat(lists.First(n.Clues.Numbers, 8), n.Lengths())) {
		bounds = append(bounds, text.Lengths(samples[0], int(bound)))
	}
	for _, bound := range usualLengths {
		lengths = append(lengths, slices.DeleteFunc(text.Lengths(samples[0], int(bound)), func(s string) bool { return n.Refused(s) }))
	}
	// A string that nothing describes may still be parsed, so every family gets a turn.
	var strangers [][]string
	for _, family := range text.Families {
		strangers = append(strangers, lists.First(family.Edges, 3))
	}
	if len(edges)+len(grown) == 0 {
		edges = strangers
	}
	far := lists.Interleave(texts(scalarsOf(around)), lists.First(n.Clues.Words, 12), texts(n.Seen), lists.Interleave(strangers...), text.Names.Edges)
	return jsonval.Values(lists.Interleave(
		literals, g.farWords(n), lists.Interleave(near...), lists.Interleave(bounds...), plainStrings, lists.Interleave(edges...), lists.Interleave(grown...), text.Break(samples[0]),
		lists.Interleave(lengths...), lists.Interleave(broken...), far, lists.Interleave(samples, text.Break(samples[min(1, len(samples)-1)])),
	))
}

// farWords returns the words of parameters, unless the node is known not to be looked up in one.
func (g *Generator) farWords(n *shape.Node) []string {
	if !g.world.Opaque && !slices.Contains(n.Clues.Names, "params") {
		return nil
	}
	return g.world.Far.Words
}

func texts(values jsonval.List) (all []string) {
	for _, value := range values {
		if s, isString := value.(string); isString {
			all = append(all, s)
		}
	}
	return all
}

// scalarsOf returns the values in an object, those of its spec first.
func scalarsOf(object jsonval.Map) (scalars jsonval.List) {
	for _, part := range []string{"spec", "status", "metadata"} {
		jsonval.Walk(object[part], func(_ string, value jsonval.Value) {
			switch value.(type) {
			case string, json.Number:
				scalars = append(scalars, value)
			}
		})
	}
	return lists.First(lists.Distinct(scalars), 12)
}

var (
	usualNumbers = []int64{-1, math.MaxInt32 + 1, 0, math.MaxInt64, 1, 2, math.MaxInt32, math.MinInt64, 101, 100, 65536, 65535, 11, 1 << 32, 1<<53 + 1, math.MinInt32 - 1, 256, 1001, 1 << 62, 3037000500}
	fractions    = jsonval.List{json.Number("0.5"), json.Number("-0.5"), json.Number("1.5"), json.Number("0.000001"), json.Number("1.000001"), json.Number("1e300")}
)

// beside returns each number with those on both sides of it.
func beside(numbers []int64) jsonval.List {
	var over, at, under jsonval.List
	for _, number := range numbers {
		over, at, under = append(over, jsonval.Int(number+1)), append(at, jsonval.Int(number)), append(under, jsonval.Int(number-1))
	}
	return lists.Interleave(at, over, under)
}

func wholes(values jsonval.List) (numbers []int64) {
	for _, value := range values {
		written, _ := value.(json.Number)
		if number, err := written.Int64(); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (g *Generator) numbers(n *shape.Node, around jsonval.Map) jsonval.List {
	var usual jsonval.List
	for _, number := range usualNumbers {
		usual = append(usual, jsonval.Int(number))
	}
	// No whole number is written as 8.0. That crashes every CRD rule on an integer,
	// and no rule can help it, so it would be a finding in every suite.
	odd := jsonval.List{json.Number("9223372036854775808"), json.Number("1.5")}
	if n.Type == shape.Number {
		usual = lists.Interleave(n.Fractions(), fractions, usual)
	}
	far := lists.Interleave(beside(wholes(scalarsOf(around))), beside(lists.First(g.world.Far.Numbers, 8)), n.Seen, odd)
	return lists.Interleave(n.Enum(), usual, beside(n.Bounds()), beside(n.Clues.Numbers), far)
}

// isNotable reports whether a value is one that a schema or a rule names, or is next to one.
func (g *Generator) isNotable(n *shape.Node, value jsonval.Value) bool {
	switch value := value.(type) {
	case string:
		return value == "" || slices.Contains(n.Enum(), jsonval.Value(value)) || slices.Contains(n.Clues.Strings, value) || slices.Contains(g.world.Far.Words, value)
	case json.Number:
		return slices.Contains(beside(slices.Concat([]int64{0}, n.Bounds(), n.Clues.Numbers)), jsonval.Value(value))
	}
	return true
}
