// Package inprocess runs targets inside this process, with no binaries.
//
// It is the API server's own CRD handler and admission code over a map, so it
// answers as the release of Kubernetes in this module's go.mod does. What it
// cannot do faithfully, it refuses by name: built-in kinds, the authorizer,
// conversion webhooks, and webhooks that read from the cluster. Package envtest
// does all of those.
//
// That code logs every rejection through klog, so importing this package turns
// klog off. Call klog.SetLogger or klog.ClearLogger to turn it on again.
package inprocess

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/util/compatibility"
	"k8s.io/klog/v2"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

func init() { klog.SetLogger(logr.Discard()) }

// Engine is the in-process [spec.Engine].
type Engine struct{}

// server is one running target.
type server struct {
	setup     spec.Setup
	asker     *admit.Asker
	resources []manifest.Resource
	handler   http.Handler
	// chain is nil while the manifests' own objects are stored.
	chain admission.Interface
	world *world
	relay *webhook.Relay
	decoy *decoy
	// turns lets a request that changes the world run alone.
	turns sync.RWMutex
}

func unsupported(what string) error {
	return fmt.Errorf("the in-process engine does not run %s; use --engine envtest", what)
}

// Start implements [spec.Engine].
func (Engine) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	bundle, err := manifest.Load(ctx, target)
	if err != nil {
		return nil, err
	}
	if err := refuseUnsupported(target, bundle); err != nil {
		return nil, err
	}
	release := compatibility.DefaultBuildEffectiveVersion().BinaryVersion()
	s := &server{resources: bundle.Resources(), world: newWorld(bundle), relay: &webhook.Relay{}}
	s.setup = bundle.Setup("inprocess", fmt.Sprintf("%d.%d", release.Major(), release.Minor()))
	s.setup.Findings = slices.Concat(s.setup.Findings, bundle.Translations(release))
	s.asker = admit.NewAsker(bundle, s.relay)

	group, starting := errgroup.WithContext(ctx)
	if target.Webhook != nil {
		names := webhook.ServiceNames(bundle)
		group.Go(func() error { return s.startWebhook(starting, target, names) })
	}
	group.Go(func() error { return s.install(starting, bundle) })
	if err := group.Wait(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func refuseUnsupported(target spec.Target, bundle *manifest.Bundle) error {
	var errs []error
	if target.Webhook != nil && webhook.NeedsCluster(target.Webhook) {
		errs = append(errs, source.Position(target.Position).Errorf("%w", unsupported("a webhook that needs $(KUBECONFIG)")))
	}
	if user := bundle.UsesAuthorizer(); user != nil {
		errs = append(errs, user.Node.Errorf("%w", unsupported("the authorizer, which "+user.String()+" asks")))
	}
	for _, crd := range bundle.CRDs {
		if manifest.Converts(crd.Value) {
			errs = append(errs, crd.Node.Errorf("%w", unsupported("conversion webhooks, such as that of "+crd.Name)))
		}
	}
	for _, kind := range bundle.ParamKinds() {
		if _, err := manifest.Find(dataResources, kind); err != nil && isBuiltIn(kind) {
			errs = append(errs, unsupported("policies whose parameters are of the built-in kind "+kind.Kind))
		}
	}
	return errors.Join(errs...)
}

func (s *server) install(ctx context.Context, bundle *manifest.Bundle) (err error) {
	if err := checkAll(ctx, bundle); err != nil {
		return err
	}
	if s.handler, err = newHandler(bundle, lateChain{s}); err != nil {
		return err
	}
	for _, object := range bundle.Data {
		served := func(r manifest.Resource) bool { return r.GVK().GroupKind() == object.GroupKind() }
		if !slices.ContainsFunc(slices.Concat(s.resources, dataResources), served) {
			continue // only a webhook with a cluster could read it
		}
		if err := s.asker.Give(ctx, &stage{server: s, objects: s.world.lasting}, object.JSON); err != nil {
			return object.Node.Errorf("%w", err)
		}
	}
	s.chain, err = newChain(bundle, s.world, s.relay)
	return err
}

func (s *server) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	if len(request.Given) > 0 || s.world.takesForParam(request.OldObject) {
		s.turns.Lock()
		defer s.turns.Unlock()
	} else {
		s.turns.RLock()
		defer s.turns.RUnlock()
	}
	stage := &stage{server: s, objects: objects{}}
	defer stage.clear()
	outcome := s.asker.Ask(ctx, stage, request)
	if err := s.decoy.err(); err != nil {
		return spec.Outcome{Verdict: spec.Errored, Fault: spec.FaultTarget, Message: err.Error()}
	}
	return outcome
}

func (s *server) Setup() spec.Setup { return s.setup }

func (s *server) Close() error {
	defer s.decoy.close()
	return s.relay.Close()
}
