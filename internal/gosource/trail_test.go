package gosource_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/internal/gosource"
)

// The rejections of the catalog below.
const (
	hot = iota
	wet
	noSuchCone
	badCone
	badTestCone
	anything
)

var catalog = &gosource.Catalog{Handoffs: []gosource.Handoff{{To: "labels"}}, Rejections: []gosource.Rejection{
	hot:         {Says: []string{`the heat of "`, `" is too high`}},
	wet:         {Says: []string{"Wood must be dry."}},
	noSuchCone:  {Says: []string{"no such cone"}},
	badCone:     {Says: []string{"cannot be read"}, Follows: []int{noSuchCone}},
	badTestCone: {Says: []string{"is no test cone"}, Follows: []int{noSuchCone}},
	anything:    {},
}}

func ran(rejections ...int) gosource.Counts {
	counts := gosource.Counts{Rejections: map[int]int{}}
	for _, i := range rejections {
		counts.Rejections[i]++
	}
	return counts
}

func denied(message string, causes ...string) *gosource.Denial {
	return &gosource.Denial{Message: message, Causes: causes}
}

func TestCallsOfOneHelperAreToldApartByTheirWords(t *testing.T) {
	const x, top, wrapper = 0, 1, 2
	helper := &gosource.Place{Line: 9}
	shared := &gosource.Catalog{Rejections: []gosource.Rejection{
		x: {Says: []string{"x is required"}, MadeAt: helper}, top: {Says: []string{"max is required"}, MadeAt: helper},
		wrapper: {Says: []string{"size"}, Follows: []int{x, top}},
	}}

	for _, test := range []struct {
		counts gosource.Counts
		denial *gosource.Denial
		want   gosource.Trail
	}{
		{ran(x, top), nil, gosource.Trail{}},
		{ran(x, top), denied("x is required"), gosource.Trail{Ran: []int{x}, Refused: []int{x}, Alone: true}},
		{ran(x, top), denied("max is required"), gosource.Trail{Ran: []int{top}, Refused: []int{top}, Alone: true}},
		{
			ran(x, top, wrapper), denied("size: x is required"),
			gosource.Trail{Ran: []int{x, wrapper}, Refused: []int{x, wrapper}, Alone: true},
		},
		{
			ran(x, top, x, top), denied("x is required, max is required"),
			gosource.Trail{Ran: []int{x, top}, Refused: []int{x, top}},
		},
	} {
		got := shared.Trace([]gosource.Call{{Counts: test.counts, Denial: test.denial}})
		if diff := cmp.Diff(&test.want, got); diff != "" {
			t.Errorf("%+v: %s", test.denial, diff)
		}
	}
}

func TestAWrapperFollowsOnlyTheRowThatIsTold(t *testing.T) {
	const low, high, wrapper = 0, 1, 2
	table := &gosource.Catalog{Rejections: []gosource.Rejection{
		low:     {Says: []string{"too low"}, MadeAt: &gosource.Place{Line: 8}},
		high:    {Says: []string{"too high"}, MadeAt: &gosource.Place{Line: 9}},
		wrapper: {Says: []string{"Invalid value"}, Follows: []int{low, high}},
	}}

	got := table.Trace([]gosource.Call{{Counts: ran(low, high, wrapper), Denial: denied("Invalid value: too low")}})
	want := &gosource.Trail{Ran: []int{low, wrapper}, Refused: []int{low, wrapper}, Alone: true}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestABranchLiesInAnother(t *testing.T) {
	branch := func(file string, condition, last int) gosource.Branch {
		first := gosource.Place{File: file, Line: condition + 1}
		return gosource.Branch{Place: first, ConditionLine: condition, LastLine: last}
	}

	outer := branch("a.go", 10, 20)
	for inner, want := range map[gosource.Branch]bool{
		branch("a.go", 11, 20): true,
		branch("a.go", 21, 22): false, // its else
		branch("b.go", 11, 19): false,
	} {
		if inner.LiesIn(outer) != want {
			t.Errorf("of %+v: want %t", inner, want)
		}
	}
}

func TestTrace(t *testing.T) {
	const tooHot, tooWet = `the heat of \"north\" is too high`, "wood must be dry"
	branch := gosource.Counts{Branches: map[int]int{3: 1}}

	for name, test := range map[string]struct {
		calls []gosource.Call
		want  gosource.Trail
	}{
		"one fault, however it is quoted": {
			[]gosource.Call{{Counts: ran(hot), Denial: denied(tooHot)}},
			gosource.Trail{Ran: []int{hot}, Refused: []int{hot}, Alone: true},
		},
		"one rule that is broken twice": {
			[]gosource.Call{{Counts: ran(wet, wet), Denial: denied("invalid", tooWet, tooWet)}},
			gosource.Trail{Ran: []int{wet}, Refused: []int{wet}, Alone: true},
		},
		"two faults": {
			[]gosource.Call{{Counts: ran(hot, wet), Denial: denied(tooHot + "; " + tooWet)}},
			gosource.Trail{Ran: []int{hot, wet}, Refused: []int{hot, wet}},
		},
		"a fault in each of two webhooks": {
			[]gosource.Call{{Counts: ran(hot), Denial: denied(tooHot)}, {Counts: ran(wet), Denial: denied(tooWet)}},
			gosource.Trail{Ran: []int{hot, wet}, Refused: []int{hot, wet}},
		},
		"an error that is made and dropped": {
			[]gosource.Call{{Counts: ran(hot)}},
			gosource.Trail{Ran: []int{hot}},
		},
		"one that is dropped beside one that is not": {
			[]gosource.Call{{Counts: ran(hot, wet), Denial: denied(tooWet)}},
			gosource.Trail{Ran: []int{hot, wet}, Refused: []int{wet}, Alone: true},
		},
		"one that is dropped while a library refuses": {
			[]gosource.Call{{Counts: ran(hot), Denial: denied("unexpected EOF")}},
			gosource.Trail{Ran: []int{hot}, Unlisted: true},
		},
		"a library's cause beside the rejection's": {
			[]gosource.Call{{Counts: ran(wet, wet), Denial: denied("invalid", tooWet, "no label is so long")}},
			gosource.Trail{Ran: []int{wet}, Refused: []int{wet}, Unlisted: true},
		},
		"more causes than a rejection with no words can have made": {
			[]gosource.Call{{Counts: ran(anything), Denial: denied("invalid", "one", "two")}},
			gosource.Trail{Ran: []int{anything}, Refused: []int{anything}, Unlisted: true},
		},
		"a library's error joined to the rejection's": {
			[]gosource.Call{{Counts: ran(wet), Denial: &gosource.Denial{Message: tooWet + "\nbad label", Joins: 2}}},
			gosource.Trail{Ran: []int{wet}, Refused: []int{wet}},
		},
		"an error that another replaces": {
			[]gosource.Call{{Counts: ran(noSuchCone, badCone), Denial: denied("the cone cannot be read")}},
			gosource.Trail{Ran: []int{noSuchCone, badCone}, Refused: []int{noSuchCone, badCone}, Alone: true},
		},
		"two that replace the errors of one place": {
			[]gosource.Call{{
				Counts: ran(noSuchCone, noSuchCone, badCone, badTestCone),
				Denial: denied("the cone cannot be read, and 99 is no test cone"),
			}},
			gosource.Trail{
				Ran: []int{noSuchCone, badCone, badTestCone}, Refused: []int{noSuchCone, badCone, badTestCone},
			},
		},
		"counts that may be another call's": {
			[]gosource.Call{{Counts: ran(hot), Denial: denied(tooHot), Disturbed: true}},
			gosource.Trail{Ran: []int{hot}, Refused: []int{hot}},
		},
		"a branch of a mutating webhook": {
			[]gosource.Call{{Counts: branch, Mutating: true}},
			gosource.Trail{Taken: []int{3}},
		},
		"blocks of several calls, whether or not they are disturbed": {
			[]gosource.Call{
				{Counts: gosource.Counts{Blocks: map[int]int{4: 1, 2: 3}}, Mutating: true},
				{Counts: gosource.Counts{Blocks: map[int]int{2: 1, 0: 1}}, Disturbed: true},
			},
			gosource.Trail{Entered: []int{0, 2, 4}},
		},
		"the same branch, run by a validating one": {[]gosource.Call{{Counts: branch}}, gosource.Trail{}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(&test.want, catalog.Trace(test.calls)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
