package manifest

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// pattern is the part of a rule that is about one operation, one group and one
// resource. The group, a version, the resource and the subresource may each be "*".
type pattern struct {
	operation             spec.Operation
	group                 string
	versions              []string
	resource, subresource string
	scope                 admissionv1.ScopeType
	// equivalent says that a request in any version is converted to one of versions.
	equivalent bool
}

func patternsOf(rule admissionv1.RuleWithOperations, matchPolicy admissionv1.MatchPolicyType) []pattern {
	all := []spec.Operation{spec.Create, spec.Update, spec.Delete, subresource.Connect}
	operations := lists.Filter(all, func(o spec.Operation) bool {
		return covers(rule.Operations, admissionv1.OperationType(o))
	})

	var patterns []pattern
	for _, operation := range operations {
		for _, group := range rule.APIGroups {
			for _, written := range rule.Resources {
				resource, subresource, _ := strings.Cut(written, "/")
				patterns = append(patterns, pattern{
					operation: operation, group: group, versions: rule.APIVersions,
					resource: resource, subresource: subresource,
					scope: *rule.Scope, equivalent: matchPolicy == admissionv1.Equivalent,
				})
			}
		}
	}
	return patterns
}

// mayGet reports whether a server could be sent a request that matches the pattern.
func (served servedResources) mayGet(p pattern) bool {
	if p.subresource == "" {
		return p.operation != subresource.Connect
	}

	// The subresources of a CRD are all known. Those of an aggregated API may take any operation.
	isCustom := p.group != "*" && slices.ContainsFunc(served, p.names)
	if p.subresource == "*" {
		return p.operation != subresource.Connect || (!isCustom && p.mayHaveConnections())
	}

	known, isKnown := subresource.Find(p.subresource)
	if isKnown && known.Operation != string(p.operation) {
		return false
	}
	return !isCustom || slices.ContainsFunc(lists.Filter(served, p.names), p.hasSubresourceOn)
}

// mayHaveConnections is false of the built-in resources that have nothing like pods/exec.
func (p pattern) mayHaveConnections() bool {
	_, isBuiltIn := builtInKinds()[schema.GroupResource{Group: p.group, Resource: p.resource}]
	return !isBuiltIn || slices.Contains([]string{"pods", "nodes", "services"}, p.resource)
}

func (served servedResources) expand(p pattern) []spec.Scope {
	named := lists.Filter(served, p.names)
	listed := lists.Filter(named, func(resource Resource) bool { return covers(p.versions, resource.Version) })

	var scopes []spec.Scope
	for _, resource := range named {
		standsFor := func(other Resource) bool {
			return other == resource || (p.equivalent && other.GroupResource() == resource.GroupResource())
		}
		if p.allowsScopeOf(resource) && slices.ContainsFunc(listed, standsFor) {
			scopes = append(scopes, p.scopesOn(resource)...)
		}
	}

	// A wildcard for the group also matches kinds that the target does not define.
	if len(listed) == 0 || p.group == "*" {
		scopes = append(scopes, p.asWritten()...)
	}
	return scopes
}

// names reports whether the pattern is about the resource, in whichever version.
func (p pattern) names(resource Resource) bool {
	return (p.group == "*" || p.group == resource.Group) && (p.resource == "*" || p.resource == resource.Resource)
}

func (p pattern) hasSubresourceOn(resource Resource) bool {
	return slices.Contains(resource.Subresources(), p.subresource)
}

func (p pattern) allowsScopeOf(resource Resource) bool {
	return p.scope == admissionv1.AllScopes || (p.scope == admissionv1.NamespacedScope) == resource.Namespaced
}

// scopesOn follows the server, for which widgets/* matches widgets itself too.
func (p pattern) scopesOn(resource Resource) []spec.Scope {
	var scopes []spec.Scope
	if p.operation != subresource.Connect && (p.subresource == "" || p.subresource == "*") {
		scopes = append(scopes, resource.Scope(p.operation, ""))
	}

	for _, name := range resource.Subresources() {
		if p.operation == spec.Update && (p.subresource == "*" || p.subresource == name) {
			scopes = append(scopes, resource.Scope(p.operation, name))
		}
	}
	return scopes
}

// Subresources names those of a custom resource.
func (r Resource) Subresources() []string {
	var names []string
	if r.Status {
		names = append(names, subresource.Status)
	}
	if r.Scale {
		names = append(names, subresource.Scale)
	}
	return names
}

func (p pattern) asWritten() []spec.Scope {
	resource := strings.TrimSuffix(p.resource+"/"+p.subresource, "/")
	return lists.Map(p.versions, func(version string) spec.Scope {
		return spec.Scope{Operation: p.operation, Group: p.group, Version: version, Resource: resource}
	})
}

func covers[T ~string](list []T, item T) bool {
	return slices.Contains(list, "*") || slices.Contains(list, item)
}
