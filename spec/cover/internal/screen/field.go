package screen

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/jsonval"
)

// Field is one schema of a custom kind. An object may have any number of values there.
type Field struct {
	Node *crdschema.Node
	kind schema.GroupVersionKind
}

// FieldOf returns the field that one of a CRD's schemas describes.
func FieldOf(crd *apiextensionsv1.CustomResourceDefinition, node *crdschema.Node) Field {
	kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: node.Version.Name, Kind: crd.Spec.Names.Kind}
	return Field{Node: node, kind: kind}
}

// pair is a value, and the one that it replaces if the server can tell which that is.
type pair struct{ self, old any }

// valuesAt returns what an object has where a schema describes it, nulls included. old may be nil.
func valuesAt(node *crdschema.Node, object, old unstructured) []pair {
	switch {
	case object == nil:
		return nil
	case node.Parent == nil && old == nil:
		return []pair{{self: object}} // a nil map would make pair.old an interface that is not nil
	case node.Parent == nil:
		return []pair{{self: object, old: old}}
	}

	var found []pair
	for _, parent := range valuesAt(node.Parent, object, old) {
		found = append(found, valuesIn(parent, node)...)
	}
	return found
}

// valuesIn returns the values of a schema inside one value of its parent.
func valuesIn(parent pair, node *crdschema.Node) []pair {
	members, _ := parent.self.(unstructured)
	oldMembers, _ := parent.old.(unstructured)

	if node.Role == crdschema.Property {
		if value, present := members[node.Name]; present {
			return []pair{{self: value, old: oldMembers[node.Name]}}
		}
		return nil
	}

	if items, isList := parent.self.([]any); isList {
		oldItems, _ := parent.old.([]any)
		return correlate(items, oldItems, node.Parent.Schema.XListMapKeys)
	}

	var found []pair
	for key, value := range members {
		found = append(found, pair{self: value, old: oldMembers[key]})
	}
	return found
}

// correlate pairs each item with the old one that has its keys. Without keys, no item has an old one.
func correlate(items, oldItems []any, keys []string) []pair {
	byIdentity := map[string]any{}
	if len(keys) > 0 {
		for _, item := range oldItems {
			byIdentity[identity(item, keys)] = item
		}
	}

	pairs := make([]pair, len(items))
	for i, item := range items {
		pairs[i].self = item
		if len(byIdentity) > 0 {
			pairs[i].old = byIdentity[identity(item, keys)]
		}
	}
	return pairs
}

// identity returns what makes an item unique: its keys, or all of it.
func identity(item any, keys []string) string {
	object, isObject := item.(unstructured)
	if !isObject || len(keys) == 0 {
		return string(jsonval.Encode(item))
	}

	values := make([]any, len(keys))
	for i, key := range keys {
		values[i] = object[key]
	}
	return string(jsonval.Encode(values))
}
