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

	// A short word is near to too much, so it is allowed fewer edits: 1 up to two letters, 2 up to five, then 3.
	best, mostEdits := "", min(len(word)/3+1, 3)
	for _, choice := range choices {
		if edits := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice)); edits <= mostEdits {
			best, mostEdits = choice, edits-1
		}
	}

	return best, best != ""
}
