package envtest

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/envtest/internal/gateway"
	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/envtest/internal/policytrace"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// server is one running target.
type server struct {
	plane    *plane.Plane
	release  *version.Version
	features features
	bundle   *manifest.Bundle
	setup    spec.Setup
	asker    *admit.Asker
	tracer   *policytrace.Tracer
	// siblings are the custom resources of the manifests, as they are stored.
	siblings []admit.Object

	// relay is what the API server calls in place of the webhooks.
	relay    *webhook.Relay
	relayURL string
	// gateway is how a webhook's command reaches the cluster. It is nil if there is no command.
	gateway *gateway.Gateway
	// listeners serve the relay and the gateway, with the certificate.
	listeners   []*http.Server
	certificate webhook.Certificate

	// turns lets a request that stores anything run alone.
	turns sync.RWMutex
	// cleanupErr is why a request's objects could not be removed, after which no answer can be trusted.
	cleanupErr error
}

func (s *server) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	if s.mustRunAlone(request) {
		s.turns.Lock()
		defer s.turns.Unlock()
	} else {
		s.turns.RLock()
		defer s.turns.RUnlock()
	}

	if s.cleanupErr != nil {
		return admit.Errored(s.cleanupErr)
	}

	stage := &stage{server: s}
	outcome := stage.ask(ctx, request)

	// The stage is cleared even if the run is stopping, since a caller may go on.
	// Only a request that runs alone has anything to clear.
	if err := stage.clear(context.WithoutCancel(ctx)); err != nil {
		s.cleanupErr = err
		return admit.Errored(err)
	}
	return outcome
}

// mustRunAlone is true of a request that changes what others would see. One with a user stores a role.
func (s *server) mustRunAlone(request spec.Request) bool {
	stores := request.OldObject != nil || len(request.Given) > 0 || request.User != nil
	_, hidesSibling := s.siblingUnderTest(request)

	return stores || hidesSibling || s.features.serial || namespaceUnderTest(request) != ""
}

func (s *server) Setup() spec.Setup { return s.setup }

func (s *server) Close() error {
	err := s.relay.Close()
	for _, listener := range s.listeners {
		_ = listener.Close() // its only error is that of a listener that is gone
	}
	return errors.Join(err, s.plane.Stop())
}
