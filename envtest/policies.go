package envtest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/webhook"
)

// probeValue is a CEL expression for the kind of probe that a request is, or "".
const probeValue = `(has(request.userInfo.extra) && '` + webhook.ProbeKey + `' in request.userInfo.extra ? request.userInfo.extra['` + webhook.ProbeKey + `'][0] : '')`

// only returns conditions with one more, on the kind of probe. A condition that
// is false wins over one that crashes.
func only(conditions []admissionv1.MatchCondition, test string) []admissionv1.MatchCondition {
	return append(slices.Clone(conditions), admissionv1.MatchCondition{Name: webhook.ProbeKey, Expression: test})
}

const (
	// heralded marks a call under test, in which the heralds warn.
	heralded = "heralded"
	// tripping marks a repeat for the tripwires.
	tripping = webhook.TraceProbe + "-mutations"
)

// CEL tests for the kind of probe.
const (
	onRequests     = probeValue + " in ['', '" + heralded + "']"
	onHeralded     = probeValue + " == '" + heralded + "'"
	onTraces       = probeValue + ".startsWith('" + webhook.TraceProbe + "|')"
	onTripping     = probeValue + " == '" + tripping + "'"
	onSystemProbes = probeValue + " == '" + webhook.SystemProbe + "'"
)

// installPolicies creates the target's policies, their shadows, and last the sentinels.
func (s *server) installPolicies(ctx context.Context) error {
	if s.features.validating == "" {
		return nil
	}
	var errs []error
	for _, policy := range s.bundle.Policies {
		own := policy.Value.Spec
		spareProbes(own.MatchConstraints.ObjectSelector)
		own.MatchConditions = only(own.MatchConditions, onRequests)
		errs = append(errs, refusal(policy.Object, s.createValidating(ctx, policy.Name, own, s.bundle.BindingsOf(policy.Name)...)))
	}
	for _, policy := range s.bundle.MutatingPolicies {
		own, when := policy.Value.Spec, "!("+onTripping+")"
		spareProbes(own.MatchConstraints.ObjectSelector)
		if *own.FailurePolicy == admissionv1.Ignore {
			when += " && !(" + whileTracing(policy.Name) + ")" // a strict copy takes its place
		}
		own.MatchConditions = only(own.MatchConditions, when)
		errs = append(errs, refusal(policy.Object, s.createMutating(ctx, policy.Name, own, s.bundle.MutatingBindingsOf(policy.Name)...)))
	}
	if err := source.Sorted(errs...); err != nil {
		return err
	}
	if err := errors.Join(s.installShadows(ctx), s.installWatchers(ctx)); err != nil {
		return fmt.Errorf("the policies by which unhook sees into the target's were refused: %w", err)
	}
	return s.installSentinels(ctx)
}

func (s *server) createValidating(ctx context.Context, name string, policy admissionv1.ValidatingAdmissionPolicySpec, bindings ...*admissionv1.ValidatingAdmissionPolicyBinding) error {
	// With no apiVersion, the server reads a policy as the version in the path.
	path := admissionPath + s.features.validating + "/validatingadmissionpolic"
	_, err := exchange(ctx, s.plane, http.MethodPost, path+"ies", &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: policy})
	for _, binding := range bindings {
		if err == nil {
			bound := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: metav1.ObjectMeta{Name: binding.Name}, Spec: binding.Spec}
			bound.Spec.PolicyName = name
			_, err = exchange(ctx, s.plane, http.MethodPost, path+"ybindings", bound)
		}
	}
	return err
}

func (s *server) createMutating(ctx context.Context, name string, policy admissionv1.MutatingAdmissionPolicySpec, bindings ...*admissionv1.MutatingAdmissionPolicyBinding) error {
	path := admissionPath + s.features.mutating + "/mutatingadmissionpolic"
	_, err := exchange(ctx, s.plane, http.MethodPost, path+"ies", &admissionv1.MutatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: policy})
	for _, binding := range bindings {
		if err == nil {
			bound := &admissionv1.MutatingAdmissionPolicyBinding{ObjectMeta: metav1.ObjectMeta{Name: binding.Name}, Spec: binding.Spec}
			bound.Spec.PolicyName = name
			_, err = exchange(ctx, s.plane, http.MethodPost, path+"ybindings", bound)
		}
	}
	return err
}

func warningBinding(name string, param *admissionv1.ParamRef, match *admissionv1.MatchResources) *admissionv1.ValidatingAdmissionPolicyBinding {
	return &admissionv1.ValidatingAdmissionPolicyBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       admissionv1.ValidatingAdmissionPolicyBindingSpec{ParamRef: param, MatchResources: match, ValidationActions: []admissionv1.ValidationAction{admissionv1.Warn}},
	}
}

func mutatingBinding(name string, param *admissionv1.ParamRef, match *admissionv1.MatchResources) *admissionv1.MutatingAdmissionPolicyBinding {
	return &admissionv1.MutatingAdmissionPolicyBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: admissionv1.MutatingAdmissionPolicyBindingSpec{ParamRef: param, MatchResources: match},
	}
}
