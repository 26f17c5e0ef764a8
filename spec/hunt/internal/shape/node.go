// Package shape is what the manifests and the corpus say of a suite's objects:
// their fields, their bounds, and the literals that rules hold them against.
package shape

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unhook/unhook/internal/jsonval"
)

// Type is what a node holds.
type Type int

// The types. An Object has fixed fields, and a Map any keys.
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

// Kind is one version of a kind.
type Kind struct {
	APIVersion, Name string
	// Resource is the plural, if a CRD gives it.
	Resource string
	// Status says that there is a status subresource.
	Namespaced, Status bool
	Root               *Node
	// Versions are the kind's other served versions.
	Versions []*Kind
}

// Group returns the API group.
func (k *Kind) Group() string { return k.APIVersion[:max(strings.IndexByte(k.APIVersion, '/'), 0)] }

// HasField reports whether a field of that name is anywhere in the kind.
func (k *Kind) HasField(name string) bool { return k.Root.names[name] }

// Node is one place in a schema, merged over all targets.
type Node struct {
	Parent *Node
	// Name is that of the nearest field: items, keys and values have their parent's.
	Name string
	// Path is such as spec.taints[*].key.
	Path     string
	Type     Type
	Required bool
	Fields   []*Node
	// Item is the items of a List or the values of a Map, and Key the keys of a Map.
	Item, Key *Node
	// Limits has one entry for each schema that knows the node.
	Limits   []Limit
	Defaults jsonval.List
	Clues    Clues
	// Ruled says that some rule is known to read the node, or that its schemas differ.
	Ruled bool
	// Rules are those of the whole kind. Only a root has them.
	Rules []Rule
	// Seen holds scalars from the corpus, and Good those of valid objects.
	Seen, Good jsonval.List

	samples jsonval.List
	// names holds the name of every field in the kind.
	names map[string]bool
}

// Limit is what one schema asks of a node.
type Limit struct {
	Pattern *regexp.Regexp
	Format  string
	Enum    jsonval.List
	// Min and Max bound a number, and Shortest and Longest the length of anything else.
	Min, Max          *float64
	Shortest, Longest *int64
}

// Scalar reports whether the node has nothing beneath it.
func (n *Node) Scalar() bool { return n.Type >= String }

// Field returns the field of that name, or nil.
func (n *Node) Field(name string) *Node {
	if i, found := n.search(name); found {
		return n.Fields[i]
	}
	return nil
}

func (n *Node) search(name string) (int, bool) {
	return slices.BinarySearchFunc(n.Fields, name, func(field *Node, name string) int { return strings.Compare(field.Name, name) })
}

// field returns the field of that name, which it adds if need be.
func (n *Node) field(name string, holds Type) *Node {
	i, found := n.search(name)
	if !found {
		n.Fields = slices.Insert(n.Fields, i, &Node{Parent: n, Name: name, Path: jsonval.Child(n.Path, name), Type: holds, names: n.names})
		n.names[name] = true
	}
	return n.Fields[i]
}

// item returns the node of the items or values, which it adds if need be.
func (n *Node) item(holds Type) *Node {
	if n.Item == nil {
		n.Item = &Node{Parent: n, Name: n.Name, Path: n.Path + "[*]", Type: holds, names: n.names}
		if n.Type == Map {
			n.Key = &Node{Parent: n, Name: n.Name, Path: n.Path + "[key]", Type: String}
		}
	}
	return n.Item
}

// All returns the node and those beneath it, parents first. Keys are left out.
func (n *Node) All() []*Node {
	all := []*Node{n}
	for i := 0; i < len(all); i++ {
		if all = append(all, all[i].Fields...); all[i].Item != nil {
			all = append(all, all[i].Item)
		}
	}
	return all
}

// Under reports whether the node is the top-level field of that name, or beneath it.
func (n *Node) Under(name string) bool {
	rest, ok := strings.CutPrefix(n.Path, name)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Walk visits each part of value that has a node, in a fixed order.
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
		for i := 0; n.Type == List && i < len(value); i++ {
			n.Item.Walk(value[i], path.Item(i), visit)
		}
	}
}

// Nearest returns the deepest node on the way to a field, as an error names it.
func (n *Node) Nearest(field string) *Node {
	field = strings.TrimPrefix(field, ".")
	if field == "" {
		return n
	}
	end := strings.IndexAny(field+".", ".[")
	name, rest := field[:end], field[end:]
	if end == 0 {
		name, rest, _ = strings.Cut(field[1:], "]")
	}
	if child := n.Field(name); child != nil {
		return child.Nearest(rest)
	}
	if n.Item != nil {
		return n.Item.Nearest(rest)
	}
	return n
}

// Fits reports whether every schema allows a scalar, as far as is known.
func (n *Node) Fits(value jsonval.Value) bool {
	return !slices.ContainsFunc(n.Limits, func(limit Limit) bool { return !limit.allows(value) })
}

// Refused reports whether no schema allows a scalar, so that it will hardly reach a rule.
func (n *Node) Refused(value jsonval.Value) bool {
	return len(n.Limits) > 0 && !slices.ContainsFunc(n.Limits, func(limit Limit) bool { return limit.allows(value) })
}

func (l Limit) allows(value jsonval.Value) bool {
	if len(l.Enum) > 0 {
		return slices.Contains(l.Enum, value)
	}
	switch value := value.(type) {
	case string:
		length := int64(utf8.RuneCountInString(value))
		return (l.Shortest == nil || length >= *l.Shortest) && (l.Longest == nil || length <= *l.Longest) &&
			(l.Pattern == nil || l.Pattern.MatchString(value)) && (l.Format != "date-time" || strings.Count(value, ":") >= 2)
	case json.Number:
		number, _ := value.Float64() // out of range gives an infinity, which compares as it should
		return (l.Min == nil || number >= *l.Min) && (l.Max == nil || number <= *l.Max)
	}
	return true
}

// Note records the scalars of an object from the corpus, or of a valid one.
func (k *Kind) Note(object jsonval.Map, valid bool) {
	note := func(n *Node, value jsonval.Value) {
		const most, longest = 32, 80
		if text, _ := value.(string); len(text) > longest {
			return
		}
		if len(n.Seen) < most && !slices.Contains(n.Seen, value) {
			n.Seen = append(n.Seen, value)
		}
		if valid && value != "" && len(n.Good) < most && !slices.Contains(n.Good, value) {
			n.Good = append(n.Good, value)
		}
	}
	k.Root.Walk(object, nil, func(n *Node, path jsonval.Path, value jsonval.Value) {
		if n.Parent != nil && n.Parent.Type == Map {
			note(n.Parent.Key, path[len(path)-1].Key)
		}
		if holds, known := typeOf(value); known && holds >= String && n.Scalar() {
			note(n, value)
		}
	})
}
