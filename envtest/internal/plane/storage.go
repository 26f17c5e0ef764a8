package plane

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/builtin"
	"github.com/unhook/unhook/internal/manifest"
)

// keyPrefixes holds the built-in resources whose keys in etcd do not start with their names.
var keyPrefixes = map[string]string{
	"nodes":                  "minions",
	"services":               "services/specs",
	"endpoints":              "services/endpoints",
	"replicationcontrollers": "controllers",
	"ingresses":              "ingress",
}

func keyOf(object admit.Object) string {
	prefix := object.Resource.Resource
	if object.Resource.Custom {
		prefix = object.Resource.Group + "/" + prefix
	} else if other, ok := keyPrefixes[prefix]; ok {
		prefix = other
	}
	return path.Join("/registry", prefix, object.Namespace, object.Name)
}

// Write is a Put or a Delete.
type Write struct {
	// Object has no JSON after a Delete. Before is what was there, or nil.
	Object admit.Object
	Before []byte

	Began    time.Time
	Revision int64
}

// Observe has the plane tell of each Put and Delete from now on, but for those of its own markers.
// No write may be under way.
func (p *Plane) Observe(observer func(Write)) { p.observer = observer }

// noteWrite follows each Put and Delete.
func (p *Plane) noteWrite(write Write) {
	object := write.Object
	if object.Resource.GroupResource() == clusterRoles.GroupResource() && !strings.HasPrefix(object.Name, ownPrefix) {
		p.aggregated.Store(false)
	}
	if p.observer != nil && object.Name != markerName {
		p.observer(write)
	}
}

// Put writes an object to etcd itself, since only so can one be stored that the rules refuse.
// It returns the new resourceVersion, and what was there before in whatever encoding it had, or nil.
func (p *Plane) Put(ctx context.Context, object admit.Object) (string, json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()

	write := Write{Object: object, Began: time.Now()}
	put, err := p.etcd.Put(ctx, keyOf(object), string(object.JSON), clientv3.WithPrevKV())
	if err != nil {
		return "", nil, fmt.Errorf("etcd did not store %s %s: %w", object.Resource.Kind, object.Name, err)
	}

	write.Revision = put.Header.Revision
	if put.PrevKv != nil {
		write.Before = put.PrevKv.Value
	}
	p.noteWrite(write)
	return strconv.FormatInt(write.Revision, 10), write.Before, nil
}

// Delete removes an object from etcd itself, past its finalizers and the rules on deletion.
func (p *Plane) Delete(ctx context.Context, object admit.Object) error {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()

	began := time.Now()
	deletion, err := p.etcd.Delete(ctx, keyOf(object), clientv3.WithPrevKV())
	if err != nil {
		return fmt.Errorf("etcd did not remove %s %s: %w", object.Resource.Kind, object.Name, err)
	}
	for _, deleted := range deletion.PrevKvs {
		object.JSON = nil
		p.noteWrite(Write{Object: object, Before: deleted.Value, Began: began, Revision: deletion.Header.Revision})
	}

	if isNamespaces(object.Resource) {
		p.namespaces.forget(object.Name)
		return p.Delete(ctx, Account(object.Name, builtin.DefaultAccount))
	}
	return nil
}

// AwaitCacheOf returns once admission and the authorizer have seen every write
// to a resource, if it is one that they read from a cache.
func (p *Plane) AwaitCacheOf(ctx context.Context, resource manifest.Resource) error {
	switch {
	case isNamespaces(resource):
		return p.awaitNamespaces(ctx)
	case resource.Group == rbacv1.GroupName:
		return p.awaitRoles(ctx)
	}

	for _, marker := range pluginMarkers {
		if marker.resource.GroupResource() == resource.GroupResource() {
			return p.awaitPlugin(ctx, marker)
		}
	}
	return nil
}

// AwaitCaches is [Plane.AwaitCacheOf] for namespaces and roles.
func (p *Plane) AwaitCaches(ctx context.Context) error {
	if err := p.awaitNamespaces(ctx); err != nil {
		return err
	}
	return p.awaitRoles(ctx)
}
