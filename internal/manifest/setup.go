package manifest

import (
	"slices"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// Setup describes the bundle, as an engine runs it.
func (b *Bundle) Setup(engine, kubernetes string) spec.Setup {
	served := servedResources(b.Resources())
	var enforcers []spec.Enforcer

	for _, crd := range b.CRDs {
		if scopes := ruleScopes(crd.Value); len(scopes) > 0 {
			enforcers = append(enforcers, served.enforcer(crd.Object, spec.CRDRules, crd.Name, scopes))
		}
	}

	for _, hook := range b.Hooks() {
		scopes := served.scopes(hook.Rules, **hook.MatchPolicy)
		enforcer := served.enforcer(hook.Object, hook.Kind, hook.Name, scopes)
		enforcer.Registration, enforcer.Selectors = hook.Object.Name, hook.selectors()
		enforcers = append(enforcers, enforcer)
	}

	for _, policy := range slices.Concat(b.PoliciesOf(spec.MutatingPolicy), b.PoliciesOf(spec.ValidatingPolicy)) {
		enforcers = append(enforcers, served.policyEnforcer(policy))
	}

	return spec.Setup{
		Engine: engine, Kubernetes: kubernetes, Enforcers: enforcers, CRDs: b.outlines,
		Skipped: b.Skipped, Findings: slices.Concat(b.Findings, b.localParameters()),
	}
}

func (served servedResources) policyEnforcer(policy Policy) spec.Enforcer {
	enforcer := served.enforcer(policy.Object, policy.Enforcer, policy.Name, served.policyScopes(policy))
	enforcer.Advisory = policy.Validating != nil && !slices.ContainsFunc(policy.Bindings, Binding.Denies)
	enforcer.AuditKeys = auditKeysOf(policy)

	strongest := policy.atItsStrongest()
	enforced := served.policyScopes(strongest)
	enforcer.AdvisoryScopes = lists.Filter(enforcer.Scopes, func(scope spec.Scope) bool {
		return !slices.Contains(enforced, scope)
	})
	enforcer.Selectors = served.policySelectors(strongest)
	return enforcer
}

func auditKeysOf(policy Policy) []string {
	if policy.Validating == nil || len(policy.Bindings) == 0 {
		return nil
	}

	keyOf := func(annotation admissionv1.AuditAnnotation) string { return annotation.Key }
	return lists.Map(policy.Validating.Spec.AuditAnnotations, keyOf)
}

func (served servedResources) enforcer(at Object, kind spec.EnforcerKind, name string, in []spec.Scope) spec.Enforcer {
	return spec.Enforcer{Position: at.Position(), Kind: kind, Name: name, Scopes: in, Kinds: served.kindsOf(in)}
}

// kindsOf returns the kinds that the scopes name, or nil if one names no known kind.
func (served servedResources) kindsOf(scopes []spec.Scope) []string {
	var kinds []string
	for _, scope := range scopes {
		plural, _ := scope.Split()
		kind, known := served.kindOf(schema.GroupResource{Group: scope.Group, Resource: plural})
		if !known {
			return nil
		}
		kinds = append(kinds, kind.String())
	}

	slices.Sort(kinds)
	return lists.Distinct(kinds)
}

func (served servedResources) kindOf(name schema.GroupResource) (schema.GroupKind, bool) {
	for _, resource := range served {
		if resource.GroupResource() == name {
			return resource.GVK().GroupKind(), true
		}
	}

	kind, known := builtInKinds()[name]
	return kind, known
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
