package inprocess

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/unhook/unhook/internal/manifest"
)

// This file names a policy's expressions to the server's compiler, which uses
// the type of each to know what it must return.

func celEnvironment() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
}

// declarations are the variables that each kind of expression may use.
type declarations struct {
	condition, message, mutation cel.OptionalVariableDeclarations
}

func declare(param *admissionv1.ParamKind) declarations {
	params := param != nil
	return declarations{
		condition: cel.OptionalVariableDeclarations{HasParams: params, HasAuthorizer: true},
		message:   cel.OptionalVariableDeclarations{HasParams: params},
		mutation:  cel.OptionalVariableDeclarations{HasParams: params, HasAuthorizer: true, HasPatchTypes: true},
	}
}

func each[T, A any](items []T, accessor func(T) A) []A {
	accessors := make([]A, len(items))
	for i, item := range items {
		accessors[i] = accessor(item)
	}
	return accessors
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
	if m.PatchType == admissionv1.PatchTypeJSONPatch {
		return &patch.JSONPatchCondition{Expression: manifest.MutationExpression(m)}
	}
	return &patch.ApplyConfigurationCondition{Expression: manifest.MutationExpression(m)}
}

// newCompiler returns a compiler that knows a policy's variables.
func newCompiler(variables []admissionv1.Variable, declared declarations) *cel.CompositedCompiler {
	compiler, err := cel.NewCompositedCompiler(celEnvironment())
	if err != nil {
		panic(err) // checkPolicy has made one the same way
	}
	compiler.CompileAndStoreVariables(each(variables, ofVariable), declared.condition, environment.StoredExpressions)
	return compiler
}

// compileConditions returns a matcher that reports a crash whatever the policy's
// failurePolicy, so that it is seen; its caller ignores it if it must.
func compileConditions(compiler *cel.CompositedCompiler, policy string, conditions []admissionv1.MatchCondition, declared declarations) matchconditions.Matcher {
	evaluator := compiler.CompileCondition(each(conditions, ofCondition), declared.condition, environment.StoredExpressions)
	return matchconditions.NewMatcher(evaluator, new(admissionv1.Fail), "policy", "validate", policy)
}
