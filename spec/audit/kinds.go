package audit

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// kinds knows which objects the targets have anything to say about.
type kinds struct {
	// resources holds those of each target in turn.
	resources []manifest.Resource
	scopes    []spec.Scope
	// readsNamespaces says that some rule depends on a namespace's labels.
	readsNamespaces bool
}

func loadKinds(ctx context.Context, targets []spec.Target) (*kinds, error) {
	k := &kinds{}
	for _, target := range targets {
		bundle, err := manifest.Load(ctx, target)
		if err != nil {
			return nil, fmt.Errorf("target %s: %w", target.Name, err)
		}
		k.resources = append(k.resources, bundle.Resources()...)
		for _, enforcer := range bundle.Setup("", "").Enforcers {
			k.scopes = append(k.scopes, enforcer.Scopes...)
		}
		k.readsNamespaces = k.readsNamespaces || readNamespaces(bundle.ValidatingWebhooks) || readNamespaces(bundle.MutatingWebhooks) ||
			readNamespaces(bundle.Policies) || readNamespaces(bundle.Bindings) || readNamespaces(bundle.MutatingPolicies) || readNamespaces(bundle.MutatingBindings)
	}
	return k, nil
}

func readNamespaces[T any](manifests []manifest.Typed[T]) bool {
	return slices.ContainsFunc(manifests, func(each manifest.Typed[T]) bool {
		return bytes.Contains(each.JSON, []byte(`"namespaceSelector":{"`)) || bytes.Contains(each.JSON, []byte("namespaceObject"))
	})
}

// judged reports whether a target has the kind's CRD or, for a built-in kind, a
// rule that matches it. A version that is not served is judged too, and so is an error.
func (k *kinds) judged(kind schema.GroupVersionKind) bool {
	if slices.ContainsFunc(k.resources, func(r manifest.Resource) bool { return r.GVK().GroupKind() == kind.GroupKind() }) {
		return true
	}
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	return scheme.Scheme.Recognizes(kind) && slices.ContainsFunc(k.scopes, func(scope spec.Scope) bool {
		name, _, _ := strings.Cut(scope.Resource, "/")
		return (scope.Group == "*" || scope.Group == kind.Group) && (name == "*" || name == resource.Resource)
	})
}

// meant returns the known kind of which this one is likely a misspelling, in its name or in its group.
func (k *kinds) meant(kind schema.GroupKind) (schema.GroupKind, bool) {
	near := func(written, known string) bool {
		_, ok := wording.Nearest(strings.ToLower(written), []string{strings.ToLower(known)})
		return ok
	}
	for _, r := range k.resources {
		if (r.Group == kind.Group && near(kind.Kind, r.Kind)) || (r.Kind == kind.Kind && (kind.Group == "" || near(kind.Group, r.Group))) {
			return r.GVK().GroupKind(), true
		}
	}
	return kind, false
}

// hasStatus reports whether the kind has a status subresource. Of the built-in
// kinds, those whose objects show a status do.
func (k *kinds) hasStatus(kind schema.GroupVersionKind, showsStatus bool) bool {
	if resource, err := manifest.Find(k.resources, kind); err == nil {
		return resource.Status
	}
	return showsStatus
}

// String lists the kinds and resources that are judged.
func (k *kinds) String() string {
	var names []string
	for _, resource := range k.resources {
		names = append(names, resource.GVK().GroupKind().String())
	}
	for _, scope := range k.scopes {
		if !slices.ContainsFunc(k.resources, func(r manifest.Resource) bool { return r.Group == scope.Group }) {
			names = append(names, schema.GroupResource{Group: scope.Group, Resource: scope.Resource}.String())
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
