package shape

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// Limit is what one schema asks of a node.
type Limit struct {
	Pattern *regexp.Regexp
	Format  string
	Enum    jsonval.List
	// Min and Max bound a number, and Shortest and Longest the length of anything else.
	Min, Max          *float64
	Shortest, Longest *int64
}

// allows only estimates what a server would say, to save tries. The targets have the last word.
func (l Limit) allows(value jsonval.Value) bool {
	if len(l.Enum) > 0 && isScalar(value) {
		return slices.Contains(l.Enum, value)
	}

	switch value := value.(type) {
	case string:
		return within(int64(utf8.RuneCountInString(value)), l.Shortest, l.Longest) &&
			(l.Pattern == nil || l.Pattern.MatchString(value)) &&
			(l.Format != "date-time" || strings.Count(value, ":") >= 2)
	case json.Number:
		number, _ := value.Float64() // out of range gives an infinity, which compares as it should
		return within(number, l.Min, l.Max)
	case jsonval.List:
		return within(int64(len(value)), l.Shortest, l.Longest)
	}
	return true
}

func within[N int64 | float64](number N, least, most *N) bool {
	return (least == nil || number >= *least) && (most == nil || number <= *most)
}

// Fits reports whether every schema allows a scalar, as far as is known.
func (n *Node) Fits(value jsonval.Value) bool {
	return !slices.ContainsFunc(n.Limits, func(limit Limit) bool { return !limit.allows(value) })
}

// Takes is stricter than [Node.Fits]: a server must also be able to decode the value, and any Go type for the node too.
func (n *Node) Takes(value jsonval.Value) bool {
	if written, isString := value.(string); isString && !n.takesString(written) {
		return false
	}

	if number, isNumber := value.(json.Number); isNumber && n.Type != Number {
		whole, err := number.Int64()
		isSmall := n.Type == IntOrString ||
			slices.ContainsFunc(n.Limits, func(limit Limit) bool { return limit.Format == "int32" })
		if err != nil || (isSmall && whole != int64(int32(whole))) {
			return false
		}
	}
	return value == jsonval.Absent || n.Fits(value)
}

func (n *Node) takesString(written string) bool {
	return (n.Type == String || n.Type == IntOrString) && !slices.ContainsFunc(n.Limits, func(limit Limit) bool {
		return strfmt.Default.ContainsName(limit.Format) && !strfmt.Default.Validates(limit.Format, written)
	})
}

// Least returns the smallest number, from 0 to a modest size, that every schema allows.
func (n *Node) Least() int {
	const modest = 1 << 16

	least := 0.0
	for _, limit := range n.Limits {
		if limit.Min != nil {
			least = max(least, min(*limit.Min, modest))
		}
	}
	return int(math.Ceil(least))
}

// Refused reports whether no schema allows a scalar, so that it will hardly reach a rule.
func (n *Node) Refused(value jsonval.Value) bool {
	return len(n.Limits) > 0 && !slices.ContainsFunc(n.Limits, func(limit Limit) bool { return limit.allows(value) })
}

// Enum returns the scalars that the schemas give as the default, or list.
func (n *Node) Enum() jsonval.List {
	members := lists.Filter(n.Defaults, isScalar)
	for _, limit := range n.Limits {
		members = append(members, limit.Enum...)
	}
	return lists.Distinct(members)
}

// Patterns returns those of the schemas, and then those of the rules.
func (n *Node) Patterns() []string {
	var patterns []string
	for _, limit := range n.Limits {
		if limit.Pattern != nil {
			patterns = append(patterns, limit.Pattern.String())
		}
	}
	return lists.Distinct(append(patterns, n.Clues.Patterns...))
}

// Bounds returns the schemas' bounds on a number, as whole numbers.
func (n *Node) Bounds() []int64 {
	var whole []int64
	for _, bound := range n.exactBounds() {
		if math.Abs(bound) < 1<<63 {
			whole = append(whole, int64(bound))
		}
	}
	return lists.Distinct(whole)
}

// Fractions returns the numbers at and just beside the bounds of a node that takes fractions.
func (n *Node) Fractions() jsonval.List {
	if n.Type != Number {
		return nil
	}

	var fractions jsonval.List
	for _, bound := range n.exactBounds() {
		for _, offset := range []float64{0, 0.001, -0.001} {
			fractions = append(fractions, json.Number(strconv.FormatFloat(bound+offset, 'g', -1, 64)))
		}
	}
	return fractions
}

func (n *Node) exactBounds() []float64 {
	var bounds []float64
	for _, limit := range n.Limits {
		bounds = appendSet(bounds, limit.Min, limit.Max)
	}
	return bounds
}

// Lengths returns the schemas' bounds on the length of a string, a list or a map.
func (n *Node) Lengths() []int64 {
	var bounds []int64
	for _, limit := range n.Limits {
		bounds = appendSet(bounds, limit.Shortest, limit.Longest)
	}
	return lists.Distinct(bounds)
}

// appendSet appends the bounds that are not nil.
func appendSet[N int64 | float64](all []N, bounds ...*N) []N {
	for _, bound := range bounds {
		if bound != nil {
			all = append(all, *bound)
		}
	}
	return all
}
