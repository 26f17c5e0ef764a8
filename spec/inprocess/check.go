package inprocess

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/internal/celexpr/policycel"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/internal/source"
)

// checkAll refuses the CRDs and expressions that a server would.
func checkAll(ctx context.Context, bundle *manifest.Bundle) error {
	var checks []func() error
	for _, crd := range slices.Concat(bundle.CRDs, bundle.Unstripped) {
		checks = append(checks, func() error { return checkCRD(ctx, crd) })
	}
	for _, hook := range bundle.Hooks() {
		conditions := policycel.Policy{MatchConditions: *hook.MatchConditions}
		checks = append(checks, func() error { return checkExpressions(hook.Object, conditions) })
	}
	for _, policy := range bundle.AllPolicies() {
		checks = append(checks, func() error { return checkExpressions(policy.Object, expressionsOf(policy)) })
	}

	for _, object := range bundle.Configuration() {
		checks = append(checks, func() error { return checkName(object) })
	}
	checks = append(checks, func() error { return checkNameConflicts(bundle.CRDs) })

	errs := make([]error, len(checks))
	parallel.Each(len(checks), func(i int) { errs[i] = checks[i]() })
	return source.Sorted(errs...)
}

// checkName is not in package manifest, since releases before 1.37 take such a name.
func checkName(object manifest.Object) error {
	const reserved = ".static.k8s.io"
	if !strings.HasSuffix(object.Name, reserved) {
		return nil
	}
	return object.Refusal(field.Invalid(field.NewPath("metadata", "name"), object.Name,
		"only configuration in the server's own files may end in "+reserved))
}

// checkCRD runs the server's validation, which includes the cost budget.
func checkCRD(ctx context.Context, crd manifest.Typed[apiextensionsv1.CustomResourceDefinition]) error {
	internal := &apiextensions.CustomResourceDefinition{}
	if err := apiserver.Scheme.Convert(crd.Value.DeepCopy(), internal, nil); err != nil {
		return crd.Refusal(err)
	}

	strategy := customresourcedefinition.NewStrategy(apiserver.Scheme)
	strategy.PrepareForCreate(ctx, internal)

	if problems := strategy.Validate(ctx, internal); len(problems) > 0 {
		return crd.Refusal(manifest.Reasons(lists.Map(problems, (*field.Error).Error)))
	}
	if err := checkSize(crd.Value, internal); err != nil {
		return crd.Refusal(err)
	}
	return nil
}

func expressionsOf(policy manifest.Policy) policycel.Policy {
	if policy.Validating != nil {
		return policycel.Validating(policy.Validating)
	}
	return policycel.Mutating(policy.Mutating)
}

// checkExpressions places each refusal at its expression, or else at the object.
func checkExpressions(object manifest.Object, expressions policycel.Policy) error {
	var errs []error
	for _, problem := range policycel.Check(expressions) {
		at := object.Node
		if items := object.Node.Get("spec", problem.Key).Items(); problem.Index < len(items) {
			at = items[problem.Index]
		}
		errs = append(errs, object.RefusalAt(at, errors.New(problem.String())))
	}
	return errors.Join(errs...)
}
