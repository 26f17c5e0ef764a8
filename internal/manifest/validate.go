package manifest

import (
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/internal/celexpr"
	"github.com/unhook/unhook/internal/source"
)

// validate refuses the registrations, policies and bindings that a server would, and
// leaves their expressions to the engines. The server's own code for this is in
// k8s.io/kubernetes, which cannot be imported.
func (b *Bundle) validate() error {
	var errs []error
	check := func(object Object, checkFields func(*checker)) {
		c := &checker{}
		c.metadata(object)
		checkFields(c)

		if len(c.errs) > 0 {
			errs = append(errs, object.Refusal(c.errs.ToAggregate()))
		}
	}

	for _, hook := range b.Hooks() {
		check(hook.Object, func(c *checker) { c.hook(hook) })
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
	variableName = regexp.MustCompile(`^[_a-zA-Z][_a-zA-Z0-9]*$`)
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

func (c *checker) metadata(object Object) {
	for _, problem := range validation.IsDNS1123Subdomain(object.Name) {
		c.add(field.Invalid(metadataPath.Child("name"), object.Name, problem))
	}

	partial, _, _ := decode[metav1.PartialObjectMetadata](object) // the whole object has been decoded
	c.add(metavalidation.ValidateLabels(partial.Value.Labels, metadataPath.Child("labels"))...)
	c.add(apivalidation.ValidateAnnotations(partial.Value.Annotations, metadataPath.Child("annotations"))...)
}

func (c *checker) hook(hook Hook) {
	path := field.NewPath("webhooks").Key(hook.Name)
	c.add(validation.IsFullyQualifiedName(path.Child("name"), hook.Name)...)

	if (hook.ClientConfig.URL == nil) == (hook.ClientConfig.Service == nil) {
		c.add(field.Required(path.Child("clientConfig"), "either url or service"))
	}
	if !slices.Contains(hook.ReviewVersions, "v1") && !slices.Contains(hook.ReviewVersions, "v1beta1") {
		c.add(field.Required(path.Child("admissionReviewVersions"), "v1 or v1beta1"))
	}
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

func (c *checker) selector(path *field.Path, selector *metav1.LabelSelector) {
	c.add(metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, path)...)
}

func (c *checker) conditions(path *field.Path, conditions []admissionv1.MatchCondition) {
	seen := map[string]bool{}
	for i, condition := range conditions {
		at := path.Index(i).Child("name")
		if len(validation.IsQualifiedName(condition.Name)) > 0 {
			c.add(field.Invalid(at, condition.Name, "must be a qualified name, such as has-spec"))
		}
		if seen[condition.Name] {
			c.add(field.Duplicate(at, condition.Name))
		}
		seen[condition.Name] = true
	}
}

func (c *checker) rule(path *field.Path, rule admissionv1.RuleWithOperations) {
	var operations []string
	for i, operation := range rule.Operations {
		oneOf(c, path.Child("operations").Index(i), string(operation), "*", "CREATE", "UPDATE", "DELETE", "CONNECT")
		operations = append(operations, string(operation))
	}

	c.namesOrWildcard(path.Child("operations"), operations)
	c.namesOrWildcard(path.Child("apiGroups"), rule.APIGroups)
	c.namesOrWildcard(path.Child("apiVersions"), rule.APIVersions)
	c.require(path.Child("resources"), len(rule.Resources) > 0 && !slices.Contains(rule.Resources, ""))
	oneOf(c, path.Child("scope"), *rule.Scope,
		admissionv1.AllScopes, admissionv1.ClusterScope, admissionv1.NamespacedScope)
}

func (c *checker) namesOrWildcard(path *field.Path, list []string) {
	c.require(path, len(list) > 0)
	if len(list) > 1 && slices.Contains(list, "*") {
		c.add(field.Invalid(path, list, "* must stand alone"))
	}
}

func (c *checker) match(path *field.Path, match *admissionv1.MatchResources) {
	if match == nil {
		return
	}

	oneOf(c, path.Child("matchPolicy"), *match.MatchPolicy, admissionv1.Exact, admissionv1.Equivalent)
	c.selector(path.Child("namespaceSelector"), match.NamespaceSelector)
	c.selector(path.Child("objectSelector"), match.ObjectSelector)

	for i, rule := range match.ResourceRules {
		c.rule(path.Child("resourceRules").Index(i), rule.RuleWithOperations)
	}
	for i, rule := range match.ExcludeResourceRules {
		c.rule(path.Child("excludeResourceRules").Index(i), rule.RuleWithOperations)
	}
}

func (c *checker) policy(policy Policy) {
	oneOf(c, specPath.Child("failurePolicy"), policy.FailurePolicy, admissionv1.Fail, admissionv1.Ignore)
	if param := policy.ParamKind; param != nil && (param.APIVersion == "" || param.Kind == "") {
		c.add(field.Required(specPath.Child("paramKind"), "apiVersion and kind"))
	}

	match := policy.MatchConstraints
	c.require(specPath.Child("matchConstraints", "resourceRules"), match != nil && len(match.ResourceRules) > 0)
	c.match(specPath.Child("matchConstraints"), match)

	c.variables(policy.Variables)
	c.conditions(specPath.Child("matchConditions"), policy.MatchConditions)
	if policy.Validating != nil {
		c.validations(policy.Validating.Spec)
	} else {
		c.mutations(policy.Mutating.Spec)
	}
}

func (c *checker) variables(variables []admissionv1.Variable) {
	seen := map[string]bool{}
	for i, variable := range variables {
		at := specPath.Child("variables").Index(i).Child("name")
		if !variableName.MatchString(variable.Name) {
			c.add(field.Invalid(at, variable.Name, "must be a CEL identifier"))
		}
		if seen[variable.Name] {
			c.add(field.Duplicate(at, variable.Name))
		}
		seen[variable.Name] = true
	}
}

func (c *checker) validations(policy admissionv1.ValidatingAdmissionPolicySpec) {
	path := specPath.Child("validations")
	c.require(path, len(policy.Validations)+len(policy.AuditAnnotations) > 0)

	for i, rule := range policy.Validations {
		if strings.ContainsAny(strings.TrimSpace(rule.Message), "\r\n") {
			c.add(field.Invalid(path.Index(i).Child("message"), rule.Message, "must be one line"))
		}
		if rule.Reason != nil {
			oneOf(c, path.Index(i).Child("reason"), *rule.Reason,
				metav1.StatusReasonInvalid, metav1.StatusReasonForbidden, metav1.StatusReasonRequestEntityTooLarge)
		}
	}
}

func (c *checker) mutations(policy admissionv1.MutatingAdmissionPolicySpec) {
	oneOf(c, specPath.Child("reinvocationPolicy"), policy.ReinvocationPolicy,
		admissionv1.NeverReinvocationPolicy, admissionv1.IfNeededReinvocationPolicy)

	c.require(specPath.Child("mutations"), len(policy.Mutations) > 0)
	for i, mutation := range policy.Mutations {
		if celexpr.MutationText(mutation) == "" || (mutation.JSONPatch != nil && mutation.ApplyConfiguration != nil) {
			c.add(field.Required(specPath.Child("mutations").Index(i),
				"patchType JSONPatch with jsonPatch, or ApplyConfiguration with applyConfiguration"))
		}
	}

	if policy.MatchConstraints == nil {
		return
	}
	for i, rule := range policy.MatchConstraints.ResourceRules {
		if slices.Contains(rule.Operations, admissionv1.Delete) {
			at := specPath.Child("matchConstraints", "resourceRules").Index(i).Child("operations")
			c.add(field.Forbidden(at, "a DELETE cannot be mutated"))
		}
	}
}

func (c *checker) binding(binding Binding) {
	c.require(specPath.Child("policyName"), binding.PolicyName != "")
	c.match(specPath.Child("matchResources"), binding.MatchResources)

	if binding.ParamRef != nil {
		c.paramRef(binding.ParamRef)
	}
	if binding.Validating != nil {
		c.actions(binding.Validating.Spec.ValidationActions)
	}
}

func (c *checker) paramRef(param *admissionv1.ParamRef) {
	path := specPath.Child("paramRef")
	if (param.Name == "") == (param.Selector == nil) {
		c.add(field.Required(path, "either name or selector"))
	}

	c.selector(path.Child("selector"), param.Selector)
	requireOneOf(c, path.Child("parameterNotFoundAction"), param.ParameterNotFoundAction,
		admissionv1.AllowAction, admissionv1.DenyAction)
}

func (c *checker) actions(actions []admissionv1.ValidationAction) {
	path := specPath.Child("validationActions")
	c.require(path, len(actions) > 0)

	for i, action := range actions {
		oneOf(c, path.Index(i), action, admissionv1.Deny, admissionv1.Warn, admissionv1.Audit)
		if slices.Contains(actions[:i], action) {
			c.add(field.Duplicate(path.Index(i), action))
		}
	}

	if slices.Contains(actions, admissionv1.Deny) && slices.Contains(actions, admissionv1.Warn) {
		c.add(field.Forbidden(path, "Deny and Warn do not go together"))
	}
}
