package probe

import (
	"encoding/json"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// This file turns what a request sends into the two objects of a probe, and back.

var replicasPath = jsonval.Keys("spec", "replicas")

// WritesStatus reports whether the request is to the status subresource.
func (p Probe) WritesStatus() bool { return p.Subresource == subresource.Status }

// AsScale returns a scale of old. The kind must have [shape.Kind.Replicas].
func (p Probe) AsScale(old jsonval.Map, replicas jsonval.Value) Probe {
	p = p.AsUpdate(old, jsonval.Set(old, p.Kind.Replicas, replicas))
	p.Subresource = subresource.Scale
	return p
}

// withPatch takes in a case's own patch. The probe keeps it only if its objects cannot say the same.
func (p Probe) withPatch(patch json.RawMessage) Probe {
	if p.Object == nil && (patch != nil || p.Subresource != "") {
		p.Object = p.Old
	}

	written := jsonval.ValueOf(patch)
	if p.Subresource == subresource.Scale && p.Kind.Replicas != nil {
		p.Object = jsonval.Set(p.Old, p.Kind.Replicas, jsonval.Get(written, replicasPath))
	}

	if patch != nil && !jsonval.Equal(written, p.impliedPatch()) {
		p.Patch = patch
	}
	return p
}

// impliedPatch returns the patch that the two objects stand for, or Absent if they stand for none.
func (p Probe) impliedPatch() jsonval.Value {
	switch {
	case !subresource.Of(p.Subresource).HasOwnKind():
		return jsonval.PatchBetween(p.Old, p.Object)
	case p.Subresource == subresource.Scale && p.Kind.Replicas != nil:
		return jsonval.Set(jsonval.Map{}, replicasPath, jsonval.Get(p.Object, p.Kind.Replicas))
	}
	return jsonval.Absent
}

// fillSent gives a request the probe's patch, where it needs one.
func (p Probe) fillSent(request *spec.Request) {
	if subresource.Of(p.Subresource).HasOwnKind() {
		request.Operation, request.Object, request.Patch = "", nil, p.Patch
		request.Operation = request.Effect()
		if p.Patch == nil {
			request.Patch = jsonval.Encode(p.impliedPatch())
		}
		return
	}
	if p.Patch == nil {
		return
	}

	// A case's own patch holds only until a change of the objects outdates it.
	patched, err := jsonval.ApplyPatch(request.OldObject, p.Patch)
	switch {
	case err == nil && jsonval.Equal(jsonval.Object(patched), p.Object):
		request.Patch = p.Patch
	case err != nil && jsonval.Equal(p.Old, p.Object):
		request.Object, request.Patch = nil, p.Patch
	}
}
