package webhook

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// Backend is a target's own webhook.
type Backend struct {
	settings *spec.Webhook
	// url is set for one that was already running. It takes the place of the registrations' hosts.
	url *url.URL

	// Either handler takes the calls, or transport sends them to address.
	handler   http.Handler
	transport *http.Transport
	address   string

	// program is set for a command, and decoy too if it runs standalone.
	program *program
	decoy   *decoy
}

// Cluster is what an engine offers a webhook's command.
type Cluster struct {
	// Kubeconfig is the content of the file that KUBECONFIG names.
	Kubeconfig []byte
	// Certificate is put where the program looks for one, for Names.
	Certificate Certificate
	Names       []string
	// OwnAuthorities returns the authorities that a program which issues its own
	// certificate has written into its registrations, or why they are not ready.
	OwnAuthorities func(context.Context) ([]byte, error)
	// Build is for an engine that starts the command more than once. If it is nil, the backend has its own.
	Build *Build
}

// Start returns once the target's webhook can be called.
func Start(ctx context.Context, target spec.Target, cluster Cluster) (*Backend, error) {
	switch {
	case target.Webhook.Handler != nil:
		return &Backend{settings: target.Webhook, handler: target.Webhook.Handler}, nil
	case target.Webhook.URL != "":
		return backendAt(target.Webhook)
	}

	program, err := startProgram(ctx, target, cluster)
	if err != nil {
		return nil, err
	}
	return &Backend{
		settings: target.Webhook, transport: newTransport(program.tls), address: program.address, program: program,
	}, nil
}

// backendAt returns a webhook that is already running.
func backendAt(settings *spec.Webhook) (*Backend, error) {
	base, err := url.Parse(settings.URL)
	if err != nil {
		return nil, err
	}

	authority, err := source.ReadFile(settings.CAFile)
	if err != nil {
		return nil, err
	}
	if !x509.NewCertPool().AppendCertsFromPEM(authority) {
		return nil, fmt.Errorf("%s holds no PEM certificate", settings.CAFile)
	}

	transport := newTransport(clientConfig(authority, ""))
	return &Backend{settings: settings, url: base, transport: transport, address: base.Host}, nil
}

// clientConfig trusts the authorities alone. An empty serverName means the host of the URL.
func clientConfig(authorities []byte, serverName string) *tls.Config {
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(authorities)
	return &tls.Config{RootCAs: pool, ServerName: serverName, MinVersion: tls.VersionTLS12}
}

// newTransport returns a transport that takes no proxy from the environment. It never posts a review
// twice, so it drops an idle connection before a webhook would: some close theirs after two seconds.
func newTransport(config *tls.Config) *http.Transport {
	return &http.Transport{TLSClientConfig: config, MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Second}
}

// Close stops the webhook. If its program died by itself, it says so. b may be nil.
func (b *Backend) Close() error {
	if b == nil || b.transport == nil {
		return nil
	}

	b.transport.CloseIdleConnections()
	if b.decoy != nil {
		defer b.decoy.close()
	}
	if b.program == nil {
		return nil
	}

	var died error
	if b.program.hasExited() {
		died = fmt.Errorf("the webhook %s during the run; %s", b.program.describeExit(), b.program.output)
	}
	return errors.Join(died, b.program.stop())
}
