package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	server "sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/unhook/unhook/apis/webhook"
)

// certificates is a source of the serving certificate.
type certificates interface {
	// Start keeps the certificate current until ctx ends.
	Start(ctx context.Context) error
	GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error)
	// trusted fails while the API server is known not to trust the certificate.
	trusted() error
}

// folder takes the certificate from files. Whoever writes them distributes the CA.
type folder struct{ *certwatcher.CertWatcher }

func (folder) trusted() error { return nil }

func openCertificates(opts options) (certificates, error) {
	if opts.certSecret != "" {
		return newSelfManaged(opts)
	}

	watcher, err := certwatcher.New(filepath.Join(opts.certDir, "tls.crt"), filepath.Join(opts.certDir, "tls.key"))
	if err != nil {
		return nil, fmt.Errorf("--cert-dir must hold a matching tls.crt and tls.key: %w", err)
	}

	return folder{watcher}, nil
}

// serve answers requests until stopping ends and the shutdown delay has passed,
// then finishes the requests that it has begun.
func serve(stopping context.Context, opts options) error {
	certs, err := openCertificates(opts)
	if err != nil {
		return err
	}

	hooks := server.NewServer(server.Options{
		Host: opts.host,
		Port: opts.port,
		TLSOpts: []func(*tls.Config){func(config *tls.Config) {
			config.GetCertificate = certs.GetCertificate
			// The API server spreads its calls over pods only with HTTP/1.1.
			config.NextProtos = []string{"http/1.1"}
		}},
	})

	hooks.Register("/", closingWhen(stopping, webhook.Handler()))
	// The probes share the webhook's port, so one that passes has made a real handshake.
	hooks.Register("/healthz", healthz.CheckHandler{Checker: healthz.Ping})
	hooks.Register("/readyz", healthz.CheckHandler{Checker: func(*http.Request) error {
		if stopping.Err() != nil {
			return errors.New("shutting down")
		}
		return usable(certs)
	}})

	running, halt := context.WithCancel(context.WithoutCancel(stopping))
	defer halt()
	context.AfterFunc(stopping, func() { time.AfterFunc(opts.shutdownDelay, halt) })

	group, running := errgroup.WithContext(running)
	group.Go(func() error { return certs.Start(running) })
	group.Go(func() error { return hooks.Start(running) })

	return group.Wait()
}

// usable fails unless the API server would accept the current certificate.
func usable(certs certificates) error {
	certificate, err := certs.GetCertificate(nil)
	if err != nil {
		return err
	}

	leaf := certificate.Leaf
	if now := time.Now(); now.Before(leaf.NotBefore) || now.After(leaf.NotAfter) {
		return fmt.Errorf("the certificate is valid only from %s to %s", leaf.NotBefore, leaf.NotAfter)
	}

	return certs.trusted()
}

// closingWhen asks clients to hang up once stopping ends. A connection that the
// server closed later, as idle, could lose a request already on its way.
func closingWhen(stopping context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if stopping.Err() != nil {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}
