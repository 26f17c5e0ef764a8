// Package probe is a request in the form in which it is varied and shrunk.
package probe

import (
	"encoding/json"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// Probe is a request whose objects are decoded. Probes share their objects, so none is changed in place.
type Probe struct {
	Kind *shape.Kind
	// Old is nil for a create, and Object for a delete. The Object of a scale is what it would make of the old one.
	Old, Object jsonval.Map
	// Patch is a case's own, where that says more than the two objects do.
	Patch json.RawMessage

	// These are as in [spec.Request].
	Subresource     string
	Method          spec.Method
	Manager         string
	Legacy          bool
	Given           []jsonval.Map
	User            *spec.User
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
	// Group numbers a probe that has many changes, from 1. It then has no node.
	Group int
}

// From returns a request as a probe.
func From(world *shape.World, request spec.Request) Probe {
	p := Probe{
		Old:             jsonval.Object(request.OldObject),
		Object:          jsonval.Object(request.Object),
		Subresource:     request.Subresource,
		Method:          request.Method,
		Manager:         request.Manager,
		Legacy:          request.Legacy,
		User:            request.User,
		FieldValidation: request.FieldValidation,
	}
	for _, given := range request.Given {
		p.Given = append(p.Given, jsonval.Object(given))
	}

	if p.Object != nil {
		p.Kind = world.KindOf(request.Object)
	} else {
		p.Kind = world.KindOf(request.OldObject)
	}

	return p.withPatch(request.Patch)
}

// Request returns the probe as targets take it.
func (p Probe) Request() spec.Request {
	request := spec.Request{
		Operation:       p.Operation(),
		Subresource:     p.Subresource,
		Method:          p.Method,
		Manager:         p.Manager,
		Object:          Encode(p.Object),
		OldObject:       Encode(p.Old),
		Legacy:          p.Legacy,
		User:            p.User,
		FieldValidation: p.FieldValidation,
	}
	for _, given := range p.Given {
		request.Given = append(request.Given, Encode(given))
	}

	p.fillSent(&request)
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
	add("status write", p.WritesStatus())
	add(p.Subresource, p.Subresource != "" && !p.WritesStatus())
	add("update", p.Operation() == spec.Update && p.Subresource == "")
	add("delete", p.Operation() == spec.Delete)
	add("by "+string(p.Method), p.Method != "")
	add("from another manager", p.Manager != "")
	add("by another user", p.User != nil)
	add("with given objects", len(p.Given) > 0)

	return strings.Join(words, " ")
}

// AsUpdate returns a plain update, by the same user and among the same given objects.
func (p Probe) AsUpdate(old, object jsonval.Map) Probe {
	p.Old, p.Object, p.Patch, p.Legacy = old, object, nil, false
	p.Subresource, p.Method, p.Manager = "", "", ""
	return p
}

// AsCreate is as [Probe.AsUpdate], for a create.
func (p Probe) AsCreate(object jsonval.Map) Probe { return p.AsUpdate(nil, object) }

// AsDelete is as [Probe.AsUpdate], for a delete.
func (p Probe) AsDelete(old jsonval.Map) Probe { return p.AsUpdate(old, nil) }

// SetInBoth returns the probe with a value set in each object that it has.
func (p Probe) SetInBoth(path jsonval.Path, value jsonval.Value) Probe {
	if p.Old != nil {
		p.Old = jsonval.Set(p.Old, path, value)
	}
	if p.Object != nil {
		p.Object = jsonval.Set(p.Object, path, value)
	}
	return p
}
