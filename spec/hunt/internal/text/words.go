package text

import (
	"regexp"
	"slices"

	"github.com/unhook/unhook/internal/lists"
)

var (
	// quoted allows no space between single quotes, which may be two apostrophes.
	quoted = regexp.MustCompile("\"([^\"]{1,80})\"|'([^' ]{1,80})'|`([^`]{1,80})`")
	// word keeps the punctuation inside a value, as in example.com/a or 10%, and drops a full stop.
	word = regexp.MustCompile(`[\w@][\w./%@:-]*[\w%/]|\w`)
)

// Quoted returns what a sentence quotes.
func Quoted(sentence string) []string {
	const maxQuoted = 32

	var words []string
	for _, match := range quoted.FindAllStringSubmatch(sentence, maxQuoted) {
		words = append(words, match[1]+match[2]+match[3]) // only one group has matched
	}
	return words
}

// Words returns what may be values in a sentence: what it quotes, and then its
// words from the end, where sentences list what is allowed.
func Words(sentence string) []string {
	const maxWords = 64

	words := word.FindAllString(sentence, maxWords)
	slices.Reverse(words)
	return lists.Distinct(append(Quoted(sentence), words...))
}
