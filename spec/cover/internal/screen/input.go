// Package screen works out, with the API server's own libraries, which cases a change to a rule could alter.
//
// A screen only chooses the cases to ask about: the engine's answer is the evidence. So
// a screen may let through a case that the change leaves alone, at the cost of a request.
// It must never rule out one that the change alters, or the change would seem to survive.
//
// Screens remember what they have worked out, and are not safe for concurrent use.
package screen

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/crdschema/crdcel"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// Func picks out cases.
type Func func(*CaseInput) bool

// CaseInput is what the rules of one target saw of one case.
type CaseInput struct {
	// Index is the case's place in the suite.
	Index int
	Case  *spec.Case
	// HasWholeFloat says that the request has a number such as 8.0. A rule may see that as a float
	// or as an integer, by what has encoded it on the way, so no screen of CEL rules the case out.
	HasWholeFloat bool
	// Unseen says that the server made the object that was judged, in a way that no answer shows or that a
	// change may alter: from a Scale, by an apply, or by a patch that the schema refused. No screen holds of it.
	Unseen bool

	// outcome is the target's, with nothing weakened.
	outcome spec.Outcome
	kind    schema.GroupVersionKind
	// resource is zero for a built-in kind.
	resource manifest.Resource
	// object and old are what validation saw: defaulted and mutated. They are nil where
	// there is none, and not mutated where the schema refused them.
	object, old unstructured
	// sent are the objects of the request, as they are written.
	sent []unstructured
}

// unstructured is an object as the server holds it, with its numbers as int64 and float64.
type unstructured = map[string]any

// Observation is what a target made of a case.
type Observation struct {
	Outcome spec.Outcome
	// Object and Old are the request's objects, as mutation left them.
	Object, Old json.RawMessage
	// Method is how the request was sent, if it is an update.
	Method spec.Method
}

// Inputs returns the input of each case, from a target's manifests and one observation for each case.
func Inputs(bundle *manifest.Bundle, cases []spec.Case, observations []Observation) []*CaseInput {
	resources := bundle.Resources()

	inputs := make([]*CaseInput, len(cases))
	for i, seen := range observations {
		in := &CaseInput{Index: i, Case: &cases[i], outcome: seen.Outcome}
		in.object, in.old = decode(seen.Object), decode(seen.Old)
		in.readRequest()
		in.Unseen = isUnseen(in.Case.Request, seen)
		in.resource, _ = manifest.Find(resources, in.kind)
		inputs[i] = in
	}

	for _, crd := range bundle.CRDs {
		for _, root := range crdschema.Roots(crd.Value) {
			applyDefaults(FieldOf(crd.Value, root), inputs)
		}
	}
	return inputs
}

func isUnseen(request spec.Request, seen Observation) bool {
	switch {
	case subresource.Of(request.Subresource).HasOwnKind():
		return true
	case request.Effect() != spec.Update:
		return request.Method == spec.MethodApply && !seen.Outcome.Layer.ReachedRules()
	case seen.Method == spec.MethodPatch:
		return !seen.Outcome.Layer.ReachedRules() || request.Object == nil
	}
	return seen.Method == spec.MethodApply
}

func (in *CaseInput) readRequest() {
	request := in.Case.Request
	for _, raw := range []json.RawMessage{request.OldObject, request.Object} {
		if raw == nil {
			continue
		}

		head, object := jsonval.HeadOf(raw), decode(raw)
		in.kind = schema.FromAPIVersionAndKind(head.APIVersion, head.Kind)
		in.sent = append(in.sent, object)
		in.HasWholeFloat = in.HasWholeFloat || hasWholeFloat(object)
	}

	// An outcome hides the random part of a generated name, which rules do see.
	head := jsonval.HeadOf(request.Object)
	metadata, hasMetadata := in.object["metadata"].(unstructured)
	if hasMetadata && head.Name == "" && head.GenerateName != "" {
		const randomPart = "bcdfg"
		metadata["name"] = head.GenerateName[:min(len(head.GenerateName), names.MaxGeneratedNameLength)] + randomPart
	}
}

// applyDefaults prunes and defaults the objects of a kind, as the server does
// whenever it decodes one, even one that was stored before any rule.
func applyDefaults(root Field, inputs []*CaseInput) {
	structural, err := crdcel.Structural(root.Node.Schema)
	if err != nil {
		return // no engine takes such a schema
	}

	for _, in := range inputs {
		for _, object := range []unstructured{in.object, in.old} {
			if in.kind == root.kind && object != nil {
				pruning.Prune(object, structural, true)
				defaulting.PruneNonNullableNullsWithoutDefaults(object, structural)
				defaulting.Default(object, structural)
			}
		}
	}
}

func decode(raw json.RawMessage) unstructured {
	var object unstructured
	_ = utiljson.Unmarshal(raw, &object) // what is absent stays nil
	return object
}

func hasWholeFloat(value any) bool {
	switch value := value.(type) {
	case float64:
		return value == math.Trunc(value)
	case []any:
		return slices.ContainsFunc(value, hasWholeFloat)
	case unstructured:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), hasWholeFloat)
	}
	return false
}

// ChecksStored reports whether the case says what is stored, and so may notice a lost default or mutation.
func ChecksStored(in *CaseInput) bool { return in.Case.Stored != nil }

func (in *CaseInput) passedSchema() bool { return in.outcome.Layer.ReachedRules() }

// mentions reports whether the outcome has a rule's message, in an error or a warning.
func (in *CaseInput) mentions(message string) bool {
	has := func(text string) bool { return strings.Contains(text, message) }

	return has(in.outcome.Message) ||
		slices.ContainsFunc(in.outcome.Warnings, has) ||
		slices.ContainsFunc(in.outcome.Errors, func(cause spec.Cause) bool { return has(cause.String()) })
}

// hasResourceOf reports whether the request may be for a scope's resource.
func (in *CaseInput) hasResourceOf(scope spec.Scope) bool {
	resource, _ := scope.Split()

	return (scope.Group == "*" || scope.Group == in.kind.Group) &&
		(!in.resource.Custom || resource == in.resource.Resource)
}

// isWithin reports whether the request may be in a scope, with its operation and subresource.
func (in *CaseInput) isWithin(scope spec.Scope) bool {
	request := in.Case.Request
	_, subresource := scope.Split()

	return in.hasResourceOf(scope) && scope.Operation == request.Effect() &&
		(subresource == "*" || subresource == request.Subresource)
}
