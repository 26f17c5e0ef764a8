package envtest

import (
	"context"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// checkAsWritten has the server judge the registrations, policies, bindings and stripped CRDs, in
// dry runs. What is installed later has been edited, and may lack a fault that they have.
func (s *server) checkAsWritten(ctx context.Context) error {
	var errs []error
	for _, each := range s.bundle.Unstripped {
		errs = append(errs, plane.InstallError(each.Object, s.tryCreate(ctx, crds, each.Value)))
	}

	check := func(object manifest.Object, value runtime.Object, version string) {
		if version != "" { // a binding with no policy turns on no API
			resource := admissionResource(object.Kind, version)
			errs = append(errs, plane.InstallError(object, s.tryCreate(ctx, resource, value)))
		}
	}

	for _, each := range s.bundle.MutatingWebhooks {
		check(each.Object, each.Value, "v1")
	}
	for _, each := range s.bundle.ValidatingWebhooks {
		check(each.Object, each.Value, "v1")
	}

	versions := s.features.policies
	for _, each := range s.bundle.MutatingPolicies {
		check(each.Object, each.Value, versions.Mutating)
	}
	for _, each := range s.bundle.MutatingBindings {
		check(each.Object, each.Value, versions.Mutating)
	}
	for _, each := range s.bundle.Policies {
		check(each.Object, each.Value, versions.Validating)
	}
	for _, each := range s.bundle.Bindings {
		check(each.Object, each.Value, versions.Validating)
	}

	return source.Sorted(errs...)
}

func (s *server) tryCreate(ctx context.Context, resource manifest.Resource, value runtime.Object) error {
	value = value.DeepCopyObject()
	value.GetObjectKind().SetGroupVersionKind(resource.GVK())

	response, err := s.plane.Send(ctx, admit.Call{
		Operation: spec.Create, Object: admit.Object{Resource: resource, JSON: jsonval.Encode(value)},
		FieldValidation: metav1.FieldValidationIgnore,
	})
	if err != nil || response.OK() {
		return err
	}
	return &apierrors.StatusError{ErrStatus: response.Status()}
}

// admissionResource returns the resource of a kind of registration, policy or binding.
func admissionResource(kind, version string) manifest.Resource {
	served := schema.GroupVersion{Group: admissionv1.GroupName, Version: version}
	resource, _ := meta.UnsafeGuessKindToResource(served.WithKind(kind)) // the guess is right for these
	return plane.ResourceOf(served, resource.Resource, kind)
}
