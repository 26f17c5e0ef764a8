package shape

import (
	"slices"
	"strconv"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// Sample returns a value that is likely to be valid, and another for each variant, counted from 0.
// It fills optional fields to a depth: with 0, an object has only those that are required.
func (n *Node) Sample(variant, depth int) jsonval.Value {
	switch n.Type {
	case Object:
		return n.sampleObject(variant, depth)
	case Map, List:
		return n.Sized(n.fewestMembers(), variant, depth)
	}
	return n.sampleScalar(variant)
}

func (n *Node) sampleObject(variant, depth int) jsonval.Map {
	fields := jsonval.Map{}
	for _, field := range n.Fields {
		isStatus := n.IsRoot() && field.Name == "status"
		if field.Required || (depth > 0 && !isStatus) {
			fields[field.Name] = field.Sample(variant, depth-1)
		}
	}
	return n.withChosen(fields, variant)
}

// fewestMembers returns the smallest size of a list or map that every schema allows, from 1 to a bound.
func (n *Node) fewestMembers() int {
	const maxMembers = 64

	size := int64(1)
	for _, limit := range n.Limits {
		if limit.Shortest != nil {
			size = max(size, min(*limit.Shortest, maxMembers))
		}
	}
	return int(size)
}

func (n *Node) sampleScalar(variant int) jsonval.Value {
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
	items := make(jsonval.List, size)
	for i := range items {
		items[i] = n.Item.Sample(variant+i, depth)
	}
	if n.Type != Map {
		return items
	}

	fields := jsonval.Map{}
	for i, item := range items {
		fields[n.SampleKey(variant+i)] = item
	}
	return fields
}

// SampleKey returns a key that a map is likely to allow.
func (n *Node) SampleKey(variant int) string {
	key, _ := n.Key.Sample(variant, 0).(string)
	return key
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

// Samples returns scalars that are likely to be valid: those of valid objects, and then guesses. There is at least one.
func (n *Node) Samples() jsonval.List {
	if n.guesses == nil {
		n.guesses = n.guess()
	}

	untried := lists.Filter(n.guesses, func(guess jsonval.Value) bool { return !slices.Contains(n.Valid, guess) })
	return slices.Concat(n.Valid, untried)
}

func (n *Node) guess() jsonval.List {
	const maxGuesses = 12

	var guesses jsonval.List
	switch n.Type {
	case Boolean:
		guesses = jsonval.List{true, false}
	case String:
		guesses = slices.Concat(n.Enum(), jsonval.Values(n.guessStrings()))
	default:
		whole := slices.Concat([]int64{1, 2, 3}, n.Bounds(), n.Clues.Numbers, []int64{10, 100})
		guesses = slices.Concat(n.Enum(), lists.Map(whole, jsonval.Int), n.Fractions())
	}

	fits := func(guess jsonval.Value) bool { return guess != "" && n.Fits(guess) }
	fitting := lists.Filter(lists.Distinct(guesses), fits)
	if len(fitting) == 0 {
		return guesses[:1]
	}
	return lists.First(fitting, maxGuesses)
}

func (n *Node) guessStrings() []string {
	const maxLength, perPattern = 256, 6

	plain := []string{"a", "b", "c"}
	for _, bound := range n.Lengths() {
		plain = append(plain, text.Stretch("a", int(min(bound, maxLength)))...)
	}

	var typical, grown []string
	for _, family := range n.Families() {
		typical = append(typical, family.Edges[:2]...)
	}
	for _, pattern := range n.Patterns() {
		grown = append(grown, lists.First(text.Grow(pattern), perPattern)...)
	}

	// A string that is parsed refuses a plain word, and one that is not takes anything. Only a name is best plain.
	if len(typical) > 0 && typical[0] != text.Names.Edges[0] {
		plain = slices.Concat(typical[:2], plain)
	}

	return slices.DeleteFunc(lists.Interleave(plain, typical, grown, n.Clues.Strings), text.Stalls)
}

// Families returns those that the node's strings seem to belong to: by its name, its format or the functions
// that rules call on it, by the values that it is known to take, or by its pattern.
func (n *Node) Families() []text.Family {
	hints := append([]string{n.Name}, n.Clues.Calls...)
	for _, limit := range n.Limits {
		hints = append(hints, limit.Format)
	}
	if n.isKey() {
		hints = []string{"key"}
	}

	known := slices.Concat(n.Valid, n.Defaults, jsonval.Values(n.Clues.Strings))

	return lists.Filter(text.Families, func(family text.Family) bool {
		isMember := func(value jsonval.Value) bool {
			written, _ := value.(string)
			return family.Looks.MatchString(written)
		}
		// A pattern that also takes a plain word says nothing of the family.
		asksForMember := func(limit Limit) bool {
			pattern := limit.Pattern
			return pattern != nil && pattern.MatchString(family.Edges[0]) && !pattern.MatchString("word")
		}

		return slices.ContainsFunc(hints, family.Hints.MatchString) ||
			slices.ContainsFunc(known, isMember) ||
			slices.ContainsFunc(n.Limits, asksForMember)
	})
}
