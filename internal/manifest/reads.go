package manifest

import (
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReadsNamespaces reports whether a verdict may depend on more of a request's
// namespace than its name: through a namespaceSelector, or namespaceObject in CEL.
func (b *Bundle) ReadsNamespaces() bool {
	for _, hook := range b.Hooks() {
		if selectsSome(*hook.NamespaceSelector) {
			return true
		}
	}
	for _, binding := range b.AllBindings() {
		if selectsNamespaces(binding.MatchResources) {
			return true
		}
	}
	for _, policy := range b.AllPolicies() {
		if selectsNamespaces(policy.MatchConstraints) {
			return true
		}
		if strings.Contains(strings.Join(policy.Expressions(), " "), "namespaceObject") {
			return true
		}
	}
	return false
}

func selectsNamespaces(match *admissionv1.MatchResources) bool {
	return match != nil && selectsSome(match.NamespaceSelector)
}

// selectsSome reports whether a selector can leave anything out.
func selectsSome(selector *metav1.LabelSelector) bool {
	return selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0
}
