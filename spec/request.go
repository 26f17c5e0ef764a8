package spec

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/unhook/unhook/internal/jsonval"
)

// Operation is what a request does.
type Operation string

// The operations.
const (
	Create Operation = "CREATE"
	Update Operation = "UPDATE"
	Delete Operation = "DELETE"
)

// Method is how an update is sent.
type Method string

// The methods.
const (
	// MethodReplace puts the whole object, as it is written.
	MethodReplace Method = "replace"
	// MethodPatch sends a patch, which the server applies to the object as it stored it.
	MethodPatch Method = "patch"
	// MethodApply is a server-side apply.
	MethodApply Method = "apply"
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

// Effect returns Operation, or its default if that is empty.
func (r Request) Effect() Operation {
	if r.OldObject != nil {
		return cmp.Or(r.Operation, Update)
	}
	return cmp.Or(r.Operation, Create)
}

// complete returns the request with its defaults, and the suite's, filled in.
func (r Request) complete(suite *Suite) Request {
	r.Operation = r.Effect()
	r.FieldValidation = cmp.Or(r.FieldValidation, suite.FieldValidation, "Strict")
	return r
}

// sent returns the object that the server works from. Of a status write, the server takes only the status.
func (r Request) sent() []byte {
	if r.Subresource == "" {
		return r.Object
	}

	old := jsonval.Object(r.OldObject)
	if old == nil {
		return r.Object
	}

	old["status"] = jsonval.Object(r.Object)["status"]
	return jsonval.Encode(old)
}

// validate says why a complete request cannot be made.
func (r Request) validate() error {
	switch {
	case r.Operation == Create && r.OldObject != nil:
		return errors.New("a CREATE has no old object; remove it, or remove operation")
	case r.Operation != Create && r.OldObject == nil:
		return errors.New("an UPDATE or DELETE needs an old object; " +
			"add oldObject, or `oldPatch: {}` for the base as it is")
	case r.Operation == Delete && r.Object != nil:
		return errors.New("a DELETE has only an old object; remove object and patch")
	case r.Subresource != "" && r.Operation != Update:
		return errors.New("only an UPDATE can write the status; add an old object, or remove subresource")
	case r.Legacy && r.OldObject == nil:
		return errors.New("legacy describes the old object, and there is none; add oldObject or oldPatch")
	}

	return r.validateObjects()
}

func (r Request) validateObjects() error {
	isNamed := func(head jsonval.Head) bool { return head.APIVersion != "" && head.Kind != "" && head.Name != "" }
	namespace := func(head jsonval.Head) string { return cmp.Or(head.Namespace, "default") }
	object, old := jsonval.HeadOf(r.Object), jsonval.HeadOf(r.OldObject)
	isSame := object.Name == old.Name && object.Kind == old.Kind && namespace(object) == namespace(old)

	switch {
	case r.OldObject != nil && !isNamed(old):
		return errors.New("the old object needs apiVersion, kind and metadata.name")
	case r.Operation != Delete && (object.APIVersion == "" || object.Kind == ""):
		return errors.New("the object needs apiVersion and kind")
	case r.Operation == Update && !isSame:
		return errors.New("an UPDATE cannot change the kind, name or namespace; give both objects the same")
	}

	for _, given := range r.Given {
		if !isNamed(jsonval.HeadOf(given)) {
			return errors.New("each given object needs apiVersion, kind and metadata.name")
		}
	}

	return nil
}
