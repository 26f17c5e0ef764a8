package manifest

import (
	"regexp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/spec"
)

// BindingsOf returns the bindings of a validating policy.
func (b *Bundle) BindingsOf(policy string) []*admissionv1.ValidatingAdmissionPolicyBinding {
	var bindings []*admissionv1.ValidatingAdmissionPolicyBinding
	for _, binding := range b.Bindings {
		if binding.Value.Spec.PolicyName == policy {
			bindings = append(bindings, binding.Value)
		}
	}
	return bindings
}

// MutatingBindingsOf returns the bindings of a mutating policy.
func (b *Bundle) MutatingBindingsOf(policy string) []*admissionv1.MutatingAdmissionPolicyBinding {
	var bindings []*admissionv1.MutatingAdmissionPolicyBinding
	for _, binding := range b.MutatingBindings {
		if binding.Value.Spec.PolicyName == policy {
			bindings = append(bindings, binding.Value)
		}
	}
	return bindings
}

// ParamKinds lists the kinds from which policies take parameters.
func (b *Bundle) ParamKinds() []schema.GroupVersionKind {
	var kinds []schema.GroupVersionKind
	add := func(param *admissionv1.ParamKind) {
		if param != nil && !slices.Contains(kinds, ParamGVK(param)) {
			kinds = append(kinds, ParamGVK(param))
		}
	}
	for _, policy := range b.Policies {
		add(policy.Value.Spec.ParamKind)
	}
	for _, policy := range b.MutatingPolicies {
		add(policy.Value.Spec.ParamKind)
	}
	return kinds
}

// ParamGVK returns the group, version and kind of a policy's parameters.
func ParamGVK(param *admissionv1.ParamKind) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(param.APIVersion, param.Kind)
}

var (
	celText    = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|[rR]"[^"]*"|[rR]'[^']*'|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//[^\n]*`)
	authorizer = regexp.MustCompile(`(^|[^\w.?])authorizer\b`)
)

// UsesAuthorizer returns an object with an expression that asks the authorizer, if there is one.
func (b *Bundle) UsesAuthorizer() *Object {
	var user *Object
	check := func(object Object, expression string) {
		if user == nil && authorizer.MatchString(celText.ReplaceAllString(expression, "''")) {
			user = &object
		}
	}
	common := func(object Object, conditions []admissionv1.MatchCondition, variables []admissionv1.Variable) {
		for _, condition := range conditions {
			check(object, condition.Expression)
		}
		for _, variable := range variables {
			check(object, variable.Expression)
		}
	}
	for _, hook := range b.Hooks() {
		common(hook.Object, *hook.MatchConditions, nil)
	}
	for _, policy := range b.Policies {
		common(policy.Object, policy.Value.Spec.MatchConditions, policy.Value.Spec.Variables)
		for _, validation := range policy.Value.Spec.Validations {
			check(policy.Object, validation.Expression)
		}
		for _, annotation := range policy.Value.Spec.AuditAnnotations {
			check(policy.Object, annotation.ValueExpression)
		}
	}
	for _, policy := range b.MutatingPolicies {
		common(policy.Object, policy.Value.Spec.MatchConditions, policy.Value.Spec.Variables)
		for _, mutation := range policy.Value.Spec.Mutations {
			check(policy.Object, MutationExpression(mutation))
		}
	}
	return user
}

// MutationExpression returns the expression of a mutation of either type.
func MutationExpression(mutation admissionv1.Mutation) string {
	switch {
	case mutation.PatchType == admissionv1.PatchTypeJSONPatch && mutation.JSONPatch != nil:
		return mutation.JSONPatch.Expression
	case mutation.PatchType == admissionv1.PatchTypeApplyConfiguration && mutation.ApplyConfiguration != nil:
		return mutation.ApplyConfiguration.Expression
	}
	return ""
}

func (b *Bundle) findUnbound() {
	unbound := func(policy Object) {
		b.find(spec.FindingUnbound, spec.StatusPass, policy, "%s has no binding, so it enforces nothing; add a %sBinding", policy, policy.Kind)
	}
	orphan := func(binding Object, policy string) {
		b.find(spec.FindingUnbound, spec.StatusPass, binding, "%s binds %q, which is not in the manifests, so it enforces nothing; mend its policyName", binding, policy)
	}
	known := map[string]bool{}
	for _, policy := range b.Policies {
		if known[policy.Name] = true; b.BindingsOf(policy.Name) == nil {
			unbound(policy.Object)
		}
	}
	for _, binding := range b.Bindings {
		if name := binding.Value.Spec.PolicyName; !known[name] {
			orphan(binding.Object, name)
		}
	}
	clear(known)
	for _, policy := range b.MutatingPolicies {
		if known[policy.Name] = true; b.MutatingBindingsOf(policy.Name) == nil {
			unbound(policy.Object)
		}
	}
	for _, binding := range b.MutatingBindings {
		if name := binding.Value.Spec.PolicyName; !known[name] {
			orphan(binding.Object, name)
		}
	}
}
