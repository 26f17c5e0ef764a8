package shape

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// World is the kinds of a suite, and what else its rules can see.
type World struct {
	Kinds []*Kind
	// Users and Namespaces are the literals that rules hold those against.
	Users, Namespaces []string
	// ObjectLabels and NamespaceLabels are on one side or the other of some selector or rule.
	ObjectLabels, NamespaceLabels []jsonval.Map
	// Params are the objects in the manifests that policies may read.
	Params []jsonval.Map
	// GlobalClues belong to no field, such as the contents of parameters.
	GlobalClues Clues
	// HasWebhook says that some target has a webhook, so that any field may have a rule that cannot be read.
	HasWebhook bool

	watchers map[spec.Scope]Watcher
	clues    clueCache
	// objectRules holds the clues of each expression that reads whole objects, as those of a policy do.
	objectRules []Clues
	// messages holds those that CRD rules and policies spell out. The kinds share it.
	messages map[string]bool
}

// Read merges the manifests of all targets, the baseline's first.
func Read(bundles []*manifest.Bundle) *World {
	w := &World{clues: clueCache{}, messages: map[string]bool{}}

	var rules [][]crdRule
	for _, bundle := range bundles {
		w.readResources(bundle)
		rules = append(rules, w.readSchemas(bundle))
		w.readAdmission(bundle)
		w.readData(bundle)
	}

	// The rules come last, since one target's rule may read a field that only another's schema has.
	for _, rule := range slices.Concat(rules...) {
		rule.self.addRule(w.clues.of(rule.expression), rule.message)
		w.messages[strings.TrimSpace(rule.message)] = true
	}
	w.markLostRules(rules)
	for _, kind := range w.Kinds {
		w.addObjectRules(kind)
		markDifferingSchemas(kind)
		markEmbedded(kind)
		kind.keepShared(bundles)
	}
	for _, kind := range w.Kinds {
		kind.Versions = lists.Filter(w.Kinds, func(other *Kind) bool {
			return other != kind && other.Name == kind.Name && other.Group() == kind.Group() && !other.Unshared
		})
	}

	return w
}

func (w *World) readResources(bundle *manifest.Bundle) {
	for _, resource := range bundle.Resources() {
		apiVersion := resource.GroupVersion().String()

		kind := w.find(apiVersion, resource.Kind)
		if kind == nil {
			kind = &Kind{APIVersion: apiVersion, Name: resource.Kind, Resource: resource.Resource, Root: newRoot()}
			w.Kinds = append(w.Kinds, kind)
		}

		kind.Namespaced = resource.Namespaced
		kind.Status = kind.Status || resource.Status // see keepShared
	}
}

// keepShared leaves a kind only what the targets can be compared on. The judgement of the upgrade tells
// of the rest. A candidate that lacks the kind altogether is still asked, since that is a finding.
func (k *Kind) keepShared(bundles []*manifest.Bundle) {
	for i, bundle := range bundles {
		versions := lists.Filter(bundle.Resources(), func(r manifest.Resource) bool {
			return r.Group == k.Group() && r.Kind == k.Name
		})

		own := slices.IndexFunc(versions, func(r manifest.Resource) bool { return r.Version == k.Version() })
		if own < 0 {
			k.Unshared = k.Unshared || i == 0 || len(versions) > 0
			continue
		}

		k.Status = k.Status && versions[own].Status
		if !versions[own].Scale {
			k.Replicas = nil
		}
	}
}

func (w *World) readSchemas(bundle *manifest.Bundle) []crdRule {
	var rules []crdRule
	for _, crd := range bundle.CRDs {
		for _, root := range crdschema.Roots(crd.Value) {
			// A version that is not served has no kind.
			if kind := w.find(crd.Value.Spec.Group+"/"+root.Version.Name, crd.Value.Spec.Names.Kind); kind != nil {
				rules = append(rules, kind.Root.merge(root)...)
				if replicas := manifest.ReplicasPath(root.Version); kind.Replicas == nil && replicas != nil {
					kind.Replicas = jsonval.Keys(replicas...)
				}
			}
		}
	}
	return rules
}

func (w *World) readData(bundle *manifest.Bundle) {
	paramKinds := lists.Map(bundle.ParamKinds(), schema.GroupVersionKind.GroupKind)

	for _, object := range bundle.Data {
		switch {
		case object.Kind == "Namespace":
			w.Namespaces = append(w.Namespaces, object.Name)
		case slices.Contains(paramKinds, object.GroupKind()):
			param := jsonval.Object(object.JSON)
			w.Params = append(w.Params, param)
			w.AddLookupValues(param)
		}
	}
}

func markDifferingSchemas(kind *Kind) {
	schemas := max(len(kind.Root.Limits), 1)
	for _, n := range kind.Root.All() {
		if n.schemasDiffer(schemas) || n.MergesDiffer() {
			kind.crdsDiffer = true
		}
		n.Ruled = n.Ruled || n.schemasDiffer(schemas)
	}
}

// addObjectRules gives a kind the clues of every policy and selector. Which kinds those match is not worked out.
func (w *World) addObjectRules(kind *Kind) {
	kind.messages = w.messages
	for _, clues := range w.objectRules {
		kind.Root.addRule(clues, "")
	}

	labels := kind.Root.Field("metadata").Field("labels")
	for _, set := range w.ObjectLabels {
		for _, key := range jsonval.SortedKeys(set) {
			value, _ := set[key].(string)
			labels.Key.addRule(Clues{Strings: []string{key}}, "")
			labels.Item.addRule(Clues{Strings: []string{value}}, "")
		}
	}
}

func (w *World) find(apiVersion, name string) *Kind {
	for _, kind := range w.Kinds {
		if kind.APIVersion == apiVersion && kind.Name == name {
			return kind
		}
	}
	return nil
}

// KindOf returns the kind of an object. One with no CRD is taken to be built in, and is added to the world.
func (w *World) KindOf(raw json.RawMessage) *Kind {
	head := jsonval.HeadOf(raw)
	if kind := w.find(head.APIVersion, head.Kind); kind != nil {
		return kind
	}

	kind := &Kind{APIVersion: head.APIVersion, Name: head.Kind, Namespaced: head.Namespace != "", Root: newRoot()}
	if typed, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(head.APIVersion, head.Kind)); err == nil {
		kind.Root.inferFromGoType(reflect.TypeOf(typed))
		kind.Status = kind.Root.Field("status") != nil

		// The built-in kinds that have this field are those that can be scaled.
		if replicas := jsonval.Keys("spec", "replicas"); kind.Root.Nearest("spec.replicas").Path == replicas.String() {
			kind.Replicas = replicas
		}
	}

	w.Kinds = append(w.Kinds, kind)
	w.addObjectRules(kind)
	return kind
}

// InferFields adds the fields that valid objects have where the schema takes anything.
func (w *World) InferFields(kind *Kind, valid []jsonval.Map) {
	before := len(kind.Root.All())
	for _, object := range valid {
		kind.Root.inferFromValue(object)
	}

	if len(kind.Root.All()) > before {
		w.addObjectRules(kind)
	}
}

// listMember finds the members of a list that is written in one string, as a ConfigMap must.
var listMember = regexp.MustCompile(`[^\s,;]+`)

// AddLookupValues adds to the global clues the keys, values and name of an object that rules may look up.
func (w *World) AddLookupValues(object jsonval.Map) {
	const maxMembers, maxWords = 16, 128

	var words []string
	for _, field := range lists.Filter(jsonval.SortedKeys(object), IsContent) {
		jsonval.Walk(object[field], func(key string, value jsonval.Value) {
			words = append(words, key)
			switch value := value.(type) {
			case string:
				words = append(words, value)
				words = append(words, listMember.FindAllString(value, maxMembers)...)
			case json.Number:
				words = append(words, value.String())
			}
		})
	}

	name, _ := jsonval.Get(object, jsonval.Keys("metadata", "name")).(string)
	w.GlobalClues.Add(CluesIn(lists.First(append(words, name), maxWords)))
}
