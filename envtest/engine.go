// Package envtest runs each target on a real kube-apiserver and etcd of its own,
// started by controller-runtime's envtest. It never touches another cluster.
//
// The zero [Engine] is ready to use, and fetches the binaries the first time:
//
//	func TestParity(t *testing.T) {
//		spectest.RunFile(t, "unhook.yaml", envtest.Engine{})
//	}
//
// A target takes some seconds to start. The request under test is a dry run, and
// whatever a case stores is removed after it, so one server answers every case.
package envtest

import (
	"context"
	"errors"
	"io"

	"github.com/unhook/unhook/envtest/internal/assets"
	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/envtest/internal/policytrace"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// Engine is the [spec.Engine] of real servers.
type Engine struct {
	// Kubernetes is a version, such as 1.30 or 1.30.3. Empty means that of the
	// binaries in KUBEBUILDER_ASSETS, or else 1.34. [Binaries] says how they are found.
	Kubernetes string
	// Log is sent a line before binaries are fetched, which can take minutes. Nil means that nothing is said.
	Log io.Writer
}

// Start implements [spec.Engine].
func (e Engine) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	bundle, err := manifest.Load(ctx, target)
	if err != nil {
		return nil, err
	}
	if err := bundle.AssumeRealRequests(); err != nil {
		return nil, err
	}

	binaries, err := assets.Find(ctx, e.Kubernetes, e.Log)
	if err != nil {
		return nil, err
	}
	needed, err := featuresOf(binaries.Version, bundle)
	if err != nil {
		return nil, err
	}

	running, err := plane.Start(ctx, binaries, needed.options)
	if err != nil {
		return nil, err
	}

	s := &server{
		plane: running, release: binaries.Version, features: needed, bundle: bundle,
		tracer: policytrace.New(running, needed.policies), relay: &webhook.Relay{},
	}
	if err := s.install(ctx, target); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Binaries returns a folder that holds kube-apiserver and etcd for a version of
// Kubernetes, as [Engine] takes it. They come from the first of these that works:
//
//  1. KUBEBUILDER_ASSETS, unless it holds another version than the one named;
//  2. unhook's folder in the user's cache;
//  3. conda-forge, if micromamba is on PATH;
//  4. envtest's official download, or the index at UNHOOK_ENVTEST_INDEX.
//
// What is fetched is kept in the cache. Concurrent processes fetch it once.
func Binaries(ctx context.Context, kubernetes string) (string, error) {
	found, err := assets.Find(ctx, kubernetes, nil)
	return found.Dir, err
}
