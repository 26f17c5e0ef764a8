// A controller-runtime operator, with a validator, a handler and a reconciler.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"strconv"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	. "k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

var spec = NewPath("spec")

type validator struct{}

func (v validator) ValidateCreate(_ context.Context, pod *corev1.Pod) (admission.Warnings, error) {
	var errs ErrorList
	for _, check := range []func(*corev1.Pod) ErrorList{v.fields, v.libraries, v.helpers} {
		errs = append(errs, check(pod)...)
	}

	if len(errs) > 0 {
		return nil, apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, pod.Name, errs)
	}
	return admission.Warnings{"only a warning", Required(spec, "as is this").Error()}, nil
}

func (validator) fields(pod *corev1.Pod) (errs ErrorList) {
	if pod.Spec.Hostname == "" {
		errs = append(errs, Required(spec.Child("hostname"), "")) // want spec.hostname: {Required value}
	}
	for i, c := range pod.Spec.Containers {
		at := spec.Child("containers").Index(i)
		errs = append(errs, Invalid(at, c.Name, "is odd").WithOrigin("x")) // want spec.containers[%v]: Invalid value: {is odd}
	}
	if pod.Spec.HostPID {
		errs = append(errs, &Error{Type: ErrorTypeForbidden, Field: "spec", Detail: "is a literal"}) // want spec: {is a literal}
	}
	if pod.Spec.HostIPC {
		errs = append(errs, InternalError(spec, errors.New("is nested"))) // want spec: Internal error: {is nested}
	}
	if err := shared(pod.Name); err != nil {
		errs = append(errs, Invalid(spec, pod.Name, err.Error())) // want spec: {Invalid value}: %s after "is shared"
	}
	return errs
}

func (validator) libraries(pod *corev1.Pod) (errs ErrorList) {
	for _, why := range validation.IsDNS1123Label(pod.Name) {
		errs = append(errs, Invalid(spec, pod.Name, why)) // want spec: {Invalid value}: %s
	}
	if found := metavalidation.ValidateLabelName(pod.Name, spec); len(found) > 0 {
		return found // want the error of validation.ValidateLabelName
	}
	return append(errs, metavalidation.ValidateLabels(pod.Labels, spec)...) // want handoff k8s.io/apimachinery/pkg/apis/meta/v1/validation
}

func banned(path *Path, what string) ErrorList { return ErrorList{Forbidden(path, what+" is banned")} }

func unless(ok bool, path *Path, why string) ErrorList {
	if ok {
		return nil
	}
	return ErrorList{Invalid(path, nil, why)}
}

func (validator) helpers(pod *corev1.Pod) ErrorList {
	if pod.Spec.HostNetwork {
		return banned(spec, "hostNetwork") // want spec: Forbidden: {hostNetwork is banned}
	}
	return unless(pod.Name != "", spec, "needs a name") // want spec: Invalid value: {needs a name} (in unless)
}

func (validator) ValidateUpdate(_ context.Context, old, pod *corev1.Pod) (admission.Warnings, error) {
	switch {
	case old.Name != pod.Name:
		return nil, apierrors.NewBadRequest("was renamed") // want {was renamed}
	case old.UID != pod.UID:
		return nil, apierrors.NewForbidden(schema.GroupResource{}, pod.Name, errors.New("is another")) // want {is another}
	case old.Namespace != pod.Namespace:
		return nil, ErrorList{Forbidden(spec, "has moved")}.ToAggregate() // want spec: Forbidden: {has moved}
	}

	if errs := apivalidation.ValidateImmutableField(pod.Kind, old.Kind, spec.Child("kind")); len(errs) > 0 { // want {spec.kind: Invalid value}: {field is immutable} (shared)
		return nil, errs.ToAggregate()
	}

	var group errgroup.Group
	group.Go(task(pod))
	return nil, utilerrors.NewAggregate([]error{group.Wait()})
}

func task(pod *corev1.Pod) func() error {
	return func() error {
		if pod.Spec.HostPID {
			return errors.New("is found in a group") // want {is found in a group}
		}
		return nil
	}
}

func (validator) ValidateDelete(context.Context, *corev1.Pod) (admission.Warnings, error) {
	return nil, errors.New("is for ever") // want {is for ever} (shared)
}

type unregistered struct{ validator }

func (unregistered) ValidateDelete(context.Context, *corev1.Pod) (admission.Warnings, error) {
	return nil, errors.New("is never registered")
}

var _ admission.Validator[*corev1.Pod] = unregistered{}

var closed = admission.Denied("is closed")

type handler struct {
	decoder admission.Decoder
	next    admission.Handler
}

func (h *handler) Handle(ctx context.Context, request admission.Request) admission.Response {
	pod := &corev1.Pod{}
	if err := h.decoder.Decode(request, pod); err != nil {
		return admission.Errored(http.StatusBadRequest, err) // want the error of Decoder.Decode
	}
	if err := shared(pod.Name); err != nil {
		return admission.Denied(err.Error())
	}

	if err := lenient(pod); err != nil {
		return admission.Denied(err.Error())
	}

	switch pod.Name {
	case "a":
		return admission.Denied("is denied").WithWarnings("and warned") // want {is denied}
	case "b":
		return webhook.Denied("by an alias") // want {by an alias}
	case "c":
		return admission.ValidationResponse(pod.Spec.HostPID, "may be denied") // want {may be denied} (shared)
	case "prepared":
		return closed // want {is closed}
	case "d":
		return admission.ValidationResponse(true, "is welcome")
	}
	return h.next.Handle(ctx, request) // want handoff sigs.k8s.io/controller-runtime/pkg/webhook/admission
}

func lenient(*corev1.Pod) error { return nil }

func shared(name string) error {
	if name == "" {
		return errors.New("is shared") // want {is shared}
	}
	return nil
}

func reconcile(pod *corev1.Pod) error {
	if _, err := strconv.Atoi(pod.Name); err != nil {
		return Invalid(spec, pod.Name, "is the controller's")
	}
	return fmt.Errorf("reconciling: %w", shared(pod.Name))
}

func main() {
	go log.Print(reconcile(&corev1.Pod{}))

	server := webhook.NewServer(webhook.Options{Host: "127.0.0.1"})
	server.Register("/typed", admission.WithValidator[*corev1.Pod](runtime.NewScheme(), validator{}))
	server.Register("/raw", &admission.Webhook{Handler: &handler{}})
	log.Fatal(server.Start(context.Background()))
}
