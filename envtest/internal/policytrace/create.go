package policytrace

import (
	"context"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/manifest"
)

// binding is a binding of either kind, less the name of its policy.
type binding struct {
	name           string
	paramRef       *admissionv1.ParamRef
	matchResources *admissionv1.MatchResources
	// actions count only in the binding of a validating policy.
	actions []admissionv1.ValidationAction
}

var (
	warn = []admissionv1.ValidationAction{admissionv1.Warn}
	deny = []admissionv1.ValidationAction{admissionv1.Deny}
)

// like returns a binding that matches what one of the target's does, and has its parameters.
func like(own manifest.Binding, name string, actions []admissionv1.ValidationAction) binding {
	return binding{name: name, paramRef: own.ParamRef, matchResources: own.MatchResources, actions: actions}
}

// prefixed returns bindings like those of a mutating policy, with a prefix to their names.
func prefixed(prefix string, own []manifest.Binding) []binding {
	var bindings []binding
	for _, each := range own {
		bindings = append(bindings, like(each, prefix+each.Name, nil))
	}
	return bindings
}

func asWritten(own manifest.Binding) binding {
	if own.Validating == nil {
		return like(own, own.Name, nil)
	}
	return like(own, own.Name, own.Validating.Spec.ValidationActions)
}

func (t *Tracer) createValidating(
	ctx context.Context, name string, policy admissionv1.ValidatingAdmissionPolicySpec, bindings ...binding,
) error {
	served := schema.GroupVersion{Group: admissionv1.GroupName, Version: t.versions.Validating}
	ofPolicies := plane.ResourceOf(served, "validatingadmissionpolicies", "ValidatingAdmissionPolicy")
	ofBindings := plane.ResourceOf(served, "validatingadmissionpolicybindings", "ValidatingAdmissionPolicyBinding")

	_, err := plane.Create(ctx, t.plane, ofPolicies,
		&admissionv1.ValidatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: policy})
	if err != nil {
		return err
	}

	for _, each := range bindings {
		_, err := plane.Create(ctx, t.plane, ofBindings, &admissionv1.ValidatingAdmissionPolicyBinding{
			ObjectMeta: metav1.ObjectMeta{Name: each.name},
			Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
				PolicyName: name, ParamRef: each.paramRef, MatchResources: each.matchResources,
				ValidationActions: each.actions,
			},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Tracer) createMutating(
	ctx context.Context, name string, policy admissionv1.MutatingAdmissionPolicySpec, bindings ...binding,
) error {
	served := schema.GroupVersion{Group: admissionv1.GroupName, Version: t.versions.Mutating}
	ofPolicies := plane.ResourceOf(served, "mutatingadmissionpolicies", "MutatingAdmissionPolicy")
	ofBindings := plane.ResourceOf(served, "mutatingadmissionpolicybindings", "MutatingAdmissionPolicyBinding")

	_, err := plane.Create(ctx, t.plane, ofPolicies,
		&admissionv1.MutatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: policy})
	if err != nil {
		return err
	}

	for _, each := range bindings {
		_, err := plane.Create(ctx, t.plane, ofBindings, &admissionv1.MutatingAdmissionPolicyBinding{
			ObjectMeta: metav1.ObjectMeta{Name: each.name},
			Spec: admissionv1.MutatingAdmissionPolicyBindingSpec{
				PolicyName: name, ParamRef: each.paramRef, MatchResources: each.matchResources,
			},
		})
		if err != nil {
			return err
		}
	}
	return nil
}
