package text

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/lists"
)

// arabicDigit is a digit to Unicode, and not to \d.
const arabicDigit = "٣"

var (
	digits     = regexp.MustCompile(`\d+`)
	hugeNumber = strings.Repeat("9", longRun)
	// foldsToASCII puts in the Kelvin sign and the long s, which equal k and s when Unicode ignores case.
	foldsToASCII = strings.NewReplacer("k", "\u212a", "K", "\u212a", "s", "\u017f")
)

// Break returns near misses of a string.
func Break(s string) []string {
	if s == "" {
		return nil
	}

	misses := lists.Distinct(lists.Interleave(withCharactersChanged(s), withNumbersChanged(s)))
	return lists.Filter(misses, func(miss string) bool { return miss != s })
}

func withCharactersChanged(s string) []string {
	runes := []rune(s)
	middle := (len(runes) + 1) / 2
	inMiddle := func(added string) string { return string(runes[:middle]) + added + string(runes[middle:]) }
	withoutFirst, withoutLast := string(runes[1:]), string(runes[:len(runes)-1])
	capitalized := strings.ToUpper(string(runes[:1])) + withoutFirst

	return []string{
		s + "x", "x" + s, strings.ToUpper(s), s + "!", "!" + s, s + " ", s + "\n", withoutLast, strings.ToLower(s),
		" " + s, s + "-", "-" + s, s + s, inMiddle("é"), s + "1", "1" + s, s + ".",
		inMiddle("_"), inMiddle("."), inMiddle(" "), withoutFirst, capitalized,
		s + "/", s + "," + s, "x\n" + s, s + "\nx", inMiddle("--"), inMiddle(".."),
		strings.ReplaceAll(s, ".", "x"), strings.ReplaceAll(s, " ", "\t"), strings.ReplaceAll(s, " ", "  "),
		s + "\u00a0", foldsToASCII.Replace(s),
	}
}

// withNumbersChanged changes each of the first few runs of digits, one at a time.
func withNumbersChanged(s string) []string {
	const maxNumbers = 3

	var changed []string
	for _, at := range digits.FindAllStringIndex(s, maxNumbers) {
		before, number, after := s[:at[0]], s[at[0]:at[1]], s[at[1]:]
		for _, other := range []string{
			"0", hugeNumber, "0" + number, number + ".5", "-" + number,
			"99", "", "+" + number, "9999999999", arabicDigit,
		} {
			changed = append(changed, before+other+after)
		}
	}
	return changed
}

// Around returns strings in which a literal is a prefix, a suffix or a domain, and then its near misses.
func Around(literal string) []string {
	around := []string{strings.ToUpper(literal), literal + "a", "a" + literal, strings.ToLower(literal)}

	if strings.ContainsAny(literal, "./") {
		domain := strings.Trim(literal, "./")
		names := []string{
			domain + "/a", "a." + domain + "/a", "a" + domain + "/a", domain, domain + ".a/a", "a/" + domain,
		}
		around = lists.Interleave(names, around)
	}

	return append(around, lists.First(Break(literal), 10)...)
}

// Stretch returns s at a length in characters, by cutting it or repeating one
// of its letters or digits: the last, and then the first. It returns at least one string.
func Stretch(s string, length int) []string {
	runes := []rune(s)
	if length <= len(runes) {
		return []string{string(runes[:max(length, 0)])}
	}

	var stretched []string
	for _, at := range []int{strings.LastIndexFunc(s, IsAlphanumeric), strings.IndexFunc(s, IsAlphanumeric)} {
		if at >= 0 {
			stretched = append(stretched, s[:at]+strings.Repeat(s[at:at+1], length-len(runes))+s[at:])
		}
	}
	return lists.Distinct(append(stretched, strings.Repeat("a", length)))
}

// IsAlphanumeric reports whether r is an ASCII letter or digit.
func IsAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// Lengths returns strings on both sides of a bound, whether it counts characters or bytes.
func Lengths(s string, bound int) []string {
	const maxBound = 1 << 16
	if bound < 0 || bound > maxBound {
		return nil
	}

	over, at, under := Stretch(s, bound+1), Stretch(s, bound), Stretch(s, bound-1)[:1]

	// An é is one character to CEL and the schema, and two bytes to Go's len.
	wide := []string{strings.Repeat("é", bound), strings.Repeat("é", (bound+1)/2)}
	if _, size := utf8.DecodeLastRuneInString(at[0]); size > 0 {
		wide = append(wide, at[0][:len(at[0])-size]+"é")
	}

	return lists.Interleave(over, wide, at, under)
}

var editLetters = []rune("aZ09-_./:,*%+ e\né")

// Garble returns s with one random edit, which may draw on other.
func Garble(random *rand.Rand, s, other string) string {
	const insert, remove, replace, splice, join, edits = 0, 1, 2, 3, 4, 6

	runes := []rune(s)
	at := random.IntN(len(runes) + 1)
	letter := string(editLetters[random.IntN(len(editLetters))])
	head, tail, afterNext := string(runes[:at]), string(runes[at:]), string(runes[min(at+1, len(runes)):])

	switch random.IntN(edits) {
	case insert:
		return head + letter + tail
	case remove:
		return head + afterNext
	case replace:
		return head + letter + afterNext
	case splice:
		spare := []rune(other)
		return head + string(spare[random.IntN(len(spare)+1):])
	case join:
		return s + other
	}

	if misses := Break(s); len(misses) > 0 {
		return misses[random.IntN(len(misses))]
	}
	return other
}
