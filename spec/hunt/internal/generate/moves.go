package generate

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// move is one thing that an update does to a field which holds a value.
type move struct {
	// others returns what may stand in the value's place, and index picks among those that the schemas allow.
	others func(*shape.Node, jsonval.Value) jsonval.List
	index  int
	// backwards goes from the other value to the field's own. A rule against shrinking
	// shows that way, even where the field's own value is the least that is allowed.
	backwards bool
}

// moves lists those that are made on every field, in order.
var moves = []move{
	{others: changed},
	{others: removed},
	{others: larger, backwards: true},
	{others: larger},
	{others: removed, backwards: true},
	{others: smaller},
	{others: larger, index: 1, backwards: true},
	{others: larger, index: 1},
	{others: smaller, index: 1},
	{others: changed, backwards: true},
	{others: larger, index: 2, backwards: true},
}

// at returns the move as an edit of a node that has a value, unless it has no meaning there.
func (m move) at(n *shape.Node, path jsonval.Path, value jsonval.Value) (edit, bool) {
	others := lists.Filter(m.others(n, value), n.Takes)
	switch {
	case m.index >= len(others):
		return edit{}, false
	case m.backwards:
		return edit{n, path, transition{others[m.index], value}}, true
	}
	return edit{n, path, transition{value, others[m.index]}}, true
}

// changed leaves a list or an object to the changes of what is in it.
func changed(n *shape.Node, value jsonval.Value) jsonval.List {
	if !n.Scalar() {
		return nil
	}
	return lists.Filter(n.Samples(), func(other jsonval.Value) bool { return !jsonval.Equal(other, value) })
}

// removed leaves the items of a list to [smaller].
func removed(n *shape.Node, _ jsonval.Value) jsonval.List {
	if n.Required || n.Parent.Type == shape.List {
		return nil
	}
	return jsonval.List{jsonval.Absent}
}

// larger returns the value with one more member, or with a higher number: 2Gi for 1Gi, and db:17.4 for db:16.4.
func larger(n *shape.Node, value jsonval.Value) jsonval.List {
	if longer, isList := extended(n, value); isList {
		return jsonval.List{longer}
	}
	if members, isMap := value.(jsonval.Map); isMap && n.Type == shape.Map {
		return jsonval.List{jsonval.Set(members, jsonval.Keys(n.SampleKey(len(members)+1)), n.Item.Sample(0, 0))}
	}

	// A leap adds a digit, which misleads a rule that compares text: 15 comes before 2.
	leap := renumbered(value, func(number int64) int64 { return 5 * (number + 1) })
	next := renumbered(value, func(number int64) int64 { return number + 1 })
	return lists.Distinct(slices.Concat(next, lists.First(leap, 1)))
}

// lesserUnits holds half of each unit, in the next smaller one.
var lesserUnits = map[string]string{
	"Ti": "512Gi", "Gi": "512Mi", "Mi": "512Ki", "T": "500G", "G": "500M", "M": "500k", "h": "30m",
}

// smaller is the opposite of [larger]. It also goes to a smaller unit with a higher number, as from 1Gi to 512Mi.
func smaller(_ *shape.Node, value jsonval.Value) jsonval.List {
	if items, isList := value.(jsonval.List); isList && len(items) > 1 {
		return jsonval.List{items[:len(items)-1], items[1:]}
	}

	others := renumbered(value, func(number int64) int64 { return number - 1 })
	written, _ := value.(string)
	if lesser, known := lesserUnits[strings.TrimLeft(written, "0123456789")]; known && len(others) > 0 {
		others = slices.Insert(others, 0, jsonval.Value(lesser))
	}
	return others
}

var (
	// measure matches an amount, a version or an image's tag, from its first digit on.
	measure = regexp.MustCompile(`(?:^|:)[vV]?(\d[\w.%+-]*)(?:@.*)?$`)
	digits  = regexp.MustCompile(`\d{1,9}`)
)

// renumbered changes a number or, one at a time, the first two numbers of a string that measures something.
// It makes none of them negative.
func renumbered(value jsonval.Value, change func(int64) int64) jsonval.List {
	const maxNumbers = 2

	written, isString := value.(string)
	if number, isNumber := value.(json.Number); isNumber {
		written = number.String()
	}
	match := measure.FindStringSubmatchIndex(written)
	if match == nil {
		return nil
	}
	prefix, amount, suffix := written[:match[2]], written[match[2]:match[3]], written[match[3]:]

	var others jsonval.List
	for _, at := range digits.FindAllStringIndex(amount, maxNumbers) {
		number, _ := strconv.ParseInt(amount[at[0]:at[1]], 10, 64) // nine digits always fit
		other := prefix + amount[:at[0]] + strconv.FormatInt(change(number), 10) + amount[at[1]:] + suffix

		switch {
		case change(number) < 0 || stalls(other):
		case isString:
			others = append(others, other)
		default:
			// The fraction of a number is left as it is, since 8.0 crashes a rule on an integer.
			return jsonval.List{json.Number(other)}
		}
	}
	return others
}
