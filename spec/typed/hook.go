package typed

import (
	"context"
	"fmt"
	"net/http"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/spec"
)

// Hook is a webhook for one kind of custom resource, which runs in this process. [Validator] and
// [Defaulter] make one. For any other handler, set Kind and Handler.
//
// If the baseline's manifests register webhooks, they say which requests a hook gets, and
// Operations and Subresources must be nil. If not, a registration is written from these fields.
type Hook struct {
	Kind schema.GroupVersionKind
	// Handler answers AdmissionReviews of v1. It must be safe for concurrent use.
	Handler http.Handler
	// Mutating says that it may change the object. Mutating hooks run first, in the order that they are given.
	Mutating bool
	// Path is where Handler is called. Empty means the path that the manifests register
	// for the kind, or else controller-runtime's, such as /validate-example-com-v1-kiln.
	Path string

	// Operations are those that it is called for. Nil means CREATE and UPDATE, and DELETE unless it is Mutating.
	Operations []spec.Operation
	// Subresources are those that it is called for too, such as "status". An empty list means none.
	//
	// Nil means that nobody has said. A write of the status is then shown to the hook. If the hook lets it
	// be, the answer is the same however a cluster registers it. If not, the request is an error.
	Subresources []string

	// err is why the hook could not be made.
	err error
}

// Validator returns the hook of a controller-runtime validator, for objects of the same type
// as object. It takes an admission.CustomValidator too.
//
// Each of the errors that the validator joins is a cause of its own. That holds for errors.Join,
// multierr, an aggregate and a field.ErrorList.
func Validator[T runtime.Object](scheme *runtime.Scheme, object runtime.Object, validator admission.Validator[T]) Hook {
	hook := newHook[T](scheme, object, validator)
	if hook.err == nil {
		//nolint:staticcheck // only this constructor takes the type from an object
		hook.Handler = admission.WithCustomValidator(scheme, emptyOf(object), anyValidator[T]{validator})
	}
	return hook
}

// Defaulter is [Validator] for a defaulter, or an admission.CustomDefaulter.
func Defaulter[T runtime.Object](
	scheme *runtime.Scheme, object runtime.Object, defaulter admission.Defaulter[T],
	options ...admission.DefaulterOption,
) Hook {
	hook := newHook[T](scheme, object, defaulter)
	hook.Mutating = true
	if hook.err == nil {
		//nolint:staticcheck // only this constructor takes the type from an object
		hook.Handler = admission.WithCustomDefaulter(scheme, emptyOf(object), anyDefaulter[T]{defaulter}, options...)
	}
	return hook
}

// newHook returns a hook that lacks only its handler. code is the validator or the defaulter.
func newHook[T runtime.Object](scheme *runtime.Scheme, object runtime.Object, code any) Hook {
	kind, err := kindOf(scheme, object)
	_, takesObject := object.(T)

	switch {
	case err != nil:
	case code == nil:
		err = fmt.Errorf("the validator or defaulter of %s is nil; make it before the suite", kind.Kind)
	case !takesObject:
		err = fmt.Errorf("%T takes a %s, and not a %T; give an object of that type", code, reflect.TypeFor[T](), object)
	}
	return Hook{Kind: kind, err: err}
}

// emptyOf returns a new object of the same type. Requests are decoded into copies of it, so any field
// that the caller had set would seem to be in every request.
func emptyOf(object runtime.Object) runtime.Object {
	return reflect.New(reflect.TypeOf(object).Elem()).Interface().(runtime.Object)
}

// anyValidator takes the objects of a validator as runtime.Object, and takes its errors apart.
type anyValidator[T runtime.Object] struct{ typed admission.Validator[T] }

func (v anyValidator[T]) ValidateCreate(ctx context.Context, object runtime.Object) (admission.Warnings, error) {
	warnings, err := v.typed.ValidateCreate(ctx, object.(T))
	return warnings, admit.WithCauses(err)
}

func (v anyValidator[T]) ValidateUpdate(ctx context.Context, old, object runtime.Object) (admission.Warnings, error) {
	warnings, err := v.typed.ValidateUpdate(ctx, old.(T), object.(T))
	return warnings, admit.WithCauses(err)
}

func (v anyValidator[T]) ValidateDelete(ctx context.Context, object runtime.Object) (admission.Warnings, error) {
	warnings, err := v.typed.ValidateDelete(ctx, object.(T))
	return warnings, admit.WithCauses(err)
}

// anyDefaulter is as anyValidator.
type anyDefaulter[T runtime.Object] struct{ typed admission.Defaulter[T] }

func (d anyDefaulter[T]) Default(ctx context.Context, object runtime.Object) error {
	return admit.WithCauses(d.typed.Default(ctx, object.(T)))
}
