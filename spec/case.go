package spec

import "encoding/json"

// Case is one request and what must come of it.
type Case struct {
	Position
	Name, Note string
	Request    Request
	// Expect is the verdict that every target must give. With none, targets are
	// only compared with the baseline; [Load] allows that only with [AllowUnanswered].
	Expect Verdict
	// Errors lists all the causes of a rejection. Nil means that they are not checked.
	Errors []ExpectedError
	// Stored holds fields that the accepted object must have; a null must be absent.
	Stored json.RawMessage
	// Warnings holds a substring of each warning. Nil means that they are not checked.
	Warnings []string
}

// Operation is what a request does.
type Operation string

// The operations.
const (
	Create Operation = "CREATE"
	Update Operation = "UPDATE"
	Delete Operation = "DELETE"
)

// Request is what a target is asked. Objects are raw JSON, so that absent, null
// and empty stay distinct.
type Request struct {
	// Operation may be empty: Update if there is an old object, else Create.
	Operation Operation `json:"operation,omitempty"`
	// Subresource is "status" or empty.
	Subresource string `json:"subresource,omitempty"`
	// Object is absent from a delete, and OldObject from a create.
	Object    json.RawMessage `json:"object,omitempty"`
	OldObject json.RawMessage `json:"oldObject,omitempty"`
	// Legacy stores the old object without judging it.
	Legacy bool `json:"legacy,omitempty"`
	// Given are other objects that exist during this request only.
	Given []json.RawMessage `json:"given,omitempty"`
	// User makes the request. Nil means an administrator.
	User *User `json:"user,omitempty"`
	// FieldValidation is Strict, Warn or Ignore. Empty means the suite's.
	FieldValidation string `json:"fieldValidation,omitempty"`
}

// User is a requester.
type User struct {
	Name   string   `json:"name"`
	Groups []string `json:"groups,omitempty"`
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
