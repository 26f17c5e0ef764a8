package envtest

import (
	"cmp"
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
	// installedNamespaces were made for the manifests' own objects. opening notes them.
	installedNamespaces []string
	opening             sync.Once

	// relay is what the API server calls in place of the webhooks.
	relay    *webhook.Relay
	relayURL string
	// program is a webhook's command, and gateway how it reaches the cluster. They are nil if there is no command.
	program *program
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
	s.opening.Do(func() { s.installedNamespaces = s.plane.MadeNamespaces() })

	alone := s.mustRunAlone(request)
	outcome, trouble := s.takeTurn(ctx, request, alone)
	if trouble == nil || (alone && !errors.Is(trouble, errStrayNamespaces)) {
		return outcome
	}

	// A trouble can be mended only when no other request is under way, and any of those may be to blame.
	outcome, _ = s.takeTurn(ctx, request, true)
	if _, exited := errors.AsType[exitError](trouble); exited {
		return retried(outcome, "the webhook exited while it had other requests too, and was restarted")
	}
	return outcome
}

// takeTurn makes a request once. If it fails for a trouble of the webhook's program, it also returns that.
func (s *server) takeTurn(ctx context.Context, request spec.Request, alone bool) (_ spec.Outcome, trouble error) {
	if alone {
		s.turns.Lock()
		defer s.turns.Unlock()
	} else {
		s.turns.RLock()
		defer s.turns.RUnlock()
	}

	if s.cleanupErr != nil {
		return admit.Errored(s.cleanupErr), nil
	}

	stage := &stage{server: s, request: request, alone: alone}
	if err := stage.readyProgram(ctx); err != nil {
		return stage.blameProgram(spec.Outcome{}), err
	}
	outcome := stage.ask(ctx)
	if stage.trouble == nil && len(s.strayNamespaces(request)) > 0 {
		stage.trouble = errStrayNamespaces
	}

	// The stage is cleared even if the run is stopping, since a caller may go on.
	// Only a request that runs alone has anything to clear.
	if err := stage.clear(context.WithoutCancel(ctx)); err != nil {
		s.cleanupErr = err
		return admit.Errored(err), nil
	}

	stage.leaveProgram(ctx, outcome)
	return stage.blameProgram(outcome), stage.trouble
}

// mustRunAlone is true of a request that changes what others would see. One with a user stores a role.
func (s *server) mustRunAlone(request spec.Request) bool {
	stores := request.OldObject != nil || len(request.Given) > 0 || request.User != nil
	if stores || s.features.serial || len(neededAccounts(request)) > 0 {
		return true
	}

	_, hidesSibling := s.siblingUnderTest(request)
	_, hidesAccount := defaultAccountUnderTest(request)
	return hidesSibling || hidesAccount || namespaceUnderTest(request) != "" || len(s.strayNamespaces(request)) > 0
}

func (s *server) Setup() spec.Setup { return s.setup }

func (s *server) Close() error {
	err := s.relay.Close()
	if s.program != nil {
		err = errors.Join(cmp.Or(s.program.firstExit, err), s.program.cluster.Build.Close())
	}

	for _, listener := range s.listeners {
		_ = listener.Close() // its only error is that of a listener that is gone
	}
	return errors.Join(err, s.plane.Stop())
}
