package inprocess

import (
	"context"
	"io"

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

	plugins := admission.NewPlugins()
	var names []string
	add := func(name string, build admission.Factory) {
		names = append(names, name)
		plugins.Register(name, build)
	}

	if len(bundle.MutatingBindings) > 0 {
		add("mutating policies", ready(newMutatingPolicies(bundle, caches, matcher)))
	}
	if len(bundle.MutatingWebhooks) > 0 {
		add("mutating webhooks", webhooks.newMutating)
	}
	if len(bundle.Bindings) > 0 {
		add("validating policies", ready(newValidatingPolicies(bundle, caches, matcher)))
	}
	if len(bundle.ValidatingWebhooks) > 0 {
		add("validating webhooks", webhooks.newValidating)
	}

	// The registry is the only way to the server's handler that reinvokes mutators.
	configuration, err := admission.ReadAdmissionConfiguration(names, "", nil)
	if err != nil {
		return nil, err
	}
	return plugins.NewFromPlugins(names, configuration, admission.PluginInitializers{}, nil)
}

// ready returns the factory of a plugin that is already made.
func ready(plugin admission.Interface) admission.Factory {
	return func(io.Reader) (admission.Interface, error) { return plugin, nil }
}

// lateChain is the server's chain, once it has one. Until then it admits everything,
// so that the handler can store the manifests' objects.
type lateChain struct{ *server }

func (c lateChain) Handles(operation admission.Operation) bool {
	return c.chain != nil && c.chain.Handles(operation)
}

func (c lateChain) Admit(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	if mutator, ok := c.chain.(admission.MutationInterface); ok {
		return mutator.Admit(ctx, a, o)
	}
	return nil
}

func (c lateChain) Validate(ctx context.Context, a admission.Attributes, o admission.ObjectInterfaces) error {
	if validator, ok := c.chain.(admission.ValidationInterface); ok {
		return validator.Validate(ctx, a, o)
	}
	return nil
}
