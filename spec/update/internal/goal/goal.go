package goal

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Answered is a case, and the baseline's answer to it.
type Answered struct {
	Case    spec.Case
	Outcome spec.Outcome
}

// Obstacle says why an answer must not be written into its case, or is empty.
func (a Answered) Obstacle() string {
	switch {
	case !a.Outcome.Answered():
		return "the baseline gave no answer"
	case a.Outcome.Crashed:
		return "an expression crashes in the baseline; mend it, or write the expectation by hand"
	case a.Case.HasTypo(a.Outcome):
		return "the object could not be decoded, which is usually a typo; if it is meant, list it under errors"
	}
	return ""
}

// goal returns what the case should expect in place of what is written. Keys are added
// only to a case whose verdict is new: elsewhere, its writer chose what to leave unchecked.
func (a Answered) goal(written casefile.Expectation) casefile.Goal {
	if a.Obstacle() != "" {
		return casefile.Goal{Expectation: written}
	}

	answer := casefile.ExpectationOf(a.Case.Request, a.Outcome)
	isNew := written.Verdict != answer.Verdict

	return casefile.Goal{
		Answer: answer,
		Expectation: casefile.Expectation{
			Verdict:  answer.Verdict,
			Layer:    a.layer(written.Layer),
			Errors:   a.errors(written.Errors, isNew),
			Stored:   a.stored(written.Stored, answer.Stored, isNew),
			Warnings: a.warnings(written.Warnings, isNew),
		},
	}
}

// layer is kept up only in a case that has one.
func (a Answered) layer(written spec.Layer) spec.Layer {
	if written == "" {
		return ""
	}
	return a.Outcome.Layer
}

func (a Answered) errors(written []spec.ExpectedError, isNew bool) []spec.ExpectedError {
	switch {
	case a.Outcome.Verdict == spec.Accepted && len(written) > 0:
		return nil
	case a.Outcome.Verdict == spec.Accepted || (written == nil && !isNew):
		return written
	}

	causes := a.Outcome.Errors
	kept := lists.Filter(written, func(e spec.ExpectedError) bool { return slices.ContainsFunc(causes, e.Matches) })
	unlisted := lists.Filter(causes, func(cause spec.Cause) bool {
		return !slices.ContainsFunc(kept, func(e spec.ExpectedError) bool { return e.Matches(cause) })
	})

	return append(kept, casefile.ExpectedErrors(unlisted)...)
}

// stored takes changed, which is what defaulting and mutation did to the object.
func (a Answered) stored(written, changed jsonval.Map, isNew bool) jsonval.Map {
	storesNothing := a.Outcome.Verdict == spec.Rejected || a.Outcome.Stored == nil

	switch {
	case len(written) > 0 && storesNothing:
		return nil
	case len(written) > 0:
		return withStoredFields(written, jsonval.Object(a.Outcome.Stored))
	case isNew && changed != nil && !storesNothing:
		return changed
	}
	return written // stored: {} holds of any answer
}

// withStoredFields returns the keys of written, with the values that are stored.
func withStoredFields(written, stored jsonval.Map) jsonval.Map {
	fields := make(jsonval.Map, len(written))
	for key, value := range written {
		fields[key] = withStoredValue(value, jsonval.Get(stored, jsonval.Keys(key)))
	}
	return fields
}

func withStoredValue(written, stored jsonval.Value) jsonval.Value {
	if jsonval.Has(stored, written) {
		return written
	}

	writtenMap, writtenIsMap := written.(jsonval.Map)
	storedMap, storedIsMap := stored.(jsonval.Map)
	writtenList, _ := written.(jsonval.List)
	storedList, storedIsList := stored.(jsonval.List)

	switch {
	case stored == jsonval.Absent:
		return nil // which is how a case says so

	case writtenIsMap && storedIsMap:
		return withStoredFields(writtenMap, storedMap)

	case storedIsList && len(writtenList) == len(storedList):
		items := make(jsonval.List, len(storedList))
		for i := range items {
			items[i] = withStoredValue(writtenList[i], storedList[i])
		}
		return items
	}

	return stored
}

func (a Answered) warnings(written []string, isNew bool) []string {
	if (written == nil && !isNew) || mayBeCutShort(a.Outcome.Warnings) {
		return written
	}

	// Of two texts that fit only one warning, the longer says more, so it is paired first.
	longestFirst := slices.SortedStableFunc(slices.Values(written), func(a, b string) int {
		return cmp.Compare(len(b), len(a))
	})
	stale, unlisted := lists.Pair(longestFirst, a.Outcome.Warnings, func(text, warning string) bool {
		return strings.Contains(warning, text)
	})

	kept := slices.Clone(written)
	for _, text := range stale {
		i := slices.Index(kept, text)
		kept = slices.Delete(kept, i, i+1)
	}

	return append(kept, casefile.ExpectedWarnings(unlisted)...)
}

// mayBeCutShort reports whether the server may have stopped sending warnings. Which it then sends is chance.
func mayBeCutShort(warnings []string) bool {
	const serverLimit = 4096
	return len(warnings) > 1 && utf8.RuneCountInString(strings.Join(warnings, "")) >= serverLimit
}
