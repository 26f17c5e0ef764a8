package lists_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/lists"
)

func TestPair(t *testing.T) {
	for _, test := range []struct{ name, wanted, found, lacking, surplus string }{
		{"all fit", "a b", "b a", "", ""},
		{"one found item serves once", "a a", "a", "a", ""},
		{"an earlier pair makes room", "o old", "old slow", "", ""},
		{"two earlier pairs make room", "a ab abc", "abc ab a", "", ""},
		{"the earlier of two keeps its pair", "o old", "old", "old", ""},
		{"some of each are left", "a x", "y a", "x", "y"},
	} {
		lacking, surplus := lists.Pair(strings.Fields(test.wanted), strings.Fields(test.found),
			func(part, whole string) bool { return strings.Contains(whole, part) })

		if strings.Join(lacking, " ") != test.lacking || strings.Join(surplus, " ") != test.surplus {
			t.Errorf("%s: %q are lacking, and %q surplus", test.name, lacking, surplus)
		}
	}
}

func TestOrderIsKept(t *testing.T) {
	for _, test := range []struct {
		name      string
		got, want []int
	}{
		{"Filter", lists.Filter([]int{3, 2, 1}, func(n int) bool { return n != 2 }), []int{3, 1}},
		{"Interleave", lists.Interleave([]int{1}, nil, []int{2, 4, 5}, []int{3}), []int{1, 2, 3, 4, 5}},
		{"Distinct", lists.Distinct([]int{2, 1, 2, 3, 1}), []int{2, 1, 3}},
		{"First", lists.First([]int{3, 2, 1}, 2), []int{3, 2}},
		{"First of too few", lists.First([]int{3}, 2), []int{3}},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("%s gives %v, want %v", test.name, test.got, test.want)
		}
	}
}
