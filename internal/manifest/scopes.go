package manifest

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/unhook/unhook/internal/celexpr"
	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// ruleScopes returns the requests that a CRD's CEL rules can judge.
func ruleScopes(crd *apiextensionsv1.CustomResourceDefinition) []spec.Scope {
	hasRules, hasStatusRules := map[string]bool{}, map[string]bool{} // by version
	crdschema.Walk(crd, func(node *crdschema.Node) {
		if len(node.Rules()) == 0 {
			return
		}

		hasRules[node.Version.Name] = true
		if judgesStatus(node) {
			hasStatusRules[node.Version.Name] = true
		}
	})

	var scopes []spec.Scope
	for _, resource := range resourcesOf(crd) {
		if hasRules[resource.Version] {
			scopes = append(scopes, resource.Scope(spec.Create, ""), resource.Scope(spec.Update, ""))
		}
		if hasStatusRules[resource.Version] && resource.Status {
			scopes = append(scopes, resource.Scope(spec.Update, "status"))
		}
	}
	return scopes
}

// judgesStatus reports whether a schema's rules are within the status, or read it from the root.
func judgesStatus(node *crdschema.Node) bool {
	if steps := node.Steps(); len(steps) > 0 {
		return steps[0] == "status"
	}

	return slices.ContainsFunc(node.Rules(), func(rule apiextensionsv1.ValidationRule) bool {
		parsed, _ := celexpr.Parse(rule.Rule) // the engine refuses what cannot be parsed
		return parsed.Selects("status")
	})
}

// servedResources are those of a target's CRDs, over which the wildcards in rules are expanded.
type servedResources []Resource

// policyScopes returns the requests that both a policy and one of its bindings match.
func (served servedResources) policyScopes(policy Policy) []spec.Scope {
	constraints := policy.MatchConstraints

	return lists.Filter(served.namedScopes(constraints.ResourceRules, constraints), func(scope spec.Scope) bool {
		if policy.Mutating != nil && scope.Operation == spec.Delete {
			return false // the operation "*" is allowed, but a DELETE has nothing to mutate
		}

		binds := func(binding Binding) bool { return served.matches(binding.MatchResources, scope) }
		return served.matches(constraints, scope) && slices.ContainsFunc(policy.Bindings, binds)
	})
}

// matches reports whether match lets through any request of the scope. A rule with
// resourceNames is enough to include a scope, and not enough to exclude it.
func (served servedResources) matches(match *admissionv1.MatchResources, scope spec.Scope) bool {
	if match == nil {
		return true
	}

	exclusions := lists.Filter(match.ExcludeResourceRules, func(rule admissionv1.NamedRuleWithOperations) bool {
		return len(rule.ResourceNames) == 0
	})
	if slices.Contains(served.namedScopes(exclusions, match), scope) {
		return false
	}

	return len(match.ResourceRules) == 0 || slices.Contains(served.namedScopes(match.ResourceRules, match), scope)
}

// namedScopes expands some of the rules of match, whatever their resourceNames.
func (served servedResources) namedScopes(
	rules []admissionv1.NamedRuleWithOperations, match *admissionv1.MatchResources,
) []spec.Scope {
	plain := lists.Map(rules, func(rule admissionv1.NamedRuleWithOperations) admissionv1.RuleWithOperations {
		return rule.RuleWithOperations
	})
	return served.scopes(plain, *match.MatchPolicy)
}

// scopes expands rules over the CRDs. What matches no CRD is kept as it is written.
func (served servedResources) scopes(
	rules []admissionv1.RuleWithOperations, matchPolicy admissionv1.MatchPolicyType,
) []spec.Scope {
	var scopes []spec.Scope
	for _, rule := range rules {
		for _, pattern := range patternsOf(rule, matchPolicy) {
			scopes = append(scopes, served.expand(pattern)...)
		}
	}
	return lists.Distinct(scopes)
}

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

// patternsOf leaves out CONNECT, which no case can make.
func patternsOf(rule admissionv1.RuleWithOperations, matchPolicy admissionv1.MatchPolicyType) []pattern {
	operations := lists.Filter([]spec.Operation{spec.Create, spec.Update, spec.Delete}, func(o spec.Operation) bool {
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

func (served servedResources) expand(p pattern) []spec.Scope {
	if p.subresource != "" && p.subresource != "*" && p.operation != spec.Update {
		return nil // no case creates or deletes a subresource
	}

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
	return (p.group == "*" || p.group == resource.Group) &&
		(p.resource == "*" || p.resource == resource.Resource) &&
		(p.subresource == "" || p.subresource == "*" || p.subresource == "status")
}

func (p pattern) allowsScopeOf(resource Resource) bool {
	return p.scope == admissionv1.AllScopes || (p.scope == admissionv1.NamespacedScope) == resource.Namespaced
}

// scopesOn follows the server, for which widgets/* matches widgets itself too.
func (p pattern) scopesOn(resource Resource) []spec.Scope {
	var scopes []spec.Scope
	if p.subresource != "status" {
		scopes = append(scopes, resource.Scope(p.operation, ""))
	}
	if p.operation == spec.Update && p.subresource != "" && resource.Status {
		scopes = append(scopes, resource.Scope(p.operation, "status"))
	}
	if p.operation == spec.Update && p.subresource == "*" && resource.Scale {
		scopes = append(scopes, resource.Scope(p.operation, "scale"))
	}
	return scopes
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
