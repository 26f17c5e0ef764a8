package manifest

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// setDefaults does what the server does. Its own code for admission
// configuration is in k8s.io/kubernetes, which cannot be imported.
func (b *Bundle) setDefaults() {
	for _, crd := range b.CRDs {
		apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd.Value)
	}

	for _, hook := range b.Hooks() {
		defaultHook(hook)
	}
	for _, registration := range b.MutatingWebhooks {
		for i := range registration.Value.Webhooks {
			orDefault(&registration.Value.Webhooks[i].ReinvocationPolicy, admissionv1.NeverReinvocationPolicy)
		}
	}

	for _, policy := range b.AllPolicies() {
		defaultPolicy(policy)
	}
	for _, binding := range b.AllBindings() {
		defaultBinding(binding)
	}
}

func defaultHook(hook Hook) {
	orDefault(hook.FailurePolicy, admissionv1.Fail)
	orDefault(hook.MatchPolicy, admissionv1.Equivalent)
	orDefault(hook.NamespaceSelector, metav1.LabelSelector{})
	orDefault(hook.ObjectSelector, metav1.LabelSelector{})
	orDefault(hook.TimeoutSeconds, 10)

	for i := range hook.Rules {
		orDefault(&hook.Rules[i].Scope, admissionv1.AllScopes)
	}
}

func defaultPolicy(policy Policy) {
	defaultMatch(policy.MatchConstraints)

	if policy.Validating != nil {
		orDefault(&policy.Validating.Spec.FailurePolicy, admissionv1.Fail)
	} else {
		orDefault(&policy.Mutating.Spec.FailurePolicy, admissionv1.Fail)
	}
}

func defaultBinding(binding Binding) {
	defaultMatch(binding.MatchResources)

	// The later versions require this field.
	if binding.ParamRef != nil && binding.APIVersion == admissionV1alpha1 {
		orDefault(&binding.ParamRef.ParameterNotFoundAction, admissionv1.DenyAction)
	}
}

func defaultMatch(match *admissionv1.MatchResources) {
	if match == nil {
		return
	}

	orDefault(&match.MatchPolicy, admissionv1.Equivalent)
	orDefault(&match.NamespaceSelector, metav1.LabelSelector{})
	orDefault(&match.ObjectSelector, metav1.LabelSelector{})

	for _, rules := range [][]admissionv1.NamedRuleWithOperations{match.ResourceRules, match.ExcludeResourceRules} {
		for i := range rules {
			orDefault(&rules[i].Scope, admissionv1.AllScopes)
		}
	}
}

func orDefault[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}
