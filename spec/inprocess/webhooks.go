package inprocess

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/generic"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/mutating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/validating"
	webhookutil "k8s.io/apiserver/pkg/util/webhook"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
)

// relayAddress is never dialled.
const relayAddress = "https://relay.invalid"

// webhookPlugins makes the server's own plugins for webhooks, which call the relay with no socket.
type webhookPlugins struct {
	informers informers.SharedInformerFactory
	relay     *webhook.Relay
	// validators has the name of each validating webhook, by its path at the relay.
	validators map[string]string
}

func newWebhookPlugins(bundle *manifest.Bundle, caches caches, relay *webhook.Relay) (webhookPlugins, error) {
	// The webhook is starting meanwhile, and reads the bundle's own registrations.
	registrations := bundle.CopyRegistrations()
	relay.Redirect(registrations, relayAddress, nil)

	var errs []error
	mutators, validators := newFixedInformer(), newFixedInformer()
	for _, registration := range registrations.MutatingWebhooks {
		errs = append(errs, mutators.indexer.Add(registration.Value))
	}
	for _, registration := range registrations.ValidatingWebhooks {
		errs = append(errs, validators.indexer.Add(registration.Value))
	}

	// A factory keeps the first informer that it is given for a kind.
	factory := informers.NewSharedInformerFactory(nil, 0)
	install := func(kind runtime.Object, informer fixedInformer) {
		factory.InformerFor(kind, func(kubernetes.Interface, time.Duration) cache.SharedIndexInformer {
			return informer
		})
	}
	install(&corev1.Namespace{}, caches.namespaces())
	install(&admissionv1.MutatingWebhookConfiguration{}, mutators)
	install(&admissionv1.ValidatingWebhookConfiguration{}, validators)

	plugins := webhookPlugins{informers: factory, relay: relay, validators: validatorsByPath(registrations)}
	return plugins, errors.Join(errs...)
}

func (w webhookPlugins) newMutating() (admission.Interface, error) {
	plugin, err := mutating.NewMutatingWebhook(nil)
	if err != nil {
		return nil, err
	}

	w.connect(plugin.Webhook)
	return plugin, plugin.ValidateInitialization()
}

func (w webhookPlugins) newValidating() (admission.Interface, error) {
	plugin, err := validating.NewValidatingAdmissionWebhook(nil)
	if err != nil {
		return nil, err
	}

	w.connect(plugin.Webhook)
	return quietValidator{plugin}, plugin.ValidateInitialization()
}

func (w webhookPlugins) connect(plugin *generic.Webhook) {
	plugin.SetExternalKubeClientSet(&kubernetes.Clientset{})
	plugin.SetExternalKubeInformerFactory(w.informers)
	plugin.SetUnconditionalAuthorizer(allowAll)

	type resolver = webhookutil.AuthenticationInfoResolver
	plugin.SetAuthenticationInfoResolverWrapper(func(resolver) resolver {
		return &webhookutil.AuthenticationInfoResolverDelegator{ClientConfigForFunc: w.clientConfig}
	})
}

// clientConfig sends a call for any host to the relay.
func (w webhookPlugins) clientConfig(string) (*rest.Config, error) {
	toRelay := func(http.RoundTripper) http.RoundTripper { return relayTransport(w) }
	return &rest.Config{WrapTransport: toRelay}, nil
}

type relayTransport webhookPlugins

func (t relayTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	t.relay.ServeHTTP(recorder, request)

	// Over a network, an answer that comes after the timeout is never read.
	if err := request.Context().Err(); err != nil {
		return nil, err
	}

	if name, validates := t.validators[request.URL.Path]; validates && recorder.Code == http.StatusOK {
		recorder.Body = bytes.NewBuffer(holdDenial(request.Context(), name, recorder.Body.Bytes()))
	}
	return recorder.Result(), nil
}
