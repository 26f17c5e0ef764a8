package scaffold

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// selection is what a webhook or a policy asks of the labels of an object, and of its namespace.
type selection struct {
	enforcer            spec.Enforcer
	objects, namespaces []*metav1.LabelSelector
}

// selections returns those of the webhooks and policies that match a resource. A policy's first binding stands for all.
func (s *suite) selections(resource manifest.Resource) []selection {
	var all []selection
	for _, enforcer := range s.enforcers {
		if scopesOn(resource, enforcer) == nil {
			continue
		}

		own := selection{enforcer: enforcer}
		add := func(objects, namespaces *metav1.LabelSelector) {
			own.objects = append(own.objects, objects)
			if resource.Namespaced {
				own.namespaces = append(own.namespaces, namespaces)
			}
		}

		for _, hook := range s.bundle.Hooks() {
			if hook.Kind == enforcer.Kind && hook.Name == enforcer.Name && hook.Object.Name == enforcer.Registration {
				add(*hook.ObjectSelector, *hook.NamespaceSelector)
			}
		}
		for _, policy := range s.bundle.PoliciesOf(enforcer.Kind) {
			if policy.Name == enforcer.Name {
				add(policy.MatchConstraints.ObjectSelector, policy.MatchConstraints.NamespaceSelector)
				if match := policy.Bindings[0].MatchResources; match != nil {
					add(match.ObjectSelector, match.NamespaceSelector)
				}
			}
		}
		all = append(all, own)
	}
	return all
}

// selects reports whether an object gets past the selectors, in a namespace that has no labels but its name.
func (s selection) selects(object json.RawMessage) bool {
	parsed := unstructured.Unstructured{Object: jsonval.Object(object)}
	return allMatch(s.objects, parsed.GetLabels()) && allMatch(s.namespaces, namespaceLabels(parsed.GetNamespace()))
}

func namespaceLabels(name string) labels.Set {
	return labels.Set{corev1.LabelMetadataName: cmp.Or(name, metav1.NamespaceDefault)}
}

func allMatch(selectors []*metav1.LabelSelector, set labels.Set) bool {
	return !slices.ContainsFunc(selectors, func(written *metav1.LabelSelector) bool {
		selector, err := metav1.LabelSelectorAsSelector(written)
		return err != nil || !selector.Matches(set)
	})
}

// adapt returns a merge patch that gets an object past the selectors, and the namespace to give it, if it needs one.
func (s selection) adapt(object json.RawMessage) (patch, given json.RawMessage) {
	parsed := unstructured.Unstructured{Object: jsonval.Object(object)}
	adapted := unstructured.Unstructured{Object: jsonval.Object(object)}

	if !allMatch(s.objects, parsed.GetLabels()) {
		adapted.SetLabels(satisfy(s.objects, parsed.GetLabels()))
	}

	if !allMatch(s.namespaces, namespaceLabels(parsed.GetNamespace())) {
		wanted := satisfy(s.namespaces, namespaceLabels(selectedValue))
		adapted.SetNamespace(cmp.Or(wanted[corev1.LabelMetadataName], selectedValue))

		delete(wanted, corev1.LabelMetadataName)
		if len(wanted) > 0 {
			given = jsonval.Encode(namespace(adapted.GetNamespace(), wanted))
		}
	}

	return jsonval.Encode(jsonval.PatchBetween(parsed.Object, adapted.Object)), given
}

// selectedValue is a label's value, or a namespace's name, where any will do.
const selectedValue = "selected"

// satisfy returns labels that are changed to match the selectors.
func satisfy(selectors []*metav1.LabelSelector, own labels.Set) labels.Set {
	set := labels.Merge(own, nil)
	for _, selector := range selectors {
		maps.Copy(set, selector.MatchLabels)

		for _, requirement := range selector.MatchExpressions {
			alone := metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{requirement}}

			switch {
			case allMatch([]*metav1.LabelSelector{&alone}, set):
			case requirement.Operator == metav1.LabelSelectorOpIn:
				set[requirement.Key] = requirement.Values[0]
			case requirement.Operator == metav1.LabelSelectorOpExists:
				set[requirement.Key] = selectedValue
			default:
				delete(set, requirement.Key)
			}
		}
	}
	return set
}

// selectedByAll reports whether an object gets past every selection.
func selectedByAll(selections []selection, object json.RawMessage) bool {
	return !slices.ContainsFunc(selections, func(s selection) bool { return !s.selects(object) })
}
