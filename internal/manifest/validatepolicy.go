package manifest

import (
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/internal/celexpr"
	"github.com/unhook/unhook/internal/lists"
)

// The server's limits on the audit annotations of a policy.
const (
	maxAuditAnnotations     = 20
	maxAuditExpressionBytes = 5 << 10
)

var (
	identifier = regexp.MustCompile(`^[_a-zA-Z][_a-zA-Z0-9]*$`)
	// reservedWords are those of CEL's grammar.
	reservedWords = strings.Fields(`as break const continue else false for function if import in let
		loop namespace null package return true var void while`)
)

func (c *checker) policy(policy Policy) {
	oneOf(c, specPath.Child("failurePolicy"), policy.FailurePolicy, admissionv1.Fail, admissionv1.Ignore)
	if policy.ParamKind != nil {
		c.paramKind(*policy.ParamKind)
	}

	match := policy.MatchConstraints
	c.require(specPath.Child("matchConstraints", "resourceRules"), match != nil && len(match.ResourceRules) > 0)
	c.match(specPath.Child("matchConstraints"), match)

	c.variables(policy.Variables)
	c.conditions(specPath.Child("matchConditions"), policy.MatchConditions)
	if policy.Validating != nil {
		c.validations(policy.Validating.Spec)
		c.auditAnnotations(policy.Name, policy.Validating.Spec.AuditAnnotations)
	} else {
		c.mutations(policy.Mutating.Spec)
	}
}

func (c *checker) paramKind(param admissionv1.ParamKind) {
	path := specPath.Child("paramKind")
	if param.APIVersion == "" || param.Kind == "" {
		c.add(field.Required(path, "apiVersion and kind"))
		return
	}

	parsed, err := schema.ParseGroupVersion(param.APIVersion)
	isGroup := parsed.Group == "" || len(validation.IsDNS1123Subdomain(parsed.Group)) == 0
	if err != nil || !isGroup || len(validation.IsDNS1035Label(parsed.Version)) > 0 {
		c.add(field.Invalid(path.Child("apiVersion"), param.APIVersion, "must be such as v1 or example.com/v1"))
	}
	if len(validation.IsDNS1035Label(strings.ToLower(param.Kind))) > 0 {
		c.add(field.Invalid(path.Child("kind"), param.Kind, "must be such as ConfigMap"))
	}
}

// variables allows two of one name, as the server does.
func (c *checker) variables(variables []admissionv1.Variable) {
	for i, variable := range variables {
		at := specPath.Child("variables").Index(i).Child("name")
		if !identifier.MatchString(variable.Name) {
			c.add(field.Invalid(at, variable.Name, "must be a CEL identifier"))
		}
		if slices.Contains(reservedWords, variable.Name) {
			c.add(field.Invalid(at, variable.Name, "is a reserved word of CEL; choose another name"))
		}
	}
}

func (c *checker) validations(policy admissionv1.ValidatingAdmissionPolicySpec) {
	path := specPath.Child("validations")
	c.require(path, len(policy.Validations)+len(policy.AuditAnnotations) > 0)

	for i, rule := range policy.Validations {
		message := strings.TrimSpace(rule.Message)
		if strings.ContainsAny(message, "\r\n") || (message == "" && rule.Message != "") {
			c.add(field.Invalid(path.Index(i).Child("message"), rule.Message, "must be one line of text"))
		}
		if rule.Reason != nil {
			oneOf(c, path.Index(i).Child("reason"), *rule.Reason,
				metav1.StatusReasonInvalid, metav1.StatusReasonForbidden, metav1.StatusReasonRequestEntityTooLarge)
		}
	}
}

func (c *checker) auditAnnotations(policy string, annotations []admissionv1.AuditAnnotation) {
	path := specPath.Child("auditAnnotations")
	c.atMost(path, len(annotations), maxAuditAnnotations)
	unique(c, path, lists.Map(annotations, func(a admissionv1.AuditAnnotation) string { return a.Key }), "key")

	for i, annotation := range annotations {
		if len(validation.IsQualifiedName(policy+"/"+annotation.Key)) > 0 {
			c.add(field.Invalid(path.Index(i).Child("key"), annotation.Key,
				"must be a name of up to 63 characters, such as too-hot, and no prefix: the server adds the policy's"))
		}
		if len(strings.TrimSpace(annotation.ValueExpression)) > maxAuditExpressionBytes {
			c.add(field.TooLong(path.Index(i).Child("valueExpression"), "", maxAuditExpressionBytes))
		}
	}
}

func (c *checker) mutations(policy admissionv1.MutatingAdmissionPolicySpec) {
	c.reinvocation(specPath, policy.ReinvocationPolicy)
	c.mutable(specPath.Child("matchConstraints"), policy.MatchConstraints)

	c.require(specPath.Child("mutations"), len(policy.Mutations) > 0)
	for i, mutation := range policy.Mutations {
		if celexpr.MutationText(mutation) == "" || (mutation.JSONPatch != nil && mutation.ApplyConfiguration != nil) {
			c.add(field.Required(specPath.Child("mutations").Index(i),
				"patchType JSONPatch with jsonPatch, or ApplyConfiguration with applyConfiguration"))
		}
	}
}

func (c *checker) binding(binding Binding) {
	c.require(specPath.Child("policyName"), binding.PolicyName != "")
	if name := binding.PolicyName; name != "" {
		c.invalid(specPath.Child("policyName"), name, validation.IsDNS1123Subdomain(name))
	}
	c.match(specPath.Child("matchResources"), binding.MatchResources)

	if binding.ParamRef != nil {
		c.paramRef(binding.ParamRef)
	}
	if binding.Validating != nil {
		c.actions(binding.Validating.Spec.ValidationActions)
	} else {
		c.mutable(specPath.Child("matchResources"), binding.MatchResources)
	}
}

func (c *checker) paramRef(param *admissionv1.ParamRef) {
	path := specPath.Child("paramRef")
	if (param.Name == "") == (param.Selector == nil) {
		c.add(field.Required(path, "either name or selector"))
	}

	c.invalid(path.Child("name"), param.Name, content.IsPathSegmentName(param.Name))
	c.selector(path.Child("selector"), param.Selector)
	requireOneOf(c, path.Child("parameterNotFoundAction"), param.ParameterNotFoundAction,
		admissionv1.AllowAction, admissionv1.DenyAction)
}

func (c *checker) actions(actions []admissionv1.ValidationAction) {
	path := specPath.Child("validationActions")
	c.require(path, len(actions) > 0)

	unique(c, path, actions)
	for i, action := range actions {
		oneOf(c, path.Index(i), action, admissionv1.Deny, admissionv1.Warn, admissionv1.Audit)
	}

	if slices.Contains(actions, admissionv1.Deny) && slices.Contains(actions, admissionv1.Warn) {
		c.add(field.Forbidden(path, "Deny and Warn do not go together"))
	}
}
