package shape

import (
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// readAdmission takes the clues of policies, bindings and webhook registrations.
func (w *World) readAdmission(bundle *manifest.Bundle) {
	for _, policy := range bundle.AllPolicies() {
		for _, expression := range policy.RuleExpressions() {
			w.readExpression(expression, policy.Variables)
		}
		w.readConditions(policy.MatchConditions, policy.Variables)
		w.readMatch(policy.MatchConstraints)

		if policy.Validating != nil {
			for _, validation := range policy.Validating.Spec.Validations {
				w.messages[strings.TrimSpace(validation.Message)] = true
			}
		}
	}

	for _, binding := range bundle.AllBindings() {
		w.readMatch(binding.MatchResources)
	}

	// The order of clues decides what a seed finds, so it is fixed here.
	for _, kind := range []spec.EnforcerKind{spec.ValidatingWebhook, spec.MutatingWebhook} {
		for _, hook := range bundle.Hooks() {
			if hook.Kind == kind {
				w.HasWebhook = true
				w.readConditions(*hook.MatchConditions, nil)
				w.readSelectors(*hook.ObjectSelector, *hook.NamespaceSelector)
			}
		}
	}
}

func (w *World) readConditions(conditions []admissionv1.MatchCondition, variables []admissionv1.Variable) {
	for _, condition := range conditions {
		w.readExpression(condition.Expression, variables)
	}
}

func (w *World) readExpression(expression string, variables []admissionv1.Variable) {
	var clues Clues
	clues.Add(w.clues.of(expression))

	// A variable reads only earlier ones, so one pass from the end finds all that are used.
	for _, variable := range slices.Backward(variables) {
		if clues.Reads("variables") && clues.Reads(variable.Name) {
			clues.Add(w.clues.of(variable.Expression))
		}
	}

	w.objectRules = append(w.objectRules, clues)
	if clues.Reads("userInfo") {
		w.Users = append(w.Users, clues.Strings...)
	}
	if clues.Reads("namespace", "namespaceObject") {
		w.Namespaces = append(w.Namespaces, clues.Strings...)
	}
	if clues.Reads("namespaceObject") {
		w.NamespaceLabels = append(w.NamespaceLabels, labelsIn(clues)...)
	}
}

// labelsIn pairs an expression's literals, since it is not known which is a label's key and which its value.
func labelsIn(clues Clues) []jsonval.Map {
	const maxLiterals = 4

	// A selection is read from its end, so in labels.team the name before "labels" is the key.
	keys := slices.Clone(clues.Strings)
	if i := slices.Index(clues.Names, "labels"); i > 0 {
		keys = append(keys, clues.Names[i-1])
	}
	values := append(lists.First(clues.Strings, maxLiterals), "a")

	var sets []jsonval.Map
	for _, key := range lists.First(keys, maxLiterals) {
		for _, value := range values {
			if key != value {
				sets = append(sets, jsonval.Map{key: value})
			}
		}
	}
	return sets
}

func (w *World) readMatch(match *admissionv1.MatchResources) {
	if match == nil {
		return
	}

	w.readSelectors(match.ObjectSelector, match.NamespaceSelector)

	// Resource names are as a rule on metadata.name.
	for _, rule := range slices.Concat(match.ResourceRules, match.ExcludeResourceRules) {
		if len(rule.ResourceNames) > 0 {
			clues := Clues{Strings: rule.ResourceNames, Names: []string{"metadata", "name"}}
			w.objectRules = append(w.objectRules, clues)
		}
	}
}

func (w *World) readSelectors(objects, namespaces *metav1.LabelSelector) {
	w.ObjectLabels = append(w.ObjectLabels, labelsFor(objects)...)

	// The server gives every namespace its name as a label, which a request cannot set.
	for _, set := range labelsFor(namespaces) {
		if name, named := set[corev1.LabelMetadataName].(string); named {
			w.Namespaces = append(w.Namespaces, name)
		}

		delete(set, corev1.LabelMetadataName)
		if len(set) > 0 {
			w.NamespaceLabels = append(w.NamespaceLabels, set)
		}
	}
}

// labelsFor returns labels that meet a selector, and then each term's key alone, with each of its values and another.
func labelsFor(selector *metav1.LabelSelector) []jsonval.Map {
	if selector == nil {
		return nil
	}

	matching := jsonval.Map{}
	terms := slices.Clone(selector.MatchExpressions)
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		value := selector.MatchLabels[key]
		matching[key] = value
		terms = append(terms, metav1.LabelSelectorRequirement{Key: key, Values: []string{value}})
	}

	var alone []jsonval.Map
	for _, term := range terms {
		values := append(slices.Clone(term.Values), "other")
		if term.Operator == metav1.LabelSelectorOpIn || term.Operator == metav1.LabelSelectorOpExists {
			matching[term.Key] = values[0]
		}
		for _, value := range values {
			alone = append(alone, jsonval.Map{term.Key: value})
		}
	}

	if len(matching) == 0 {
		return alone
	}
	return append([]jsonval.Map{matching}, alone...)
}
