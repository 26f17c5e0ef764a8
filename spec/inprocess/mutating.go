package inprocess

import (
	"context"
	"errors"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/controller/openapi/builder"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// mutatingPolicies is the server's dispatcher, over a list of policies that never changes.
type mutatingPolicies struct {
	*admission.Handler
	dispatcher generic.Dispatcher[mutating.PolicyHook]
	hooks      []mutating.PolicyHook
}

func newMutatingPolicies(bundle *manifest.Bundle, w *world, matcher *matching.Matcher) admission.Interface {
	plugin := &mutatingPolicies{
		Handler:    admission.NewHandler(admission.Create, admission.Update),
		dispatcher: mutating.NewDispatcher(allowAll, matcher, newConverters(bundle)),
	}
	for _, policy := range bundle.MutatingPolicies {
		// A policy that cannot be configured must not pass in silence, so the
		// dispatcher is told to fail, and watchedMutation ignores what it must.
		strict := policy.Value.DeepCopy()
		strict.Spec.FailurePolicy = new(admissionv1.Fail)
		hook := mutating.PolicyHook{Policy: strict, Bindings: bundle.MutatingBindingsOf(policy.Name), Evaluator: compileMutating(policy.Value)}
		hook.ParamInformer, hook.ParamScope, hook.ConfigurationError = w.params(bundle, strict.Spec.ParamKind)
		if len(hook.Bindings) > 0 {
			plugin.hooks = append(plugin.hooks, hook)
		}
	}
	return plugin
}

func (p *mutatingPolicies) Admit(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	return p.dispatcher.Dispatch(ctx, a, o, p.hooks)
}

func compileMutating(policy *admissionv1.MutatingAdmissionPolicy) mutating.PolicyEvaluator {
	s, declared := policy.Spec, declare(policy.Spec.ParamKind)
	compiler := newCompiler(s.Variables, declared)
	watched := watchedMutation{policy: policy.Name, ignores: *s.FailurePolicy == admissionv1.Ignore}
	watched.matcher = compileConditions(compiler, policy.Name, s.MatchConditions, declared)
	evaluator := mutating.PolicyEvaluator{Matcher: watched, CompositedCompiler: compiler}
	for _, mutation := range s.Mutations {
		compiled := compiler.CompileMutatingEvaluator(ofMutation(mutation), declared.mutation, environment.StoredExpressions)
		if watched.patcher = patch.NewApplyConfigurationPatcher(compiled); mutation.PatchType == admissionv1.PatchTypeJSONPatch {
			watched.patcher = patch.NewJSONPatcher(compiled)
		}
		evaluator.Mutators = append(evaluator.Mutators, watched)
	}
	return evaluator
}

// watchedMutation notes that its policy was reached, and the crashes that it ignores.
type watchedMutation struct {
	policy  string
	ignores bool
	matcher matchconditions.Matcher
	patcher patch.Patcher
}

func (m watchedMutation) ignore(ctx context.Context, err error) bool {
	if _, isStatus := errors.AsType[*apierrors.StatusError](err); err == nil || !m.ignores || isStatus {
		return false
	}
	exchangeOf(ctx).note(spec.MutatingPolicy, m.policy, admit.PolicyFailure{Policy: m.policy, Message: err.Error(), Crashed: true})
	return true
}

func (m watchedMutation) Match(ctx context.Context, attributes *admission.VersionedAttributes, params runtime.Object, authz authorizer.UnconditionalAuthorizer) matchconditions.MatchResult {
	result := m.matcher.Match(ctx, attributes, params, authz)
	if result.Matches || result.Error != nil {
		exchangeOf(ctx).note(spec.MutatingPolicy, m.policy)
	}
	if m.ignore(ctx, result.Error) {
		return matchconditions.MatchResult{}
	}
	return result
}

func (m watchedMutation) Patch(ctx context.Context, request patch.Request, budget int64) (runtime.Object, error) {
	object, err := m.patcher.Patch(ctx, request, budget)
	if m.ignore(ctx, err) {
		return request.VersionedAttributes.VersionedObject.Object(), nil
	}
	return object, err
}

// converters holds the schemas by which an ApplyConfiguration is merged.
type converters map[schema.GroupVersionKind]func() managedfields.TypeConverter

func newConverters(bundle *manifest.Bundle) converters {
	applies := false
	for _, policy := range bundle.MutatingPolicies {
		for _, mutation := range policy.Value.Spec.Mutations {
			applies = applies || mutation.PatchType == admissionv1.PatchTypeApplyConfiguration
		}
	}
	all := converters{}
	for _, crd := range bundle.CRDs {
		for _, version := range crd.Value.Spec.Versions {
			build := managedfields.NewDeducedTypeConverter // a JSONPatch asks for one, and does not use it
			if applies {
				build = func() managedfields.TypeConverter { return converterOf(crd.Value, version.Name) }
			}
			all[schema.GroupVersionKind{Group: crd.Value.Spec.Group, Version: version.Name, Kind: crd.Value.Spec.Names.Kind}] = sync.OnceValue(build)
		}
	}
	return all
}

// converterOf returns nil if it fails, which the dispatcher reports as a server's does.
func converterOf(crd *apiextensionsv1.CustomResourceDefinition, version string) managedfields.TypeConverter {
	published, err := builder.BuildOpenAPIV3(crd, version, builder.Options{})
	if err != nil {
		return nil
	}
	converter, err := managedfields.NewTypeConverter(published.Components.Schemas, false)
	if err != nil {
		return nil
	}
	return converter
}

func (c converters) GetTypeConverter(kind schema.GroupVersionKind) managedfields.TypeConverter {
	return c[kind]()
}

func (converters) Run(context.Context) {}
