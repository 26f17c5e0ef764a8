package envtest

import (
	"bytes"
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

	"github.com/unhook/unhook/envtest/internal/gateway"
	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// neverLabel is on no object.
const neverLabel = "unhook/never"

// serveRelay makes the target's certificate, which is good for the names of its Services, and serves the relay.
func (s *server) serveRelay(serviceNames []string) (err error) {
	s.certificate, err = webhook.Mint(serviceNames...)
	if err != nil {
		return err
	}

	s.relayURL, err = s.serve(s.relay)
	return err
}

// serve serves handler over TLS on loopback until Close, and returns its address.
func (s *server) serve(handler http.Handler) (string, error) {
	config, err := s.certificate.ServerConfig()
	if err != nil {
		return "", err
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", config)
	if err != nil {
		return "", err
	}

	serving := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	s.listeners = append(s.listeners, serving)
	go func() { _ = serving.Serve(listener) }() // it ends with Close

	return "https://" + listener.Addr().String(), nil
}

// startWebhook puts the target's webhook, if it has one, behind the relay.
func (s *server) startWebhook(ctx context.Context, target spec.Target, serviceNames []string) error {
	if target.Webhook == nil {
		return nil
	}

	cluster := webhook.Cluster{Certificate: s.certificate, Names: serviceNames, OwnAuthorities: s.adoptRegistrations}
	if len(target.Webhook.Command) == 0 {
		backend, err := webhook.Start(ctx, target, cluster)
		s.relay.Connect(backend)
		return err
	}

	kubeconfig, err := s.serveGateway(target.Webhook.CacheLag)
	if err != nil {
		return err
	}
	cluster.Kubeconfig, cluster.Build = kubeconfig, &webhook.Build{}

	if err := s.installOriginals(ctx); err != nil {
		return err
	}

	s.program = &program{target: target, cluster: cluster, relay: s.relay, gateway: s.gateway}
	return s.program.start(ctx)
}

// serveGateway returns the kubeconfig by which a program reaches the gateway.
func (s *server) serveGateway(cacheLag time.Duration) (_ []byte, err error) {
	s.gateway, err = gateway.New(s.plane, s.bundle.Resources(), cacheLag)
	if err != nil {
		return nil, err
	}

	address, err := s.serve(s.gateway)
	if err != nil {
		return nil, err
	}
	return webhook.Kubeconfig(address, s.certificate.Cert, s.gateway.Token), nil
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
// and returns the certificate authorities that it put in them.
func (s *server) adoptRegistrations(ctx context.Context) ([]byte, error) {
	live, err := s.readOriginals(ctx)
	if err != nil {
		return nil, err
	}

	key := func(hook manifest.Hook) string { return hook.Object.String() + " " + hook.Name }
	writtenSelectors := map[string]*metav1.LabelSelector{}
	for _, hook := range s.bundle.Hooks() {
		writtenSelectors[key(hook)] = *hook.ObjectSelector
	}

	var authorities []byte
	for _, hook := range live.Hooks() {
		if bytes.Equal(hook.ClientConfig.CABundle, s.certificate.Cert) {
			return nil, fmt.Errorf(
				"it presents a certificate of its own, and has not written its authority into %s", hook.Object)
		}
		authorities = append(append(authorities, hook.ClientConfig.CABundle...), '\n')

		// A selector that the program left alone is unhook's, and not the target's.
		if _, isOurs := (*hook.ObjectSelector).MatchLabels[neverLabel]; isOurs {
			*hook.ObjectSelector = writtenSelectors[key(hook)]
		}
	}

	s.bundle.MutatingWebhooks, s.bundle.ValidatingWebhooks = live.MutatingWebhooks, live.ValidatingWebhooks
	return authorities, nil
}

// readOriginals returns a bundle of the registrations as the server now has them.
func (s *server) readOriginals(ctx context.Context) (*manifest.Bundle, error) {
	live := s.bundle.CopyRegistrations()

	var errs []error
	for i, each := range live.MutatingWebhooks {
		at := admit.Object{Resource: mutatingRegistrations, Name: each.Name}
		value, err := plane.Get[admissionv1.MutatingWebhookConfiguration](ctx, s.plane, at)
		live.MutatingWebhooks[i].Value, errs = value, append(errs, err)
	}
	for i, each := range live.ValidatingWebhooks {
		at := admit.Object{Resource: validatingRegistrations, Name: each.Name}
		value, err := plane.Get[admissionv1.ValidatingWebhookConfiguration](ctx, s.plane, at)
		live.ValidatingWebhooks[i].Value, errs = value, append(errs, err)
	}
	return live, errors.Join(errs...)
}
