package manifest

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/lists"
)

// This file describes what makes a webhook or a policy pass over some requests of its scopes.
// Equal selectors get equal words, whichever of the two has them.

func (h Hook) selectors() []string {
	return slices.Concat(labelSelectors(*h.NamespaceSelector, *h.ObjectSelector), conditions(*h.MatchConditions))
}

func (p Policy) selectors() []string {
	var ofBindings []string
	for _, binding := range p.Bindings {
		own := matchSelectors(binding.MatchResources)
		if own == nil {
			ofBindings = nil // this one binds whatever the others leave out
			break
		}
		ofBindings = append(ofBindings, own...)
	}

	return lists.Distinct(slices.Concat(matchSelectors(p.MatchConstraints), ofBindings, conditions(p.MatchConditions)))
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
