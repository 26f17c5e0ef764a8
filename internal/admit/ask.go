// Package admit turns a request into API calls, and the answer into an outcome.
// Both engines use it, so that they can differ only in the server that answers.
package admit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Stage is an engine's server, for the length of one request.
type Stage interface {
	// Resolve finds the resource of a kind. given says that it is wanted for a given object.
	Resolve(ctx context.Context, kind schema.GroupVersionKind, given bool) (manifest.Resource, error)
	// EnsureNamespace creates a namespace if it is missing.
	EnsureNamespace(ctx context.Context, name string) error
	// Store writes an object past admission, until the request is over, and
	// returns its resourceVersion.
	Store(ctx context.Context, object Object) (string, error)
	// Give makes an object exist, for policies and webhooks to see, until the request is over.
	Give(ctx context.Context, object Object) error
	// Send makes a call.
	Send(ctx context.Context, call Call) (Response, error)
}

// Object is an object and its address.
type Object struct {
	Resource manifest.Resource
	// Namespace is empty if the resource has none.
	Namespace, Name string
	JSON            json.RawMessage
}

// Asker makes requests of one target.
type Asker struct {
	rules ruleIndex
	// relay is nil if the target registers no webhook.
	relay *webhook.Relay
}

// NewAsker returns an Asker for a target's manifests.
func NewAsker(bundle *manifest.Bundle, relay *webhook.Relay) *Asker {
	if len(bundle.Hooks()) == 0 {
		relay = nil
	}
	return &Asker{rules: indexRules(bundle), relay: relay}
}

// failure is an error outcome, on its way up as an error.
type failure struct {
	fault   spec.Fault
	message string
}

func (f failure) Error() string { return f.message }

// CaseError marks err as the fault of the case, not of the server.
func CaseError(err error) error { return failure{spec.FaultCase, err.Error()} }

// Errored returns the outcome of a request that could not be made.
func Errored(err error) spec.Outcome {
	fault := spec.FaultServer
	if known, ok := errors.AsType[failure](err); ok {
		fault = known.fault
	}
	return spec.Outcome{Verdict: spec.Errored, Fault: fault, Message: err.Error()}
}

// Ask stores what the request needs, and makes it as a dry run.
func (a *Asker) Ask(ctx context.Context, stage Stage, request spec.Request) spec.Outcome {
	call, err := a.Prepare(ctx, stage, request)
	if err != nil {
		return Errored(err)
	}
	return a.Send(ctx, stage, call)
}

// Prepare stores what the request needs, and returns the call under test.
func (a *Asker) Prepare(ctx context.Context, stage Stage, request spec.Request) (call Call, err error) {
	if err := a.Give(ctx, stage, request.Given...); err != nil {
		return call, err
	}
	call = Call{Operation: request.Operation, Subresource: request.Subresource, User: request.User, FieldValidation: cmp.Or(request.FieldValidation, "Strict")}
	if call.Operation == "" {
		if call.Operation = spec.Create; request.OldObject != nil {
			call.Operation = spec.Update
		}
	}
	var version string
	if request.OldObject != nil {
		if call.Object, err = locate(ctx, stage, request.OldObject, false); err != nil {
			return call, err
		}
		if call.Object, version, err = a.storeOld(ctx, stage, call.Object, request.Legacy, call.FieldValidation); err != nil {
			return call, err
		}
	}
	if call.Operation == spec.Delete {
		return call, nil
	}
	stored := call.Object.JSON
	if call.Object, err = locate(ctx, stage, request.Object, false); err != nil {
		return call, err
	}
	if call.Subresource != "" && !call.Object.Resource.Status {
		return call, CaseError(fmt.Errorf("%s has no status subresource; add it to the CRD, or remove subresource from the case", call.Object.Resource.Kind))
	}
	call.Object.JSON = succeeding(call.Object.JSON, stored, version)
	return call, nil
}

// Give makes objects exist on the stage, the namespaces first.
func (a *Asker) Give(ctx context.Context, stage Stage, objects ...json.RawMessage) error {
	for _, namespaces := range []bool{true, false} {
		for _, raw := range objects {
			if head := jsonval.HeadOf(raw); (head.Kind == "Namespace") == namespaces {
				if err := a.give(ctx, stage, raw); err != nil {
					return fmt.Errorf("%s %s cannot be stored: %w", head.Kind, head.Name, err)
				}
			}
		}
	}
	return nil
}

// give stores an object as admission would leave it. One that a rule refuses is
// stored as it is written, since it is given; one that is malformed is a mistake.
func (a *Asker) give(ctx context.Context, stage Stage, raw json.RawMessage) error {
	object, err := locate(ctx, stage, raw, true)
	if err != nil {
		return err
	}
	call := Call{Operation: spec.Create, Object: object, FieldValidation: "Strict", Preparing: true, Given: true}
	call.Object.JSON = succeeding(raw, nil, "")
	outcome, response := a.send(ctx, stage, call)
	switch {
	case outcome.Verdict == spec.Accepted:
		object.JSON = withStatusOf(raw, response.Body)
	case outcome.Verdict == spec.Errored && outcome.Fault == spec.FaultWebhook:
		return failure{outcome.Fault, outcome.Message}
	case outcome.Layer == spec.LayerDecode || outcome.Layer == spec.LayerSchema:
		return failure{spec.FaultCase, outcome.Message}
	}
	object.JSON = asStored(object, raw)
	return stage.Give(ctx, object)
}

// storeOld puts the old object through admission, unless it is legacy: first
// itself, and then its status.
func (a *Asker) storeOld(ctx context.Context, stage Stage, old Object, legacy bool, fieldValidation string) (Object, string, error) {
	written := old.JSON
	admit := func(operation spec.Operation, subresource string, raw json.RawMessage) error {
		call := Call{Operation: operation, Subresource: subresource, Object: old, FieldValidation: fieldValidation, Preparing: true}
		call.Object.JSON = raw
		outcome, response := a.send(ctx, stage, call)
		switch outcome.Verdict {
		case spec.Rejected:
			return failure{spec.FaultCase, "the old object is refused; mend it, or add `legacy: true` if it is meant to be invalid: " + outcome.Message}
		case spec.Errored:
			return failure{outcome.Fault, "the old object cannot be stored: " + outcome.Message}
		}
		old.JSON = response.Body
		return nil
	}
	if legacy {
		old.JSON = jsonval.Respell(written)
	} else if err := admit(spec.Create, "", succeeding(written, nil, "")); err != nil {
		return old, "", err
	}
	old.JSON = asStored(old, written)
	version, err := stage.Store(ctx, old)
	if err != nil || legacy || !old.Resource.Status || !hasStatus(written) {
		return old, version, err
	}
	if err := admit(spec.Update, "status", succeeding(withStatusOf(written, old.JSON), old.JSON, version)); err != nil {
		return old, "", err
	}
	old.JSON = asStored(old, written)
	version, err = stage.Store(ctx, old)
	return old, version, err
}

func locate(ctx context.Context, stage Stage, raw json.RawMessage, given bool) (Object, error) {
	head := jsonval.HeadOf(raw)
	resource, err := stage.Resolve(ctx, schema.FromAPIVersionAndKind(head.APIVersion, head.Kind), given)
	if err != nil {
		return Object{}, CaseError(err)
	}
	object := Object{Resource: resource, Name: head.Name, JSON: raw}
	if !resource.Namespaced {
		return object, nil
	}
	if object.Namespace = cmp.Or(head.Namespace, "default"); len(validation.IsDNS1123Label(object.Namespace)) > 0 {
		return object, CaseError(fmt.Errorf("no namespace can be named %q; use lowercase letters, digits and hyphens", object.Namespace))
	}
	return object, stage.EnsureNamespace(ctx, object.Namespace)
}

// Send makes a call, and reads its answer.
func (a *Asker) Send(ctx context.Context, stage Stage, call Call) spec.Outcome {
	outcome, _ := a.send(ctx, stage, call)
	return outcome
}

func (a *Asker) send(ctx context.Context, stage Stage, call Call) (spec.Outcome, Response) {
	var trace *webhook.Trace
	if a.relay != nil {
		trace = a.relay.Begin()
		call.Trace = trace.ID
	}
	response, err := stage.Send(ctx, call)
	if trace != nil {
		response.Webhooks = a.relay.End(trace)
	}
	if failed := response.Webhooks.Failure; failed != nil && err == nil {
		outcome := Errored(failure{spec.FaultWebhook, failed.Error()})
		outcome.TimedOut = errors.Is(failed, webhook.ErrNoAnswer)
		return outcome, response
	}
	if err != nil {
		return Errored(err), response
	}
	outcome := a.classify(call, response)
	// A request that the schema stops says nothing of a webhook or policy, even of one that mutated it.
	if outcome.Layer != spec.LayerDecode && outcome.Layer != spec.LayerSchema {
		for _, reached := range append(response.Webhooks.Calls, response.Policies.Reached...) {
			if outcome.Layer != spec.LayerCEL || reached.Kind == spec.MutatingWebhook {
				reached.Scope = call.Object.Resource.Scope(call.Operation, call.Subresource)
				outcome.Calls = append(outcome.Calls, reached)
			}
		}
	}
	return outcome, response
}
