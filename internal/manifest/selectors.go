package manifest

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest/kustomize"
	"github.com/unhook/unhook/spec"
)

// This file describes what makes a webhook or a policy pass over some requests of its scopes.
// Equal selectors get equal words, whichever of the two has them.

func (h Hook) selectors() []string {
	return slices.Concat(labelSelectors(*h.NamespaceSelector, *h.ObjectSelector), conditions(*h.MatchConditions))
}

func (served servedResources) policySelectors(p Policy) []string {
	var ofBindings []string
	unselective := p
	unselective.Bindings = nil

	for _, binding := range p.Bindings {
		own := matchSelectors(binding.MatchResources)
		if own == nil {
			unselective.Bindings = append(unselective.Bindings, binding)
		}
		ofBindings = append(ofBindings, own...)
	}
	if slices.Equal(served.policyScopes(unselective), served.policyScopes(p)) {
		ofBindings = nil // those bind whatever the others leave out
	}

	return lists.Distinct(slices.Concat(matchSelectors(p.MatchConstraints), ofBindings, conditions(p.MatchConditions)))
}

// localParameters finds the bindings that seek a parameter in each request's own namespace.
// That is a selector in effect, since the policy then works only in the namespaces that have one.
func (b *Bundle) localParameters() []spec.Finding {
	var findings []spec.Finding
	for _, policy := range b.AllPolicies() {
		if policy.ParamKind == nil || !b.isNamespaced(ParamGVK(policy.ParamKind)) {
			continue
		}

		for _, binding := range policy.atItsStrongest().Bindings {
			if binding.ParamRef == nil || binding.ParamRef.Namespace != "" {
				continue
			}

			effect := "does nothing"
			if *binding.ParamRef.ParameterNotFoundAction == admissionv1.DenyAction && !policy.IgnoresFailures() {
				effect = "fails every request"
			}
			findings = append(findings, spec.Finding{
				Kind: spec.FindingSelector, Status: spec.StatusPass, Position: binding.Position(),
				Message: fmt.Sprintf("%s seeks its %s in each object's own namespace, and in one that lacks it "+
					"the policy %s; unless that is meant, set paramRef.namespace",
					binding, policy.ParamKind.Kind, effect),
			})
		}
	}
	return findings
}

func (b *Bundle) isNamespaced(kind schema.GroupVersionKind) bool {
	if resource, err := Find(b.Resources(), kind); err == nil {
		return resource.Namespaced
	}
	return !kustomize.IsClusterScoped(kind.ToAPIVersionAndKind())
}

func matchSelectors(match *admissionv1.MatchResources) []string {
	if match == nil {
		return nil
	}

	selectors := labelSelectors(match.NamespaceSelector, match.ObjectSelector)
	for _, rule := range slices.Concat(match.ResourceRules, match.ExcludeResourceRules) {
		if len(rule.ResourceNames) > 0 {
			selectors = append(selectors, "resourceNames "+strings.Join(rule.ResourceNames, ","))
		}
	}
	return selectors
}

func labelSelectors(namespaces, objects *metav1.LabelSelector) []string {
	var selectors []string
	add := func(key string, selector *metav1.LabelSelector) {
		if selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0 {
			selectors = append(selectors, key+" "+metav1.FormatLabelSelector(selector))
		}
	}

	add("namespaceSelector", namespaces)
	add("objectSelector", objects)
	return selectors
}

func conditions(all []admissionv1.MatchCondition) []string {
	return lists.Map(all, func(condition admissionv1.MatchCondition) string {
		return "matchCondition `" + strings.Join(strings.Fields(condition.Expression), " ") + "`"
	})
}
