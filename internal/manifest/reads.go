package manifest

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/celexpr"
	"github.com/unhook/unhook/internal/lists"
)

// This file says what admission reads beside the request: parameters, the authorizer and namespaces.

// ParamKinds lists the kinds from which policies take parameters.
func (b *Bundle) ParamKinds() []schema.GroupVersionKind {
	var kinds []schema.GroupVersionKind
	for _, policy := range b.AllPolicies() {
		if policy.ParamKind != nil {
			kinds = append(kinds, ParamGVK(policy.ParamKind))
		}
	}
	return lists.Distinct(kinds)
}

// ParamGVK returns the group, version and kind of a policy's parameters.
func ParamGVK(param *admissionv1.ParamKind) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(param.APIVersion, param.Kind)
}

// UsesAuthorizer returns an object with an expression that asks the authorizer, if there is one.
func (b *Bundle) UsesAuthorizer() *Object {
	for _, hook := range b.Hooks() {
		if anyUses(conditionExpressions(*hook.MatchConditions), "authorizer") {
			return &hook.Object
		}
	}

	for _, policy := range b.AllPolicies() {
		if anyUses(policy.Expressions(), "authorizer") {
			return &policy.Object
		}
	}
	return nil
}

// ReadsNamespaces reports whether a verdict may depend on the Namespace object of a
// request: through a namespaceSelector, or namespaceObject in a policy's CEL.
func (b *Bundle) ReadsNamespaces() bool {
	byHook := func(hook Hook) bool { return selectsSome(*hook.NamespaceSelector) }
	byBinding := func(binding Binding) bool { return selectsNamespaces(binding.MatchResources) }
	byPolicy := func(policy Policy) bool {
		return selectsNamespaces(policy.MatchConstraints) || anyUses(policy.Expressions(), "namespaceObject")
	}

	return slices.ContainsFunc(b.Hooks(), byHook) ||
		slices.ContainsFunc(b.AllBindings(), byBinding) ||
		slices.ContainsFunc(b.AllPolicies(), byPolicy)
}

// anyUses reports whether one of the CEL expressions has the identifier.
func anyUses(expressions []string, identifier string) bool {
	return slices.ContainsFunc(expressions, func(text string) bool {
		// The parser decides, but it is slow, and every start of a target comes here.
		if !strings.Contains(text, identifier) {
			return false
		}

		parsed, _ := celexpr.Parse(text) // the engine refuses what cannot be parsed
		return parsed.Uses(identifier)
	})
}

func selectsNamespaces(match *admissionv1.MatchResources) bool {
	return match != nil && selectsSome(match.NamespaceSelector)
}

// selectsSome reports whether a selector can leave anything out.
func selectsSome(selector *metav1.LabelSelector) bool {
	return selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0
}
