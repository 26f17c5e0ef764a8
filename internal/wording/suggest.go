package wording

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest tells the writer of an unknown word what to write: the nearest
// choice if one is near, otherwise all of them.
func Suggest(word string, choices []string) string {
	if near, ok := Nearest(word, choices); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of: " + strings.Join(choices, ", ")
}

// Nearest returns the choice of which word is likely a misspelling.
func Nearest(word string, choices []string) (string, bool) {
	const longest = 200 // no name is longer, and the distance takes quadratic time
	if len(word) > longest {
		return "", false
	}
	best, least := "", min(len(word)/3+2, 4)
	for _, choice := range choices {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice)); d < least {
			best, least = choice, d
		}
	}
	return best, best != ""
}
