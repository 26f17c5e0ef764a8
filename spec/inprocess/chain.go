package inprocess

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/generic"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/validating"
	webhookutil "k8s.io/apiserver/pkg/util/webhook"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
)

// newChain returns the admission stages that the bundle needs, in the server's order.
func newChain(bundle *manifest.Bundle, w *world, relay *webhook.Relay) (admission.Interface, error) {
	plugins := admission.NewPlugins()
	var names []string
	add := func(name string, needed bool, build func() (admission.Interface, error)) {
		if needed {
			names = append(names, name)
			plugins.Register(name, func(io.Reader) (admission.Interface, error) { return build() })
		}
	}
	// The client is for namespaces that the cache lacks, and it lacks none.
	matcher := matching.NewMatcher(corelisters.NewNamespaceLister(w.informers[namespaceKind].indexer), &kubernetes.Clientset{})
	relay.Redirect(bundle, "https://relay.invalid", nil)
	factory, err := webhookInformers(bundle, w)
	if err != nil {
		return nil, err
	}
	add("mutating policies", len(bundle.MutatingBindings) > 0, func() (admission.Interface, error) { return newMutatingPolicies(bundle, w, matcher), nil })
	add("mutating webhooks", len(bundle.MutatingWebhooks) > 0, func() (admission.Interface, error) {
		plugin, err := mutating.NewMutatingWebhook(nil)
		if err == nil {
			connect(plugin.Webhook, factory, relay)
		}
		return plugin, err
	})
	add("validating policies", len(bundle.Bindings) > 0, func() (admission.Interface, error) { return newValidatingPolicies(bundle, w, matcher), nil })
	add("validating webhooks", len(bundle.ValidatingWebhooks) > 0, func() (admission.Interface, error) {
		plugin, err := validating.NewValidatingAdmissionWebhook(nil)
		if err == nil {
			connect(plugin.Webhook, factory, relay)
		}
		return plugin, err
	})
	configuration, err := admission.ReadAdmissionConfiguration(names, "", nil)
	if err != nil {
		return nil, err
	}
	return plugins.NewFromPlugins(names, configuration, admission.PluginInitializers{}, nil)
}

func webhookInformers(bundle *manifest.Bundle, w *world) (informers.SharedInformerFactory, error) {
	factory := informers.NewSharedInformerFactory(nil, 0)
	install := func(kind runtime.Object, informer fixedInformer) cache.Indexer {
		factory.InformerFor(kind, func(kubernetes.Interface, time.Duration) cache.SharedIndexInformer { return informer })
		return informer.indexer
	}
	install(&corev1.Namespace{}, w.informers[namespaceKind])
	var errs []error
	mutators := install(&admissionv1.MutatingWebhookConfiguration{}, newFixedInformer())
	for _, each := range bundle.MutatingWebhooks {
		errs = append(errs, mutators.Add(each.Value))
	}
	validators := install(&admissionv1.ValidatingWebhookConfiguration{}, newFixedInformer())
	for _, each := range bundle.ValidatingWebhooks {
		errs = append(errs, validators.Add(each.Value))
	}
	return factory, errors.Join(errs...)
}

// connect has a webhook plugin call the relay, with no socket.
func connect(plugin *generic.Webhook, factory informers.SharedInformerFactory, relay *webhook.Relay) {
	plugin.SetExternalKubeClientSet(&kubernetes.Clientset{})
	plugin.SetExternalKubeInformerFactory(factory)
	plugin.SetUnconditionalAuthorizer(allowAll)
	plugin.SetAuthenticationInfoResolverWrapper(func(webhookutil.AuthenticationInfoResolver) webhookutil.AuthenticationInfoResolver {
		return &webhookutil.AuthenticationInfoResolverDelegator{ClientConfigForFunc: func(string) (*rest.Config, error) {
			return &rest.Config{WrapTransport: func(http.RoundTripper) http.RoundTripper { return relayTransport{relay} }}, nil
		}}
	})
}

type relayTransport struct{ relay *webhook.Relay }

func (t relayTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	t.relay.ServeHTTP(recorder, request)
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}
