package manifest

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/celexpr"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Policy is an admission policy of either kind, since Kubernetes gives the two
// many of the same fields and no common type. It shares its pointers and slices
// with the bundle.
type Policy struct {
	Object
	// Enforcer is spec.ValidatingPolicy or spec.MutatingPolicy.
	Enforcer spec.EnforcerKind

	ParamKind        *admissionv1.ParamKind
	MatchConstraints *admissionv1.MatchResources
	MatchConditions  []admissionv1.MatchCondition
	Variables        []admissionv1.Variable
	FailurePolicy    admissionv1.FailurePolicyType
	// Bindings are those that name the policy.
	Bindings []Binding

	// One of these two is the whole policy, and the other is nil.
	Validating *admissionv1.ValidatingAdmissionPolicy
	Mutating   *admissionv1.MutatingAdmissionPolicy
}

// Binding is the binding of a policy of either kind.
type Binding struct {
	Object
	// Enforcer is the kind of policy that it binds.
	Enforcer spec.EnforcerKind

	PolicyName     string
	ParamRef       *admissionv1.ParamRef
	MatchResources *admissionv1.MatchResources

	// One of these two is the whole binding, and the other is nil.
	Validating *admissionv1.ValidatingAdmissionPolicyBinding
	Mutating   *admissionv1.MutatingAdmissionPolicyBinding
}

// AllPolicies lists the validating policies and then the mutating ones, each by name.
func (b *Bundle) AllPolicies() []Policy {
	policies := slices.Concat(lists.Map(b.Policies, validatingPolicy), lists.Map(b.MutatingPolicies, mutatingPolicy))

	bindings := b.AllBindings()
	for i, policy := range policies {
		policies[i].Bindings = lists.Filter(bindings, policy.IsBoundBy)
	}
	return policies
}

// PoliciesOf lists the policies of one kind, by name.
func (b *Bundle) PoliciesOf(kind spec.EnforcerKind) []Policy {
	return lists.Filter(b.AllPolicies(), func(policy Policy) bool { return policy.Enforcer == kind })
}

// AllBindings lists the validating bindings and then the mutating ones, each by
// name. It includes those whose policy is not in the bundle.
func (b *Bundle) AllBindings() []Binding {
	return slices.Concat(lists.Map(b.Bindings, validatingBinding), lists.Map(b.MutatingBindings, mutatingBinding))
}

// IsBoundBy reports whether the binding names the policy.
func (p Policy) IsBoundBy(binding Binding) bool {
	return binding.Enforcer == p.Enforcer && binding.PolicyName == p.Name
}

// IgnoresFailures reports whether the policy admits a request on which it crashes.
func (p Policy) IgnoresFailures() bool { return p.FailurePolicy == admissionv1.Ignore }

// RuleExpressions returns the CEL of the policy's validations, or of its mutations.
func (p Policy) RuleExpressions() []string {
	if p.Mutating != nil {
		return lists.Map(p.Mutating.Spec.Mutations, celexpr.MutationText)
	}
	return lists.Map(p.Validating.Spec.Validations, func(v admissionv1.Validation) string { return v.Expression })
}

// Expressions returns all of the policy's CEL: its match conditions, variables,
// rules, messages and audit annotations, in that order.
func (p Policy) Expressions() []string {
	expressions := conditionExpressions(p.MatchConditions)
	for _, variable := range p.Variables {
		expressions = append(expressions, variable.Expression)
	}
	expressions = append(expressions, p.RuleExpressions()...)
	if p.Validating == nil {
		return expressions
	}

	for _, validation := range p.Validating.Spec.Validations {
		if validation.MessageExpression != "" {
			expressions = append(expressions, validation.MessageExpression)
		}
	}
	for _, annotation := range p.Validating.Spec.AuditAnnotations {
		expressions = append(expressions, annotation.ValueExpression)
	}
	return expressions
}

func conditionExpressions(conditions []admissionv1.MatchCondition) []string {
	return lists.Map(conditions, func(condition admissionv1.MatchCondition) string { return condition.Expression })
}

// Denies reports whether a failed validation rejects the request. The binding of
// a mutating policy never denies.
func (b Binding) Denies() bool { return b.has(admissionv1.Deny) }

func (b Binding) has(action admissionv1.ValidationAction) bool {
	return b.Validating != nil && slices.Contains(b.Validating.Spec.ValidationActions, action)
}

// atItsStrongest returns the policy with only its bindings that deny, or if there are none, those that warn.
// In a staged rollout the others match more requests, and make up for nothing there.
func (p Policy) atItsStrongest() Policy {
	for _, action := range []admissionv1.ValidationAction{admissionv1.Deny, admissionv1.Warn} {
		if strongest := lists.Filter(p.Bindings, func(b Binding) bool { return b.has(action) }); strongest != nil {
			p.Bindings = strongest
			break
		}
	}
	return p
}

func validatingPolicy(typed Typed[admissionv1.ValidatingAdmissionPolicy]) Policy {
	s := typed.Value.Spec
	return Policy{
		Object: typed.Object, Enforcer: spec.ValidatingPolicy, Validating: typed.Value,
		ParamKind: s.ParamKind, MatchConstraints: s.MatchConstraints, MatchConditions: s.MatchConditions,
		Variables: s.Variables, FailurePolicy: failurePolicy(s.FailurePolicy),
	}
}

func mutatingPolicy(typed Typed[admissionv1.MutatingAdmissionPolicy]) Policy {
	s := typed.Value.Spec
	return Policy{
		Object: typed.Object, Enforcer: spec.MutatingPolicy, Mutating: typed.Value,
		ParamKind: s.ParamKind, MatchConstraints: s.MatchConstraints, MatchConditions: s.MatchConditions,
		Variables: s.Variables, FailurePolicy: failurePolicy(s.FailurePolicy),
	}
}

func failurePolicy(written *admissionv1.FailurePolicyType) admissionv1.FailurePolicyType {
	if written == nil {
		return admissionv1.Fail
	}
	return *written
}

func validatingBinding(typed Typed[admissionv1.ValidatingAdmissionPolicyBinding]) Binding {
	s := typed.Value.Spec
	return Binding{
		Object: typed.Object, Enforcer: spec.ValidatingPolicy, Validating: typed.Value,
		PolicyName: s.PolicyName, ParamRef: s.ParamRef, MatchResources: s.MatchResources,
	}
}

func mutatingBinding(typed Typed[admissionv1.MutatingAdmissionPolicyBinding]) Binding {
	s := typed.Value.Spec
	return Binding{
		Object: typed.Object, Enforcer: spec.MutatingPolicy, Mutating: typed.Value,
		PolicyName: s.PolicyName, ParamRef: s.ParamRef, MatchResources: s.MatchResources,
	}
}
