package aim

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// meet edits the draft so that a test is likely to hold.
func (d *draft) meet(t test) {
	defer func() { d.met = append(d.met, t) }()

	if t.other != nil && (!d.isBold() || d.oneIn(2)) {
		d.relate(t)
		return
	}

	d.turnToNewItem(t)

	// What seems to hold already may not, or the plan would be done.
	now := d.get(t.field)
	holds, isSure := t.holdsOf(now)
	mayHold := (holds && isSure) || (isSet(now) && (t.want == gosource.Set || t.want == gosource.Valid))
	if mayHold && (!d.isBold() || (isSure && d.oneIn(2))) {
		return
	}

	d.putOneOf(t.field, d.values(t))
}

// putOneOf writes one of some values at a field, and if it can one that keeps the earlier tests of that field.
func (d *draft) putOneOf(f field, values jsonval.List) {
	earlier := d.metAt(f)
	keepsEarlier := func(value jsonval.Value) bool {
		return !slices.ContainsFunc(earlier, func(t test) bool {
			holds, isSure := t.holdsOf(value)
			return isSure && !holds
		})
	}

	// An earlier test may have been misread.
	if !d.isBold() {
		values = preferring(values, keepsEarlier)
	}

	// Drafts from other starts would otherwise bring the same few values again and again.
	if f.node.Scalar() && d.drafts > 0 && d.oneIn(2) {
		values = preferring(values, func(value jsonval.Value) bool { return !d.plan.tried[use{f.node, value}] })[:1]
	}

	value := pick(d.chooser, values)
	if f.node.Scalar() {
		d.plan.tried[use{f.node, value}] = true
		d.followExample(f, value)
	}
	d.put(f, value)
}

func (d *draft) metAt(f field) []test {
	return lists.Filter(d.met, func(t test) bool { return t.is(f) && t.in == f.in })
}

// holdsOf judges a value by a test. It cannot be sure of a test that goes through a call, or needs another field.
func (t test) holdsOf(value jsonval.Value) (holds, isSure bool) {
	switch {
	case t.other != nil:
		return false, false
	case t.want == gosource.Set && (value == false || value == jsonval.Int(0)):
		return false, false // it is set, if Go has a pointer to it
	case t.want == gosource.Set:
		return isSet(value), !t.node.Scalar() || len(t.Calls) == 0 || !isSet(value)
	case t.want == gosource.Unset:
		return !isSet(value), len(t.Calls) == 0 && (value != jsonval.Absent || len(t.node.Defaults) == 0)
	case len(t.Strings)+len(t.Numbers)+len(t.Patterns) == 0:
		return false, false
	}

	written, _ := value.(string)
	if truth, isBoolean := value.(bool); isBoolean {
		written = strconv.FormatBool(truth)
	}
	number, isNumber := t.measure(value)

	switch t.want {
	case gosource.Equal, gosource.Unequal:
		isEqual := slices.Contains(t.Strings, written) || (isNumber && slices.Contains(t.Numbers, number))
		isKnown := isNumber || written != "" || (t.want == gosource.Equal && len(t.node.Defaults) == 0)
		return isEqual == (t.want == gosource.Equal), len(t.Calls) == 0 && isKnown
	case gosource.Match, gosource.Mismatch:
		return t.matches(written) == (t.want == gosource.Match), value != jsonval.Absent
	case gosource.Above:
		return slices.ContainsFunc(t.Numbers, func(bound int64) bool { return number > bound }), isNumber
	case gosource.Below:
		return slices.ContainsFunc(t.Numbers, func(bound int64) bool { return number < bound }), isNumber
	}
	return false, false
}

// isSet takes an empty object for set, as Go does a pointer to one.
func isSet(value jsonval.Value) bool {
	switch value := value.(type) {
	case jsonval.List:
		return len(value) > 0
	case jsonval.Map:
		return true
	}
	return !slices.Contains(jsonval.List{jsonval.Absent, nil, "", false, jsonval.Int(0)}, value)
}

// measure returns the number that a test holds against its bounds.
func (t test) measure(value jsonval.Value) (int64, bool) {
	if t.ofLength {
		return int64(lengthOf(value)), true
	}

	written, _ := value.(json.Number)
	number, err := written.Int64()
	return number, err == nil
}

func lengthOf(value jsonval.Value) int {
	switch value := value.(type) {
	case string:
		return len(value)
	case jsonval.List:
		return len(value)
	case jsonval.Map:
		return len(value)
	}
	return 0
}

func (t test) matches(s string) bool {
	matchesPattern := func(pattern string) bool {
		matches, _ := regexp.MatchString(pattern, s) // one that does not compile matches nothing
		return matches
	}

	return slices.ContainsFunc(t.Strings, func(part string) bool { return strings.Contains(s, part) }) ||
		slices.ContainsFunc(t.Patterns, matchesPattern)
}
