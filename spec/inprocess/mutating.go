package inprocess

import (
	"context"
	"errors"
	"reflect"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/authorization/authorizer"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/celexpr/policycel"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// mutatingPolicies is the server's dispatcher, over a list of policies that never changes.
type mutatingPolicies struct {
	*admission.Handler
	dispatcher generic.Dispatcher[mutating.PolicyHook]
	// hooks has one entry for each binding.
	hooks []mutating.PolicyHook
}

func newMutatingPolicies(bundle *manifest.Bundle, caches caches, matcher *matching.Matcher) admission.Interface {
	plugin := &mutatingPolicies{
		Handler:    admission.NewHandler(admission.Create, admission.Update),
		dispatcher: mutating.NewDispatcher(allowAll, matcher, newConverters(bundle)),
	}

	for _, policy := range bundle.PoliciesOf(spec.MutatingPolicy) {
		if len(policy.Bindings) == 0 {
			continue
		}

		// A policy that cannot be configured must not pass in silence, so the dispatcher
		// is told to fail. mutationTracer ignores the crashes that the policy says to.
		strict := policy.Mutating.DeepCopy()
		strict.Spec.FailurePolicy = new(admissionv1.Fail)

		evaluator := compileMutating(policy)
		hook := mutating.PolicyHook{Policy: strict}
		hook.ParamInformer, hook.ParamScope, hook.ConfigurationError = caches.params(bundle, policy.ParamKind)

		for _, binding := range policy.Bindings {
			hook.Bindings = []*mutating.PolicyBinding{binding.Mutating}
			hook.Evaluator = evaluator
			hook.Evaluator.Matcher = tracedMatcher{tracerOf(policy), binding.Name, evaluator.Matcher}
			plugin.hooks = append(plugin.hooks, hook)
		}
	}
	return plugin
}

func (p *mutatingPolicies) Admit(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	return p.dispatcher.Dispatch(ctx, a, o, mutationRunOf(ctx).arrange(p.hooks))
}

func compileMutating(policy manifest.Policy) mutating.PolicyEvaluator {
	compiler := policycel.NewCompiler(expressionsOf(policy))
	tracer := tracerOf(policy)

	evaluator := mutating.PolicyEvaluator{
		Matcher:            compiler.Matcher(policy.Name),
		CompositedCompiler: compiler.Composited,
	}
	for _, mutation := range policy.Mutating.Spec.Mutations {
		evaluator.Mutators = append(evaluator.Mutators, tracedPatcher{tracer, compiler.Patcher(mutation)})
	}
	return evaluator
}

// mutationTracer applies a mutating policy's failurePolicy in place of the dispatcher,
// which would leave no sign of a crash that it ignores.
type mutationTracer struct {
	policy          string
	ignoresFailures bool
}

func tracerOf(policy manifest.Policy) mutationTracer {
	return mutationTracer{policy: policy.Name, ignoresFailures: policy.IgnoresFailures()}
}

// ignore notes a crash, if it is one that the policy ignores, and reports whether it is.
// As in the server, an error with a status fails the request whatever the failurePolicy.
func (t mutationTracer) ignore(ctx context.Context, err error) bool {
	if err == nil || !t.ignoresFailures {
		return false
	}
	if _, hasStatus := errors.AsType[*apierrors.StatusError](err); hasStatus {
		return false
	}

	crash := admit.PolicyFailure{Policy: t.policy, Message: err.Error(), Crashed: true}
	exchangeOf(ctx).note(spec.MutatingPolicy, t.policy, crash)
	return true
}

// tracedMatcher notes that its policy was reached.
type tracedMatcher struct {
	mutationTracer
	binding string
	matcher matchconditions.Matcher
}

func (m tracedMatcher) Match(
	ctx context.Context, attributes *admission.VersionedAttributes,
	params runtime.Object, authz authorizer.UnconditionalAuthorizer,
) matchconditions.MatchResult {
	invocation := admit.Invocation{Policy: m.policy, Binding: m.binding}
	if params != nil {
		invocation.Param = nameOf(params)
	}
	mutationRunOf(ctx).noteMatch(invocation)

	result := m.matcher.Match(ctx, attributes, params, authz)
	if result.Matches || result.Error != nil {
		exchangeOf(ctx).note(spec.MutatingPolicy, m.policy)
	}

	ignored := m.ignore(ctx, result.Error)
	if ignored {
		return matchconditions.MatchResult{}
	}
	return result
}

// tracedPatcher leaves the object as it was after a crash that its policy ignores.
type tracedPatcher struct {
	mutationTracer
	patcher patch.Patcher
}

func (p tracedPatcher) Patch(ctx context.Context, request patch.Request, budget int64) (runtime.Object, error) {
	object, err := p.patcher.Patch(ctx, request, budget)
	if err == nil && !reflect.DeepEqual(object, request.VersionedAttributes.VersionedObject.Object()) {
		mutationRunOf(ctx).noteChange()
	}

	ignored := p.ignore(ctx, err)
	if ignored {
		return request.VersionedAttributes.VersionedObject.Object(), nil
	}
	return object, err
}
