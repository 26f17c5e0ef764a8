package source

import (
	"fmt"
	"strings"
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
		if d := distance(strings.ToLower(word), strings.ToLower(choice)); d < least {
			best, least = choice, d
		}
	}
	return best, best != ""
}

func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
