package plane

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
)

// markerName is that of the marker among namespaces, and of those among roles.
const markerName = "unhook-marker"

var namespaces = ResourceOf(corev1.SchemeGroupVersion, "namespaces", "Namespace")

func isNamespaces(resource manifest.Resource) bool {
	return resource.GroupResource() == namespaces.GroupResource()
}

// namespaceState is what the plane knows of namespaces.
type namespaceState struct {
	// ensuring makes a second request for a new namespace wait until admission sees it.
	ensuring sync.Mutex
	// madeHere maps each namespace that is known to exist to whether EnsureNamespace made it.
	madeHere sync.Map

	// marking guards terminating, which is the phase of the marker.
	marking     sync.Mutex
	terminating bool
}

func (s *namespaceState) forget(name string) { s.madeHere.Delete(name) }

// EnsureNamespace creates a namespace if it is missing, and returns once admission sees it.
func (p *Plane) EnsureNamespace(ctx context.Context, name string) error {
	p.namespaces.ensuring.Lock()
	defer p.namespaces.ensuring.Unlock()

	if _, known := p.namespaces.madeHere.Load(name); known {
		return nil
	}

	namespace := bareNamespace(name, corev1.NamespaceActive)
	_, err := Get[metav1.PartialObjectMetadata](ctx, p, namespace)
	if err == nil {
		p.namespaces.madeHere.Store(name, false)
		return nil
	}
	if !apierrors.IsNotFound(err) {
		return err
	}

	// It goes past admission, since the target's own rules may refuse a bare namespace.
	if _, _, err := p.Put(ctx, namespace); err != nil {
		return err
	}
	if err := p.awaitNamespaces(ctx); err != nil {
		return err
	}
	p.namespaces.madeHere.Store(name, true)
	return nil
}

// RemoveNamespace undoes [Plane.EnsureNamespace]. It leaves a namespace that came about in any other way.
func (p *Plane) RemoveNamespace(ctx context.Context, name string) error {
	if made, known := p.namespaces.madeHere.Load(name); !known || !made.(bool) {
		return nil
	}

	if err := p.Delete(ctx, admit.Object{Resource: namespaces, Name: name}); err != nil {
		return err
	}
	return p.awaitNamespaces(ctx)
}

// createNamespaceMarker runs long before the first wait. For a namespace that is
// not in its cache the server asks etcd, so a new marker would show at once and prove nothing.
func (p *Plane) createNamespaceMarker(ctx context.Context) error {
	p.namespaces.terminating = true
	_, _, err := p.Put(ctx, bareNamespace(markerName, corev1.NamespaceTerminating))
	return err
}

// awaitNamespaces turns the marker from terminating to active, or back. That
// shows, since the server refuses to create anything in a terminating namespace.
func (p *Plane) awaitNamespaces(ctx context.Context) error {
	p.namespaces.marking.Lock()
	defer p.namespaces.marking.Unlock()

	p.namespaces.terminating = !p.namespaces.terminating
	phase := corev1.NamespaceActive
	if p.namespaces.terminating {
		phase = corev1.NamespaceTerminating
	}
	if _, _, err := p.Put(ctx, bareNamespace(markerName, phase)); err != nil {
		return err
	}

	return Await(ctx, "sight of a namespace", func() (bool, error) {
		response, err := p.Probe(ctx, markerName, "")
		return saysTerminating(response) == p.namespaces.terminating, err
	})
}

func saysTerminating(response admit.Response) bool {
	return slices.ContainsFunc(response.Status().Details.Causes, func(cause metav1.StatusCause) bool {
		return cause.Type == corev1.NamespaceTerminatingCause
	})
}

func bareNamespace(name string, phase corev1.NamespacePhase) admit.Object {
	const format = `{"apiVersion":"v1","kind":"Namespace",` +
		`"metadata":{"name":%q,"uid":%q,"creationTimestamp":"2020-01-01T00:00:00Z"},` +
		`"spec":{"finalizers":["kubernetes"]},"status":{"phase":%q}}`
	return admit.Object{Resource: namespaces, Name: name, JSON: fmt.Appendf(nil, format, name, uuid.NewString(), phase)}
}
