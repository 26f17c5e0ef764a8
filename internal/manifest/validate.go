package manifest

import (
	"reflect"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	webhookutil "k8s.io/apiserver/pkg/util/webhook"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
)

// validate refuses the registrations, policies and bindings that a server would, and leaves their
// expressions to the engines. The server's own code for this is in k8s.io/kubernetes, which cannot
// be imported, so a test in package envtest holds this to a real server, oddities included.
func (b *Bundle) validate() error {
	var errs []error
	check := func(object Object, checkFields func(*checker)) {
		c := &checker{}
		c.metadata(object)
		checkFields(c)

		if len(c.errs) > 0 {
			errs = append(errs, object.Refusal(Reasons(lists.Map(c.errs, (*field.Error).Error))))
		}
	}

	for _, registration := range b.MutatingWebhooks {
		check(registration.Object, func(c *checker) { c.mutatingRegistration(registration) })
	}
	for _, registration := range b.ValidatingWebhooks {
		check(registration.Object, func(c *checker) { c.validatingRegistration(registration) })
	}
	for _, policy := range b.AllPolicies() {
		check(policy.Object, func(c *checker) { c.policy(policy) })
	}
	for _, binding := range b.AllBindings() {
		check(binding.Object, func(c *checker) { c.binding(binding) })
	}
	return source.Sorted(errs...)
}

// checker gathers why a server would refuse one manifest.
type checker struct{ errs field.ErrorList }

var (
	metadataPath = field.NewPath("metadata")
	specPath     = field.NewPath("spec")
	webhooksPath = field.NewPath("webhooks")
)

func (c *checker) add(errs ...*field.Error) { c.errs = append(c.errs, errs...) }

func (c *checker) require(path *field.Path, present bool) {
	if !present {
		c.add(field.Required(path, ""))
	}
}

func oneOf[T ~string](c *checker, path *field.Path, value T, choices ...T) {
	if !slices.Contains(choices, value) {
		c.add(field.NotSupported(path, value, choices))
	}
}

func requireOneOf[T ~string](c *checker, path *field.Path, value *T, choices ...T) {
	c.require(path, value != nil)
	if value != nil {
		oneOf(c, path, *value, choices...)
	}
}

// invalid adds what one of Kubernetes' own checks of a name has found.
func (c *checker) invalid(path *field.Path, value string, problems []string) {
	for _, problem := range problems {
		c.add(field.Invalid(path, value, problem))
	}
}

func (c *checker) atMost(path *field.Path, count, limit int) {
	if count > limit {
		c.add(field.TooMany(path, count, limit))
	}
}

// unique refuses each value that repeats an earlier one. keys lead from an item of the list to the value.
func unique[T comparable](c *checker, list *field.Path, values []T, keys ...string) {
	seen := map[T]bool{}
	for i, value := range values {
		path := list.Index(i)
		for _, key := range keys {
			path = path.Child(key)
		}

		if seen[value] {
			c.add(field.Duplicate(path, value))
		}
		seen[value] = true
	}
}

func (c *checker) metadata(object Object) {
	partial, _, _ := decode[metav1.PartialObjectMetadata](object) // the whole object has been decoded
	metadata := partial.Value.ObjectMeta

	metadata.Generation, metadata.ManagedFields = 0, nil // the server writes its own
	metadata.OwnerReferences = nil
	for _, owner := range partial.Value.OwnerReferences { // and drops an owner that is repeated
		isSame := func(other metav1.OwnerReference) bool { return reflect.DeepEqual(owner, other) }
		if !slices.ContainsFunc(metadata.OwnerReferences, isSame) {
			metadata.OwnerReferences = append(metadata.OwnerReferences, owner)
		}
	}

	c.add(apivalidation.ValidateObjectMeta(&metadata, false, apivalidation.NameIsDNSSubdomain, metadataPath)...)
}

func (c *checker) validatingRegistration(registration Typed[admissionv1.ValidatingWebhookConfiguration]) {
	c.hooks(lists.Map(registration.Value.Webhooks, func(webhook admissionv1.ValidatingWebhook) Hook {
		return validatingHook(registration.Object, &webhook)
	}))
}

func (c *checker) mutatingRegistration(registration Typed[admissionv1.MutatingWebhookConfiguration]) {
	c.hooks(lists.Map(registration.Value.Webhooks, func(webhook admissionv1.MutatingWebhook) Hook {
		return mutatingHook(registration.Object, &webhook)
	}))

	for _, webhook := range registration.Value.Webhooks {
		c.reinvocation(webhooksPath.Key(webhook.Name), *webhook.ReinvocationPolicy)
	}
}

func (c *checker) reinvocation(parent *field.Path, policy admissionv1.ReinvocationPolicyType) {
	oneOf(c, parent.Child("reinvocationPolicy"), policy,
		admissionv1.NeverReinvocationPolicy, admissionv1.IfNeededReinvocationPolicy)
}

func (c *checker) hooks(hooks []Hook) {
	unique(c, webhooksPath, lists.Map(hooks, func(hook Hook) string { return hook.Name }), "name")
	for _, hook := range hooks {
		c.hook(webhooksPath.Key(hook.Name), hook)
	}
}

func (c *checker) hook(path *field.Path, hook Hook) {
	c.add(validation.IsFullyQualifiedName(path.Child("name"), hook.Name)...)
	c.clientConfig(path.Child("clientConfig"), *hook.ClientConfig)
	c.reviewVersions(path.Child("admissionReviewVersions"), hook.ReviewVersions)

	requireOneOf(c, path.Child("sideEffects"), hook.SideEffects,
		admissionv1.SideEffectClassNone, admissionv1.SideEffectClassNoneOnDryRun)
	if timeout := **hook.TimeoutSeconds; timeout < 1 || timeout > 30 {
		c.add(field.Invalid(path.Child("timeoutSeconds"), timeout, "must be 1 to 30"))
	}
	oneOf(c, path.Child("failurePolicy"), **hook.FailurePolicy, admissionv1.Fail, admissionv1.Ignore)

	oneOf(c, path.Child("matchPolicy"), **hook.MatchPolicy, admissionv1.Exact, admissionv1.Equivalent)
	c.selector(path.Child("namespaceSelector"), *hook.NamespaceSelector)
	c.selector(path.Child("objectSelector"), *hook.ObjectSelector)
	c.conditions(path.Child("matchConditions"), *hook.MatchConditions)
	for i, rule := range hook.Rules {
		c.rule(path.Child("rules").Index(i), rule)
	}
}

func (c *checker) clientConfig(path *field.Path, config admissionv1.WebhookClientConfig) {
	switch service := config.Service; {
	case (config.URL == nil) == (service == nil):
		c.add(field.Required(path, "either url or service"))
	case service == nil:
		c.add(webhookutil.ValidateWebhookURL(path.Child("url"), *config.URL, true)...)
	default:
		port := service.Port
		orDefault(&port, 443)
		c.add(webhookutil.ValidateWebhookService(
			path.Child("service"), service.Namespace, service.Name, service.Path, *port)...)
	}
}

func (c *checker) reviewVersions(path *field.Path, versions []string) {
	if !slices.Contains(versions, "v1") && !slices.Contains(versions, "v1beta1") {
		c.add(field.Required(path, "v1 or v1beta1"))
	}

	unique(c, path, versions)
	for i, version := range versions {
		c.invalid(path.Index(i), version, validation.IsDNS1035Label(version))
	}
}
