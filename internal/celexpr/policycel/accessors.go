package policycel

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/unhook/unhook/internal/celexpr"
)

// The server's compiler takes an expression as an accessor, whose type says what the expression
// must return, and with a scope, which says what it may use.

func baseEnvironment() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
}

func newComposited() *cel.CompositedCompiler {
	compiler, err := cel.NewCompositedCompiler(baseEnvironment())
	if err != nil {
		panic(err) // it depends on no input
	}
	return compiler
}

type scope = cel.OptionalVariableDeclarations

func (p Policy) conditionScope() scope { return scope{HasParams: p.HasParams, HasAuthorizer: true} }

func (p Policy) messageScope() scope { return scope{HasParams: p.HasParams} }

func (p Policy) mutationScope() scope {
	return scope{HasParams: p.HasParams, HasAuthorizer: true, HasPatchTypes: true}
}

func ofVariable(v admissionv1.Variable) cel.NamedExpressionAccessor {
	return &mutating.Variable{Name: v.Name, Expression: v.Expression}
}

func ofCondition(c admissionv1.MatchCondition) cel.ExpressionAccessor {
	return (*matchconditions.MatchCondition)(&c)
}

func ofValidation(v admissionv1.Validation) cel.ExpressionAccessor {
	return &validating.ValidationCondition{Expression: v.Expression, Message: v.Message, Reason: v.Reason}
}

// ofMessage returns nil for a validation with no messageExpression, which keeps its place in the list.
func ofMessage(v admissionv1.Validation) cel.ExpressionAccessor {
	if v.MessageExpression == "" {
		return nil
	}
	return &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
}

func ofAnnotation(a admissionv1.AuditAnnotation) cel.ExpressionAccessor {
	return &validating.AuditAnnotationCondition{Key: a.Key, ValueExpression: a.ValueExpression}
}

func ofMutation(m admissionv1.Mutation) cel.ExpressionAccessor {
	return ofPatch(m.PatchType, celexpr.MutationText(m))
}

func ofPatch(patchType admissionv1.PatchType, text string) cel.ExpressionAccessor {
	if patchType == admissionv1.PatchTypeJSONPatch {
		return &patch.JSONPatchCondition{Expression: text}
	}
	return &patch.ApplyConfigurationCondition{Expression: text}
}
