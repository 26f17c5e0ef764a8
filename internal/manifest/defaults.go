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
		orDefault(hook.FailurePolicy, admissionv1.Fail)
		orDefault(hook.MatchPolicy, admissionv1.Equivalent)
		orDefault(hook.NamespaceSelector, metav1.LabelSelector{})
		orDefault(hook.ObjectSelector, metav1.LabelSelector{})
		orDefault(hook.TimeoutSeconds, 10)
		for i := range hook.Rules {
			orDefault(&hook.Rules[i].Scope, admissionv1.AllScopes)
		}
	}
	for _, configuration := range b.MutatingWebhooks {
		for i := range configuration.Value.Webhooks {
			orDefault(&configuration.Value.Webhooks[i].ReinvocationPolicy, admissionv1.NeverReinvocationPolicy)
		}
	}
	for _, policy := range b.Policies {
		orDefault(&policy.Value.Spec.FailurePolicy, admissionv1.Fail)
		defaultMatch(policy.Value.Spec.MatchConstraints)
	}
	for _, policy := range b.MutatingPolicies {
		orDefault(&policy.Value.Spec.FailurePolicy, admissionv1.Fail)
		defaultMatch(policy.Value.Spec.MatchConstraints)
	}
	for _, binding := range b.Bindings {
		defaultBinding(binding.Object, binding.Value.Spec.MatchResources, binding.Value.Spec.ParamRef)
	}
	for _, binding := range b.MutatingBindings {
		defaultBinding(binding.Object, binding.Value.Spec.MatchResources, binding.Value.Spec.ParamRef)
	}
}

func defaultBinding(object Object, match *admissionv1.MatchResources, param *admissionv1.ParamRef) {
	defaultMatch(match)
	if param != nil && object.APIVersion == admissionv1.GroupName+"/v1alpha1" {
		orDefault(&param.ParameterNotFoundAction, admissionv1.DenyAction)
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
