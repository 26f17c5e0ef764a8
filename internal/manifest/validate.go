package manifest

import (
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checker gathers why a server would refuse one piece of admission
// configuration. It leaves expressions to the engines.
type checker struct{ errs field.ErrorList }

func (b *Bundle) validate() []error {
	var errs []error
	check := func(object Object, run func(*checker)) {
		c := &checker{}
		for _, problem := range validation.IsDNS1123Subdomain(object.Name) {
			c.errs = append(c.errs, field.Invalid(field.NewPath("metadata", "name"), object.Name, problem))
		}
		if run(c); len(c.errs) > 0 {
			errs = append(errs, object.Refusal(c.errs.ToAggregate()))
		}
	}
	for _, hook := range b.Hooks() {
		check(hook.Object, func(c *checker) { c.hook(field.NewPath("webhooks").Key(hook.Name), hook) })
	}
	for _, policy := range b.Policies {
		check(policy.Object, func(c *checker) { c.policy(policy.Value.Spec) })
	}
	for _, policy := range b.MutatingPolicies {
		check(policy.Object, func(c *checker) { c.mutatingPolicy(policy.Value.Spec) })
	}
	for _, binding := range b.Bindings {
		check(binding.Object, func(c *checker) {
			s, path := binding.Value.Spec, specPath.Child("validationActions")
			c.binding(s.PolicyName, s.ParamRef, s.MatchResources)
			c.require(path, len(s.ValidationActions) > 0)
			for i, action := range s.ValidationActions {
				oneOf(c, path.Index(i), action, admissionv1.Deny, admissionv1.Warn, admissionv1.Audit)
				c.unless(slices.Index(s.ValidationActions, action) == i, field.Duplicate(path.Index(i), action))
			}
			c.unless(!slices.Contains(s.ValidationActions, admissionv1.Deny) || !slices.Contains(s.ValidationActions, admissionv1.Warn),
				field.Forbidden(path, "Deny and Warn do not go together"))
		})
	}
	for _, binding := range b.MutatingBindings {
		s := binding.Value.Spec
		check(binding.Object, func(c *checker) { c.binding(s.PolicyName, s.ParamRef, s.MatchResources) })
	}
	return errs
}

var (
	specPath      = field.NewPath("spec")
	celIdentifier = regexp.MustCompile(`^[_a-zA-Z][_a-zA-Z0-9]*$`)
)

func (c *checker) unless(sound bool, err *field.Error) {
	if !sound {
		c.errs = append(c.errs, err)
	}
}

func (c *checker) require(path *field.Path, present bool) {
	c.unless(present, field.Required(path, ""))
}

func oneOf[T ~string](c *checker, path *field.Path, value T, choices ...T) {
	c.unless(slices.Contains(choices, value), field.NotSupported(path, value, choices))
}

func (c *checker) hook(path *field.Path, hook Hook) {
	c.errs = append(c.errs, validation.IsFullyQualifiedName(path.Child("name"), hook.Name)...)
	c.unless((hook.ClientConfig.URL == nil) != (hook.ClientConfig.Service == nil), field.Required(path.Child("clientConfig"), "either url or service"))
	c.unless(slices.Contains(hook.ReviewVersions, "v1") || slices.Contains(hook.ReviewVersions, "v1beta1"), field.Required(path.Child("admissionReviewVersions"), "v1 or v1beta1"))
	if c.require(path.Child("sideEffects"), hook.SideEffects != nil); hook.SideEffects != nil {
		oneOf(c, path.Child("sideEffects"), *hook.SideEffects, admissionv1.SideEffectClassNone, admissionv1.SideEffectClassNoneOnDryRun)
	}
	timeout := **hook.TimeoutSeconds
	c.unless(timeout >= 1 && timeout <= 30, field.Invalid(path.Child("timeoutSeconds"), timeout, "must be 1 to 30"))
	oneOf(c, path.Child("failurePolicy"), **hook.FailurePolicy, admissionv1.Fail, admissionv1.Ignore)
	c.selection(path, **hook.MatchPolicy, *hook.NamespaceSelector, *hook.ObjectSelector)
	c.conditions(path, *hook.MatchConditions)
	for i, rule := range hook.Rules {
		c.rule(path.Child("rules").Index(i), rule)
	}
}

func (c *checker) selection(path *field.Path, policy admissionv1.MatchPolicyType, namespaces, objects *metav1.LabelSelector) {
	oneOf(c, path.Child("matchPolicy"), policy, admissionv1.Exact, admissionv1.Equivalent)
	c.selector(path.Child("namespaceSelector"), namespaces)
	c.selector(path.Child("objectSelector"), objects)
}

func (c *checker) selector(path *field.Path, selector *metav1.LabelSelector) {
	c.errs = append(c.errs, metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, path)...)
}

func (c *checker) conditions(path *field.Path, conditions []admissionv1.MatchCondition) {
	seen := map[string]bool{}
	for i, condition := range conditions {
		at := path.Child("matchConditions").Index(i).Child("name")
		c.unless(len(validation.IsQualifiedName(condition.Name)) == 0, field.Invalid(at, condition.Name, "must be a qualified name, such as has-spec"))
		c.unless(!seen[condition.Name], field.Duplicate(at, condition.Name))
		seen[condition.Name] = true
	}
}

func (c *checker) rule(path *field.Path, rule admissionv1.RuleWithOperations) {
	operations := make([]string, len(rule.Operations))
	for i, operation := range rule.Operations {
		operations[i] = string(operation)
		oneOf(c, path.Child("operations").Index(i), operations[i], "*", "CREATE", "UPDATE", "DELETE", "CONNECT")
	}
	for i, list := range [][]string{operations, rule.APIGroups, rule.APIVersions} {
		at := path.Child([]string{"operations", "apiGroups", "apiVersions"}[i])
		c.require(at, len(list) > 0)
		c.unless(len(list) < 2 || !slices.Contains(list, "*"), field.Invalid(at, list, "* must stand alone"))
	}
	c.require(path.Child("resources"), len(rule.Resources) > 0 && !slices.Contains(rule.Resources, ""))
	oneOf(c, path.Child("scope"), *rule.Scope, admissionv1.AllScopes, admissionv1.ClusterScope, admissionv1.NamespacedScope)
}

func (c *checker) match(path *field.Path, match *admissionv1.MatchResources) {
	if match == nil {
		return
	}
	c.selection(path, *match.MatchPolicy, match.NamespaceSelector, match.ObjectSelector)
	for i, rule := range match.ResourceRules {
		c.rule(path.Child("resourceRules").Index(i), rule.RuleWithOperations)
	}
	for i, rule := range match.ExcludeResourceRules {
		c.rule(path.Child("excludeResourceRules").Index(i), rule.RuleWithOperations)
	}
}

func (c *checker) anyPolicy(onFailure admissionv1.FailurePolicyType, param *admissionv1.ParamKind, match *admissionv1.MatchResources, variables []admissionv1.Variable) {
	oneOf(c, specPath.Child("failurePolicy"), onFailure, admissionv1.Fail, admissionv1.Ignore)
	c.unless(param == nil || (param.APIVersion != "" && param.Kind != ""), field.Required(specPath.Child("paramKind"), "apiVersion and kind"))
	c.require(specPath.Child("matchConstraints", "resourceRules"), match != nil && len(match.ResourceRules) > 0)
	c.match(specPath.Child("matchConstraints"), match)
	seen := map[string]bool{}
	for i, variable := range variables {
		at := specPath.Child("variables").Index(i).Child("name")
		c.unless(celIdentifier.MatchString(variable.Name), field.Invalid(at, variable.Name, "must be a CEL identifier"))
		c.unless(!seen[variable.Name], field.Duplicate(at, variable.Name))
		seen[variable.Name] = true
	}
}

func (c *checker) policy(s admissionv1.ValidatingAdmissionPolicySpec) {
	c.anyPolicy(*s.FailurePolicy, s.ParamKind, s.MatchConstraints, s.Variables)
	c.conditions(specPath, s.MatchConditions)
	c.require(specPath.Child("validations"), len(s.Validations)+len(s.AuditAnnotations) > 0)
	for i, each := range s.Validations {
		at := specPath.Child("validations").Index(i)
		c.unless(!strings.ContainsAny(strings.TrimSpace(each.Message), "\r\n"), field.Invalid(at.Child("message"), each.Message, "must be one line"))
		if each.Reason != nil {
			oneOf(c, at.Child("reason"), *each.Reason, metav1.StatusReasonInvalid, metav1.StatusReasonForbidden, metav1.StatusReasonRequestEntityTooLarge)
		}
	}
}

func (c *checker) mutatingPolicy(s admissionv1.MutatingAdmissionPolicySpec) {
	c.anyPolicy(*s.FailurePolicy, s.ParamKind, s.MatchConstraints, s.Variables)
	c.conditions(specPath, s.MatchConditions)
	oneOf(c, specPath.Child("reinvocationPolicy"), s.ReinvocationPolicy, admissionv1.NeverReinvocationPolicy, admissionv1.IfNeededReinvocationPolicy)
	c.require(specPath.Child("mutations"), len(s.Mutations) > 0)
	for i, mutation := range s.Mutations {
		c.unless(MutationExpression(mutation) != "" && (mutation.JSONPatch == nil || mutation.ApplyConfiguration == nil),
			field.Required(specPath.Child("mutations").Index(i), "patchType JSONPatch with jsonPatch, or ApplyConfiguration with applyConfiguration"))
	}
	if s.MatchConstraints != nil {
		for i, rule := range s.MatchConstraints.ResourceRules {
			c.unless(!slices.Contains(rule.Operations, admissionv1.Delete),
				field.Forbidden(specPath.Child("matchConstraints", "resourceRules").Index(i).Child("operations"), "a DELETE cannot be mutated"))
		}
	}
}

func (c *checker) binding(policy string, param *admissionv1.ParamRef, match *admissionv1.MatchResources) {
	c.require(specPath.Child("policyName"), policy != "")
	c.match(specPath.Child("matchResources"), match)
	if param == nil {
		return
	}
	path := specPath.Child("paramRef")
	c.unless((param.Name == "") != (param.Selector == nil), field.Required(path, "either name or selector"))
	c.selector(path.Child("selector"), param.Selector)
	if c.require(path.Child("parameterNotFoundAction"), param.ParameterNotFoundAction != nil); param.ParameterNotFoundAction != nil {
		oneOf(c, path.Child("parameterNotFoundAction"), *param.ParameterNotFoundAction, admissionv1.AllowAction, admissionv1.DenyAction)
	}
}
