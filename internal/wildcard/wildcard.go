// Package wildcard matches names against the patterns of gaps and waivers.
package wildcard

import "strings"

// Match reports whether text matches pattern, in which * stands for any text.
// path.Match will not do, since the name of a case may hold /, ? and [.
func Match(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return text == pattern
	}
	first, middle, last := parts[0], parts[1:len(parts)-1], parts[len(parts)-1]

	rest, found := strings.CutPrefix(text, first)
	if !found {
		return false
	}

	for _, part := range middle {
		_, rest, found = strings.Cut(rest, part)
		if !found {
			return false
		}
	}

	return strings.HasSuffix(rest, last)
}
