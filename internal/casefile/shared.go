package casefile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// sharedField returns the longest field within which all the causes lie.
func sharedField(first spec.Cause, others ...spec.Cause) string {
	causes := append([]spec.Cause{first}, others...)

	field := first.Field
	for slices.ContainsFunc(causes, func(c spec.Cause) bool { return !jsonval.Within(c.Field, field) }) {
		field = field[:max(strings.LastIndexAny(field, ".["), 0)]
	}
	return field
}

// sharedText returns the text that the other has whole, or else their longest run of words that says something.
func sharedText(first, second string) string {
	switch {
	case strings.Contains(second, first):
		return first
	case strings.HasSuffix(first, ": "+second):
		return second
	}

	// Punctuation is set apart, so that "gas is costly" is found in "gas is costly; use wood".
	apart, together := strings.NewReplacer(";", " ;", ",", " ,"), strings.NewReplacer(" ;", ";", " ,", ",")
	runs := lists.Map(wording.Common([]string{apart.Replace(first)}, apart.Replace(second)), func(run string) string {
		return strings.Trim(together.Replace(run), " :;,")
	})

	return wording.Longest(lists.Filter(runs, func(run string) bool {
		return strings.Contains(first, run) && strings.Contains(second, run) &&
			strings.Contains(run, " ") && tellingWords(run) > 0
	}))
}

// sharedWord returns the longest telling word that all the causes have, if there is one.
func sharedWord(cause spec.Cause, others []spec.Cause) string {
	split := func(c spec.Cause) []string {
		return strings.FieldsFunc(wordsOf(c), func(r rune) bool { return !unicode.IsLetter(r) })
	}

	return wording.Longest(lists.Filter(split(cause), func(word string) bool {
		lacksIt := func(other spec.Cause) bool { return !slices.Contains(split(other), word) }
		return tellingWords(word) > 0 && !slices.ContainsFunc(others, lacksIt)
	}))
}

// tellingWords counts the words of a text that not every refusal has.
func tellingWords(text string) int { return len(wording.SharedWords(text, text)) }

func sharedReason(cause spec.Cause, others []spec.Cause) string {
	if slices.ContainsFunc(others, func(other spec.Cause) bool { return other.Reason != cause.Reason }) {
		return ""
	}
	return cause.Reason
}

// isVague reports whether nearly any error lies within the field.
func isVague(field string) bool {
	return slices.Contains([]string{"", "spec", "status", "metadata"}, field)
}
