package manifest

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/spec"
)

// Hook is a registered webhook of either kind, since Kubernetes gives the two the same
// fields and no common type. Its pointers lead into the bundle, so that a field can
// be set through them: *hook.FailurePolicy = new(admissionv1.Fail).
type Hook struct {
	// Object is the configuration that holds the webhook.
	Object Object
	Kind   spec.EnforcerKind
	Name   string

	Rules          []admissionv1.RuleWithOperations
	SideEffects    *admissionv1.SideEffectClass
	ReviewVersions []string

	ClientConfig      *admissionv1.WebhookClientConfig
	FailurePolicy     **admissionv1.FailurePolicyType
	MatchPolicy       **admissionv1.MatchPolicyType
	NamespaceSelector **metav1.LabelSelector
	ObjectSelector    **metav1.LabelSelector
	TimeoutSeconds    **int32
	MatchConditions   *[]admissionv1.MatchCondition
}

// Hooks lists the registered webhooks, the mutating ones first.
func (b *Bundle) Hooks() []Hook {
	var hooks []Hook
	for _, registration := range b.MutatingWebhooks {
		for i := range registration.Value.Webhooks {
			hooks = append(hooks, mutatingHook(registration.Object, &registration.Value.Webhooks[i]))
		}
	}
	for _, registration := range b.ValidatingWebhooks {
		for i := range registration.Value.Webhooks {
			hooks = append(hooks, validatingHook(registration.Object, &registration.Value.Webhooks[i]))
		}
	}
	return hooks
}

func mutatingHook(registration Object, w *admissionv1.MutatingWebhook) Hook {
	return Hook{
		Object: registration, Kind: spec.MutatingWebhook, Name: w.Name,
		Rules: w.Rules, SideEffects: w.SideEffects, ReviewVersions: w.AdmissionReviewVersions,
		ClientConfig: &w.ClientConfig, FailurePolicy: &w.FailurePolicy, MatchPolicy: &w.MatchPolicy,
		NamespaceSelector: &w.NamespaceSelector, ObjectSelector: &w.ObjectSelector,
		TimeoutSeconds: &w.TimeoutSeconds, MatchConditions: &w.MatchConditions,
	}
}

func validatingHook(registration Object, w *admissionv1.ValidatingWebhook) Hook {
	return Hook{
		Object: registration, Kind: spec.ValidatingWebhook, Name: w.Name,
		Rules: w.Rules, SideEffects: w.SideEffects, ReviewVersions: w.AdmissionReviewVersions,
		ClientConfig: &w.ClientConfig, FailurePolicy: &w.FailurePolicy, MatchPolicy: &w.MatchPolicy,
		NamespaceSelector: &w.NamespaceSelector, ObjectSelector: &w.ObjectSelector,
		TimeoutSeconds: &w.TimeoutSeconds, MatchConditions: &w.MatchConditions,
	}
}

// callsWebhook reports whether a manifest registers a webhook, for admission or for conversion.
func (b *Bundle) callsWebhook() bool {
	for _, crd := range b.CRDs {
		if Converts(crd.Value) {
			return true
		}
	}
	return len(b.Hooks()) > 0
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
	for _, registration := range b.MutatingWebhooks {
		registration.Value = registration.Value.DeepCopy()
		copies.MutatingWebhooks = append(copies.MutatingWebhooks, registration)
	}
	for _, registration := range b.ValidatingWebhooks {
		registration.Value = registration.Value.DeepCopy()
		copies.ValidatingWebhooks = append(copies.ValidatingWebhooks, registration)
	}
	return copies
}
