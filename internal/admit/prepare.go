package admit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unhook/unhook/internal/builtin"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// storedObject is an object that a stage holds. The zero value stands for none.
type storedObject struct {
	Object
	resourceVersion string
	// dependsOnOrder says that the order of the mutating policies had a part in its admission.
	dependsOnOrder bool
}

// Prepare stores what the request needs, and returns the call under test.
// The request is complete, as a [spec.Server] gets it.
func (a *Asker) Prepare(ctx context.Context, stage Stage, request spec.Request) (Call, error) {
	call := Call{
		Operation: request.Effect(), Subresource: request.Subresource, User: request.User,
		Method: request.Method, Manager: request.Manager,
		FieldValidation: cmp.Or(request.FieldValidation, metav1.FieldValidationStrict),
	}

	if err := a.Give(ctx, stage, request.Given...); err != nil {
		return Call{}, err
	}

	began := time.Now()
	old, err := a.storeOld(ctx, stage, request, call.FieldValidation)
	if err != nil {
		return Call{}, err
	}
	if old.JSON != nil && !request.Legacy {
		call.StoredOld = comparableOld(request, old.Object, began)
	}
	if call.Operation == spec.Delete {
		call.Object = old.Object
		return call, nil
	}

	object := old.Object
	if request.Object != nil {
		if object, err = locate(ctx, stage, request.Object, false); err != nil {
			return Call{}, err
		}
	}
	if err := checkSubresource(object.Resource, call.Subresource); err != nil {
		return Call{}, err
	}

	if request.OldObject == nil {
		call.Object = object.with(asNew(object.JSON))
		return call, nil
	}

	call.Object, call.PatchDiffers = object.with(asNextVersion(object.JSON, old)), a.patchDiffers(request, old.Object)
	if call.Method == spec.MethodPatch {
		call.Body = request.Patch
	} else if subresource.Of(call.Subresource).HasOwnKind() {
		call.Body, err = subresourceBody(call.Object, call.Subresource, request.Patch)
	}
	return call, err
}

// comparableOld returns a stored old object less all that the server made up since began.
func comparableOld(request spec.Request, old Object, began time.Time) json.RawMessage {
	stored := withoutGenerated(old.JSON)
	if old.Resource.Custom {
		return stored
	}

	written := append(builtin.Written{request.OldObject}, request.Given...)
	return written.Mask(json.RawMessage(written.MaskTokenVolume(string(stored))), began)
}

// Give makes objects exist on the stage, the namespaces first.
func (a *Asker) Give(ctx context.Context, stage Stage, objects ...json.RawMessage) error {
	isNamespace := func(raw json.RawMessage) bool { return jsonval.HeadOf(raw).Kind == "Namespace" }
	isOther := func(raw json.RawMessage) bool { return !isNamespace(raw) }

	for _, raw := range slices.Concat(lists.Filter(objects, isNamespace), lists.Filter(objects, isOther)) {
		if err := a.give(ctx, stage, raw); err != nil {
			head := jsonval.HeadOf(raw)
			return fmt.Errorf("%s %s cannot be stored: %w", head.Kind, head.Name, err)
		}
	}
	return nil
}

// give stores an object as admission would leave it. One that a rule refuses is
// stored as it is written, since it is given; one that is malformed is a mistake.
func (a *Asker) give(ctx context.Context, stage Stage, written json.RawMessage) error {
	object, err := locate(ctx, stage, written, true)
	if err != nil {
		return err
	}

	outcome, response := a.send(ctx, stage, Call{
		Operation: spec.Create, Object: object.with(asNew(written)),
		FieldValidation: metav1.FieldValidationStrict, Preparing: true, Given: true,
	})

	switch {
	case outcome.Verdict == spec.Accepted:
		object.JSON = withStatusOf(written, response.Body)
	case outcome.Fault == spec.FaultServer && response.forbiddenByServer():
		// The server's own plugins, such as PodSecurity, are rules too.
	case outcome.Verdict == spec.Errored:
		// The object may lack a default, and so change the verdict of the case.
		return failureOf(outcome)
	case !outcome.Layer.ReachedRules():
		return CaseError(errors.New(outcome.Message))
	}

	return stage.Give(ctx, asStored(object, written))
}

// storeOld stores the request's old object, if it has one. Unless it is legacy, it goes through admission.
func (a *Asker) storeOld(
	ctx context.Context, stage Stage, request spec.Request, fieldValidation string,
) (storedObject, error) {
	written := request.OldObject
	if written == nil {
		return storedObject{}, nil
	}

	object, err := locate(ctx, stage, written, false)
	if err != nil {
		return storedObject{}, err
	}
	if request.Legacy {
		// Nothing else judges it, and its name goes into the request's path.
		if faults := content.IsPathSegmentName(object.Name); len(faults) > 0 {
			return storedObject{}, CaseError(fmt.Errorf(
				"no stored object can be named %q, not even a legacy one: a name %s", object.Name, faults[0]))
		}
		return store(ctx, stage, object.with(jsonval.Respell(written)), written)
	}

	call := Call{
		Operation: spec.Create, Object: object.with(asNew(written)), FieldValidation: fieldValidation, Preparing: true,
	}
	if request.Method == spec.MethodApply {
		call.Method = spec.MethodApply // so that its manager owns what is written, and none of the defaults
	}

	memory := oldObjectsFor(ctx, request, object)
	key := oldKey{a, sha256.Sum256(written), call.Method == spec.MethodApply, fieldValidation}
	if known, found := memory.recall(key); found {
		resourceVersion, err := stage.Store(ctx, known)
		return storedObject{Object: known, resourceVersion: resourceVersion}, err
	}

	stored, err := a.admitWithStatus(ctx, stage, call, written)
	if err == nil {
		memory.remember(key, stored)
	}
	return stored, err
}

// admitWithStatus creates the old object, and then writes its status if it has one.
func (a *Asker) admitWithStatus(
	ctx context.Context, stage Stage, call Call, written json.RawMessage,
) (storedObject, error) {
	created, err := a.admitOld(ctx, stage, call, written)
	if err != nil || !call.Object.Resource.Status || !hasStatus(written) {
		return created, err
	}

	call.Operation, call.Subresource = spec.Update, subresource.Status
	if call.Method != spec.MethodApply {
		call.Object.JSON = asNextVersion(withStatusOf(written, created.JSON), created)
	}
	return a.admitOld(ctx, stage, call, written)
}

// admitOld makes a call about the old object, and stores what comes back.
func (a *Asker) admitOld(ctx context.Context, stage Stage, call Call, written json.RawMessage) (storedObject, error) {
	outcome, response := a.send(ctx, stage, call)

	switch outcome.Verdict {
	case spec.Rejected:
		return storedObject{}, CaseError(fmt.Errorf(
			"the old object is refused; mend it, or add `legacy: true` if it is meant to be invalid: %s",
			outcome.Message))
	case spec.Errored:
		return storedObject{}, fmt.Errorf("the old object cannot be stored: %w", failureOf(outcome))
	}

	if call.Method == spec.MethodApply {
		response.Body = withManagersOf(written, response.Body) // an export says who owns what
	}

	stored, err := store(ctx, stage, call.Object.with(response.Body), written)
	stored.dependsOnOrder = outcome.DependsOnOrder != ""
	return stored, err
}

func store(ctx context.Context, stage Stage, object Object, written json.RawMessage) (storedObject, error) {
	object = asStored(object, written)
	resourceVersion, err := stage.Store(ctx, object)
	return storedObject{Object: object, resourceVersion: resourceVersion}, err
}

// locate finds the address of an object, and makes sure that its namespace exists.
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

	object.Namespace = cmp.Or(head.Namespace, metav1.NamespaceDefault)
	if len(validation.IsDNS1123Label(object.Namespace)) > 0 {
		return Object{}, CaseError(fmt.Errorf(
			"no namespace can be named %q; use lowercase letters, digits and hyphens", object.Namespace))
	}
	return object, stage.EnsureNamespace(ctx, object.Namespace)
}
