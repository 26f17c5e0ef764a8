package variant

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// KindsOf returns the kinds of the objects in a request, the given ones too.
func KindsOf(request spec.Request) []string {
	var kinds []string
	for _, object := range append([]json.RawMessage{request.Object, request.OldObject}, request.Given...) {
		if object != nil {
			kinds = append(kinds, jsonval.HeadOf(object).Kind)
		}
	}
	return lists.Distinct(kinds)
}

// manifests returns what admission needs of the target, as the edit leaves it.
func (b *Base) manifests(edit Edit) []manifest.Object {
	objects, leftOut := b.crds(edit)
	objects = append(objects, b.policies(edit, leftOut)...)

	for i, object := range objects {
		if edit.replaces(object) {
			objects[i] = *edit.Replace
		}
	}

	for _, registration := range b.Bundle.MutatingWebhooks {
		objects = append(objects, registration.Object)
	}
	if !edit.SkipValidation {
		for _, registration := range b.Bundle.ValidatingWebhooks {
			objects = append(objects, registration.Object)
		}
	}

	return slices.Concat(objects, b.Bundle.Data, b.Bundle.Siblings, b.Bundle.Certificates)
}

func (e Edit) replaces(object manifest.Object) bool {
	return e.Replace != nil && e.Replace.Kind == object.Kind && e.Replace.Name == object.Name
}

// crds returns the CRDs that the variant needs, and the resources of the others.
func (b *Base) crds(edit Edit) (needed []manifest.Object, leftOut []schema.GroupResource) {
	kinds := slices.Clone(edit.Kinds)
	for _, param := range b.Bundle.ParamKinds() {
		kinds = append(kinds, param.Kind)
	}
	for _, object := range b.Bundle.Data {
		kinds = append(kinds, object.Kind)
	}

	// A webhook that starts with the server may watch any kind there.
	mayWatch := b.Target.Webhook != nil && b.Target.Webhook.Handler == nil && b.shared == nil

	for _, crd := range b.Bundle.CRDs {
		group, names := crd.Value.Spec.Group, crd.Value.Spec.Names
		if mayWatch || slices.Contains(kinds, names.Kind) || edit.replaces(crd.Object) || manifest.Converts(crd.Value) {
			needed = append(needed, crd.Object)
		} else {
			leftOut = append(leftOut, schema.GroupResource{Group: group, Resource: names.Plural})
		}
	}
	return needed, leftOut
}

// policies returns the policies that the variant needs, with their bindings.
func (b *Base) policies(edit Edit, leftOut []schema.GroupResource) []manifest.Object {
	isServed := func(scope spec.Scope) bool {
		plural, _ := scope.Split()
		return !slices.Contains(leftOut, schema.GroupResource{Group: scope.Group, Resource: plural})
	}

	var needed []manifest.Object
	for _, policy := range b.Bundle.AllPolicies() {
		if edit.SkipValidation && policy.Enforcer == spec.ValidatingPolicy {
			continue
		}
		if !edit.replaces(policy.Object) && !slices.ContainsFunc(b.Scopes(policy), isServed) {
			continue
		}

		needed = append(needed, policy.Object)
		for _, binding := range policy.Bindings {
			needed = append(needed, binding.Object)
		}
	}
	return needed
}

// webhookChangesObjects reports whether the webhook mutates or converts.
func (b *Base) webhookChangesObjects() bool {
	for _, crd := range b.Bundle.CRDs {
		if manifest.Converts(crd.Value) {
			return true
		}
	}
	return len(b.Bundle.MutatingWebhooks) > 0
}

// placeholder stands in where an edit leaves nothing, since a target needs some manifest.
const placeholder = `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"unhook-variant"}}`

// asList returns the objects as one manifest.
func asList(objects []manifest.Object) []byte {
	items := lists.Map(objects, func(object manifest.Object) json.RawMessage { return object.JSON })
	if len(items) == 0 {
		items = []json.RawMessage{json.RawMessage(placeholder)}
	}
	return jsonval.Encode(jsonval.Map{"apiVersion": "v1", "kind": "List", "items": items})
}
