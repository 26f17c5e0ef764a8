package baseline

import (
	"context"
	"fmt"
	"math"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/karpenter/pkg/apis/v1alpha1"
	"sigs.k8s.io/karpenter/pkg/cloudprovider"
)

func checkOverlay(ctx context.Context, overlay *v1alpha1.NodeOverlay) []metav1.StatusCause {
	// The controller takes the price if there is one.
	field, price := "spec.price", overlay.Spec.Price
	if price == nil {
		field, price = "spec.priceAdjustment", overlay.Spec.PriceAdjustment
	}

	return slices.Concat(validateOverlay(ctx, overlay), checkPrice(field, price))
}

// validateOverlay runs the validation that decides whether an overlay is applied.
// Its errors name no field, so an overlay that fails is tried again part by part.
func validateOverlay(ctx context.Context, overlay *v1alpha1.NodeOverlay) []metav1.StatusCause {
	err := overlay.RuntimeValidate(ctx)
	if err == nil {
		return nil
	}

	var causes []metav1.StatusCause
	try := func(field string, part v1alpha1.NodeOverlaySpec) {
		for _, err := range flatten((&v1alpha1.NodeOverlay{Spec: part}).RuntimeValidate(ctx)) {
			causes = append(causes, invalid(field, "Karpenter will not use the overlay: "+err.Error()))
		}
	}

	for i := range overlay.Spec.Requirements {
		alone := v1alpha1.NodeOverlaySpec{Requirements: overlay.Spec.Requirements[i : i+1]}
		try(fmt.Sprintf("spec.requirements[%d]", i), alone)
	}
	try("spec.capacity", v1alpha1.NodeOverlaySpec{Capacity: overlay.Spec.Capacity})

	return orWholeSpec(causes, err)
}

func checkPrice(field string, price *string) (causes []metav1.StatusCause) {
	if price == nil {
		return nil
	}

	defer func() {
		if value := recover(); value != nil {
			causes = refuse(field, fmt.Sprintf("Karpenter would panic: %v", value))
		}
	}()

	if adjusted := cloudprovider.AdjustedPrice(1, *price); math.IsNaN(adjusted) || math.IsInf(adjusted, 0) {
		return refuse(field, fmt.Sprintf("Karpenter would compare prices with %v", adjusted))
	}

	return nil
}
