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

// Answered is a case, the baseline's answer to it, and the other targets'.
type Answered struct {
	Case    spec.Case
	Outcome spec.Outcome
	Peers   []casefile.Peer
	// CrashIsDeclared says that gaps excuse what crashes in the baseline.
	CrashIsDeclared bool
}

// Obstacle says why an answer must not be written into its case, or is empty.
func (a Answered) Obstacle() string {
	switch {
	case !a.Outcome.Answered():
		return "the baseline gave no answer"
	// A declared crash may stand in for an error that the case lists, so it only fills in a case that has no verdict.
	case a.Outcome.Crashed && (!a.CrashIsDeclared || a.Case.Expect != ""):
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

	answer := casefile.Answers{Baseline: a.Outcome, Peers: a.followers(written)}.Expectation(a.Case.Request)
	isNew := written.Verdict != answer.Verdict

	return casefile.Goal{
		Answer: answer,
		Expectation: casefile.Expectation{
			Verdict:  answer.Verdict,
			Layer:    a.layer(written.Layer),
			Errors:   a.errors(written.Errors, answer.Errors, isNew),
			Stored:   a.stored(written.Stored, answer.Stored, isNew),
			Warnings: a.warnings(written.Warnings, answer.Warnings, isNew),
		},
	}
}

// followers leaves out the peers that still give what the case lists and the baseline no longer gives.
// They have not followed a change of the rule, which must not pass for a matter of wording.
func (a Answered) followers(written casefile.Expectation) []casefile.Peer {
	staleErrors := lists.Filter(written.Errors, func(e spec.ExpectedError) bool {
		return !slices.ContainsFunc(a.Outcome.Errors, e.Matches)
	})
	staleWarnings, _ := lists.Pair(written.Warnings, a.Outcome.Warnings, isPartOf)

	return lists.Filter(a.Peers, func(peer casefile.Peer) bool {
		isGiven := func(e spec.ExpectedError) bool { return slices.ContainsFunc(peer.Outcome.Errors, e.Matches) }
		gone, _ := lists.Pair(staleWarnings, peer.Outcome.Warnings, isPartOf)

		return !slices.ContainsFunc(staleErrors, isGiven) && len(gone) == len(staleWarnings)
	})
}

// layer is kept up only in a case that has one.
func (a Answered) layer(written spec.Layer) spec.Layer {
	if written == "" {
		return ""
	}
	return a.Outcome.Layer
}

func (a Answered) errors(written, fresh []spec.ExpectedError, isNew bool) []spec.ExpectedError {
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

	isNeeded := func(e spec.ExpectedError) bool { return slices.ContainsFunc(unlisted, e.Matches) }
	return append(kept, lists.Filter(fresh, isNeeded)...)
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

func (a Answered) warnings(written, fresh []string, isNew bool) []string {
	if (written == nil && !isNew) || mayBeCutShort(a.Outcome.Warnings) {
		return written
	}

	// Of two texts that fit only one warning, the longer says more, so it is paired first.
	longestFirst := slices.SortedStableFunc(slices.Values(written), func(a, b string) int {
		return cmp.Compare(len(b), len(a))
	})
	stale, unlisted := lists.Pair(longestFirst, a.Outcome.Warnings, isPartOf)
	needless, _ := lists.Pair(fresh, unlisted, isPartOf)

	return append(without(written, stale), without(fresh, needless)...)
}

func isPartOf(text, warning string) bool { return strings.Contains(warning, text) }

// without removes each of the others once.
func without(texts, others []string) []string {
	kept := slices.Clone(texts)
	for _, text := range others {
		i := slices.Index(kept, text)
		kept = slices.Delete(kept, i, i+1)
	}
	return kept
}

// mayBeCutShort reports whether the server may have stopped sending warnings. Which it then sends is chance.
func mayBeCutShort(warnings []string) bool {
	const serverLimit = 4096
	return len(warnings) > 1 && utf8.RuneCountInString(strings.Join(warnings, "")) >= serverLimit
}
