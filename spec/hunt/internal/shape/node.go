// Package shape is what the manifests and the corpus say of a suite's objects:
// their fields, their bounds, and the literals that rules hold them against.
//
// A [World] has a tree of nodes for each [Kind]. Unlike a CRD's schema, the tree is
// merged over all targets, covers built-in kinds too, and learns values as the hunt goes.
package shape

import (
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
)

// Type is what a node holds.
type Type int

// The types. An Object has fixed fields, and a Map any keys. String and those after it are scalars.
const (
	Object Type = iota
	Map
	List
	String
	Integer
	Number
	Boolean
	IntOrString
)

func (t Type) isScalar() bool { return t >= String }

// Node is one place in a schema, merged over all targets.
type Node struct {
	// Parent is nil for a root.
	Parent *Node
	// Name is that of the nearest field: items, keys and values have their parent's.
	Name string
	// Path is such as spec.taints[*].key.
	Path     string
	Type     Type
	Required bool

	// Fields are sorted by name.
	Fields []*Node
	// Item is the items of a List or the values of a Map, and Key the keys of a Map.
	Item, Key *Node

	// Limits has one entry for each schema that knows the node, and Defaults for each that has a default.
	Limits   []Limit
	Defaults jsonval.List
	Clues    Clues
	// Ruled says that some rule is known to read the node, or that its schemas differ.
	Ruled bool
	// Read says that the baseline's Go code reads the node, or one beneath it, on its way to a rejection.
	Read bool
	// Embedded says that the node is within a large type of Kubernetes' own, such as a pod's spec.
	Embedded bool
	// Rules are those of the whole kind. Only a root has them.
	Rules []Rule

	// Seen holds scalars from the corpus, and Valid those of valid objects.
	Seen, Valid jsonval.List

	// merges says, for each schema, how a server-side apply merges the node.
	merges []string
	// guesses holds what guess returned when it was first needed.
	guesses jsonval.List
	// fieldNames holds the name of every field in the kind. The nodes of a kind share it.
	fieldNames map[string]bool
}

// newRoot returns the root of a kind, with the metadata that a request may set.
func newRoot() *Node {
	root := &Node{fieldNames: map[string]bool{}}

	metadata := root.addField("metadata", Object)
	metadata.Required = true
	metadata.addField("name", String).Required = true
	metadata.addField("labels", Map).addItem(String)
	metadata.addField("annotations", Map).addItem(String)
	metadata.addField("finalizers", List).addItem(String).Valid = jsonval.List{"example.com/hold", "example.com/other"}

	return root
}

// IsRoot reports whether the node is the whole object.
func (n *Node) IsRoot() bool { return n.Parent == nil }

func (n *Node) root() *Node {
	for !n.IsRoot() {
		n = n.Parent
	}
	return n
}

// Scalar reports whether the node has nothing beneath it.
func (n *Node) Scalar() bool { return n.Type.isScalar() }

// MergesDiffer reports whether the targets give the node different list types, keys or map types.
func (n *Node) MergesDiffer() bool {
	return slices.ContainsFunc(n.merges, func(merge string) bool { return merge != n.merges[0] })
}

func (n *Node) isKey() bool { return n.Parent != nil && n.Parent.Key == n }

// Field returns the field of that name, or nil.
func (n *Node) Field(name string) *Node {
	if i, found := n.searchFields(name); found {
		return n.Fields[i]
	}
	return nil
}

func (n *Node) searchFields(name string) (index int, found bool) {
	return slices.BinarySearchFunc(n.Fields, name, func(field *Node, name string) int {
		return strings.Compare(field.Name, name)
	})
}

// addField returns the field of that name, which it adds unless it is there.
func (n *Node) addField(name string, holds Type) *Node {
	i, found := n.searchFields(name)
	if !found {
		field := &Node{Parent: n, Name: name, Path: jsonval.Child(n.Path, name), Type: holds, fieldNames: n.fieldNames}
		n.Fields = slices.Insert(n.Fields, i, field)
		n.fieldNames[name] = true
	}
	return n.Fields[i]
}

// addItem returns the node of the items or values, which it adds unless it is there.
func (n *Node) addItem(holds Type) *Node {
	if n.Item != nil {
		return n.Item
	}

	n.Item = &Node{Parent: n, Name: n.Name, Path: n.Path + "[*]", Type: holds, fieldNames: n.fieldNames}
	if n.Type == Map {
		n.Key = &Node{Parent: n, Name: n.Name, Path: n.Path + "[key]", Type: String}
	}
	return n.Item
}

// All returns the node and those beneath it, level by level. Keys are left out.
func (n *Node) All() []*Node {
	all := []*Node{n}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Children()...)
	}
	return all
}

// Children returns the node's fields, or its item.
func (n *Node) Children() []*Node {
	if n.Item == nil {
		return n.Fields
	}
	return append(slices.Clip(n.Fields), n.Item)
}

// Under reports whether the node is the top-level field of that name, or beneath it.
func (n *Node) Under(name string) bool {
	rest, ok := strings.CutPrefix(n.Path, name)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Walk visits each part of value that has a node, in a fixed order. path is where value is.
func (n *Node) Walk(value jsonval.Value, path jsonval.Path, visit func(*Node, jsonval.Path, jsonval.Value)) {
	visit(n, path, value)

	switch value := value.(type) {
	case jsonval.Map:
		for _, key := range jsonval.SortedKeys(value) {
			if field := n.Field(key); field != nil {
				field.Walk(value[key], path.Key(key), visit)
			} else if n.Type == Map {
				n.Item.Walk(value[key], path.Key(key), visit)
			}
		}

	case jsonval.List:
		if n.Type != List {
			return
		}
		for i, item := range value {
			n.Item.Walk(item, path.Item(i), visit)
		}
	}
}

// Nearest returns the deepest node on the way to a field, as an error names it.
func (n *Node) Nearest(field string) *Node {
	for _, step := range jsonval.ParsePath(field) {
		next := n.Field(step.String())
		if next == nil {
			next = n.Item
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}
