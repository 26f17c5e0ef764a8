package casefile

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// Expectation is what a case says of its answer. A zero field is a key that is not
// written, and checks nothing. An empty list is written, and says that there is none.
type Expectation struct {
	Verdict  spec.Verdict
	Layer    spec.Layer
	Errors   []spec.ExpectedError
	Stored   jsonval.Map
	Warnings []string
}

const (
	keyExpect   = "expect"
	keyLayer    = "layer"
	keyErrors   = "errors"
	keyStored   = "stored"
	keyWarnings = "warnings"
)

// expectationKeys are in the order in which they are written.
var expectationKeys = []string{keyExpect, keyLayer, keyErrors, keyStored, keyWarnings}

// ExpectationOf returns all that a case can say of an outcome, but for its layer, which few cases need.
func ExpectationOf(request spec.Request, outcome spec.Outcome) Expectation {
	e := Expectation{Verdict: outcome.Verdict, Warnings: ExpectedWarnings(outcome.Warnings)}

	if outcome.Verdict == spec.Rejected {
		e.Errors = ExpectedErrors(outcome.Errors)
	}
	if outcome.Verdict == spec.Accepted && request.Object != nil && outcome.Stored != nil {
		e.Stored = changedFields(jsonval.Object(request.Object), jsonval.Object(outcome.Stored))
	}

	return e
}

// framing is what the server puts before a rule's own words. It varies by version and by mechanism.
var framing = regexp.MustCompile(`^(?:Invalid value: (?:(?:"(?:[^"\\]|\\.)*"|-?[\d.]+|true|false|null): )?|` +
	`Validation failed for ValidatingAdmissionPolicy '[^']*' with binding '[^']*': )`)

// ExpectedErrors returns the errors that a case lists for causes, in order and each once. A crash cannot be listed.
func ExpectedErrors(causes []spec.Cause) []spec.ExpectedError {
	var worded []spec.Cause
	for _, cause := range causes {
		message := cmp.Or(framing.ReplaceAllString(cause.Message, ""), cause.Message)
		if !cause.Crashed && (cause.Field != "" || message != "") {
			worded = append(worded, spec.Cause{Field: cause.Field, Message: message})
		}
	}
	slices.SortFunc(worded, func(a, b spec.Cause) int { return cmp.Compare(a.String(), b.String()) })

	var expected []spec.ExpectedError
	for _, cause := range slices.Compact(worded) {
		expected = append(expected, spec.ExpectedError{Field: cause.Field, Message: cause.Message})
	}
	return expected
}

// ExpectedWarnings returns what a case lists for warnings, in order.
func ExpectedWarnings(warnings []string) []string {
	var expected []string
	for _, warning := range slices.Sorted(slices.Values(warnings)) {
		expected = append(expected, framing.ReplaceAllString(warning, ""))
	}
	return expected
}

// steady leaves out of the messages what the next answer may have otherwise, such as an address.
func (e Expectation) steady() Expectation {
	part := func(message string) string {
		parts := wording.Steady(message)
		if len(parts) == 1 {
			return message
		}
		return strings.Trim(wording.Longest(parts), " :,")
	}

	for i := range e.Errors {
		e.Errors[i].Message = part(e.Errors[i].Message)
	}
	for i := range e.Warnings {
		e.Warnings[i] = part(e.Warnings[i])
	}
	return e
}

// changedFields returns what defaulting and mutation changed, or nil if they changed nothing.
func changedFields(sent, stored jsonval.Map) jsonval.Map {
	changed, _ := jsonval.MergePatchBetween(sent, stored) // under stored, null stands for null or absent

	// The rest of the metadata is the server's own doing.
	metadata, _ := changed["metadata"].(jsonval.Map)
	maps.DeleteFunc(metadata, func(key string, _ jsonval.Value) bool {
		return key != "labels" && key != "annotations" && key != "finalizers"
	})
	if len(metadata) == 0 {
		delete(changed, "metadata")
	}

	if len(changed) == 0 {
		return nil
	}
	return changed
}

// value returns the value of one of the expectationKeys, or Absent if it is not written.
func (e Expectation) value(key string) jsonval.Value {
	switch {
	case key == keyExpect && e.Verdict != "":
		return string(e.Verdict)
	case key == keyLayer && e.Layer != "":
		return string(e.Layer)
	case key == keyErrors && e.Errors != nil:
		return lists.Map(e.Errors, errorValue)
	case key == keyStored && e.Stored != nil:
		return e.Stored
	case key == keyWarnings && e.Warnings != nil:
		return jsonval.Values(e.Warnings)
	}
	return jsonval.Absent
}

func errorValue(expected spec.ExpectedError) jsonval.Value {
	fields := jsonval.Map{"field": expected.Field, "message": expected.Message, "reason": expected.Reason}
	maps.DeleteFunc(fields, func(_ string, text jsonval.Value) bool { return text == "" })
	return fields
}

// keysThatDiffer returns the keys that must change for e to become other.
func (e Expectation) keysThatDiffer(other Expectation) []string {
	return lists.Filter(expectationKeys, func(key string) bool {
		return !jsonval.Equivalent(e.value(key), other.value(key))
	})
}
