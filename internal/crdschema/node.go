// Package crdschema reads the schemas of a CRD as trees.
//
// A [Node] is one schema. It knows its parent and children, the field that it
// describes, and where the CRD has it written. [Roots] returns the tree of each
// version, [Walk] reads every schema of a CRD, and [Edit] changes them.
//
// Package crdcel, beneath this one, compiles a schema's CEL rules and estimates their cost.
package crdschema

import (
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/unhook/unhook/internal/jsonval"
)

// Role says what a schema is to its parent.
type Role int

// The roles.
const (
	// Root describes the whole object.
	Root Role = iota
	// Property describes a field with a name.
	Property
	// Item describes each item of a list.
	Item
	// MapValue describes each value of a map.
	MapValue
	// Branch is under allOf, anyOf, oneOf or not, and describes the same value as its parent.
	Branch
)

// Node is one schema within a version of a CRD.
type Node struct {
	// Schema shares memory with the CRD. Change it only within [Edit].
	Schema *apiextensionsv1.JSONSchemaProps
	// Version is the version of the CRD that has the schema.
	Version *apiextensionsv1.CustomResourceDefinitionVersion

	// Parent is nil for a root.
	Parent *Node
	Role   Role
	// Name is set for a property.
	Name string

	// Properties are sorted by name.
	Properties []*Node
	// Items is set for a list, and Values for a map.
	Items, Values *Node
	// Branches are those of allOf, anyOf, oneOf and not, in that order.
	Branches []*Node

	// place leads to the schema from its parent's, or from the top of the CRD.
	place jsonval.Path
}

// Roots returns the tree of each version that has a schema, served or not, in the CRD's order.
func Roots(crd *apiextensionsv1.CustomResourceDefinition) []*Node {
	var roots []*Node
	for i := range crd.Spec.Versions {
		version := &crd.Spec.Versions[i]
		if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
			continue
		}

		root := &Node{
			Schema:  version.Schema.OpenAPIV3Schema,
			Version: version,
			place:   jsonval.Keys("spec", "versions").Item(i).Key("schema").Key("openAPIV3Schema"),
		}
		root.addChildren()
		roots = append(roots, root)
	}
	return roots
}

func (n *Node) addChildren() {
	for _, name := range slices.Sorted(maps.Keys(n.Schema.Properties)) {
		property := n.newChild(Property, new(n.Schema.Properties[name]), jsonval.Keys("properties", name))
		property.Name = name
		n.Properties = append(n.Properties, property)
	}

	if items := n.Schema.Items; items != nil && items.Schema != nil {
		n.Items = n.newChild(Item, items.Schema, jsonval.Keys("items"))
	}
	if values := n.Schema.AdditionalProperties; values != nil && values.Schema != nil {
		n.Values = n.newChild(MapValue, values.Schema, jsonval.Keys("additionalProperties"))
	}

	n.addBranches("allOf", n.Schema.AllOf)
	n.addBranches("anyOf", n.Schema.AnyOf)
	n.addBranches("oneOf", n.Schema.OneOf)
	if n.Schema.Not != nil {
		n.Branches = append(n.Branches, n.newChild(Branch, n.Schema.Not, jsonval.Keys("not")))
	}
}

func (n *Node) addBranches(keyword string, branches []apiextensionsv1.JSONSchemaProps) {
	for i := range branches {
		n.Branches = append(n.Branches, n.newChild(Branch, &branches[i], jsonval.Keys(keyword).Item(i)))
	}
}

func (n *Node) newChild(role Role, schema *apiextensionsv1.JSONSchemaProps, place jsonval.Path) *Node {
	child := &Node{Schema: schema, Version: n.Version, Parent: n, Role: role, place: place}
	child.addChildren()
	return child
}

// Property returns the schema of a field, or nil if there is none.
func (n *Node) Property(name string) *Node {
	for _, property := range n.Properties {
		if property.Name == name {
			return property
		}
	}
	return nil
}

// Children returns the schemas of the values inside this one: properties, items and map values.
func (n *Node) Children() []*Node {
	children := slices.Clone(n.Properties)
	if n.Items != nil {
		children = append(children, n.Items)
	}
	if n.Values != nil {
		children = append(children, n.Values)
	}
	return children
}

// All returns n and all its descendants, parents first. Unlike [Walk], it leaves out branches.
func (n *Node) All() []*Node {
	nodes := []*Node{n}
	for _, child := range n.Children() {
		nodes = append(nodes, child.All()...)
	}
	return nodes
}

// Rules returns the CEL rules for which this schema's value is self.
func (n *Node) Rules() apiextensionsv1.ValidationRules { return n.Schema.XValidations }

// Required reports whether the node is a property that its parent requires.
func (n *Node) Required() bool {
	return n.Role == Property && slices.Contains(n.Parent.Schema.Required, n.Name)
}

// Path returns the field that the schema describes, such as spec.taints[*].key. A root's is empty.
func (n *Node) Path() string {
	switch n.Role {
	case Root:
		return ""
	case Property:
		return jsonval.Child(n.Parent.Path(), n.Name)
	case Branch:
		return n.Parent.Path()
	}
	return n.Parent.Path() + "[*]"
}

// String returns the path for a message, in which a root is ".".
func (n *Node) String() string {
	if path := n.Path(); path != "" {
		return path
	}
	return "."
}

// Steps returns the path as a new list of names, with "*" for any item or key: spec, taints, *, key.
func (n *Node) Steps() []string {
	switch n.Role {
	case Root:
		return nil
	case Property:
		return append(n.Parent.Steps(), n.Name)
	case Branch:
		return n.Parent.Steps()
	}
	return append(n.Parent.Steps(), "*")
}

// Pointer returns where the schema is written in the CRD, such as
// spec.versions[0].schema.openAPIV3Schema.properties.spec.
func (n *Node) Pointer() jsonval.Path {
	if n.Parent == nil {
		return slices.Clone(n.place)
	}
	return slices.Concat(n.Parent.Pointer(), n.place)
}
