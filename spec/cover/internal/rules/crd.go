package rules

import (
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
)

// node is one schema within a version of a CRD.
type node struct {
	crd   *manifest.Object
	gvk   schema.GroupVersionKind
	label string
	// props is a copy, and shares its children with the original.
	props  apiextensionsv1.JSONSchemaProps
	parent *node
	// key is the property's name, unless each is set: for a list's items or a map's values.
	key      string
	each     bool
	path     string
	at       pointer
	children []*node
}

// ofCRD returns two groups: the schema, and the CEL rules, which a target may strip.
func ofCRD(crd manifest.Typed[apiextensionsv1.CustomResourceDefinition]) ([]*Group, error) {
	constraints, expressions := &Group{Manifest: crd.Object, Stage: Constraint}, &Group{Manifest: crd.Object, Stage: CEL}
	s := crd.Value.Spec
	for i, version := range s.Versions {
		if !version.Served || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
			continue
		}
		root := &node{
			crd: &crd.Object, gvk: schema.GroupVersionKind{Group: s.Group, Version: version.Name, Kind: s.Names.Kind}, label: s.Names.Kind,
			props: *version.Schema.OpenAPIV3Schema, at: pointer{"spec", "versions"}.item(i).to("schema", "openAPIV3Schema"),
		}
		if len(s.Versions) > 1 {
			root.label += "/" + version.Name
		}
		root.grow()
		var sites []*site
		for _, n := range root.all() {
			constraints.Rules = append(constraints.Rules, n.constraints()...)
			found, err := n.site()
			if err != nil {
				return nil, crd.Refusal(err)
			}
			if found != nil {
				sites, expressions.Rules = append(sites, found), append(expressions.Rules, found.rules...)
			}
		}
		expressions.Advice = append(expressions.Advice, advise(sites)...)
	}
	return []*Group{constraints, expressions}, nil
}

func (n *node) grow() {
	add := func(props apiextensionsv1.JSONSchemaProps, key string, each bool, path string, at ...string) {
		child := &node{crd: n.crd, gvk: n.gvk, label: n.label, props: props, parent: n, key: key, each: each, path: path, at: n.at.to(at...)}
		n.children = append(n.children, child)
		child.grow()
	}
	for _, name := range slices.Sorted(maps.Keys(n.props.Properties)) {
		add(n.props.Properties[name], name, false, jsonval.Child(n.path, name), "properties", name)
	}
	if items := n.props.Items; items != nil && items.Schema != nil {
		add(*items.Schema, "", true, n.path+"[*]", "items")
	}
	if values := n.props.AdditionalProperties; values != nil && values.Schema != nil {
		add(*values.Schema, "", true, n.path+"[*]", "additionalProperties")
	}
}

// all returns n and everything beneath it.
func (n *node) all() []*node {
	nodes := []*node{n}
	for _, child := range n.children {
		nodes = append(nodes, child.all()...)
	}
	return nodes
}

func (n *node) name() string {
	if n.path == "" {
		return "."
	}
	return n.path
}

// rule starts a rule that is written at a place within n.
func (n *node) rule(kind Kind, text string, at ...string) *Rule {
	return &Rule{Position: n.at.to(at...).in(n.crd.Node), Kind: kind, Object: n.label, Path: n.name(), Text: text}
}

// pair is a value, and the one that it replaces if the server can tell which that is.
type pair struct{ self, old any }

// values returns what an object has at n, nulls included.
func (n *node) values(object, old map[string]any) []pair {
	switch {
	case object == nil:
		return nil
	case n.parent == nil && old == nil:
		return []pair{{self: object}}
	case n.parent == nil:
		return []pair{{object, old}}
	}
	var found []pair
	for _, parent := range n.parent.values(object, old) {
		switch container := parent.self.(type) {
		case map[string]any:
			before, _ := parent.old.(map[string]any)
			if value, present := container[n.key]; present && !n.each {
				found = append(found, pair{value, before[n.key]})
			} else if n.each {
				for key, value := range container {
					found = append(found, pair{value, before[key]})
				}
			}
		case []any:
			if n.each {
				found = append(found, correlate(container, parent.old, n.parent.props.XListMapKeys)...)
			}
		}
	}
	return found
}

// correlate pairs the items of a list by their keys, if they have any.
func correlate(items []any, old any, keys []string) []pair {
	before := map[string]any{}
	if list, ok := old.([]any); ok && len(keys) > 0 {
		for _, item := range list {
			before[identity(item, keys)] = item
		}
	}
	pairs := make([]pair, len(items))
	for i, item := range items {
		if pairs[i].self = item; len(before) > 0 {
			pairs[i].old = before[identity(item, keys)]
		}
	}
	return pairs
}

// identity returns what makes an item unique: its keys, or all of it.
func identity(item any, keys []string) string {
	object, ok := item.(map[string]any)
	if !ok || len(keys) == 0 {
		return string(jsonval.Encode(item))
	}
	values := make([]any, len(keys))
	for i, key := range keys {
		values[i] = object[key]
	}
	return string(jsonval.Encode(values))
}

func internal(props *apiextensionsv1.JSONSchemaProps) (*apiextensions.JSONSchemaProps, error) {
	converted := &apiextensions.JSONSchemaProps{}
	return converted, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(props, converted, nil)
}

func structural(props *apiextensionsv1.JSONSchemaProps) (*structuralschema.Structural, error) {
	converted, err := internal(props)
	if err != nil {
		return nil, err
	}
	return structuralschema.NewStructural(converted)
}
