package audit

import (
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
		k.readsNamespaces = k.readsNamespaces || bundle.ReadsNamespaces()
	}

	return k, nil
}

// judged reports whether a target has the kind's CRD or, for a built-in kind, a
// rule that matches it. A version that is not served is judged too, and so is an error.
func (k *kinds) judged(kind schema.GroupVersionKind) bool {
	isKind := func(r manifest.Resource) bool { return r.GVK().GroupKind() == kind.GroupKind() }
	if slices.ContainsFunc(k.resources, isKind) {
		return true
	}

	resource, _ := meta.UnsafeGuessKindToResource(kind) // the guess is right for built-in kinds
	isPlural := func(name string) bool { return name == resource.Resource }
	return scheme.Scheme.Recognizes(kind) && k.matches(kind.Group, isPlural)
}

// lacksCRD reports whether a kind that was not judged is a custom one that some rule matches.
func (k *kinds) lacksCRD(kind schema.GroupKind) bool {
	if kind.Kind == "" || scheme.Scheme.IsGroupRegistered(kind.Group) {
		return false
	}

	// Only the CRD knows the plural, so any near one will do: gateways and gatewaies for Gateway.
	stem := strings.ToLower(kind.Kind[:len(kind.Kind)-1])
	return k.matches(kind.Group, func(name string) bool {
		ending, ok := strings.CutPrefix(name, stem)
		return ok && len(ending) <= len("ies")
	})
}

// matches reports whether some rule names a resource of the group that isPlural accepts.
func (k *kinds) matches(group string, isPlural func(name string) bool) bool {
	return slices.ContainsFunc(k.scopes, func(scope spec.Scope) bool {
		name, _ := scope.Split()
		return (scope.Group == "*" || scope.Group == group) && (name == "*" || isPlural(name))
	})
}

// meant returns the known kind of which this one is likely a misspelling, in its name or in its group.
func (k *kinds) meant(kind schema.GroupKind) (schema.GroupKind, bool) {
	near := func(written, known string) bool {
		_, ok := wording.Nearest(written, []string{known})
		return ok
	}

	for _, r := range k.resources {
		misspeltKind := r.Group == kind.Group && near(kind.Kind, r.Kind)
		misspeltGroup := r.Kind == kind.Kind && (kind.Group == "" || near(kind.Group, r.Group))
		if misspeltKind || misspeltGroup {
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
