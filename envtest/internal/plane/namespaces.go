package plane

import (
	"context"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/builtin"
	"github.com/unhook/unhook/internal/manifest"
)

// markerName is that of the marker among namespaces, and of those among other resources.
const markerName = "unhook-marker"

var namespaces = ResourceOf(corev1.SchemeGroupVersion, "namespaces", "Namespace")

var systemNamespaces = []string{
	metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease,
}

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
// It also does the work of the controller that gives each namespace its default ServiceAccount.
func (p *Plane) EnsureNamespace(ctx context.Context, name string) error {
	p.namespaces.ensuring.Lock()
	defer p.namespaces.ensuring.Unlock()

	if _, known := p.namespaces.madeHere.Load(name); known {
		return nil
	}

	// These go past admission, since the target's own rules may refuse a bare object.
	if _, _, err := p.Put(ctx, Account(name, builtin.DefaultAccount)); err != nil {
		return err
	}

	namespace := bareNamespace(name, corev1.NamespaceActive)
	exists, err := p.Exists(ctx, namespace)
	if err != nil {
		return err
	}

	if !exists {
		if _, _, err := p.Put(ctx, namespace); err != nil {
			return err
		}
		if err := p.awaitNamespaces(ctx); err != nil {
			return err
		}
	}
	p.namespaces.madeHere.Store(name, !exists)
	return nil
}

// MadeNamespaces returns those that [Plane.RemoveNamespace] would remove.
func (p *Plane) MadeNamespaces() (names []string) {
	for name, made := range p.namespaces.madeHere.Range {
		if made.(bool) {
			names = append(names, name.(string))
		}
	}
	return names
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

// createNamespaces stores those that every cluster has, which the server makes late and with random uids.
//
// It stores the marker too, long before the first wait. For a namespace that is not in
// its cache the server asks etcd, so a new marker would show at once and prove nothing.
func (p *Plane) createNamespaces(ctx context.Context) error {
	p.namespaces.terminating = true
	objects := []admit.Object{bareNamespace(markerName, corev1.NamespaceTerminating)}

	for _, name := range systemNamespaces {
		objects = append(objects, bareNamespace(name, corev1.NamespaceActive), Account(name, builtin.DefaultAccount))
		p.namespaces.madeHere.Store(name, false)
	}

	for _, object := range objects {
		if _, _, err := p.Put(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plane) awaitNamespaces(ctx context.Context) error {
	p.namespaces.marking.Lock()
	defer p.namespaces.marking.Unlock()
	return p.turnNamespaceMarker(ctx)
}

// turnNamespaceMarker turns the marker from terminating to active, or back, and waits until
// that shows: the server refuses to create anything in a terminating namespace.
func (p *Plane) turnNamespaceMarker(ctx context.Context) error {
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
	members := fmt.Sprintf(`"spec":{"finalizers":["kubernetes"]},"status":{"phase":%q}`, phase)
	return bareObject(namespaces, "", name, members)
}
