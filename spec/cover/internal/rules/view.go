package rules

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// View is one case as one target saw it.
type View struct {
	// Index is the case's place in the suite.
	Index   int
	Case    *spec.Case
	Outcome spec.Outcome
	GVK     schema.GroupVersionKind
	// Resource is zero for a built-in kind.
	Resource manifest.Resource
	// Object and Old are what validation saw: defaulted and mutated. They are nil
	// where there is none, and not mutated where the schema refused them.
	Object, Old map[string]any
	// Sent are the objects of the request, as they are written.
	Sent []map[string]any
	// Doubtful says that the request has a number such as 8.0, which a rule may see as
	// a float or as an integer, by what has encoded it on the way. No screen rules it out.
	Doubtful bool
}

// NewView returns the view of a case. object and old are as admission leaves them.
func NewView(index int, c *spec.Case, outcome spec.Outcome, resources []manifest.Resource, object, old json.RawMessage) *View {
	v := &View{Index: index, Case: c, Outcome: outcome, Object: decode(object), Old: decode(old)}
	for _, raw := range []json.RawMessage{c.Request.OldObject, c.Request.Object} {
		if raw != nil {
			head := jsonval.HeadOf(raw)
			v.GVK, v.Sent = schema.FromAPIVersionAndKind(head.APIVersion, head.Kind), append(v.Sent, decode(raw))
		}
	}
	v.Doubtful = slices.ContainsFunc(v.Sent, func(object map[string]any) bool { return hasWholeFloat(object) })
	v.Resource, _ = manifest.Find(resources, v.GVK)
	// An outcome hides the random part of a generated name, which rules do see.
	if head := jsonval.HeadOf(c.Request.Object); head.Name == "" && head.GenerateName != "" {
		if metadata, ok := v.Object["metadata"].(map[string]any); ok {
			metadata["name"] = head.GenerateName[:min(len(head.GenerateName), 58)] + "bcdfg"
		}
	}
	return v
}

// ApplyDefaults prunes and defaults the objects of custom kinds, as the server does
// whenever it decodes one, even one that was stored before any rule.
func ApplyDefaults(bundle *manifest.Bundle, views []*View) {
	for _, crd := range bundle.CRDs {
		for _, version := range crd.Value.Spec.Versions {
			if version.Schema == nil {
				continue
			}
			s, err := structural(version.Schema.OpenAPIV3Schema)
			gvk := schema.GroupVersionKind{Group: crd.Value.Spec.Group, Version: version.Name, Kind: crd.Value.Spec.Names.Kind}
			for _, v := range views {
				for _, object := range []map[string]any{v.Object, v.Old} {
					if err == nil && v.GVK == gvk && object != nil { // the engine has taken the schema
						pruning.Prune(object, s, true)
						defaulting.PruneNonNullableNullsWithoutDefaults(object, s)
						defaulting.Default(object, s)
					}
				}
			}
		}
	}
}

func hasWholeFloat(value any) bool {
	switch value := value.(type) {
	case float64:
		return value == math.Trunc(value)
	case []any:
		return slices.ContainsFunc(value, hasWholeFloat)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), hasWholeFloat)
	}
	return false
}

func decode(raw json.RawMessage) (object map[string]any) {
	_ = utiljson.Unmarshal(raw, &object) // what is absent stays nil
	return object
}

// generated are the fields of metadata that a view lacks, since the server makes them up.
var generated = jsonval.GeneratedMetadata

// passed reports whether the case got past the schema.
func (v *View) passed() bool {
	return v.Outcome.Layer != spec.LayerDecode && v.Outcome.Layer != spec.LayerSchema
}

// says reports whether the outcome has text in an error or a warning.
func (v *View) says(text string) bool {
	has := func(said string) bool { return strings.Contains(said, text) }
	return has(v.Outcome.Message) || slices.ContainsFunc(v.Outcome.Warnings, has) ||
		slices.ContainsFunc(v.Outcome.Errors, func(cause spec.Cause) bool { return has(cause.String()) })
}

// within reports whether the request may be in one of the scopes. An update's
// old object was created first, so the operation counts only if exactly is set.
func (v *View) within(scopes []spec.Scope, exactly bool) bool {
	request := v.Case.Request
	operation := cmp.Or(request.Operation, spec.Create)
	if request.Operation == "" && request.OldObject != nil {
		operation = spec.Update
	}
	return slices.ContainsFunc(scopes, func(scope spec.Scope) bool {
		resource, subresource, _ := strings.Cut(scope.Resource, "/")
		return (scope.Group == "*" || scope.Group == v.GVK.Group) && (!v.Resource.Custom || resource == v.Resource.Resource) &&
			(!exactly || (scope.Operation == operation && (subresource == "*" || subresource == request.Subresource)))
	})
}
