package shape

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
)

// listed finds the members of a list that is written in one string.
var listed = regexp.MustCompile(`[^\s,;]+`)

// World is the kinds of a suite, and what else its rules can see.
type World struct {
	Kinds []*Kind
	// Users and Namespaces are the literals that rules hold those against.
	Users, Namespaces []string
	// ObjectLabels and NamespaceLabels are on one side or the other of some selector or rule.
	ObjectLabels, NamespaceLabels []jsonval.Map
	// Params are the objects in the manifests that policies may read.
	Params []jsonval.Map
	// Far holds the clues that belong to no field, such as the contents of parameters.
	Far Clues
	// Opaque says that some target has a webhook, whose rules cannot be read.
	Opaque bool

	miner miner
	// policies holds the clues of each expression that reads whole objects.
	policies []Clues
}

// Read merges the manifests of all targets.
func Read(bundles []*manifest.Bundle) *World {
	w := &World{miner: miner{}}
	var rules []rule
	for _, bundle := range bundles {
		w.readCRDs(bundle, &rules)
		w.readAdmission(bundle)
		w.Opaque = w.Opaque || len(bundle.ValidatingWebhooks)+len(bundle.MutatingWebhooks) > 0
		for _, object := range bundle.Data {
			if object.Kind == "Namespace" {
				w.Namespaces = append(w.Namespaces, object.Name)
			} else if slices.ContainsFunc(bundle.ParamKinds(), func(kind schema.GroupVersionKind) bool { return kind.GroupKind() == object.GroupKind() }) {
				w.Params = append(w.Params, jsonval.Object(object.JSON))
				w.Overhear(jsonval.Object(object.JSON))
			}
		}
	}
	for _, rule := range rules {
		rule.at.apply(w.miner.mine(rule.expression))
	}
	for _, kind := range w.Kinds {
		w.applyPolicies(kind)
		for _, n := range kind.Root.All() {
			n.Ruled = n.Ruled || n.schemasDiffer(max(len(kind.Root.Limits), 1))
		}
		for _, other := range w.Kinds {
			if other != kind && other.Name == kind.Name && other.Group() == kind.Group() {
				kind.Versions = append(kind.Versions, other)
			}
		}
	}
	return w
}

func (w *World) readCRDs(bundle *manifest.Bundle, rules *[]rule) {
	for _, resource := range bundle.Resources() {
		kind := w.find(resource.GroupVersion().String(), resource.Kind)
		if kind == nil {
			kind = &Kind{APIVersion: resource.GroupVersion().String(), Name: resource.Kind, Resource: resource.Resource, Root: newRoot()}
			w.Kinds = append(w.Kinds, kind)
		}
		kind.Namespaced, kind.Status = resource.Namespaced, kind.Status || resource.Status
	}
	for _, crd := range bundle.CRDs {
		for _, version := range crd.Value.Spec.Versions {
			kind := w.find(crd.Value.Spec.Group+"/"+version.Name, crd.Value.Spec.Names.Kind)
			if kind != nil && version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
				kind.Root.merge(version.Schema.OpenAPIV3Schema, rules)
			}
		}
	}
}

func (w *World) find(apiVersion, name string) *Kind {
	if i := slices.IndexFunc(w.Kinds, func(k *Kind) bool { return k.APIVersion == apiVersion && k.Name == name }); i >= 0 {
		return w.Kinds[i]
	}
	return nil
}

// KindOf returns the kind of an object. One with no CRD is taken to be built in.
func (w *World) KindOf(raw json.RawMessage) *Kind {
	head := jsonval.HeadOf(raw)
	if kind := w.find(head.APIVersion, head.Kind); kind != nil {
		return kind
	}
	kind := &Kind{APIVersion: head.APIVersion, Name: head.Kind, Namespaced: head.Namespace != "", Root: newRoot()}
	if typed, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(head.APIVersion, head.Kind)); err == nil {
		kind.Root.reflectOn(reflect.TypeOf(typed))
		kind.Status = kind.Root.Field("status") != nil
	}
	w.Kinds = append(w.Kinds, kind)
	w.applyPolicies(kind)
	return kind
}

// Infer adds the fields that valid objects have where the schema takes anything.
func (w *World) Infer(kind *Kind, valid []jsonval.Map) {
	before := len(kind.Root.All())
	for _, object := range valid {
		kind.Root.infer(object)
	}
	if len(kind.Root.All()) > before {
		w.applyPolicies(kind)
	}
}

// Overhear takes the name, keys and values of an object that rules may look up.
func (w *World) Overhear(object jsonval.Map) {
	name, _ := jsonval.Get(object, jsonval.Keys("metadata", "name")).(string)
	var words []string
	for _, top := range jsonval.SortedKeys(object) {
		if isHead(top) || top == "metadata" {
			continue
		}
		jsonval.Walk(object[top], func(key string, value jsonval.Value) {
			words = append(words, key)
			switch value := value.(type) {
			case string:
				words = append(append(words, value), listed.FindAllString(value, 16)...)
			case json.Number:
				words = append(words, value.String())
			}
		})
	}
	w.Far.add(CluesIn(lists.First(append(words, name), 128)))
}

func (w *World) applyPolicies(kind *Kind) {
	for _, clues := range w.policies {
		kind.Root.apply(clues)
	}
	labels := kind.Root.Field("metadata").Field("labels")
	for _, set := range w.ObjectLabels {
		for _, key := range jsonval.SortedKeys(set) {
			labels.Key.apply(Clues{Strings: []string{key}})
			labels.Item.apply(Clues{Strings: []string{set[key].(string)}})
		}
	}
}

func (w *World) readAdmission(bundle *manifest.Bundle) {
	for _, each := range bundle.Policies {
		policy := each.Value.Spec
		var expressions []string
		for _, validation := range policy.Validations {
			expressions = append(expressions, validation.Expression)
		}
		w.readPolicy(policy.MatchConditions, policy.Variables, expressions)
		w.readMatch(policy.MatchConstraints)
	}
	for _, each := range bundle.MutatingPolicies {
		policy := each.Value.Spec
		var expressions []string
		for _, mutation := range policy.Mutations {
			if mutation.JSONPatch != nil {
				expressions = append(expressions, mutation.JSONPatch.Expression)
			} else if mutation.ApplyConfiguration != nil {
				expressions = append(expressions, mutation.ApplyConfiguration.Expression)
			}
		}
		w.readPolicy(policy.MatchConditions, policy.Variables, expressions)
		w.readMatch(policy.MatchConstraints)
	}
	for _, each := range bundle.Bindings {
		w.readMatch(each.Value.Spec.MatchResources)
	}
	for _, each := range bundle.MutatingBindings {
		w.readMatch(each.Value.Spec.MatchResources)
	}
	for _, each := range bundle.ValidatingWebhooks {
		for _, hook := range each.Value.Webhooks {
			w.readPolicy(hook.MatchConditions, nil, nil)
			w.readMatch(&admissionv1.MatchResources{NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector})
		}
	}
	for _, each := range bundle.MutatingWebhooks {
		for _, hook := range each.Value.Webhooks {
			w.readPolicy(hook.MatchConditions, nil, nil)
			w.readMatch(&admissionv1.MatchResources{NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector})
		}
	}
}

func (w *World) readPolicy(conditions []admissionv1.MatchCondition, variables []admissionv1.Variable, expressions []string) {
	for _, condition := range conditions {
		expressions = append(expressions, condition.Expression)
	}
	for _, expression := range expressions {
		var clues Clues
		clues.add(w.miner.mine(expression))
		// A variable reads only earlier ones, so one pass from the end finds all that are used.
		for _, variable := range slices.Backward(variables) {
			if clues.reads("variables") && clues.reads(variable.Name) {
				clues.add(w.miner.mine(variable.Expression))
			}
		}
		w.policies = append(w.policies, clues)
		if clues.reads("userInfo") {
			w.Users = append(w.Users, clues.Strings...)
		}
		if clues.reads("namespace", "namespaceObject") {
			w.Namespaces = append(w.Namespaces, clues.Strings...)
		}
		if clues.reads("namespaceObject") {
			w.NamespaceLabels = append(w.NamespaceLabels, labelsIn(clues)...)
		}
	}
}

// labelsIn pairs an expression's literals, since which is the key is not known.
func labelsIn(clues Clues) (sets []jsonval.Map) {
	keys := slices.Clone(clues.Strings)
	if i := slices.Index(clues.Names, "labels"); i > 0 {
		keys = append(keys, clues.Names[i-1]) // labels.team is read from its end
	}
	for _, key := range lists.First(keys, 4) {
		for _, value := range append(lists.First(clues.Strings, 4), "a") {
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
	w.ObjectLabels = append(w.ObjectLabels, labelsFor(match.ObjectSelector)...)
	for _, set := range labelsFor(match.NamespaceSelector) {
		if name, named := set[nameLabel].(string); named {
			w.Namespaces = append(w.Namespaces, name)
		}
		if delete(set, nameLabel); len(set) > 0 {
			w.NamespaceLabels = append(w.NamespaceLabels, set)
		}
	}
	for _, rule := range slices.Concat(match.ResourceRules, match.ExcludeResourceRules) {
		if len(rule.ResourceNames) > 0 {
			w.policies = append(w.policies, Clues{Strings: rule.ResourceNames, Names: []string{"metadata", "name"}})
		}
	}
}

const nameLabel = "kubernetes.io/metadata.name"

// labelsFor returns labels that meet a selector, and then each term's values alone.
func labelsFor(selector *metav1.LabelSelector) []jsonval.Map {
	if selector == nil {
		return nil
	}
	terms, whole := slices.Clone(selector.MatchExpressions), jsonval.Map{}
	for key, value := range selector.MatchLabels {
		whole[key] = value
	}
	for _, key := range jsonval.SortedKeys(whole) {
		terms = append(terms, metav1.LabelSelectorRequirement{Key: key, Values: []string{selector.MatchLabels[key]}})
	}
	sets := []jsonval.Map{whole}
	for _, term := range terms {
		values := append(slices.Clone(term.Values), "other")
		if term.Operator == metav1.LabelSelectorOpIn || term.Operator == metav1.LabelSelectorOpExists {
			whole[term.Key] = values[0]
		}
		for _, value := range values {
			sets = append(sets, jsonval.Map{term.Key: value})
		}
	}
	return slices.DeleteFunc(sets, func(set jsonval.Map) bool { return len(set) == 0 })
}
