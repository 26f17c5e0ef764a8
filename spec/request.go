package spec

import (
	"cmp"
	"encoding/json"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/subresource"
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
	// MethodApply is a server-side apply. It can also create an object.
	MethodApply Method = "apply"
)

// Request is what a target is asked. Objects are raw JSON, so that absent, null
// and empty stay distinct.
type Request struct {
	// Operation may be empty: Update if there is an old object, else Create. An
	// eviction, a binding and a token are a Create, whose old object is what they are for.
	Operation Operation `json:"operation,omitempty"`
	// Subresource is any that the resource has, such as "status" or "scale".
	Subresource string `json:"subresource,omitempty"`
	// Method may be empty: an update is then sent as the suite says, and a scale as a patch.
	Method Method `json:"method,omitempty"`
	// Manager is the field manager of an apply. The old object belongs to another, so
	// that a conflict is a rejection. Empty means the old object's own manager.
	Manager string `json:"manager,omitempty"`

	// Object is absent from a delete, and OldObject from a create.
	Object    json.RawMessage `json:"object,omitempty"`
	OldObject json.RawMessage `json:"oldObject,omitempty"`
	// Patch is a JSON merge patch or a JSON Patch that turns OldObject into Object. An update
	// needs only one of Object and Patch. [MethodPatch] sends it as it is, and so can remove a default.
	//
	// A subresource that has a kind of its own takes no Object, and Patch applies to that
	// kind: {"spec":{"replicas":4}} for a Scale.
	Patch json.RawMessage `json:"patch,omitempty"`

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
	if r.OldObject != nil && subresource.Of(r.Subresource).Operation != subresource.Create {
		return cmp.Or(r.Operation, Update)
	}
	return cmp.Or(r.Operation, Create)
}

// head returns the kind and the name of what the request is about.
func (r Request) head() jsonval.Head { return jsonval.HeadOf(firstPresent(r.Object, r.OldObject)) }

// sendsOwnKind reports whether the request sends such as a Scale, and not the object.
func (r Request) sendsOwnKind() bool { return subresource.Of(r.Subresource).HasOwnKind() }

// method returns how the request is sent where the suite's method is byDefault. It is
// empty for a replace that the request did not ask for, and for what is no update.
func (r Request) method(byDefault Method) Method {
	switch {
	case r.Method != "" || r.Effect() != Update:
		return r.Method
	case r.Subresource == subresource.Scale:
		return MethodPatch
	case byDefault == MethodApply && r.Legacy && r.Manager == "":
		return MethodPatch // a legacy object has no manager, so an apply could remove nothing from it
	case byDefault == MethodReplace:
		return ""
	}
	return byDefault
}

// complete returns the request with its defaults, and the suite's, filled in. An update
// of the object itself then has an Object if one can be made, and a Patch only if it sends one.
func (r Request) complete(suite *Suite) Request {
	r.Operation, r.Method = r.Effect(), r.method(suite.Method)
	r.FieldValidation = cmp.Or(r.FieldValidation, suite.FieldValidation, "Strict")
	if r.Operation != Update || r.sendsOwnKind() {
		return r
	}

	r.Object = r.patched()
	switch {
	case r.Object == nil:
	case r.Method != MethodPatch:
		r.Patch = nil
	case r.Patch == nil:
		r.Patch = jsonval.Encode(jsonval.PatchBetween(asAuthored(r.OldObject), asAuthored(r.Object)))
	}
	return r
}

// patched returns Object, or else what Patch makes of the old object. It is nil if that does not apply.
func (r Request) patched() json.RawMessage {
	if r.Object != nil || r.Patch == nil {
		return r.Object
	}

	object, _ := jsonval.ApplyPatch(r.OldObject, r.Patch) // it may need a default that only the stored object has
	return object
}

// asAuthored returns an object less the metadata that an export has from its server.
func asAuthored(raw json.RawMessage) jsonval.Map {
	object := jsonval.Object(raw)
	for _, key := range jsonval.GeneratedMetadata {
		object = jsonval.Remove(object, jsonval.Keys("metadata", key))
	}
	return object
}

// sent returns the object that the server works from, as far as the request alone tells.
func (r Request) sent() []byte {
	if r.sendsOwnKind() {
		return r.Patch
	}

	object, old := r.patched(), jsonval.Object(r.OldObject)
	switch {
	case old == nil:
		return object
	case object == nil:
		return r.OldObject
	case r.Manager != "":
		object, _ = jsonval.Merge(r.OldObject, object) // the other manager's fields stay
	}

	// Of a status write, the server takes only the status.
	if r.Subresource == subresource.Status {
		old["status"] = jsonval.Object(object)["status"]
		return jsonval.Encode(old)
	}
	return object
}
