package inprocess

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/client-go/informers"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// validatingPolicies is the server's dispatcher, over a list of policies that
// never changes, each watched so that all its failures are seen.
type validatingPolicies struct {
	*admission.Handler
	dispatcher generic.Dispatcher[validating.PolicyHook]
	hooks      []validating.PolicyHook
}

func newValidatingPolicies(bundle *manifest.Bundle, w *world, matcher *matching.Matcher) admission.Interface {
	plugin := &validatingPolicies{
		Handler:    admission.NewHandler(admission.Create, admission.Update, admission.Delete),
		dispatcher: validating.NewDispatcher(allowAll, generic.NewPolicyMatcher(matcher)),
	}
	for _, policy := range bundle.Policies {
		compiled := sync.OnceValue(func() validating.Validator { return compileValidating(policy.Value) })
		// A policy that cannot be configured must not pass in silence. Its
		// expressions still fail as the policy says.
		strict := policy.Value.DeepCopy()
		strict.Spec.FailurePolicy = new(admissionv1.Fail)
		for _, binding := range bundle.BindingsOf(policy.Name) {
			hook := validating.PolicyHook{Policy: strict, Bindings: []*validating.PolicyBinding{binding}, Evaluator: watchedValidator{compiled, binding}}
			hook.ParamInformer, hook.ParamScope, hook.ConfigurationError = w.params(bundle, strict.Spec.ParamKind)
			plugin.hooks = append(plugin.hooks, hook)
		}
	}
	return plugin
}

// params says where a policy finds its parameters.
func (w *world) params(bundle *manifest.Bundle, param *admissionv1.ParamKind) (informers.GenericInformer, meta.RESTScope, error) {
	if param == nil {
		return nil, nil, nil
	}
	kind := manifest.ParamGVK(param)
	resource, err := manifest.Find(slices.Concat(bundle.Resources(), dataResources), kind)
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("its paramKind is unknown: %w", err)
	case resource.Namespaced:
		return w.informers[kind], meta.RESTScopeNamespace, nil
	}
	return w.informers[kind], meta.RESTScopeRoot, nil
}

// Validate dispatches each binding alone, so that one which cannot be configured
// is not hidden by another's denial.
func (p *validatingPolicies) Validate(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) (denial error) {
	for i := range p.hooks {
		err := p.dispatcher.Dispatch(ctx, a, o, p.hooks[i:i+1])
		if err != nil && strings.Contains(err.Error(), "' denied request: failed to configure ") {
			return err
		}
		denial = cmp.Or(denial, err)
	}
	return denial
}

func compileValidating(policy *admissionv1.ValidatingAdmissionPolicy) validating.Validator {
	s, declared := policy.Spec, declare(policy.Spec.ParamKind)
	compiler := newCompiler(s.Variables, declared)
	const stored = environment.StoredExpressions
	var matcher matchconditions.Matcher
	if len(s.MatchConditions) > 0 {
		matcher = compileConditions(compiler, policy.Name, s.MatchConditions, declared)
	}
	validations := compiler.CompileCondition(each(s.Validations, ofValidation), declared.condition, stored)
	annotations := compiler.CompileCondition(each(s.AuditAnnotations, ofAnnotation), declared.condition, stored)
	messages := compiler.CompileCondition(each(s.Validations, ofMessage), declared.message, stored)
	return validating.NewValidator(validations, matcher, annotations, messages, s.FailurePolicy, nil)
}

// watchedValidator compiles its policy when a request first matches it.
type watchedValidator struct {
	compiled func() validating.Validator
	binding  *admissionv1.ValidatingAdmissionPolicyBinding
}

func (v watchedValidator) CompileError() error { return nil }

func (v watchedValidator) Validate(ctx context.Context, resource schema.GroupVersionResource, attributes *admission.VersionedAttributes,
	params runtime.Object, namespace *corev1.Namespace, budget int64, authz authorizer.UnconditionalAuthorizer,
) validating.ValidateResult {
	result := v.compiled().Validate(ctx, resource, attributes, params, namespace, budget, authz)
	var failures []admit.PolicyFailure
	for _, decision := range result.Decisions {
		if decision.Evaluation != validating.EvalAdmit {
			failures = append(failures, admit.PolicyFailure{
				Policy: v.binding.Spec.PolicyName, Binding: v.binding.Name, Message: decision.Message, Crashed: decision.Evaluation == validating.EvalError,
				Denies: decision.Action == validating.ActionDeny && slices.Contains(v.binding.Spec.ValidationActions, admissionv1.Deny),
			})
		}
	}
	if len(result.Decisions)+len(result.AuditAnnotations) > 0 {
		exchangeOf(ctx).note(spec.ValidatingPolicy, v.binding.Spec.PolicyName, failures...)
	}
	return result
}
