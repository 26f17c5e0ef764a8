package baseline

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
)

// validate runs the validation that decides whether a NodePool becomes ready.
// Its errors name no field, so a pool that fails is tried again part by part.
func validate(ctx context.Context, pool *karpv1.NodePool) []metav1.StatusCause {
	err := pool.RuntimeValidate(ctx)
	if err == nil {
		return nil
	}

	try := func(part karpv1.NodeClaimTemplate) []error {
		return flatten((&karpv1.NodePool{Spec: karpv1.NodePoolSpec{Template: part}}).RuntimeValidate(ctx))
	}

	trySpec := func(part karpv1.NodeClaimTemplateSpec) []error { return try(karpv1.NodeClaimTemplate{Spec: part}) }

	var causes []metav1.StatusCause
	blame := func(field string, errs []error) {
		for _, err := range errs {
			causes = append(causes, invalid("spec.template."+field, "Karpenter will not use the pool: "+err.Error()))
		}
	}

	node := pool.Spec.Template.Spec
	blame("metadata.labels", try(karpv1.NodeClaimTemplate{ObjectMeta: pool.Spec.Template.ObjectMeta}))
	for i := range node.Requirements {
		alone := karpv1.NodeClaimTemplateSpec{Requirements: node.Requirements[i : i+1]}
		blame(fmt.Sprintf("spec.requirements[%d]", i), trySpec(alone))
	}

	// A startup taint can clash with a taint, so it gets the errors that the pair adds.
	ofTaints := trySpec(karpv1.NodeClaimTemplateSpec{Taints: node.Taints})
	ofBoth := trySpec(karpv1.NodeClaimTemplateSpec{Taints: node.Taints, StartupTaints: node.StartupTaints})
	blame("spec.taints", ofTaints)
	blame("spec.startupTaints", ofBoth[len(ofTaints):])

	return orWholeSpec(causes, err)
}

// flatten gives each fault an error of its own, so that a gap for one cannot excuse another.
func flatten(err error) []error {
	if err == nil {
		return nil
	}

	var group interface{ Unwrap() []error }
	if !errors.As(err, &group) {
		return []error{err}
	}

	var errs []error
	for _, each := range group.Unwrap() {
		errs = append(errs, flatten(each)...)
	}

	return errs
}
