package spec

import (
	"slices"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/safetext"
)

// unrelatedRejections finds the cases in which a candidate may lack the baseline's rule, and
// reject for another fault of the object. It can only guess, so it never changes a status.
func (s *Suite) unrelatedRejections(results []Result) []Finding {
	if s.BaselineLeftOut {
		return nil
	}

	heldToErrors := map[caseID]bool{}
	for _, c := range s.Cases {
		isExact := c.Errors != nil && !slices.ContainsFunc(c.Errors, ExpectedError.isVague)
		heldToErrors[c.id()] = s.CompareErrors && isExact
	}

	var findings []Finding
	baseline := s.Targets[0].Name

	for _, result := range results {
		if heldToErrors[result.id()] || result.Outcomes[baseline].Verdict != Rejected {
			continue
		}

		for _, target := range s.Targets[1:] {
			own := result.Outcomes[target.Name].Errors
			unmatched := lists.Filter(result.Outcomes[baseline].Errors, func(cause Cause) bool {
				return !slices.ContainsFunc(own, cause.seemsRelatedTo)
			})

			if result.Outcomes[target.Name].Verdict == Rejected && len(own) > 0 && unmatched != nil {
				findings = append(findings, caveat(FindingUnrelated, target.Name, result.Position,
					"it rejects %q for %s, and %s for %s, so it may lack that rule; "+
						"give the case one fault, or list its errors under compare: errors",
					result.Name, own[0].brief(), baseline, unmatched[0].brief()))
			}
		}
	}
	return findings
}

// isVague reports whether nearly any cause would match, as with {field: spec}.
func (e ExpectedError) isVague() bool { return e.Message == "" && Cause{Field: e.Field}.leaf() == "" }

// brief quotes the start of a cause.
func (c Cause) brief() string {
	const maxBytes = 100
	if c.String() == "" {
		return "no stated reason"
	}
	return "`" + safetext.Cut(c.String(), maxBytes) + "`"
}

// seemsRelatedTo reports whether two causes seem to be about one fault.
func (c Cause) seemsRelatedTo(other Cause) bool {
	switch {
	case c == other, c.isAbout(other), other.isAbout(c):
		return true
	case c.leaf() != "" && other.leaf() != "":
		return false
	}

	// A rule on the whole spec names no field, so there are only the messages to go by.
	words := tellingWords(c.Message)
	return slices.ContainsFunc(tellingWords(other.Message), func(word string) bool {
		return slices.Contains(words, word)
	})
}

// isAbout reports whether c lies in the other's field, or names that field in its message.
func (c Cause) isAbout(other Cause) bool {
	leaf := other.leaf()
	if leaf == "" {
		return false
	}

	// Webhooks often give a path from the spec down, or leave out an index.
	return jsonval.Within(c.Field, other.Field) || c.leaf() == leaf || slices.Contains(wordsOf(c.Message), leaf)
}

// leaf returns the last word of the cause's field, or "" if that is no more than a whole spec or status.
func (c Cause) leaf() string {
	words := wordsOf(c.Field)
	if len(words) == 0 || slices.Contains([]string{"spec", "status", "metadata", "nil"}, strings.Join(words, ".")) {
		return ""
	}
	return words[len(words)-1]
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// tellingWords leaves out those that any two refusals share.
func tellingWords(message string) []string {
	return lists.Filter(wordsOf(message), func(word string) bool {
		return len(word) > 2 && !slices.Contains(commonWords, word)
	})
}

var commonWords = strings.Fields(`invalid value required forbidden unsupported failed rule expression object spec self
	field must may should can cannot not the and for are has have with when than only allowed set valid string`)
