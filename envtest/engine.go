// Package envtest runs each target on a real kube-apiserver and etcd of its own,
// started by controller-runtime's envtest. It never touches another cluster.
package envtest

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Engine is the [spec.Engine] of real servers.
type Engine struct {
	// Kubernetes is a version, such as 1.30 or 1.30.3. Empty means that of the
	// binaries in KUBEBUILDER_ASSETS, or else 1.34. [Binaries] says how they are found.
	Kubernetes string
}

// server is one running target.
type server struct {
	*plane
	bundle *manifest.Bundle
	setup  spec.Setup
	asker  *admit.Asker

	relay       *webhook.Relay
	relayServer *http.Server
	relayURL    string
	certificate webhook.Certificate
	// gateway is how a webhook's command reaches the cluster. It is nil if there is no command.
	gateway *gateway
	// shadows are empty until the policies are enforced.
	shadows shadows
	// data are the manifests' own objects.
	data []admit.Object
	// enforcing is false while the manifests' own objects are stored.
	enforcing bool

	// turns lets a request that stores anything run alone.
	turns sync.RWMutex
	// spoiled is why a request's objects could not be removed, after which no answer can be trusted.
	spoiled error
	// roleBeacons counts the beacons among roles.
	roleBeacons int

	// namespaces guards those that are known to exist, and the beacon among them.
	namespaces struct {
		sync.Mutex
		// known holds true for those that unhook made.
		known       map[string]bool
		terminating bool
	}
}

// Start implements [spec.Engine].
func (e Engine) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	bundle, err := manifest.Load(ctx, target)
	if err != nil {
		return nil, err
	}
	binaries, err := findBinaries(ctx, e.Kubernetes)
	if err != nil {
		return nil, err
	}
	features, err := featuresOf(binaries.version, bundle)
	if err != nil {
		return nil, err
	}
	s := &server{bundle: bundle, relay: &webhook.Relay{}}
	if s.plane, err = startPlane(ctx, binaries, features); err != nil {
		return nil, err
	}
	if err := s.install(ctx, target); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// install puts each thing in place before what needs it.
func (s *server) install(ctx context.Context, target spec.Target) error {
	s.namespaces.known = map[string]bool{}
	// This is early, since the server looks past its cache for a beacon that is not there yet.
	if err := s.flipBeacon(ctx); err != nil {
		return err
	}
	names := webhook.ServiceNames(s.bundle)
	if err := s.serveRelay(names); err != nil {
		return err
	}
	if err := s.installCRDs(ctx); err != nil {
		return err
	}
	s.asker = admit.NewAsker(s.bundle, nil)
	if err := s.installData(ctx, false); err != nil {
		return err
	}
	if target.Webhook != nil {
		if err := s.startWebhook(ctx, target, names); err != nil {
			return err
		}
	}
	if err := s.installData(ctx, true); err != nil {
		return err
	}
	s.setup = s.bundle.Setup("envtest", s.version.String())
	s.setup.FeatureGates = s.features.gates
	group, installing := errgroup.WithContext(ctx)
	group.Go(func() error { return s.installWebhooks(installing) })
	group.Go(func() error { return s.installPolicies(installing) })
	if err := group.Wait(); err != nil {
		return err
	}
	if err := s.awaitEnforcement(ctx); err != nil {
		return err
	}
	s.asker, s.enforcing = admit.NewAsker(s.bundle, s.relay), true
	return nil
}

func (s *server) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	if request.OldObject != nil || len(request.Given) > 0 || request.User != nil || s.features.serial || namespaceIn(request) != "" {
		s.turns.Lock()
		defer s.turns.Unlock()
	} else {
		s.turns.RLock()
		defer s.turns.RUnlock()
	}
	if s.spoiled != nil {
		return admit.Errored(s.spoiled)
	}
	stage := &stage{server: s}
	outcome := stage.ask(ctx, request)
	// The stage is cleared even if the run is stopping, since a caller may go on.
	if err := stage.clear(context.WithoutCancel(ctx)); err != nil {
		s.spoiled = err
		return admit.Errored(err)
	}
	return outcome
}

func (s *server) Setup() spec.Setup { return s.setup }

func (s *server) Close() error {
	err := s.relay.Close()
	s.gateway.close()
	if s.relayServer != nil {
		_ = s.relayServer.Close() // its only error is that of a listener that is gone
	}
	return errors.Join(err, s.stop())
}
