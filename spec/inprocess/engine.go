package inprocess

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/util/compatibility"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Engine is the in-process [spec.Engine].
type Engine struct{}

// server is one running target.
type server struct {
	setup spec.Setup
	asker *admit.Asker
	// resources are those of the target's CRDs.
	resources []manifest.Resource

	handler http.Handler
	// chain is nil while the manifests' own objects are stored.
	chain admission.Interface

	// permanent holds the custom resources of the manifests.
	permanent objects
	caches    caches
	// turn is shared by requests, and held alone by one that changes the caches.
	turn sync.RWMutex

	relay *webhook.Relay
	// backend is nil if the target has no webhook.
	backend *webhook.Backend
}

// Start implements [spec.Engine].
func (Engine) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	bundle, err := manifest.Load(ctx, target)
	if err != nil {
		return nil, err
	}
	if err := bundle.AssumeRealRequests(); err != nil {
		return nil, err
	}
	if err := refuseUnsupported(target, bundle); err != nil {
		return nil, err
	}

	relay := &webhook.Relay{}
	s := &server{
		setup:     setupOf(bundle),
		asker:     admit.NewAsker(bundle, relay),
		resources: bundle.Resources(),
		permanent: objects{},
		caches:    newCaches(bundle),
		relay:     relay,
	}

	// Both halves take time, and both only read the bundle.
	group, starting := errgroup.WithContext(ctx)
	if target.Webhook != nil {
		group.Go(func() error { return s.startWebhook(starting, target, bundle) })
	}
	group.Go(func() error { return s.install(starting, bundle) })

	if err := group.Wait(); err != nil {
		return nil, errors.Join(err, s.Close())
	}

	s.setup.Source = s.backend.Source()
	return s, nil
}

func setupOf(bundle *manifest.Bundle) spec.Setup {
	release := compatibility.DefaultBuildEffectiveVersion().BinaryVersion()

	bundle.SkipSiblings()
	setup := bundle.Setup("inprocess", fmt.Sprintf("%d.%d", release.Major(), release.Minor()))
	setup.Findings = slices.Concat(setup.Findings, bundle.Translations(release))
	return setup
}

func (s *server) startWebhook(ctx context.Context, target spec.Target, bundle *manifest.Bundle) error {
	backend, err := webhook.StartStandalone(ctx, target, bundle)
	if errors.Is(err, webhook.ErrCalledCluster) {
		return errWebhookCallsCluster
	}
	if err != nil {
		return err
	}

	s.backend = backend
	s.relay.Connect(backend)
	return nil
}

// install stores the manifests' objects before there is an admission chain, as a
// cluster has its parameters before the policies that need them are enforced.
func (s *server) install(ctx context.Context, bundle *manifest.Bundle) (err error) {
	if err := checkAll(ctx, bundle); err != nil {
		return err
	}

	s.handler, err = newHandler(bundle, lateChain{s})
	if err != nil {
		return err
	}

	for _, object := range bundle.Data {
		if !s.holds(object.GroupKind()) {
			continue
		}
		if err := s.asker.Give(ctx, &stage{server: s, objects: s.permanent}, object.JSON); err != nil {
			return object.Node.Errorf("%w", err)
		}
	}

	s.chain, err = newChain(bundle, s.caches, s.relay)
	return err
}

// holds reports whether the engine stores the manifests' objects of a kind. The others,
// such as Services and siblings, could be read only by a webhook with a cluster.
func (s *server) holds(kind schema.GroupKind) bool {
	ofKind := func(resource manifest.Resource) bool { return resource.GVK().GroupKind() == kind }
	return slices.ContainsFunc(dataResources, ofKind) ||
		(slices.ContainsFunc(s.resources, ofKind) && len(s.caches.versionsOf(kind)) > 0)
}

func (s *server) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	if len(request.Given) > 0 || s.caches.mayHold(request.OldObject) {
		s.turn.Lock()
		defer s.turn.Unlock()
	} else {
		s.turn.RLock()
		defer s.turn.RUnlock()
	}

	stage := &stage{server: s, objects: objects{}}
	defer stage.clear()

	outcome := s.asker.Ask(ctx, &orderedStage{stage: stage}, request)
	if s.backend.CalledCluster() {
		return spec.Outcome{Verdict: spec.Errored, Fault: spec.FaultTarget, Message: errWebhookCallsCluster.Error()}
	}
	return outcome
}

func (s *server) Setup() spec.Setup { return s.setup }

func (s *server) Close() error { return s.relay.Close() }
