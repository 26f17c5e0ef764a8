package manifest

import (
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/spec"
)

// Setup describes the bundle, as an engine runs it.
func (b *Bundle) Setup(engine, kubernetes string) spec.Setup {
	setup := spec.Setup{Engine: engine, Kubernetes: kubernetes, Skipped: b.Skipped, Findings: b.Findings}
	served := resources(b.Resources())
	add := func(object Object, kind spec.EnforcerKind, name string, scopes []spec.Scope) {
		setup.Enforcers = append(setup.Enforcers, spec.Enforcer{
			Position: object.Position(), Kind: kind, Name: name, Scopes: scopes, Kinds: served.kindsOf(scopes),
		})
	}
	for _, crd := range b.CRDs {
		if scopes := served.ruled(crd.Value); len(scopes) > 0 {
			add(crd.Object, spec.CRDRules, crd.Name, scopes)
		}
	}
	for _, hook := range b.Hooks() {
		add(hook.Object, hook.Kind, hook.Name, served.scopes(hook.Rules, **hook.MatchPolicy))
	}
	for _, policy := range b.MutatingPolicies {
		var bound []*admissionv1.MatchResources
		for _, binding := range b.MutatingBindingsOf(policy.Name) {
			bound = append(bound, binding.Spec.MatchResources)
		}
		scopes := served.policyScopes(policy.Value.Spec.MatchConstraints, bound)
		add(policy.Object, spec.MutatingPolicy, policy.Name, slices.DeleteFunc(scopes, func(s spec.Scope) bool { return s.Operation == spec.Delete }))
	}
	for _, policy := range b.Policies {
		var bound []*admissionv1.MatchResources
		denies := false
		for _, binding := range b.BindingsOf(policy.Name) {
			bound, denies = append(bound, binding.Spec.MatchResources), denies || slices.Contains(binding.Spec.ValidationActions, admissionv1.Deny)
		}
		add(policy.Object, spec.ValidatingPolicy, policy.Name, served.policyScopes(policy.Value.Spec.MatchConstraints, bound))
		setup.Enforcers[len(setup.Enforcers)-1].Advisory = !denies
	}
	return setup
}

type resources []Resource

// kindsOf returns the kinds that the scopes name, or nil if one names no known kind.
func (served resources) kindsOf(scopes []spec.Scope) []string {
	var kinds []string
	for _, scope := range scopes {
		plural, _ := scope.Split()
		name := schema.GroupResource{Group: scope.Group, Resource: plural}

		if i := slices.IndexFunc(served, func(r Resource) bool { return r.GroupResource() == name }); i >= 0 {
			kinds = append(kinds, served[i].GVK().GroupKind().String())
		} else if kind, ok := builtInKinds()[name]; ok {
			kinds = append(kinds, kind.String())
		} else {
			return nil
		}
	}

	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// builtInKinds has the kind of each resource that Kubernetes itself defines.
var builtInKinds = sync.OnceValue(func() map[schema.GroupResource]schema.GroupKind {
	kinds := map[schema.GroupResource]schema.GroupKind{}
	for kind := range scheme.Scheme.AllKnownTypes() {
		resource, _ := meta.UnsafeGuessKindToResource(kind) // the guess is right for built-in kinds
		kinds[resource.GroupResource()] = kind.GroupKind()
	}
	return kinds
})

// Scope returns an operation on the resource, or on one of its subresources.
func (r Resource) Scope(operation spec.Operation, subresource string) spec.Scope {
	return spec.Scope{Operation: operation, Group: r.Group, Version: r.Version, Resource: strings.TrimSuffix(r.Resource+"/"+subresource, "/")}
}

// ruled returns the requests that a CRD's CEL rules can judge.
func (served resources) ruled(crd *apiextensionsv1.CustomResourceDefinition) []spec.Scope {
	anywhere, inStatus := map[string]bool{}, map[string]bool{}
	WalkSchemas(crd, func(version string, path []string, schema *apiextensionsv1.JSONSchemaProps) {
		for _, rule := range schema.XValidations {
			anywhere[version] = true
			inStatus[version] = inStatus[version] || (len(path) == 0 && strings.Contains(rule.Rule, "status")) || (len(path) > 0 && path[0] == "status")
		}
	})
	var scopes []spec.Scope
	for _, r := range served {
		if r.Group == crd.Spec.Group && r.Resource == crd.Spec.Names.Plural && anywhere[r.Version] {
			scopes = append(scopes, r.Scope(spec.Create, ""), r.Scope(spec.Update, ""))
			if r.Status && inStatus[r.Version] {
				scopes = append(scopes, r.Scope(spec.Update, "status"))
			}
		}
	}
	return scopes
}

func (served resources) policyScopes(constraints *admissionv1.MatchResources, bindings []*admissionv1.MatchResources) []spec.Scope {
	named := func(rules []admissionv1.NamedRuleWithOperations, match *admissionv1.MatchResources, partly bool) []spec.Scope {
		var plain []admissionv1.RuleWithOperations
		for _, rule := range rules {
			if partly || len(rule.ResourceNames) == 0 {
				plain = append(plain, rule.RuleWithOperations)
			}
		}
		return served.scopes(plain, *match.MatchPolicy)
	}
	admits := func(match *admissionv1.MatchResources, scope spec.Scope) bool {
		return match == nil || (!slices.Contains(named(match.ExcludeResourceRules, match, false), scope) &&
			(len(match.ResourceRules) == 0 || slices.Contains(named(match.ResourceRules, match, true), scope)))
	}
	return slices.DeleteFunc(named(constraints.ResourceRules, constraints, true), func(scope spec.Scope) bool {
		return !admits(constraints, scope) || !slices.ContainsFunc(bindings, func(match *admissionv1.MatchResources) bool { return admits(match, scope) })
	})
}

// scopes expands rules over the CRDs. What matches no CRD is kept as it is written.
func (served resources) scopes(rules []admissionv1.RuleWithOperations, policy admissionv1.MatchPolicyType) []spec.Scope {
	var scopes []spec.Scope
	for _, rule := range rules {
		for _, operation := range []spec.Operation{spec.Create, spec.Update, spec.Delete} {
			if !covers(rule.Operations, admissionv1.OperationType(operation)) {
				continue
			}
			for _, group := range rule.APIGroups {
				for _, pattern := range rule.Resources {
					for _, scope := range served.expand(rule, operation, group, pattern, policy) {
						if !slices.Contains(scopes, scope) {
							scopes = append(scopes, scope)
						}
					}
				}
			}
		}
	}
	return scopes
}

func (served resources) expand(rule admissionv1.RuleWithOperations, operation spec.Operation, group, pattern string, policy admissionv1.MatchPolicyType) []spec.Scope {
	name, sub, _ := strings.Cut(pattern, "/")
	if sub != "" && sub != "*" && operation != spec.Update {
		return nil // no case creates or deletes a subresource
	}
	var scopes []spec.Scope
	known := false
	for _, r := range served {
		if (group != "*" && group != r.Group) || (name != "*" && name != r.Resource) || (sub != "" && sub != "*" && sub != "status") {
			continue
		}
		// A wildcard also matches kinds that the target does not define.
		known = known || (group != "*" && covers(rule.APIVersions, r.Version))
		sibling := func(other Resource) bool {
			return other.GroupResource() == r.GroupResource() && covers(rule.APIVersions, other.Version)
		}
		if (!covers(rule.APIVersions, r.Version) && (policy != admissionv1.Equivalent || !slices.ContainsFunc(served, sibling))) ||
			(*rule.Scope != admissionv1.AllScopes && (*rule.Scope == admissionv1.NamespacedScope) != r.Namespaced) {
			continue
		}
		if sub != "status" {
			scopes = append(scopes, r.Scope(operation, ""))
		}
		if sub != "" && r.Status && operation == spec.Update {
			scopes = append(scopes, r.Scope(operation, "status"))
		}
		if sub == "*" && r.Scale && operation == spec.Update {
			scopes = append(scopes, r.Scope(operation, "scale"))
		}
	}
	if !known {
		for _, version := range rule.APIVersions {
			scopes = append(scopes, spec.Scope{Operation: operation, Group: group, Version: version, Resource: pattern})
		}
	}
	return scopes
}

func covers[T ~string](list []T, item T) bool {
	return slices.Contains(list, "*") || slices.Contains(list, item)
}
