package text

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/lists"
)

var digits = regexp.MustCompile(`\d+`)

// Break returns near misses of a string, the likeliest to matter first.
func Break(s string) []string {
	runes := []rune(s)
	if len(runes) == 0 {
		return nil
	}
	head, tail := string(runes[:(len(runes)+1)/2]), string(runes[(len(runes)+1)/2:])
	misses := []string{
		s + "x", "x" + s, strings.ToUpper(s), s + "!", "!" + s, s + " ", s + "\n", string(runes[:len(runes)-1]), strings.ToLower(s),
		" " + s, s + "-", "-" + s, s + s, head + "é" + tail, s + "1", "1" + s, s + ".", head + "_" + tail, head + "." + tail, head + " " + tail,
		string(runes[1:]), strings.ToUpper(string(runes[:1])) + string(runes[1:]), s + "/", s + "," + s, "x\n" + s, s + "\nx", head + "--" + tail, head + ".." + tail,
		strings.ReplaceAll(s, ".", "x"), strings.ReplaceAll(s, " ", "\t"), strings.ReplaceAll(s, " ", "  "), s + "\u00a0",
		// These fold to ASCII letters in Unicode, and not in ASCII.
		strings.NewReplacer("k", "\u212a", "K", "\u212a", "s", "\u017f").Replace(s),
	}
	var numbers []string
	for _, at := range lists.First(digits.FindAllStringIndex(s, -1), 3) {
		number := s[at[0]:at[1]]
		for _, other := range []string{"0", strings.Repeat("9", longRun), "0" + number, number + ".5", "-" + number, "99", "", "+" + number, "9999999999", "٣"} {
			numbers = append(numbers, s[:at[0]]+other+s[at[1]:])
		}
	}
	return slices.DeleteFunc(lists.Distinct(lists.Interleave(misses, numbers)), func(miss string) bool { return miss == s })
}

// Around returns strings in which a literal is a prefix, a suffix or a domain.
func Around(literal string) []string {
	around := []string{strings.ToUpper(literal), literal + "a", "a" + literal, strings.ToLower(literal)}
	if strings.ContainsAny(literal, "./") {
		domain := strings.Trim(literal, "./")
		around = lists.Interleave([]string{domain + "/a", "a." + domain + "/a", "a" + domain + "/a", domain, domain + ".a/a", "a/" + domain}, around)
	}
	return append(around, lists.First(Break(literal), 10)...)
}

// Stretch returns s at a length in characters, by cutting it or repeating one
// of its letters or digits: the last, and then the first.
func Stretch(s string, length int) []string {
	runes := []rune(s)
	if length <= len(runes) {
		return []string{string(runes[:max(length, 0)])}
	}
	var stretched []string
	for _, at := range []int{strings.LastIndexFunc(s, isAlphanumeric), strings.IndexFunc(s, isAlphanumeric)} {
		if at >= 0 {
			stretched = append(stretched, s[:at]+strings.Repeat(s[at:at+1], length-len(runes))+s[at:])
		}
	}
	return lists.Distinct(append(stretched, strings.Repeat("a", length)))
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// Lengths returns strings on both sides of a bound, whether it counts characters or bytes.
func Lengths(s string, bound int) []string {
	if bound < 0 || bound > 1<<16 {
		return nil
	}
	over, at := Stretch(s, bound+1), Stretch(s, bound)
	wide := []string{strings.Repeat("é", bound), strings.Repeat("é", (bound+1)/2)}
	if _, size := utf8.DecodeLastRuneInString(at[0]); size > 0 {
		wide = append(wide, at[0][:len(at[0])-size]+"é")
	}
	return lists.Interleave(over, wide, at, Stretch(s, bound-1)[:1])
}

// Garble returns s with one random edit, which may draw on other.
func Garble(random *rand.Rand, s, other string) string {
	alphabet := []rune("aZ09-_./:,*%+ e\né")
	runes, spare := []rune(s), []rune(other)
	at := random.IntN(len(runes) + 1)
	head, tail, letter := string(runes[:at]), runes[at:], string(alphabet[random.IntN(len(alphabet))])
	switch random.IntN(6) {
	case 0:
		return head + letter + string(tail)
	case 1:
		return head + string(tail[min(1, len(tail)):])
	case 2:
		return head + letter + string(tail[min(1, len(tail)):])
	case 3:
		return head + string(spare[random.IntN(len(spare)+1):])
	case 4:
		return s + other
	}
	if misses := Break(s); len(misses) > 0 {
		return misses[random.IntN(len(misses))]
	}
	return other
}

var vastExponent = regexp.MustCompile(`^\s*[+-]?[\d.]*[eE][+-]?0*[1-9]\d{3,18}\s*$`)

// Stalls reports whether s is a quantity such as 1e999999999, on which
// Kubernetes' own parser computes for hours and cannot be stopped.
func Stalls(s string) bool { return strings.ContainsAny(s, "eE") && vastExponent.MatchString(s) }

var (
	quoted = regexp.MustCompile("\"([^\"]{1,80})\"|'([^' ]{1,80})'|`([^`]{1,80})`")
	word   = regexp.MustCompile(`[\w@][\w./%@:-]*[\w%/]|\w`)
)

// Quoted returns what a sentence quotes.
func Quoted(sentence string) (words []string) {
	for _, match := range quoted.FindAllStringSubmatch(sentence, 32) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}

// Words returns what may be values in a sentence: what it quotes, and then its
// words from the end, where sentences list what is allowed.
func Words(sentence string) []string {
	words := word.FindAllString(sentence, 64)
	slices.Reverse(words)
	return lists.Distinct(append(Quoted(sentence), words...))
}
