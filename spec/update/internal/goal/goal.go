package goal

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

const (
	keyExpect   = "expect"
	keyErrors   = "errors"
	keyStored   = "stored"
	keyWarnings = "warnings"
)

// expectation is what a case says of its answer. A zero field is a key that is not written.
type expectation struct {
	verdict  spec.Verdict
	errors   []spec.ExpectedError
	stored   json.RawMessage
	warnings []string
}

// goal is what a case should come to expect.
type goal struct {
	expectation
	// whole is all that could be said of the answer. It is zero if there is none to record.
	whole expectation
}

// Obstacle says why an answer must not be written into its case, or is empty.
func (a Answered) Obstacle() string {
	listed := func(cause spec.Cause) bool { return matchesAny(a.Case.Errors, cause) }
	switch {
	case a.Outcome.Verdict != spec.Accepted && a.Outcome.Verdict != spec.Rejected:
		return "the baseline gave no answer"
	case a.Outcome.Crashed:
		return "an expression crashes in the baseline; mend it, or write the expectation by hand"
	case a.Outcome.Layer == spec.LayerDecode && !slices.ContainsFunc(a.Outcome.Errors, listed):
		return "the object could not be decoded, which is usually a typo; if it is meant, list it under errors"
	}
	return ""
}

// goalFor keeps all of have that holds. It adds keys only to a case whose
// verdict is new: elsewhere, the writer chose what to leave unchecked.
func goalFor(have expectation, answer Answered) goal {
	if answer.Obstacle() != "" {
		return goal{expectation: have}
	}
	request, outcome := answer.Case.Request, answer.Outcome
	g := goal{expectation{verdict: outcome.Verdict}, describe(request, outcome)}
	fill := have.verdict != outcome.Verdict

	if outcome.Verdict == spec.Accepted && len(have.errors) == 0 {
		g.errors = have.errors
	} else if outcome.Verdict == spec.Rejected && (fill || have.errors != nil) {
		g.errors = mendErrors(have.errors, outcome)
	}

	switch {
	case string(have.stored) == "{}" && (!fill || g.whole.stored == nil):
		g.stored = have.stored
	case outcome.Verdict == spec.Rejected || request.Operation == spec.Delete:
	case have.stored != nil && string(have.stored) != "{}":
		g.stored = jsonval.Encode(mendStored(jsonval.Object(have.stored), jsonval.Object(outcome.Stored)))
	case fill:
		g.stored = g.whole.stored
	}

	if g.warnings = have.warnings; (fill || have.warnings != nil) && !cutShort(outcome.Warnings) {
		g.warnings = mendWarnings(have.warnings, outcome)
	}
	return g
}

// cutShort reports whether the server may have stopped sending warnings. Which it then sends is chance.
func cutShort(warnings []string) bool {
	const serverLimit = 4096
	return len(warnings) > 1 && utf8.RuneCountInString(strings.Join(warnings, "")) >= serverLimit
}

// describe words an outcome as a new case would.
func describe(request spec.Request, outcome spec.Outcome) expectation {
	var written format.Case
	_ = source.Decode(source.Node{YAML: casefile.Answer(request, outcome)}, &written) // only the name is amiss
	described := expectation{verdict: outcome.Verdict, errors: expectedErrors(written.Errors), warnings: written.Warnings}
	if written.Stored.Exists() {
		described.stored, _ = written.Stored.JSON() // it was made from JSON
	}
	return described
}

func matchesAny(expected []spec.ExpectedError, cause spec.Cause) bool {
	return slices.ContainsFunc(expected, func(e spec.ExpectedError) bool { return e.Matches(cause) })
}

func mendErrors(have []spec.ExpectedError, outcome spec.Outcome) (mended []spec.ExpectedError) {
	for _, expected := range have {
		if slices.ContainsFunc(outcome.Errors, expected.Matches) {
			mended = append(mended, expected)
		}
	}
	outcome.Errors = slices.DeleteFunc(slices.Clone(outcome.Errors), func(cause spec.Cause) bool { return matchesAny(mended, cause) })
	return append(mended, describe(spec.Request{}, outcome).errors...)
}

func mendWarnings(have []string, outcome spec.Outcome) []string {
	if warningsHold(have, outcome) {
		return have
	}
	// The longest substring chooses first, since it has the least choice.
	unmet := slices.SortedStableFunc(slices.Values(have), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	outcome.Warnings = slices.Clone(outcome.Warnings)
	mended := append([]string{}, have...)
	for _, text := range unmet {
		if i := slices.IndexFunc(outcome.Warnings, func(warning string) bool { return strings.Contains(warning, text) }); i >= 0 {
			outcome.Warnings = slices.Delete(outcome.Warnings, i, i+1)
		} else {
			i = slices.Index(mended, text)
			mended = slices.Delete(mended, i, i+1)
		}
	}
	return append(mended, describe(spec.Request{}, outcome).warnings...)
}

func warningsHold(have []string, outcome spec.Outcome) bool {
	alone := spec.Suite{Targets: []spec.Target{{}}}
	return alone.Judge(spec.Case{Warnings: append([]string{}, have...)}, map[string]spec.Outcome{"": outcome}, "").Status == spec.StatusPass
}

// mendStored returns the fields that have names, with the values that got has.
func mendStored(have, got any) any {
	if got != nil && len(jsonval.Lacking(jsonval.Encode(have), jsonval.Encode(got))) == 0 {
		return have
	}
	haveFields, haveMap := have.(map[string]any)
	gotFields, gotMap := got.(map[string]any)
	haveItems, _ := have.([]any)
	gotItems, _ := got.([]any)
	switch {
	case haveMap && (gotMap || (got == nil && len(haveFields) > 0 && len(jsonval.Lacking(jsonval.Encode(have), nil)) == 0)):
		mended := map[string]any{}
		for key, value := range haveFields {
			actual, present := gotFields[key]
			if mended[key] = nil; actual != nil || !present {
				mended[key] = mendStored(value, actual)
			}
		}
		return mended
	case len(haveItems) > 0 && len(haveItems) == len(gotItems):
		mended := make([]any, len(haveItems))
		for i := range haveItems {
			if gotItems[i] != nil {
				mended[i] = mendStored(haveItems[i], gotItems[i])
			}
		}
		return mended
	}
	return got
}

// staleKeys returns the keys in which have is not yet the goal, in the order in which they are written.
func (g goal) staleKeys(have expectation) []string {
	same := map[string]bool{
		keyExpect:   have.verdict == g.verdict,
		keyErrors:   (have.errors == nil) == (g.errors == nil) && slices.Equal(have.errors, g.errors),
		keyStored:   sameJSON(have.stored, g.stored),
		keyWarnings: (have.warnings == nil) == (g.warnings == nil) && slices.Equal(have.warnings, g.warnings),
	}
	return slices.DeleteFunc([]string{keyExpect, keyErrors, keyStored, keyWarnings}, func(key string) bool { return same[key] })
}

func sameJSON(a, b json.RawMessage) bool { return len(jsonval.Diff(a, b, nil)) == 0 }

// spellOut gives a value to a key that the goal lacks, since a key that is
// merged in can be overridden, and cannot be removed.
func (g *goal) spellOut(key string) bool {
	switch key {
	case keyErrors:
		g.errors = append([]spec.ExpectedError{}, g.whole.errors...)
	case keyStored:
		g.stored = json.RawMessage("{}")
	case keyWarnings:
		g.warnings = append([]string{}, g.whole.warnings...)
	}
	return g.whole.verdict != ""
}

// value returns a key as decoded JSON, or nil if it is not to be written.
func (e expectation) value(key string) any {
	list := []any{}
	switch {
	case key == keyExpect && e.verdict != "":
		return string(e.verdict)
	case key == keyStored && e.stored != nil:
		return jsonval.Object(e.stored)
	case key == keyErrors && e.errors != nil:
		for _, expected := range e.errors {
			fields := map[string]any{"field": expected.Field, "message": expected.Message, "reason": expected.Reason}
			maps.DeleteFunc(fields, func(_ string, text any) bool { return text == "" })
			list = append(list, fields)
		}
		return list
	case key == keyWarnings && e.warnings != nil:
		for _, warning := range e.warnings {
			list = append(list, warning)
		}
		return list
	}
	return nil
}
