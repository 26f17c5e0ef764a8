package inprocess

import (
	"cmp"
	"context"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/authorization/authorizer"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/celexpr/policycel"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// validatingPolicies is the server's dispatcher, over a list of policies that never changes.
type validatingPolicies struct {
	*admission.Handler
	dispatcher generic.Dispatcher[validating.PolicyHook]
	// hooks has one entry for each binding.
	hooks []validating.PolicyHook
}

func newValidatingPolicies(bundle *manifest.Bundle, caches caches, matcher *matching.Matcher) admission.Interface {
	plugin := &validatingPolicies{
		Handler:    admission.NewHandler(admission.Create, admission.Update, admission.Delete),
		dispatcher: validating.NewDispatcher(allowAll, generic.NewPolicyMatcher(matcher)),
	}

	for _, policy := range bundle.PoliciesOf(spec.ValidatingPolicy) {
		// A policy that cannot be configured must not pass in silence, so the dispatcher
		// is told to fail. The policy's expressions still fail as it says.
		strict := policy.Validating.DeepCopy()
		strict.Spec.FailurePolicy = new(admissionv1.Fail)

		hook := validating.PolicyHook{Policy: strict}
		hook.ParamInformer, hook.ParamScope, hook.ConfigurationError = caches.params(bundle, policy.ParamKind)
		compiled := sync.OnceValue(func() validating.Validator { return compileValidating(policy) })

		for _, binding := range policy.Bindings {
			hook.Bindings = []*validating.PolicyBinding{binding.Validating}
			hook.Evaluator = &tracedValidator{compiled: compiled, binding: binding}
			plugin.hooks = append(plugin.hooks, hook)
		}
	}
	return plugin
}

// Validate dispatches each binding alone, so that one which cannot be configured
// is not hidden by another's denial.
func (p *validatingPolicies) Validate(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	var firstDenial error
	for i := range p.hooks {
		err := p.dispatcher.Dispatch(ctx, a, o, p.hooks[i:i+1])
		if isConfigurationFailure(err) {
			return err
		}
		firstDenial = cmp.Or(firstDenial, err)
	}
	return firstDenial
}

// isConfigurationFailure goes by the server's wording, since its error has no type of its own.
func isConfigurationFailure(err error) bool {
	return err != nil && strings.Contains(err.Error(), "' denied request: failed to configure ")
}

func compileValidating(policy manifest.Policy) validating.Validator {
	compiler := policycel.NewCompiler(expressionsOf(policy))

	var matcher matchconditions.Matcher
	if len(policy.MatchConditions) > 0 {
		matcher = compiler.Matcher(policy.Name)
	}

	return validating.NewValidator(
		compiler.Validations(), matcher, compiler.AuditAnnotations(), compiler.Messages(), &policy.FailurePolicy, nil)
}

// tracedValidator notes that its policy was reached, and all of its failures.
type tracedValidator struct {
	// compiled compiles the policy when a request first matches it.
	compiled func() validating.Validator
	binding  manifest.Binding
}

// CompileError is nil, since checkAll has refused what does not compile.
func (v *tracedValidator) CompileError() error { return nil }

func (v *tracedValidator) Validate(
	ctx context.Context, resource schema.GroupVersionResource, attributes *admission.VersionedAttributes,
	params runtime.Object, namespace *corev1.Namespace, budget int64, authz authorizer.UnconditionalAuthorizer,
) validating.ValidateResult {
	result := v.compiled().Validate(ctx, resource, attributes, params, namespace, budget, authz)
	if len(result.Decisions)+len(result.AuditAnnotations) == 0 {
		return result // a match condition left the request out
	}

	var failures []admit.PolicyFailure
	for _, decision := range result.Decisions {
		if decision.Evaluation == validating.EvalAdmit {
			continue
		}

		failures = append(failures, admit.PolicyFailure{
			Policy:  v.binding.PolicyName,
			Binding: v.binding.Name,
			Message: decision.Message,
			Crashed: decision.Evaluation == validating.EvalError,
			Denies:  decision.Action == validating.ActionDeny && v.binding.Denies(),
		})
	}

	exchangeOf(ctx).note(spec.ValidatingPolicy, v.binding.PolicyName, failures...)
	return result
}
