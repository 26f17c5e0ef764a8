package specginkgo_test

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/unhook/unhook/apis/karpenter/v1beta1"
	"github.com/unhook/unhook/internal/fixture/kilns"
)

// This file has what an operator has before it writes the example: a scheme, a validator and test objects.

var scheme = func() *runtime.Scheme {
	scheme := kilns.Scheme()
	utilruntime.Must(v1beta1.AddToScheme(scheme))
	return scheme
}()

type validator struct{}

func (v validator) ValidateCreate(ctx context.Context, pool *v1beta1.NodePool) (admission.Warnings, error) {
	return v.ValidateUpdate(ctx, nil, pool)
}

func (validator) ValidateUpdate(_ context.Context, _, pool *v1beta1.NodePool) (admission.Warnings, error) {
	raw, err := json.Marshal(pool)
	if err != nil {
		return nil, err
	}
	return nil, v1beta1.ValidateNodePool(raw, nil).ToAggregate()
}

func (validator) ValidateDelete(context.Context, *v1beta1.NodePool) (admission.Warnings, error) {
	return nil, nil
}

// tainted returns a NodePool with a taint for each key.
func tainted(keys ...string) *v1beta1.NodePool {
	pool := &v1beta1.NodePool{}
	pool.Name = "general"

	node := &pool.Spec.Template.Spec
	node.NodeClassRef.Name, node.Requirements = "standard", v1beta1.Requirements{}
	for _, key := range keys {
		node.Taints = append(node.Taints, v1beta1.Taint{Key: key, Effect: "NoSchedule"})
	}

	return pool
}
