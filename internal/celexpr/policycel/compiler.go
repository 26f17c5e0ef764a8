// Package policycel compiles the expressions of an admission policy with the API server's libraries.
//
// [Check] finds what a server would refuse in a new policy, and a [Compiler] makes the programs of a
// policy that is stored. The package is apart from celexpr because it imports much of the server.
package policycel

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/unhook/unhook/internal/lists"
)

// Policy holds the expressions of a policy of either kind. For a webhook, set MatchConditions alone.
type Policy struct {
	// HasParams says that the policy has a paramKind, so that its expressions may use params.
	HasParams        bool
	MatchConditions  []admissionv1.MatchCondition
	Variables        []admissionv1.Variable
	Validations      []admissionv1.Validation
	AuditAnnotations []admissionv1.AuditAnnotation
	Mutations        []admissionv1.Mutation
}

// Validating returns the expressions of a validating policy.
func Validating(policy *admissionv1.ValidatingAdmissionPolicy) Policy {
	return Policy{
		HasParams:        policy.Spec.ParamKind != nil,
		MatchConditions:  policy.Spec.MatchConditions,
		Variables:        policy.Spec.Variables,
		Validations:      policy.Spec.Validations,
		AuditAnnotations: policy.Spec.AuditAnnotations,
	}
}

// Mutating returns the expressions of a mutating policy.
func Mutating(policy *admissionv1.MutatingAdmissionPolicy) Policy {
	return Policy{
		HasParams:       policy.Spec.ParamKind != nil,
		MatchConditions: policy.Spec.MatchConditions,
		Variables:       policy.Spec.Variables,
		Mutations:       policy.Spec.Mutations,
	}
}

// Compiler compiles the expressions of one stored policy, and others in their place.
// It is not safe for concurrent use, though the programs that it makes are.
type Compiler struct {
	// Composited is the server's own compiler, which knows the policy's variables.
	Composited *cel.CompositedCompiler

	policy Policy
}

const stored = environment.StoredExpressions

// NewCompiler compiles a policy's variables. One that does not compile fails when it is read.
func NewCompiler(policy Policy) *Compiler {
	composited := newComposited()
	composited.CompileAndStoreVariables(lists.Map(policy.Variables, ofVariable), policy.conditionScope(), stored)
	return &Compiler{Composited: composited, policy: policy}
}

// Matcher returns the policy's match conditions. It reports a crash whatever the policy's
// failurePolicy, so that the crash is seen; the caller ignores it if it must.
func (c *Compiler) Matcher(policyName string) matchconditions.Matcher {
	conditions := lists.Map(c.policy.MatchConditions, ofCondition)
	evaluator := c.Composited.CompileCondition(conditions, c.policy.conditionScope(), stored)
	return matchconditions.NewMatcher(evaluator, new(admissionv1.Fail), "policy", "validate", policyName)
}

// Validations returns the policy's validations.
func (c *Compiler) Validations() cel.ConditionEvaluator {
	validations := lists.Map(c.policy.Validations, ofValidation)
	return c.Composited.CompileCondition(validations, c.policy.conditionScope(), stored)
}

// Messages returns the messageExpression of each validation.
func (c *Compiler) Messages() cel.ConditionEvaluator {
	return c.Composited.CompileCondition(lists.Map(c.policy.Validations, ofMessage), c.policy.messageScope(), stored)
}

// AuditAnnotations returns the policy's audit annotations.
func (c *Compiler) AuditAnnotations() cel.ConditionEvaluator {
	annotations := lists.Map(c.policy.AuditAnnotations, ofAnnotation)
	return c.Composited.CompileCondition(annotations, c.policy.conditionScope(), stored)
}

// Patcher returns what applies one mutation.
func (c *Compiler) Patcher(mutation admissionv1.Mutation) patch.Patcher {
	evaluator := c.Composited.CompileMutatingEvaluator(ofMutation(mutation), c.policy.mutationScope(), stored)
	if mutation.PatchType == admissionv1.PatchTypeJSONPatch {
		return patch.NewJSONPatcher(evaluator)
	}
	return patch.NewApplyConfigurationPatcher(evaluator)
}

// CompileCondition compiles text as a validation or a match condition of the policy.
func (c *Compiler) CompileCondition(text string) cel.CompilationResult {
	accessor := ofValidation(admissionv1.Validation{Expression: text})
	return c.Composited.CompileCELExpression(accessor, c.policy.conditionScope(), stored)
}

// CompileVariable compiles text as the value of a variable. The policy's own variables stay as they are.
func (c *Compiler) CompileVariable(text string) cel.CompilationResult {
	accessor := ofVariable(admissionv1.Variable{Expression: text})
	return c.Composited.CompileCELExpression(accessor, c.policy.conditionScope(), stored)
}

// CompileMutation compiles text as a mutation of the policy.
func (c *Compiler) CompileMutation(patchType admissionv1.PatchType, text string) cel.CompilationResult {
	return c.Composited.CompileCELExpression(ofPatch(patchType, text), c.policy.mutationScope(), stored)
}
