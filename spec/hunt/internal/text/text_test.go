package text_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

func TestStringsAreMade(t *testing.T) {
	for _, test := range []struct {
		name string
		got  []string
		// first is how the list starts, and want what it has anywhere.
		first, want []string
	}{
		{name: "the plainest match is first", got: text.Grow(`^w-[0-9]+(x|y)?$`), first: []string{"w-1", "w-1x"}},
		{name: "each branch and each end of a class", got: text.Grow(`^(on|[c-f])$`), want: []string{"on", "c", "f"}},
		{name: "a repeat goes past both bounds", got: text.Grow(`^a{2,3}$`), want: []string{"a", "aa", "aaa", "aaaa"}},
		{name: "an open repeat overflows 64 bits", got: text.Grow(`^\d+$`), want: []string{strings.Repeat("1", 20)}},
		{name: "ignored case gives both", got: text.Grow(`(?i)^on$`), first: []string{"on", "ON"}},

		{name: "corners at loose ends", got: text.Corners(`^on|off$`), first: []string{"on!", "on", "off", "!off"}},
		{name: "a corner leaves a part empty", got: text.Corners(`^([1-9]|)kg$`), first: []string{"kg"}},

		{name: "a near miss tests both anchors", got: text.Break("ok"), want: []string{"okx", "xok", "ok\n"}},
		{name: "a near miss changes a number", got: text.Break("5m"), want: []string{"0m", "05m", "5.5m", "-5m", "m"}},
		{name: "a near miss folds in Unicode alone", got: text.Break("k"), want: []string{"\u212a"}},
		{
			name: "a domain gets a subdomain and a lookalike",
			got:  text.Around("mill.io/"), want: []string{"mill.io/a", "a.mill.io/a", "amill.io/a"},
		},

		{name: "stretching keeps the form", got: text.Stretch("a-1", 5), first: []string{"a-111", "aaa-1", "aaaaa"}},
		{name: "stretching cuts whole characters", got: text.Stretch("été", 2), first: []string{"ét"}},
		{name: "a length in characters", got: text.Lengths("a", 3), want: []string{"aa", "aaa", "aaaa"}},
		{name: "a length in bytes", got: text.Lengths("a", 3), want: []string{"ééé", "éé", "aaé"}},
		{name: "a length of zero", got: text.Lengths("a", 0), first: []string{"a", ""}},

		{name: "a duration is respelled", got: text.Respell("90m"), first: []string{"1h30m0s", "90m0s"}},
		{name: "a quantity is respelled", got: text.Respell("1Ki"), want: []string{"1024", "+1Ki"}},
		{
			name: "a time is respelled",
			got:  text.Respell("2030-01-02T03:04:05Z"), first: []string{"2030-01-02T04:04:05+01:00"},
		},
		{
			name: "an address is respelled",
			got:  text.Respell("2001:db8::1"), first: []string{"2001:0db8:0000:0000:0000:0000:0000:0001"},
		},

		{name: "an address gets a leading zero", got: text.Respell("192.0.2.1"), first: []string{"192.00.2.1"}},

		{name: "apostrophes quote nothing", got: text.Quoted(`it's not the mill's "own"`), first: []string{"own"}},
		{
			name: "quotes come first, and then words from the end",
			got:  text.Words("use 'twill' or example.com/a."), first: []string{"twill", "example.com/a", "or", "use"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			if !slices.Equal(lists.First(test.got, len(test.first)), test.first) {
				t.Errorf("%q does not start with %q", test.got, test.first)
			}
			for _, want := range test.want {
				if !slices.Contains(test.got, want) {
					t.Errorf("%q lacks %q", test.got, want)
				}
			}
		})
	}
}

func TestNothingIsMade(t *testing.T) {
	for name, got := range map[string][]string{
		"from a pattern that does not parse": text.Grow(`(`),
		"in the corners of such a pattern":   text.Corners(`(`),
		"near the empty string":              text.Break(""),
		"at a negative length":               text.Lengths("a", -1),
		"at a vast length":                   text.Lengths("a", 1<<30),
	} {
		if len(got) > 0 {
			t.Errorf("%s: got %d strings", name, len(got))
		}
	}
}

func TestAStringIsNoVariantOfItself(t *testing.T) {
	for _, s := range []string{"a", "0", "1h0m0s", "1e999999999", "é"} {
		if variants := slices.Concat(text.Break(s), text.Respell(s)); slices.Contains(variants, s) {
			t.Errorf("%q is among %q", s, variants)
		}
	}
}

func TestStalls(t *testing.T) {
	for s, want := range map[string]bool{
		"1e999999999": true, "-1.5E-0099999": true, "1e1000": true,
		"1e100": false, "1E": false, "see 1e9999": false, "1e" + strings.Repeat("9", 20): false,
	} {
		if got := text.Stalls(s); got != want {
			t.Errorf("%q: got %t", s, got)
		}
	}
}

func TestFamiliesStartWithAMemberAndNeverStall(t *testing.T) {
	for _, family := range text.Families {
		if !family.Looks.MatchString(family.Edges[0]) {
			t.Errorf("%s does not match its first edge, %q", family.Looks, family.Edges[0])
		}
		if stalling := lists.Filter(family.Edges, text.Stalls); len(stalling) > 0 {
			t.Errorf("%q would stall the server", stalling)
		}
	}
}

func TestGarbleKeepsCharactersWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, s := range []string{"", "é", "aé😀"} {
		for range 100 {
			if garbled := text.Garble(random, s, "ßü"); strings.ToValidUTF8(garbled, "") != garbled {
				t.Fatalf("%q became %q", s, garbled)
			}
		}
	}
}
