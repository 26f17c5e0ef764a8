package aim

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// withCharacters returns a string with each number as a further character, for a rule that reads it letter by letter.
func withCharacters(s string, numbers []int64) []string {
	ascii := lists.Filter(numbers, func(number int64) bool { return 0 < number && number <= unicode.MaxASCII })
	return lists.Map(ascii, func(number int64) string { return s + string(rune(number)) })
}

// lastPart is what follows the last separator in a string, such as an image's tag.
var lastPart = regexp.MustCompile(`[^:/=@]*$`)

// containing returns strings that have a part at their start, at their end or within, and are otherwise like another.
func containing(part, like string) []string {
	head := lastPart.ReplaceAllString(like, "")
	if part == "" {
		return []string{strings.TrimRight(head, ":/=@")}
	}

	return lists.Distinct([]string{
		part + "a", head + part, part + ".a", part + like, like + part,
		"a" + part + "a", "a" + part, part + "1", part + "/a",
	})
}

var (
	digits = regexp.MustCompile(`\d+`)
	// camelWord is a word of a name such as ParseCIDRBlock or max_wal_size.
	camelWord = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

// withNumbers returns each number as a string, and in place of the first digits of like's last part.
func withNumbers(like string, numbers []int64) []string {
	at := firstNumberIn(like)

	var all []string
	for _, number := range numbers {
		written := strconv.FormatInt(number, 10)
		if at != nil {
			all = append(all, like[:at[0]]+written+like[at[1]:])
		}
		all = append(all, written)
	}
	return all
}

// firstNumberIn returns the bounds of the number that weighs most in a quantity, a version or an image, or nil.
func firstNumberIn(s string) []int {
	start := lastPart.FindStringIndex(s)[0]
	if at := digits.FindStringIndex(s[start:]); at != nil {
		return []int{start + at[0], start + at[1]}
	}
	return digits.FindStringIndex(s)
}

// membersOf returns the plain strings of some families, and those at their edges.
func membersOf(families []text.Family) (plain, edges []string) {
	return lists.Interleave(lists.Map(families, func(f text.Family) []string { return f.Edges[:2] })...),
		lists.Interleave(lists.Map(families, func(f text.Family) []string { return f.Edges[2:] })...)
}

// familiesOf returns the families that the names of some functions or keys hint at.
func familiesOf(names []string) []text.Family {
	hints := slices.Clone(names)
	for _, name := range names {
		hints = append(hints, camelWord.FindAllString(name, -1)...)
	}

	return lists.Filter(text.Families, func(family text.Family) bool {
		return slices.ContainsFunc(hints, family.Hints.MatchString)
	})
}
