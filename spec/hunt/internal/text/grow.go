// Package text makes the strings on which two validators are likely to disagree.
//
// Every list that it returns has the likeliest string first, since a small hunt tries only the first few.
package text

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/lists"
)

const (
	// maxGrown bounds the strings that are made from each part of a pattern.
	maxGrown = 96
	// longRun is more digits than 64 bits hold, and longerRun more characters than a DNS label.
	longRun   = 20
	longerRun = 64
)

// Grow returns strings made from a pattern: the plainest first, and then with one
// choice changed at a time. A few take a repeat one past its bounds, and so do not match.
func Grow(pattern string) []string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}

	withoutOptionalParts, withOptionalParts := grow(parsed, 0), grow(parsed, 1)
	return lists.Distinct(lists.Interleave(withoutOptionalParts, withOptionalParts))
}

// grow returns at least one string. In the first, each optional part occurs usual times: 0 or 1.
func grow(re *syntax.Regexp, usual int) []string {
	var grown []string
	switch re.Op {
	case syntax.OpLiteral:
		grown = spellings(re)
	case syntax.OpCharClass:
		grown = members(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		grown = []string{"a", "*", "9", "é"}
	case syntax.OpCapture:
		grown = grow(re.Sub[0], usual)
	case syntax.OpAlternate:
		grown = lists.Interleave(growEach(re.Sub, usual)...)
	case syntax.OpConcat:
		grown = concat(growEach(re.Sub, usual))
	case syntax.OpQuest, syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		grown = repeat(grow(re.Sub[0], usual), repeatCounts(re, usual))
	}

	if len(grown) == 0 {
		return []string{""} // an anchor, for one, adds no text
	}
	return lists.First(lists.Distinct(grown), maxGrown)
}

func growEach(parts []*syntax.Regexp, usual int) [][]string {
	return lists.Map(parts, func(part *syntax.Regexp) []string { return grow(part, usual) })
}

// spellings returns a literal, in both cases if the pattern ignores case.
func spellings(literal *syntax.Regexp) []string {
	written := string(literal.Rune)
	if literal.Flags&syntax.FoldCase != 0 {
		return []string{strings.ToLower(written), strings.ToUpper(written)}
	}
	return []string{written}
}

// members returns a plain member of a class, and then the ends of its ranges.
// ranges holds the first and the last character of each.
func members(ranges []rune) []string {
	const maxEnds = 12

	inClass := func(r rune) bool {
		for pair := range slices.Chunk(ranges, 2) {
			if pair[0] <= r && r <= pair[1] {
				return true
			}
		}
		return false
	}

	var chosen []string
	for _, r := range slices.Concat([]rune("a1A "), lists.First(ranges, maxEnds), []rune("é")) {
		if inClass(r) && (unicode.IsPrint(r) || r == '\t' || r == '\n') {
			chosen = append(chosen, string(r))
		}
	}
	return chosen
}

// concat joins the parts. It varies one part at a time, and gives each of the others its first choice.
func concat(choices [][]string) []string {
	firsts := lists.Map(choices, func(ofPart []string) string { return ofPart[0] })

	varied := make([][]string, len(choices))
	for i, ofPart := range choices {
		before, after := strings.Join(firsts[:i], ""), strings.Join(firsts[i+1:], "")
		varied[i] = lists.Map(ofPart, func(choice string) string { return before + choice + after })
	}
	return lists.Interleave(varied...)
}

// repeatCounts returns how often to repeat the operand of ?, *, + or {n,m}, the usual count first.
func repeatCounts(re *syntax.Regexp, usual int) []int {
	switch re.Op {
	case syntax.OpQuest:
		return []int{usual, 1 - usual}
	case syntax.OpStar:
		return []int{usual, 1 - usual, longRun, 2, longerRun}
	case syntax.OpPlus:
		return []int{1, longRun, 2, longerRun, 0}
	}

	fewest, most := re.Min, re.Max
	if most < 0 {
		most = fewest + longRun
	}
	return []int{min(max(fewest, usual), most), most, fewest, most + 1, max(fewest-1, 0)}
}

// repeat returns the first choice at each count, and each other choice at the first count.
func repeat(choices []string, counts []int) []string {
	const maxLength = 2048
	first := choices[0]

	var counted []string
	for i, count := range counts {
		if i == 0 || count*len(first) <= maxLength {
			counted = append(counted, strings.Repeat(first, count))
		}
	}

	rest := strings.Repeat(first, max(counts[0]-1, 0))
	varied := lists.Map(choices[1:], func(choice string) string { return choice + rest })

	return lists.Interleave(counted, varied)
}

// Corners returns the matches of a pattern that its author is the least likely to have meant: the shortest, in which
// a part that may be empty is, the longest, and those with a stray character at an end that is not anchored.
func Corners(pattern string) []string {
	const maxPadded = 2

	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil
	}

	grown := lists.Filter(Grow(pattern), compiled.MatchString)

	var padded []string
	for _, match := range grown {
		padded = append(padded, lists.Filter([]string{match + "!", "!" + match}, compiled.MatchString)...)
	}

	slices.SortStableFunc(grown, func(a, b string) int { return len(a) - len(b) })
	longest := slices.Clone(grown)
	slices.Reverse(longest)

	return lists.Distinct(lists.Interleave(lists.First(padded, maxPadded), grown, longest))
}
