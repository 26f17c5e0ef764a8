package baseline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	clocktesting "k8s.io/utils/clock/testing"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
)

func checkPool(ctx context.Context, pool *karpv1.NodePool) []metav1.StatusCause {
	causes := slices.Concat(validate(ctx, pool), checkClaimMetadata(pool.Spec.Template))
	for i, budget := range pool.Spec.Disruption.Budgets {
		path := fmt.Sprintf("spec.disruption.budgets[%d]", i)
		causes = slices.Concat(causes,
			checkSchedule(path+".schedule", budget), checkNodes(path+".nodes", budget.Nodes))
	}

	return causes
}

// checkClaimMetadata runs the API server's validation on what NewNodeClaimTemplate copies to each NodeClaim.
func checkClaimMetadata(template karpv1.NodeClaimTemplate) []metav1.StatusCause {
	var causes []metav1.StatusCause
	if class := template.Spec.NodeClassRef; class != nil {
		causes = checkLabelValue("spec.template.spec.nodeClassRef.name", class.Name)
	}

	for _, err := range apivalidation.ValidateAnnotations(template.ToNodeClaim().Annotations, nil) {
		message := "no NodeClaim could have them: " + err.ErrorBody()
		causes = append(causes, invalid("spec.template.metadata.annotations", message))
	}

	return causes
}

func checkLabelValue(field, value string) []metav1.StatusCause {
	if faults := validation.IsValidLabelValue(value); len(faults) > 0 {
		return refuse(field, "no NodeClaim could have it as a label: "+strings.Join(faults, "; "))
	}
	return nil
}

// someDay has a leap day within the five years that a schedule is searched.
var someDay = clocktesting.NewFakeClock(time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC))

// checkSchedule asks whether a window of no length is open. Only that of a
// schedule with no next time is, such as one for the 30th of February.
func checkSchedule(field string, budget karpv1.Budget) []metav1.StatusCause {
	if budget.Schedule == nil && budget.Duration == nil {
		return nil
	}

	budget.Duration = &metav1.Duration{}
	active, err := budget.IsActive(someDay)
	switch {
	case err != nil:
		return refuse(field, "Karpenter would stop all disruption: "+err.Error())
	case active:
		return refuse(field, "it never comes round, and Karpenter would take that for always")
	}

	return nil
}

func checkNodes(field, nodes string) []metav1.StatusCause {
	allowed, err := (&karpv1.Budget{Nodes: nodes}).GetAllowedDisruptions(someDay, 100)
	if err != nil {
		return refuse(field, "Karpenter would stop all disruption: "+err.Error())
	}
	if written, err := strconv.Atoi(nodes); err == nil && written != allowed {
		return refuse(field, fmt.Sprintf("Karpenter would read it as %d", allowed))
	}

	return nil
}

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
