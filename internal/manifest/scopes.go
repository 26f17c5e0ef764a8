package manifest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/unhook/unhook/internal/celexpr"
	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/subresource"
	"github.com/unhook/unhook/spec"
)

// ruleScopes returns the requests that a CRD's CEL rules can judge.
func ruleScopes(crd *apiextensionsv1.CustomResourceDefinition) []spec.Scope {
	hasRules, hasStatusRules, hasScaleRules := map[string]bool{}, map[string]bool{}, map[string]bool{} // by version
	crdschema.Walk(crd, func(node *crdschema.Node) {
		if len(node.Rules()) == 0 {
			return
		}

		hasRules[node.Version.Name] = true
		if judgesStatus(node) {
			hasStatusRules[node.Version.Name] = true
		}
		if holdsReplicas(node) {
			hasScaleRules[node.Version.Name] = true
		}
	})

	var scopes []spec.Scope
	for _, resource := range resourcesOf(crd) {
		if hasRules[resource.Version] {
			scopes = append(scopes, resource.Scope(spec.Create, ""), resource.Scope(spec.Update, ""))
		}
		if hasStatusRules[resource.Version] && resource.Status {
			scopes = append(scopes, resource.Scope(spec.Update, subresource.Status))
		}
		if hasScaleRules[resource.Version] {
			scopes = append(scopes, resource.Scope(spec.Update, subresource.Scale))
		}
	}
	return scopes
}

// holdsReplicas reports whether a schema is that of the field which a scale sets, or of an object around it.
// The server validates the whole object after a scale, though a webhook or policy on the resource sees nothing.
func holdsReplicas(node *crdschema.Node) bool {
	replicas, steps := ReplicasPath(node.Version), node.Steps()
	isOnPath := func(step, key string) bool { return step == key || step == "*" }

	return replicas != nil && slices.EqualFunc(steps, lists.First(replicas, len(steps)), isOnPath)
}

// scaleRules is as in [spec.CRD]. Versions that agree count once.
func scaleRules(crd *apiextensionsv1.CustomResourceDefinition) string {
	var rules []string
	crdschema.Walk(crd, func(node *crdschema.Node) {
		if !holdsReplicas(node) {
			return
		}

		own := node.Schema
		bounds := apiextensionsv1.JSONSchemaProps{
			Minimum: own.Minimum, ExclusiveMinimum: own.ExclusiveMinimum, MultipleOf: own.MultipleOf,
			Maximum: own.Maximum, ExclusiveMaximum: own.ExclusiveMaximum, Enum: own.Enum,
			AllOf: own.AllOf, AnyOf: own.AnyOf, OneOf: own.OneOf, Not: own.Not,
		}
		rules = append(rules, fmt.Sprintf("%q %s", node.Steps(), jsonval.Encode(bounds)))
		for _, validation := range node.Rules() {
			rules = append(rules, fmt.Sprintf("%q %s", node.Steps(), validation.Rule))
		}
	})
	if rules == nil {
		return ""
	}

	slices.Sort(rules)
	return fmt.Sprintf("sha256:%x", sha256.Sum256(jsonval.Encode(slices.Compact(rules))))
}

// ReplicasPath returns the keys of the field that a scale sets, or nil if the version has no such subresource.
func ReplicasPath(version *apiextensionsv1.CustomResourceDefinitionVersion) []string {
	if version.Subresources == nil || version.Subresources.Scale == nil {
		return nil
	}
	return strings.Split(strings.TrimPrefix(version.Subresources.Scale.SpecReplicasPath, "."), ".")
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

// scopes expands rules over the CRDs. What matches no CRD is kept as it is written, whether or not a case can make it.
func (served servedResources) scopes(
	rules []admissionv1.RuleWithOperations, matchPolicy admissionv1.MatchPolicyType,
) []spec.Scope {
	var scopes, impossible []spec.Scope
	for _, rule := range rules {
		for _, pattern := range patternsOf(rule, matchPolicy) {
			if served.mayGet(pattern) {
				scopes = append(scopes, served.expand(pattern)...)
			} else {
				impossible = append(impossible, pattern.asWritten()...)
			}
		}
	}

	// CREATE of widgets/status comes of listing several operations and resources in one rule. It
	// is worth a word only if there is nothing else, and then says why no case got there.
	if scopes == nil {
		scopes = impossible
	}
	return lists.Distinct(scopes)
}
