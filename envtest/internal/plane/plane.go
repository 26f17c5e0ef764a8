// Package plane runs a control plane, which is a kube-apiserver and an etcd,
// and is the only way in which unhook talks to one.
//
// There are three ways in. [Plane.Send] makes a dry run over plain HTTP, so that
// an object reaches the server byte for byte and the answer comes back whole.
// [Create] and [Get] are for unhook's own requests, through client-go.
// [Plane.Put] and [Plane.Delete] go straight to etcd, past every rule.
//
// Admission reads from caches that trail etcd, and no API says how far. But a
// cache takes changes in order. So after a write, the plane changes a marker
// object of the same kind, and polls until the server acts on the marker.
package plane

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/unhook/unhook/envtest/internal/assets"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/proc"
)

const (
	// startTimeout allows for a machine that is busy compiling.
	startTimeout = 3 * time.Minute
	// startTries is above one since another process may take a port between its choice and its use.
	startTries = 3
)

// Options are what a server must have turned on. The zero value is a server as it comes.
type Options struct {
	// FeatureGates are such as "MutatingAdmissionPolicy=true".
	FeatureGates []string
	// RuntimeConfig are such as "admissionregistration.k8s.io/v1beta1=true".
	RuntimeConfig []string
}

// Plane is a running kube-apiserver and etcd.
type Plane struct {
	scratch *proc.Scratch
	control *envtest.ControlPlane
	output  *proc.Tail

	link      *link
	dynamic   *dynamic.DynamicClient
	discovery *discovery.DiscoveryClient
	etcd      *clientv3.Client

	// builtIn maps a schema.GroupVersion to the []manifest.Resource that discovery gave.
	builtIn    sync.Map
	namespaces namespaceState
	// observer is told of each write to etcd. It may be nil.
	observer func(Write)
	// marks counts what has been written to markers, so that each write is new.
	marks atomic.Int64
	// aggregated says that no ClusterRole but unhook's own has been written since the roles were aggregated.
	aggregated atomic.Bool
}

// Start returns once the servers answer. ctx bounds only the start.
func Start(ctx context.Context, binaries assets.Binaries, options Options) (*Plane, error) {
	for try := 1; ; try++ {
		scratch, err := proc.NewScratch("")
		if err != nil {
			return nil, err
		}

		p := &Plane{scratch: scratch, output: &proc.Tail{}}
		err = p.start(ctx, binaries.Dir, options)
		if err == nil {
			return p, nil
		}

		_ = p.Stop() // the failure to start says more
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if try == startTries {
			return nil, fmt.Errorf(
				"the servers of Kubernetes %s did not start: %w; %s", binaries.Version, err, p.output)
		}
	}
}

func (p *Plane) start(ctx context.Context, dir string, options Options) error {
	if err := p.configure(dir, options); err != nil {
		return err
	}

	keepRunning := context.AfterFunc(ctx, p.scratch.Kill)
	defer keepRunning()

	if err := p.control.Start(); err != nil {
		return err
	}
	if err := p.connect(); err != nil {
		return err
	}
	return errors.Join(p.createNamespaces(ctx), p.createPluginMarkers(ctx))
}

// configure uses envtest's ControlPlane and not its Environment, which lets the
// environment name another cluster or other binaries.
func (p *Plane) configure(dir string, options Options) error {
	certificates := filepath.Join(p.scratch.Dir, "certs")
	apiServerPath, apiServerErr := p.scratch.Wrap(filepath.Join(dir, assets.APIServer))
	etcdPath, etcdErr := p.scratch.Wrap(filepath.Join(dir, assets.Etcd))
	if err := errors.Join(apiServerErr, etcdErr, os.Mkdir(certificates, 0o700)); err != nil {
		return err
	}

	p.control = &envtest.ControlPlane{
		APIServer: &envtest.APIServer{
			Path: apiServerPath, CertDir: certificates, Out: p.output, Err: p.output, StartTimeout: startTimeout,
		},
		Etcd: &envtest.Etcd{
			Path: etcdPath, DataDir: filepath.Join(p.scratch.Dir, "data"),
			Out: p.output, Err: p.output, StartTimeout: startTimeout,
		},
	}

	flags := p.control.APIServer.Configure()
	flags.Set("enable-priority-and-fairness", "false")
	flags.Set("profiling", "false")

	// envtest turns off the ServiceAccount plugin, which changes every Pod before a webhook or a policy sees it.
	flags.Disable("disable-admission-plugins")

	// A token's audience is the issuer, which would otherwise have the server's port in it.
	flags.Set("service-account-issuer", "https://kubernetes.default.svc.cluster.local")

	// The server needs no route to a network, and finds no Service through one.
	flags.Set("advertise-address", "127.0.0.1")
	flags.Set("endpoint-reconciler-type", "none")
	flags.Set("enable-aggregator-routing", "true")

	if len(options.FeatureGates) > 0 {
		flags.Set("feature-gates", strings.Join(options.FeatureGates, ","))
	}
	if len(options.RuntimeConfig) > 0 {
		flags.Set("runtime-config", strings.Join(options.RuntimeConfig, ","))
	}
	return nil
}

// connect makes the clients, which all act as [admit.Admin].
func (p *Plane) connect() error {
	// The server adds the other group, system:authenticated.
	user, err := p.control.AddUser(envtest.User{Name: admit.Admin.Name, Groups: admit.Admin.Groups[:1]}, &rest.Config{})
	if err != nil {
		return err
	}
	tlsConfig, err := rest.TLSConfigFor(user.Config())
	if err != nil {
		return err
	}

	p.etcd, err = clientv3.New(clientv3.Config{
		Endpoints: []string{p.control.Etcd.URL.Host}, Logger: zap.NewNop(), MaxCallSendMsgSize: 4 << 20,
	})
	if err != nil {
		return err
	}

	p.link = &link{
		host:      strings.TrimSuffix(user.Config().Host, "/"),
		transport: &http.Transport{TLSClientConfig: tlsConfig, MaxIdleConnsPerHost: 64, DisableCompression: true},
		etcd:      p.etcd,
	}

	// By default client-go sends five requests a second, and logs the server's warnings.
	config := &rest.Config{Host: p.link.host, QPS: -1, Timeout: 2 * callTimeout, WarningHandler: rest.NoWarnings{}}
	client := &http.Client{Transport: transport.NewUserAgentRoundTripper(admit.UserAgent, p.link)}

	p.dynamic, err = dynamic.NewForConfigAndClient(config, client)
	if err != nil {
		return err
	}
	p.discovery, err = discovery.NewDiscoveryClientForConfigAndClient(config, client)
	return err
}

// Endpoint returns the server's address and a transport with the administrator's
// credentials. The transport streams, as a proxy of watches needs.
func (p *Plane) Endpoint() (string, http.RoundTripper) { return p.link.host, p.link.transport }

// Stop kills the servers, which hold nothing worth a graceful end. It is an
// error if the API server had stopped by itself.
func (p *Plane) Stop() error {
	var lost error
	if p.link != nil {
		if p.link.lost.Load() {
			lost = fmt.Errorf("the API server stopped during the run; %s", p.output)
		}
		_ = p.etcd.Close() // it reports the cancellation that it causes
		p.link.transport.CloseIdleConnections()
	}

	p.scratch.Kill()
	if p.control != nil {
		// Each call waits for its process, and fails only if that has already gone.
		_ = p.control.APIServer.Stop()
		_ = p.control.Etcd.Stop()
	}
	return errors.Join(lost, p.scratch.Close())
}
