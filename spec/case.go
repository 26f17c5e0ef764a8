package spec

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
)

// Case is one request and what must come of it.
type Case struct {
	Position
	Name, Note string
	// Labels are words by which a run can choose cases.
	Labels  []string
	Request Request
	// Base, if set, is the valid object that the request is a change of. A target that
	// rejects the case is asked about it too, and [Report.NotShown] says if it is invalid.
	Base json.RawMessage

	// Expect is the verdict that every target must give. With none, Errors or Layer imply a
	// rejection and Stored an acceptance; otherwise targets are only compared with
	// the baseline. [Load] allows that only with [AllowUnanswered].
	Expect Verdict
	// Layer is where the baseline must reject the request. Empty means anywhere.
	Layer Layer
	// Errors lists all the causes of a rejection. Nil means that they are not checked.
	Errors []ExpectedError
	// Stored holds fields that the accepted object must have; a null must be absent.
	Stored json.RawMessage
	// Warnings holds a substring of each warning. Nil means that they are not checked.
	Warnings []string

	// Purpose, if set, says that the request must go through, whatever the gaps
	// allow. It ends the sentence "cel would refuse", as "to delete it" does.
	Purpose string
	// Check, if set, is given each target's answer once all have answered. Its
	// error fails the case, whatever the gaps allow.
	Check func(target string, outcome Outcome) error `json:"-"`
}

// verdict returns the verdict that the case expects or implies, if any.
func (c Case) verdict() Verdict {
	switch {
	case c.Expect != "":
		return c.Expect
	case len(c.Errors) > 0, c.Layer != "":
		return Rejected
	case c.expectsStored():
		return Accepted
	}
	return ""
}

func (c Case) expectsStored() bool { return c.Stored != nil && string(c.Stored) != "{}" }

// contradiction says why no answer could be held to the case, and which key is at fault.
func (c Case) contradiction() (key, problem string) {
	switch {
	case slices.Contains(c.Errors, ExpectedError{}):
		return "errors", matchesAnything
	case c.Expect == Accepted && len(c.Errors) > 0:
		return "errors", "an accepted case has no errors; remove them, or expect rejected"
	case c.Expect == Accepted && c.Layer != "":
		return "layer", "no layer rejects an accepted case; remove layer, or expect rejected"
	case c.expectsStored() && (c.verdict() == Rejected || c.Request.Operation == Delete):
		return "stored", "a rejection or a DELETE stores nothing; remove stored"
	}
	return "", ""
}

const matchesAnything = "this error would match anything; give it a field, a message or a reason"

// HasTypo reports whether the server could not decode the case's object, for a
// cause that the case does not mean. A case means a cause if one of its errors has
// the very field or a part of the message: {field: spec} does not mean spec.haet.
// One that lists no errors means any, if its Layer is [LayerDecode].
func (c Case) HasTypo(outcome Outcome) bool {
	if c.Layer == LayerDecode && c.Errors == nil {
		return false
	}

	isUnmeant := func(cause Cause) bool {
		return !slices.ContainsFunc(c.Errors, func(expected ExpectedError) bool {
			return expected.Matches(cause) && (expected.Message != "" || jsonval.At(cause.Field, expected.Field))
		})
	}

	return outcome.Layer == LayerDecode && (len(outcome.Errors) == 0 || slices.ContainsFunc(outcome.Errors, isUnmeant))
}

// ExpectedError matches the causes of a rejection. An empty field matches any.
type ExpectedError struct {
	// Field is this path or one beneath it; [*] stands for any index.
	Field string
	// Message is a substring.
	Message string
	// Reason is the cause's type, such as FieldValueRequired.
	Reason string
}

// Matches reports whether cause is the expected one. A crash never is, though
// the server quotes the rule's message in it.
func (e ExpectedError) Matches(cause Cause) bool {
	return !cause.Crashed && jsonval.Within(cause.Field, e.Field) &&
		cause.says(e.Message) && (e.Reason == "" || e.Reason == cause.Reason)
}

// String returns the error as a case file has it.
func (e ExpectedError) String() string {
	var parts []string
	if e.Field != "" {
		parts = append(parts, "field: "+e.Field)
	}
	if e.Reason != "" {
		parts = append(parts, "reason: "+e.Reason)
	}
	if e.Message != "" {
		parts = append(parts, fmt.Sprintf("message: %q", e.Message))
	}

	return "{" + strings.Join(parts, ", ") + "}"
}
