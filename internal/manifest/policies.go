package manifest

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/celexpr"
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

// MutationExpression returns the expression of a mutation of either type.
func MutationExpression(mutation admissionv1.Mutation) string { return celexpr.MutationText(mutation) }
