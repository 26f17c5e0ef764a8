package aim

import (
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// maxConstants bounds the constants of a test from which further strings are made.
const maxConstants = 12

var (
	// settings are what the value of an annotation or a parameter often is.
	settings = []string{"true", "1", "on", "false", "off", "1Gi", "1GB", "0", "enabled", "100"}
	// unparsable strings are refused by most parsers, of regular expressions and of paths too.
	unparsable = []string{"not valid!", "x", "(", "../a", "-1", "a\n", "${a}", "*", "A", "a_b", "1a", ""}
	// hollow strings are taken by a decoder, of JSON or of JSON in base64, and say nothing or nothing sound.
	hollow = []string{"{}", "[]", "e30=", `[{"op":"remove","path":"/a/b"}]`}
)

// scalars returns the values for a test of a string, a number or a boolean.
func (d *draft) scalars(t test) jsonval.List {
	samples := d.samples(t.field)
	if t.node.Type == shape.Boolean {
		first := slices.Contains(t.Strings, "false") == (t.want == gosource.Unequal)
		first = first || len(t.Strings) == 0
		return jsonval.List{first, first, !first}
	}

	var likely jsonval.List
	if t.node.Type != shape.String {
		likely = lists.Map(numbersFor(t.want, t.Numbers), jsonval.Int)
	}
	if t.node.Type == shape.String || t.node.Type == shape.IntOrString {
		likely = append(likely, jsonval.Values(d.stringsFor(t))...)
	}

	switch t.want {
	case gosource.Set, gosource.Valid:
		return lists.Interleave(likely, samples)
	case gosource.Unequal, gosource.Mismatch:
		likely = preferring(lists.Interleave(samples, likely), func(value jsonval.Value) bool {
			holds, isSure := t.holdsOf(value)
			return holds || !isSure
		})
	case gosource.Above, gosource.Below:
		likely = slices.Concat(besideBounds(t, t.want), likely, scaled(d.current(t.field), t.want))
	case gosource.Unknown:
		likely = lists.Interleave(likely, samples, d.ground.Values(t.node), jsonval.List{jsonval.Absent})
	}
	return slices.Concat(likely, d.ground.Values(t.node))
}

// besideBounds returns values on one side of each bound that is a string, such as 1m0s, and the bound itself.
func besideBounds(t test, side gosource.Want) jsonval.List {
	beside := lists.Interleave(lists.Map(t.Strings, func(bound string) jsonval.List { return scaled(bound, side) })...)
	return lists.Filter(beside, func(value jsonval.Value) bool { return isOfType(t.node, value) })
}

// current returns what the draft has at a field, or else a sample.
func (d *draft) current(f field) jsonval.Value {
	if now := d.get(f); isSet(now) {
		return now
	}
	return pick(d.chooser, d.samples(f))
}

func (d *draft) stringsFor(t test) []string {
	now, _ := d.current(t.field).(string)
	constants := lists.First(t.Strings, maxConstants)

	within := lists.Interleave(lists.Map(constants, func(s string) []string {
		return slices.Concat(d.inGroups(t.field, s, now), containing(s, now))
	})...)
	grown := lists.Interleave(lists.Map(t.Patterns, text.Grow)...)
	numbered := withNumbers(now, numbersFor(t.want, t.Numbers))
	if len(t.Calls) == 0 {
		numbered = lists.Interleave(withCharacters(now, numbersFor(t.want, t.Numbers)), numbered)
	}

	families := familiesOf(slices.Concat(t.Calls, t.keys))
	if len(t.keys) == 0 {
		families = append(families, t.node.Families()...)
	}
	plain, edges := membersOf(families)

	switch t.want {
	case gosource.Set:
		return plain
	case gosource.Unset: // it is what the calls make of the string that must be empty
		return lists.Interleave(containing("", now), edges, hollow, []string{"", "0"})
	case gosource.Valid:
		return slices.Concat(t.Strings, plain, lists.Filter(hollow, func(string) bool { return len(t.Calls) > 0 }))
	case gosource.Equal:
		if len(t.Calls) > 0 {
			return lists.Interleave(t.Strings, within, numbered)
		}
		return slices.Concat(t.Strings, numbered, within)
	case gosource.Match:
		return lists.Interleave(within, grown, t.Strings)
	case gosource.Above, gosource.Below:
		return numbered
	case gosource.Unequal, gosource.Mismatch:
		near := lists.Map(lists.First(slices.Concat(constants, grown), maxConstants), text.Break)
		return lists.Interleave(unparsable, lists.Interleave(near...), numbered)
	}

	spoilt := lists.Interleave(containing("x", now), text.Break(now))
	return lists.Interleave(t.Strings, unparsable, within, edges, grown, numbered, spoilt, hollow, d.plan.words)
}

// inGroups returns a string with a part in place of each group that an earlier test's pattern captures in it.
func (d *draft) inGroups(f field, part, s string) []string {
	var changed []string
	for _, t := range d.plan.tests() {
		for _, pattern := range t.Patterns {
			compiled, err := regexp.Compile(pattern)
			if err != nil || !t.is(f) {
				continue
			}

			groups := compiled.FindStringSubmatchIndex(s)
			for i := 2; i < len(groups); i += 2 {
				if groups[i] >= 0 {
					changed = append(changed, s[:groups[i]]+part+s[groups[i+1]:])
				}
			}
		}
	}
	return changed
}
