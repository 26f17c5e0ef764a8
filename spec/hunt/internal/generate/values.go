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

// values returns the scalars to try at a node, the likeliest to matter first. They are listed once.
// around is an object with the node, whose other values a rule may compare it with.
func (g *Generator) values(n *shape.Node, around jsonval.Map) jsonval.List {
	state := g.state(n)
	if state.values != nil {
		return state.values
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

	state.values = withFewRefused(n, slices.DeleteFunc(lists.Distinct(values), stalls))
	return state.values
}

func stalls(value jsonval.Value) bool {
	s, _ := value.(string)
	return text.Stalls(s)
}

// withFewRefused thins out the values that every schema refuses, since they reach only a mutation.
// One in twelve of the result may be such a value, and a few more come at the end.
func withFewRefused(n *shape.Node, values jsonval.List) jsonval.List {
	const period, firstPlace, atEnd = 12, 2, 8

	var kept, refused jsonval.List
	for _, value := range values {
		if n.Refused(value) {
			refused = append(refused, value)
			continue
		}

		kept = append(kept, value)
		if len(kept)%period == firstPlace && len(refused) > 0 {
			kept = append(kept, refused[0])
			refused = refused[1:]
		}
	}
	return append(kept, lists.First(refused, atEnd)...)
}

var (
	// oddStrings are tried on every string.
	oddStrings = []string{
		"", "-1", "A b", "é", "0", " ", "A", "a", "1.5", "*", "-", "a\n", "a,b", "a=b", "null", "😀", "a\x00",
		"İ", "ß", `"`, `\`, "e\u0301",
	}
	// usualLengths are those of DNS labels and names, and round ones.
	usualLengths = []int{63, 253, 256, 32, 128, 1024, 4096}
)

// strings takes from each group of strings in turn.
func (g *Generator) strings(n *shape.Node, around jsonval.Map) jsonval.List {
	samples := append(stringsIn(n.Samples()), "a")
	first, second := samples[0], samples[min(1, len(samples)-1)]

	literals := slices.Concat(stringsIn(n.Enum()), n.Clues.Strings)
	nearLiterals := lists.Interleave(lists.Map(lists.First(literals, 32), text.Around)...)
	grown, broken := fromPatterns(n)

	return jsonval.Values(lists.Interleave(
		literals,
		g.lookupWords(n),
		nearLiterals,
		atKnownLengths(n, first),
		oddStrings,
		familyEdges(n),
		grown,
		text.Break(first),
		atUsualLengths(n, first),
		broken,
		unlikelyStrings(n, around),
		lists.Interleave(samples, text.Break(second)),
	))
}

// fromPatterns returns strings that are grown from the node's patterns, and near misses of the first few.
func fromPatterns(n *shape.Node) (grown, broken []string) {
	const maxPatterns, maxBroken = 8, 4

	byPattern := lists.Map(lists.First(n.Patterns(), maxPatterns), text.Grow)

	var misses [][]string
	for _, matches := range byPattern {
		misses = append(misses, lists.Map(lists.First(matches, maxBroken), text.Break)...)
	}
	return lists.Interleave(byPattern...), lists.Interleave(misses...)
}

// lookupWords returns the words of parameters, unless the node is known not to be looked up in one.
func (g *Generator) lookupWords(n *shape.Node) []string {
	if g.world.HasWebhook || n.Clues.Reads("params") {
		return g.world.GlobalClues.Words
	}
	return nil
}

// atKnownLengths takes each number in the node's rules for a bound on its length, as well as those of its schemas.
func atKnownLengths(n *shape.Node, sample string) []string {
	bounds := lists.Distinct(slices.Concat(lists.First(n.Clues.Numbers, 8), n.Lengths()))
	return lists.Interleave(lists.Map(bounds, func(bound int64) []string {
		return text.Lengths(sample, int(bound))
	})...)
}

func atUsualLengths(n *shape.Node, sample string) []string {
	return lists.Interleave(lists.Map(usualLengths, func(bound int) []string {
		return lists.Filter(text.Lengths(sample, bound), func(s string) bool { return !n.Refused(s) })
	})...)
}

// familyEdges returns the edges of the node's families. A string that nothing
// describes may still be parsed, so then every family gets a turn.
func familyEdges(n *shape.Node) []string {
	families := n.Families()
	if len(families) == 0 && len(n.Patterns()) == 0 {
		return ofEveryFamily
	}
	return lists.Interleave(lists.Map(families, func(family text.Family) []string { return family.Edges })...)
}

// ofEveryFamily holds the first few strings of each family.
var ofEveryFamily = lists.Interleave(lists.Map(text.Families, func(family text.Family) []string {
	return lists.First(family.Edges, 3)
})...)

// unlikelyStrings have no known tie to the node's rules.
func unlikelyStrings(n *shape.Node, around jsonval.Map) []string {
	return lists.Interleave(
		stringsIn(scalarsOf(around)),
		lists.First(n.Clues.Words, 12),
		stringsIn(n.Seen),
		ofEveryFamily,
		text.Names.Edges,
	)
}

var (
	// usualNumbers are the edges of Go's integers, of ports and of percentages. A float64 cannot
	// hold 1<<53 + 1, and the square of 3037000500 is the first to overflow 64 bits.
	usualNumbers = lists.Map([]int64{
		-1, math.MaxInt32 + 1, 0, math.MaxInt64, 1, 2, math.MaxInt32, math.MinInt64, 101, 100, 65536, 65535, 11,
		1 << 32, 1<<53 + 1, math.MinInt32 - 1, 256, 1001, 1 << 62, 3037000500,
	}, jsonval.Int)
	usualFractions = jsonval.Values([]json.Number{"0.5", "-0.5", "1.5", "0.000001", "1.000001", "1e300"})

	// nonIntegers have no whole number that is written as 8.0. That crashes every CRD rule
	// on an integer, and no rule can help it, so it would be a finding in every suite.
	nonIntegers = jsonval.Values([]json.Number{"9223372036854775808", "1.5"})
)

func (g *Generator) numbers(n *shape.Node, around jsonval.Map) jsonval.List {
	usual := usualNumbers
	if n.Type == shape.Number {
		usual = lists.Interleave(n.Fractions(), usualFractions, usualNumbers)
	}

	nearOthers := beside(integersIn(scalarsOf(around)))
	nearParams := beside(lists.First(g.world.GlobalClues.Numbers, 8))
	unlikely := lists.Interleave(nearOthers, nearParams, n.Seen, nonIntegers)

	return lists.Interleave(n.Enum(), usual, beside(n.Bounds()), beside(n.Clues.Numbers), unlikely)
}

// beside returns each number with those on both sides of it.
func beside(numbers []int64) jsonval.List {
	var values jsonval.List
	for _, number := range numbers {
		values = append(values, jsonval.Int(number), jsonval.Int(number+1), jsonval.Int(number-1))
	}
	return values
}

// isNotable reports whether a value is one that a schema or a rule names, or is next to one.
func (g *Generator) isNotable(n *shape.Node, value jsonval.Value) bool {
	switch written := value.(type) {
	case string:
		return written == "" || slices.Contains(n.Enum(), value) ||
			slices.Contains(n.Clues.Strings, written) || slices.Contains(g.world.GlobalClues.Words, written)
	case json.Number:
		return slices.Contains(beside(slices.Concat([]int64{0}, n.Bounds(), n.Clues.Numbers)), value)
	}
	return true
}

// scalarsOf returns the first few strings and numbers in an object, those of its spec first.
func scalarsOf(object jsonval.Map) jsonval.List {
	const maxScalars = 12

	var scalars jsonval.List
	for _, part := range []string{"spec", "status", "metadata"} {
		jsonval.Walk(object[part], func(_ string, value jsonval.Value) {
			switch value.(type) {
			case string, json.Number:
				scalars = append(scalars, value)
			}
		})
	}
	return lists.First(lists.Distinct(scalars), maxScalars)
}

func stringsIn(values jsonval.List) []string {
	var all []string
	for _, value := range values {
		if s, isString := value.(string); isString {
			all = append(all, s)
		}
	}
	return all
}

func integersIn(values jsonval.List) []int64 {
	var all []int64
	for _, value := range values {
		written, _ := value.(json.Number)
		if number, err := written.Int64(); err == nil {
			all = append(all, number)
		}
	}
	return all
}
