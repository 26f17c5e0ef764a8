// Package text makes the strings on which two validators are likely to disagree.
package text

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/lists"
)

const (
	mostGrown = 96
	// longRun is more digits than 64 bits hold, and longerRun more than a DNS label.
	longRun   = 20
	longerRun = 64
)

// Grow returns strings made from a pattern: the plainest first, and then with one
// choice changed at a time. A few take a repeat one past its bounds.
func Grow(pattern string) []string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	return lists.Distinct(lists.Interleave(grow(parsed, 0), grow(parsed, 1)))
}

// grow returns the usual string first, in which what is optional occurs usual times.
func grow(re *syntax.Regexp, usual int) (grown []string) {
	switch re.Op {
	case syntax.OpLiteral:
		if grown = []string{string(re.Rune)}; re.Flags&syntax.FoldCase != 0 {
			grown = []string{strings.ToLower(grown[0]), strings.ToUpper(grown[0])}
		}
	case syntax.OpCharClass:
		grown = members(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		grown = []string{"a", "*", "9", "é"}
	case syntax.OpCapture:
		grown = grow(re.Sub[0], usual)
	case syntax.OpAlternate:
		var branches [][]string
		for _, branch := range re.Sub {
			branches = append(branches, grow(branch, usual))
		}
		grown = lists.Interleave(branches...)
	case syntax.OpConcat:
		grown = concat(re.Sub, usual)
	case syntax.OpQuest:
		grown = repeat(grow(re.Sub[0], usual), usual, 1-usual)
	case syntax.OpStar:
		grown = repeat(grow(re.Sub[0], usual), usual, 1-usual, longRun, 2, longerRun)
	case syntax.OpPlus:
		grown = repeat(grow(re.Sub[0], usual), 1, longRun, 2, longerRun, 0)
	case syntax.OpRepeat:
		most := re.Max
		if most < 0 {
			most = re.Min + longRun
		}
		grown = repeat(grow(re.Sub[0], usual), min(max(re.Min, usual), most), most, re.Min, most+1, max(re.Min-1, 0))
	}
	if len(grown) == 0 {
		return []string{""}
	}
	return lists.First(lists.Distinct(grown), mostGrown)
}

func concat(parts []*syntax.Regexp, usual int) []string {
	choices, plain := make([][]string, len(parts)), make([]string, len(parts))
	for i, part := range parts {
		choices[i] = grow(part, usual)
		plain[i] = choices[i][0]
	}
	for i := range choices {
		before, after := strings.Join(plain[:i], ""), strings.Join(plain[i+1:], "")
		for j, choice := range choices[i] {
			choices[i][j] = before + choice + after
		}
	}
	return lists.Interleave(choices...)
}

func repeat(choices []string, counts ...int) []string {
	const longest = 2048
	var counted, varied []string
	for i, count := range counts {
		if i == 0 || count*len(choices[0]) <= longest {
			counted = append(counted, strings.Repeat(choices[0], count))
		}
	}
	for _, choice := range choices[1:] {
		varied = append(varied, choice+strings.Repeat(choices[0], max(counts[0]-1, 0)))
	}
	return lists.Interleave(counted, varied)
}

// members returns a plain member of a class, and then the ends of its ranges.
func members(ranges []rune) (chosen []string) {
	has := func(r rune) bool {
		for pair := range slices.Chunk(ranges, 2) {
			if pair[0] <= r && r <= pair[1] {
				return true
			}
		}
		return false
	}
	for _, r := range slices.Concat([]rune("a1A "), lists.First(ranges, 12), []rune("é")) {
		if has(r) && (unicode.IsPrint(r) || r == '\t' || r == '\n') {
			chosen = append(chosen, string(r))
		}
	}
	return chosen
}
