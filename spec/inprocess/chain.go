package inprocess

import (
	"context"
	"errors"

	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
)

// newChain returns the admission plugins that the bundle needs, in the server's order.
func newChain(bundle *manifest.Bundle, caches caches, relay *webhook.Relay) (admission.Interface, error) {
	webhooks, err := newWebhookPlugins(bundle, caches, relay)
	if err != nil {
		return nil, err
	}

	// The client is for namespaces that the cache lacks, and it lacks none.
	namespaces := corelisters.NewNamespaceLister(caches.namespaces().indexer)
	matcher := matching.NewMatcher(namespaces, &kubernetes.Clientset{})

	var plugins []admission.Interface
	var errs []error
	add := func(plugin admission.Interface, err error) {
		plugins, errs = append(plugins, plugin), append(errs, err)
	}

	if len(bundle.MutatingBindings) > 0 {
		add(newMutatingPolicies(bundle, caches, matcher), nil)
	}
	if len(bundle.MutatingWebhooks) > 0 {
		add(webhooks.newMutating())
	}
	if len(bundle.Bindings) > 0 {
		add(newValidatingPolicies(bundle, caches, matcher), nil)
	}
	if len(bundle.ValidatingWebhooks) > 0 {
		add(webhooks.newValidating())
	}

	return admission.NewChainHandler(plugins...), errors.Join(errs...)
}

// lateChain is the server's chain, once it has one. Until then it admits everything,
// so that the handler can store the manifests' objects.
type lateChain struct{ *server }

func (c lateChain) Handles(operation admission.Operation) bool {
	return c.chain != nil && c.chain.Handles(operation)
}

// Admit runs the mutators, and once more if one of them asks for that. The server's own handler
// for this comes only from its registry of plugins, which logs through klog at every start.
func (c lateChain) Admit(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	mutator, ok := c.chain.(admission.MutationInterface)
	if !ok {
		return nil
	}

	reinvocation := a.GetReinvocationContext()
	if err := mutator.Admit(ctx, a, o); err != nil || !reinvocation.ShouldReinvoke() {
		return err
	}

	reinvocation.SetIsReinvoke()
	return mutator.Admit(ctx, a, o)
}

func (c lateChain) Validate(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	if validator, ok := c.chain.(admission.ValidationInterface); ok {
		return validator.Validate(ctx, a, o)
	}
	return nil
}
