// Package probe is a request in the form in which it is varied and shrunk.
package probe

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// Probe is a request. With no Old it is a create, and with no Object a delete.
type Probe struct {
	Kind           *shape.Kind
	Old, Object    jsonval.Map
	Status, Legacy bool
	Given          []jsonval.Map
	User           *spec.User
	// FieldValidation is a seed's own.
	FieldValidation string
	// Change is how the probe was made, if by one change.
	Change Change
}

// Change is a value that was put into an object.
type Change struct {
	Node *shape.Node
	Path jsonval.Path
	// From is the object before.
	From jsonval.Map
	// Notable says that the value may matter to other requests, even if nothing comes of it here.
	Notable bool
}

// Answered is a probe with what the targets made of it.
type Answered struct {
	Probe
	Result spec.Result
	// Outcomes holds the baseline's first.
	Outcomes []spec.Outcome
}

// Complete reports whether every target gave a verdict.
func (a Answered) Complete() bool { return a.Result.Status != spec.StatusError }

// Malformed reports whether the baseline's schema stopped the request.
func (a Answered) Malformed() bool {
	return a.Outcomes[0].Layer == spec.LayerSchema || a.Outcomes[0].Layer == spec.LayerDecode
}

// Split reports whether the verdicts differ.
func (a Answered) Split() bool {
	return slices.ContainsFunc(a.Outcomes, func(o spec.Outcome) bool { return o.Verdict != a.Outcomes[0].Verdict })
}

// From returns a request as a probe.
func From(world *shape.World, request spec.Request) Probe {
	p := Probe{
		Old: jsonval.Object(request.OldObject), Object: jsonval.Object(request.Object), Status: request.Subresource != "",
		Legacy: request.Legacy, User: request.User, FieldValidation: request.FieldValidation,
	}
	if p.Object != nil {
		p.Kind = world.KindOf(request.Object)
	} else {
		p.Kind = world.KindOf(request.OldObject)
	}
	for _, given := range request.Given {
		p.Given = append(p.Given, jsonval.Object(given))
	}
	return p
}

// Request returns the probe as targets take it.
func (p Probe) Request() spec.Request {
	request := spec.Request{Operation: p.Operation(), Object: Encode(p.Object), OldObject: Encode(p.Old), Legacy: p.Legacy, User: p.User, FieldValidation: p.FieldValidation}
	if p.Status {
		request.Subresource = "status"
	}
	for _, given := range p.Given {
		request.Given = append(request.Given, Encode(given))
	}
	return request
}

// Encode returns an object as JSON, or nil for none.
func Encode(object jsonval.Map) json.RawMessage {
	if object == nil {
		return nil
	}
	return jsonval.Encode(object)
}

// Operation returns what the probe does.
func (p Probe) Operation() spec.Operation {
	switch {
	case p.Old == nil:
		return spec.Create
	case p.Object == nil:
		return spec.Delete
	}
	return spec.Update
}

// Subject returns the new object, or else the one that is deleted.
func (p Probe) Subject() jsonval.Map {
	if p.Object != nil {
		return p.Object
	}
	return p.Old
}

// Sort names the sort of request, such as "legacy status write". It is empty for a plain create.
func (p Probe) Sort() string {
	var words []string
	add := func(word string, applies bool) {
		if applies {
			words = append(words, word)
		}
	}
	add("legacy", p.Legacy)
	add("status write", p.Status)
	add("update", p.Operation() == spec.Update && !p.Status)
	add("delete", p.Operation() == spec.Delete)
	add("by another user", p.User != nil)
	add("with given objects", len(p.Given) > 0)
	return strings.Join(words, " ")
}

// As returns a request with other objects, by the same user and among the same given objects.
func (p Probe) As(old, object jsonval.Map) Probe {
	p.Old, p.Object, p.Status, p.Legacy = old, object, false, false
	return p
}

// Both returns the probe with a value set in each object that it has.
func (p Probe) Both(path jsonval.Path, value jsonval.Value) Probe {
	if p.Old != nil {
		p.Old = jsonval.Set(p.Old, path, value)
	}
	if p.Object != nil {
		p.Object = jsonval.Set(p.Object, path, value)
	}
	return p
}
