package envtest

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

const (
	admissionPath  = "/apis/admissionregistration.k8s.io/"
	mutatingPath   = admissionPath + "v1/mutatingwebhookconfigurations"
	validatingPath = admissionPath + "v1/validatingwebhookconfigurations"
	echoMutating   = webhook.Echo + "mutating"
	echoValidating = webhook.Echo + "validating"
	// ownPrefix starts the names of what unhook adds. As a prefix, it keeps the order of mutating webhooks.
	ownPrefix = "unhook-"
	// neverLabel is on no object.
	neverLabel = "unhook/never"
)

// serveLocally serves handler over TLS on loopback, and returns its address.
func serveLocally(certificate webhook.Certificate, handler http.Handler) (*http.Server, string, error) {
	config, err := certificate.ServerConfig()
	if err != nil {
		return nil, "", err
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", config)
	if err != nil {
		return nil, "", err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	return server, "https://" + listener.Addr().String(), nil
}

func (s *server) serveRelay(names []string) (err error) {
	if s.certificate, err = webhook.Mint(names...); err == nil {
		s.relayServer, s.relayURL, err = serveLocally(s.certificate, s.relay)
	}
	return err
}

func (s *server) startWebhook(ctx context.Context, target spec.Target, names []string) (err error) {
	cluster := webhook.Cluster{Certificate: s.certificate, Names: names, OwnAuthorities: s.adoptRegistrations}
	if len(target.Webhook.Command) > 0 {
		if s.gateway, err = s.openGateway(target.Webhook.CacheLag); err != nil {
			return err
		}
		cluster.Kubeconfig = s.gateway.kubeconfig
		if err := s.installOriginals(ctx); err != nil {
			return err
		}
	}
	backend, err := webhook.Start(ctx, target, cluster)
	s.relay.Connect(backend)
	return err
}

// installOriginals stores the registrations under their own names, with their
// Service references, for a program that completes them as knative's do. They
// match no object: the server calls only the copies that lead to the relay.
func (s *server) installOriginals(ctx context.Context) error {
	originals := s.bundle.CopyRegistrations()
	for _, hook := range originals.Hooks() {
		hook.ClientConfig.CABundle = s.certificate.Cert
		if hook.ClientConfig.URL != nil {
			hook.ClientConfig.URL = new(s.relayURL)
		}
		*hook.ObjectSelector = &metav1.LabelSelector{MatchLabels: map[string]string{neverLabel: "true"}}
	}
	return s.createRegistrations(ctx, originals, "")
}

// adoptRegistrations takes the registrations as the program has rewritten them,
// and returns the authorities that it put in them.
func (s *server) adoptRegistrations(ctx context.Context) ([]byte, error) {
	live := s.bundle.CopyRegistrations()
	var errs []error
	for i, each := range live.MutatingWebhooks {
		value, err := exchange[admissionv1.MutatingWebhookConfiguration](ctx, s.plane, http.MethodGet, mutatingPath+"/"+each.Name, nil)
		live.MutatingWebhooks[i].Value, errs = value, append(errs, err)
	}
	for i, each := range live.ValidatingWebhooks {
		value, err := exchange[admissionv1.ValidatingWebhookConfiguration](ctx, s.plane, http.MethodGet, validatingPath+"/"+each.Name, nil)
		live.ValidatingWebhooks[i].Value, errs = value, append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	written := map[string]*metav1.LabelSelector{}
	key := func(hook manifest.Hook) string { return hook.Object.String() + " " + hook.Name }
	for _, hook := range s.bundle.Hooks() {
		written[key(hook)] = *hook.ObjectSelector
	}
	var authorities []byte
	for _, hook := range live.Hooks() {
		if string(hook.ClientConfig.CABundle) == string(s.certificate.Cert) {
			return nil, fmt.Errorf("it presents a certificate of its own, and has not written its authority into %s", hook.Object)
		}
		authorities = append(append(authorities, hook.ClientConfig.CABundle...), '\n')
		if _, inert := (*hook.ObjectSelector).MatchLabels[neverLabel]; inert {
			*hook.ObjectSelector = written[key(hook)]
		}
	}
	s.bundle.MutatingWebhooks, s.bundle.ValidatingWebhooks = live.MutatingWebhooks, live.ValidatingWebhooks
	return authorities, nil
}

// installWebhooks registers the relay in the webhooks' place, and then a sentinel of each kind.
func (s *server) installWebhooks(ctx context.Context) error {
	if len(s.bundle.Hooks()) == 0 {
		return nil
	}
	copies := s.bundle.CopyRegistrations()
	s.relay.Redirect(copies, s.relayURL, s.certificate.Cert)
	for _, hook := range copies.Hooks() {
		spareProbes(*hook.ObjectSelector)
	}
	if err := s.createRegistrations(ctx, copies, ownPrefix); err != nil {
		return err
	}
	for path, echo := range map[string]string{mutatingPath: echoMutating, validatingPath: echoValidating} {
		// The two kinds have the same fields, and the server takes the kind from the path.
		sentinel := &admissionv1.ValidatingWebhookConfiguration{
			ObjectMeta: metav1.ObjectMeta{Name: "unhook.sentinel"},
			Webhooks: []admissionv1.ValidatingWebhook{{
				Name: "sentinel.unhook.invalid", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
				ClientConfig: admissionv1.WebhookClientConfig{URL: new(s.relayURL + echo), CABundle: s.certificate.Cert},
				Rules:        []admissionv1.RuleWithOperations{creating(leases)}, ObjectSelector: probeSelector,
			}},
		}
		if _, err := exchange(ctx, s.plane, http.MethodPost, path, sentinel); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) createRegistrations(ctx context.Context, bundle *manifest.Bundle, prefix string) error {
	var errs []error
	rename := func(meta *metav1.ObjectMeta) {
		*meta = metav1.ObjectMeta{Name: prefix + meta.Name, Labels: meta.Labels, Annotations: meta.Annotations}
	}
	for _, each := range bundle.MutatingWebhooks {
		rename(&each.Value.ObjectMeta)
		_, err := exchange(ctx, s.plane, http.MethodPost, mutatingPath, each.Value)
		errs = append(errs, refusal(each.Object, err))
	}
	for _, each := range bundle.ValidatingWebhooks {
		rename(&each.Value.ObjectMeta)
		_, err := exchange(ctx, s.plane, http.MethodPost, validatingPath, each.Value)
		errs = append(errs, refusal(each.Object, err))
	}
	return errors.Join(errs...)
}

func creating(resource manifest.Resource) admissionv1.RuleWithOperations {
	return admissionv1.RuleWithOperations{
		Operations: []admissionv1.OperationType{admissionv1.Create},
		Rule:       admissionv1.Rule{APIGroups: []string{resource.Group}, APIVersions: []string{resource.Version}, Resources: []string{resource.Resource}},
	}
}
