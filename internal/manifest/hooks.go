package manifest

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/spec"
)

// Hook points into a registered webhook of either kind, since Kubernetes gives
// the two the same fields and no common type.
type Hook struct {
	// Object is the configuration that holds it.
	Object                            Object
	Kind                              spec.EnforcerKind
	Name                              string
	ClientConfig                      *admissionv1.WebhookClientConfig
	Rules                             []admissionv1.RuleWithOperations
	FailurePolicy                     **admissionv1.FailurePolicyType
	MatchPolicy                       **admissionv1.MatchPolicyType
	NamespaceSelector, ObjectSelector **metav1.LabelSelector
	TimeoutSeconds                    **int32
	MatchConditions                   *[]admissionv1.MatchCondition
	SideEffects                       *admissionv1.SideEffectClass
	ReviewVersions                    []string
}

// Hooks lists the registered webhooks.
func (b *Bundle) Hooks() []Hook {
	var hooks []Hook
	for _, configuration := range b.MutatingWebhooks {
		for i := range configuration.Value.Webhooks {
			w := &configuration.Value.Webhooks[i]
			hooks = append(hooks, Hook{
				configuration.Object, spec.MutatingWebhook, w.Name, &w.ClientConfig, w.Rules, &w.FailurePolicy, &w.MatchPolicy,
				&w.NamespaceSelector, &w.ObjectSelector, &w.TimeoutSeconds, &w.MatchConditions, w.SideEffects, w.AdmissionReviewVersions,
			})
		}
	}
	for _, configuration := range b.ValidatingWebhooks {
		for i := range configuration.Value.Webhooks {
			w := &configuration.Value.Webhooks[i]
			hooks = append(hooks, Hook{
				configuration.Object, spec.ValidatingWebhook, w.Name, &w.ClientConfig, w.Rules, &w.FailurePolicy, &w.MatchPolicy,
				&w.NamespaceSelector, &w.ObjectSelector, &w.TimeoutSeconds, &w.MatchConditions, w.SideEffects, w.AdmissionReviewVersions,
			})
		}
	}
	return hooks
}

// ClientConfigs returns how each webhook is addressed, conversion webhooks included.
func (b *Bundle) ClientConfigs() []admissionv1.WebhookClientConfig {
	var configs []admissionv1.WebhookClientConfig
	for _, hook := range b.Hooks() {
		configs = append(configs, *hook.ClientConfig)
	}
	for _, crd := range b.CRDs {
		if config, ok := ConversionConfig(crd.Value); ok {
			configs = append(configs, config)
		}
	}
	return configs
}

// CopyRegistrations returns a bundle that holds only copies of the registrations.
func (b *Bundle) CopyRegistrations() *Bundle {
	copies := &Bundle{}
	for _, each := range b.MutatingWebhooks {
		each.Value = each.Value.DeepCopy()
		copies.MutatingWebhooks = append(copies.MutatingWebhooks, each)
	}
	for _, each := range b.ValidatingWebhooks {
		each.Value = each.Value.DeepCopy()
		copies.ValidatingWebhooks = append(copies.ValidatingWebhooks, each)
	}
	return copies
}
