package shape

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// This file says which requests and fields deserve the tries. All of it is a guess, and nothing is ruled out by it.

// Watcher is who is registered for a sort of request.
type Watcher int

// The watchers, from the one that matters most.
const (
	Baseline Watcher = iota
	OnlyCandidate
	Nobody
)

// ReadTargets takes what the running targets are registered for, and what the baseline's Go code reads.
// The baseline comes first.
func (w *World) ReadTargets(targets []spec.TargetReport) {
	w.watchers = map[spec.Scope]Watcher{}
	for _, target := range targets {
		for _, enforcer := range target.Enforcers {
			w.watch(enforcer.Scopes, OnlyCandidate)
		}
	}

	// A CRD rule that every candidate has too cannot be lost.
	for _, enforcer := range targets[0].Enforcers {
		if enforcer.Kind != spec.CRDRules {
			w.watch(enforcer.Scopes, Baseline)
		}
	}
	for _, kind := range lists.Filter(w.Kinds, func(kind *Kind) bool { return kind.crdsDiffer }) {
		w.watch(kind.writeScopes(targets[0]), Baseline)
	}

	// Where the baseline has nothing to lose, the rules of a candidate are all that there is to try.
	if !slices.Contains(slices.Collect(maps.Values(w.watchers)), Baseline) {
		w.watch(slices.Collect(maps.Keys(w.watchers)), Baseline)
	}

	if catalog := targets[0].Source.Catalog; catalog != nil {
		for _, rejection := range catalog.Rejections {
			for _, route := range rejection.Routes {
				w.markRoute(route)
			}
		}
	}
}

func (w *World) watch(scopes []spec.Scope, watcher Watcher) {
	for _, scope := range scopes {
		w.watchers[scope] = watcher
	}
}

// writeScopes returns the kind's creates and updates, and the subresources on which a target's CRD has rules.
func (k *Kind) writeScopes(target spec.TargetReport) []spec.Scope {
	scopes := []spec.Scope{k.scope(spec.Create, ""), k.scope(spec.Update, "")}
	for _, enforcer := range target.Enforcers {
		scopes = append(scopes, lists.Filter(enforcer.Scopes, func(scope spec.Scope) bool {
			_, subresource := scope.Split()
			return scope == k.scope(scope.Operation, subresource)
		})...)
	}
	return scopes
}

func (k *Kind) scope(operation spec.Operation, subresource string) spec.Scope {
	resource := strings.TrimSuffix(k.Resource+"/"+subresource, "/")
	return spec.Scope{Operation: operation, Group: k.Group(), Version: k.Version(), Resource: resource}
}

// markLostRules takes the CRD rules of each target, the baseline's first.
func (w *World) markLostRules(rules [][]crdRule) {
	for _, rule := range slices.Concat(lists.First(rules, 1)...) {
		isSame := func(other crdRule) bool { return other.self == rule.self && other.expression == rule.expression }
		lacksIt := func(others []crdRule) bool { return !slices.ContainsFunc(others, isSame) }
		if !slices.ContainsFunc(rules[1:], lacksIt) {
			continue
		}

		for _, kind := range w.Kinds {
			kind.crdsDiffer = kind.crdsDiffer || kind.Root == rule.self.root()
		}
	}
}

// WatcherOf returns who is registered for an operation on a kind. It is the baseline where that cannot be told.
func (w *World) WatcherOf(kind *Kind, operation spec.Operation, subresource string) Watcher {
	if len(w.watchers) == 0 || !kind.IsCustom() {
		return Baseline
	}

	if watcher, known := w.watchers[kind.scope(operation, subresource)]; known {
		return watcher
	}
	return Nobody
}

// IsWatched reports whether the baseline is registered for any request of a kind.
func (w *World) IsWatched(kind *Kind) bool {
	watches := func(operation spec.Operation, subresource string) bool {
		return w.WatcherOf(kind, operation, subresource) == Baseline
	}

	return watches(spec.Create, "") || watches(spec.Update, "") || watches(spec.Delete, "") ||
		watches(spec.Update, "status") || watches(spec.Update, "scale")
}

func (w *World) markRoute(route gosource.Route) {
	for _, kind := range w.Kinds {
		if route.Kind != "" && route.Kind != kind.Name {
			continue
		}

		for _, guard := range route.Guards {
			for _, test := range guard.Tests {
				kind.Root.markRead(test.Path)
				if test.Other != nil {
					kind.Root.markRead(test.Other.Path)
				}
			}
		}
	}
}

// markRead marks the deepest node on a path, and those above it.
func (n *Node) markRead(path string) {
	for read := n.Nearest(path); read != nil; read = read.Parent {
		read.Read = true
	}
}

// largeCoreTypes holds the field names of the Kubernetes types that operators embed whole, and mostly only pass on.
// Small ones, such as a toleration or a variable, are cheap to try, and webhooks do check them.
var largeCoreTypes = lists.Map([]reflect.Type{
	reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.Container](), reflect.TypeFor[corev1.Volume](),
	reflect.TypeFor[corev1.NodeAffinity](), reflect.TypeFor[corev1.ServiceSpec](),
	reflect.TypeFor[corev1.PodSecurityContext](), reflect.TypeFor[corev1.SecurityContext](),
	reflect.TypeFor[corev1.PersistentVolumeClaimSpec](), reflect.TypeFor[corev1.TopologySpreadConstraint](),
	reflect.TypeFor[corev1.VolumeProjection](), reflect.TypeFor[corev1.EnvVarSource](),
	reflect.TypeFor[corev1.Probe](), reflect.TypeFor[corev1.Lifecycle](),
}, func(goType reflect.Type) []string {
	n := &Node{fieldNames: map[string]bool{}}
	n.inferFromGoType(goType)
	return n.FieldNames()
})

// FieldNames returns the names of the node's fields, in order.
func (n *Node) FieldNames() []string {
	return lists.Map(n.Fields, func(field *Node) string { return field.Name })
}

// markEmbedded marks what lies within a large type of Kubernetes' own.
func markEmbedded(kind *Kind) {
	for _, n := range kind.Root.All()[1:] {
		n.Embedded = n.Parent.Embedded || slices.ContainsFunc(largeCoreTypes, n.Parent.resembles)
	}
}

// resembles allows for a CRD that was made with an older or a newer Kubernetes, whose types have other fields.
func (n *Node) resembles(names []string) bool {
	if 2*len(n.Fields) <= len(names) {
		return false
	}

	shared := len(lists.Filter(n.Fields, func(field *Node) bool { return slices.Contains(names, field.Name) }))
	return 2*shared > len(names) && 10*shared >= 9*len(n.Fields)
}
