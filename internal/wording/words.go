package wording

import (
	"slices"
	"strings"
	"unicode"
)

// Words returns the runs of letters in a text, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// SharedWords returns the words of a that b has too, but for those that any two refusals share.
func SharedWords(a, b string) []string {
	others := Words(b)
	return slices.DeleteFunc(Words(a), func(word string) bool {
		return len(word) <= 2 || slices.Contains(commonWords, word) || !slices.Contains(others, word)
	})
}

var commonWords = strings.Fields(`invalid value required forbidden unsupported failed rule expression object spec self
	field must may should can cannot not the and for are has have with when than only allowed set valid string`)
