package inprocess

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
)

// checkAll refuses the CRDs and expressions that a server would.
func checkAll(ctx context.Context, bundle *manifest.Bundle) error {
	var checks []func() error
	for _, crd := range bundle.CRDs {
		checks = append(checks, func() error { return checkCRD(ctx, crd) })
	}
	for _, hook := range bundle.Hooks() {
		checks = append(checks, func() error { return checkPolicy(hook.Object, nil, *hook.MatchConditions, nil, nil) })
	}
	for _, policy := range bundle.Policies {
		s := policy.Value.Spec
		checks = append(checks, func() error {
			return checkPolicy(policy.Object, s.ParamKind, s.MatchConditions, s.Variables, func(d declarations) []expressions {
				return []expressions{
					{"validations", each(s.Validations, ofValidation), d.condition},
					{"validations", each(s.Validations, ofMessage), d.message},
					{"auditAnnotations", each(s.AuditAnnotations, ofAnnotation), d.condition},
				}
			})
		})
	}
	for _, policy := range bundle.MutatingPolicies {
		s := policy.Value.Spec
		checks = append(checks, func() error {
			return checkPolicy(policy.Object, s.ParamKind, s.MatchConditions, s.Variables, func(d declarations) []expressions {
				return []expressions{{"mutations", each(s.Mutations, ofMutation), d.mutation}}
			})
		})
	}
	errs := make([]error, len(checks))
	var group sync.WaitGroup
	for i, check := range checks {
		group.Go(func() { errs[i] = check() })
	}
	group.Wait()
	return source.Sorted(errs...)
}

// checkCRD runs the server's validation, which includes the cost budget.
func checkCRD(ctx context.Context, crd manifest.Typed[apiextensionsv1.CustomResourceDefinition]) error {
	internal := &apiextensions.CustomResourceDefinition{}
	if err := apiserver.Scheme.Convert(crd.Value.DeepCopy(), internal, nil); err != nil {
		return crd.Refusal(err)
	}
	strategy := customresourcedefinition.NewStrategy(apiserver.Scheme)
	strategy.PrepareForCreate(ctx, internal)
	problems := strategy.Validate(ctx, internal)
	if len(problems) == 0 {
		return nil
	}
	reasons := make([]string, len(problems))
	for i, problem := range problems {
		reasons[i] = problem.Error()
	}
	return crd.Refusal(manifest.Reasons(reasons))
}

// expressions are those under one key of a policy's spec.
type expressions struct {
	key       string
	accessors []cel.ExpressionAccessor
	declared  cel.OptionalVariableDeclarations
}

// checkPolicy compiles with the functions that a new expression may use, which
// are fewer than those that a stored one may.
func checkPolicy(object manifest.Object, param *admissionv1.ParamKind, conditions []admissionv1.MatchCondition, variables []admissionv1.Variable, body func(declarations) []expressions) error {
	var errs []error
	note := func(key string, index int, result cel.CompilationResult) {
		if result.Error == nil {
			return
		}
		at := object.Node
		if items := object.Node.Get("spec", key).Items(); index < len(items) {
			at = items[index]
		}
		errs = append(errs, object.RefusalAt(at, fmt.Errorf("%s[%d], `%s`, does not compile: %s", key, index,
			strings.TrimSpace(result.ExpressionAccessor.GetExpression()), result.Error.Detail)))
	}
	declared := declare(param)
	for i, condition := range conditions {
		// A match condition cannot use the variables.
		note("matchConditions", i, plainCompiler().CompileCELExpression(ofCondition(condition), declared.condition, environment.NewExpressions))
	}
	if body == nil {
		return errors.Join(errs...)
	}
	compiler, err := cel.NewCompositedCompiler(celEnvironment())
	if err != nil {
		return fmt.Errorf("%s: %w", object, err)
	}
	for i, variable := range variables {
		note("variables", i, compiler.CompileAndStoreVariable(ofVariable(variable), declared.condition, environment.NewExpressions))
	}
	for _, group := range body(declared) {
		for i, accessor := range group.accessors {
			if accessor != nil {
				note(group.key, i, compiler.CompileCELExpression(accessor, group.declared, environment.NewExpressions))
			}
		}
	}
	return errors.Join(errs...)
}

var plainCompiler = sync.OnceValue(func() cel.Compiler { return cel.NewCompiler(celEnvironment()) })
