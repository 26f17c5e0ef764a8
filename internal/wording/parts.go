package wording

import (
	"regexp"
	"strings"
)

// fleeting is what a program may print otherwise on each call: an address in memory or
// on loopback, a UID, or the time of day as Go's clock gives it.
var fleeting = regexp.MustCompile(`\b0x[0-9a-f]{6,}\b|\b127\.0\.0\.1:\d+|` +
	`\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|` +
	`\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d| [+-]\d{4} \w+)?(?: m=[+-][\d.]+)?`)

// Steady cuts a message where it may differ between two answers to one request, and returns the other parts.
func Steady(message string) []string { return fleeting.Split(message, -1) }

// Common cuts pieces of text down to their runs of words that a message has too.
func Common(pieces []string, message string) []string {
	var common []string
	keep := func(run string) {
		if run = strings.TrimSpace(run); run != "" {
			common = append(common, run)
		}
	}
	has := func(words string) bool { return strings.Contains(" "+message+" ", " "+strings.Trim(words, " ")+" ") }

	for _, piece := range pieces {
		if strings.Contains(message, piece) {
			keep(piece)
			continue
		}

		run := ""
		for word := range strings.SplitAfterSeq(piece, " ") {
			if !has(run + word) {
				keep(run)
				run = ""
			}
			if has(run + word) {
				run += word
			}
		}
		keep(run)
	}
	return common
}

// Longest returns the first of the longest texts.
func Longest(texts []string) string {
	var found string
	for _, text := range texts {
		if len(text) > len(found) {
			found = text
		}
	}
	return found
}

// Opening returns the first words of a text that is longer than limit bytes, or whole sentences if it can.
func Opening(text string, limit int) string {
	if len(text) <= limit {
		return text
	}

	text = strings.ToValidUTF8(text[:limit], "")
	if sentence := strings.LastIndex(text, ". "); sentence > limit/2 {
		return text[:sentence]
	}
	if word := strings.LastIndex(text, " "); word > limit/2 {
		text = text[:word+1]
	}
	return text + "…"
}
