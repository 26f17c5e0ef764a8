package source

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
)

// Node is a value in a file. The zero Node is a value that is absent.
type Node struct {
	File string
	YAML *yaml.Node
	// isJSON marks a JSON file, whose numbers keep their spelling.
	isJSON bool
}

// Position returns where n is written.
func (n Node) Position() Position {
	if n.YAML == nil {
		return Position{File: n.File}
	}
	return Position{n.File, n.YAML.Line}
}

// LastLine returns the line on which the last value within n starts.
func (n Node) LastLine() int {
	last := n.YAML
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	return last.Line
}

// Errorf returns a mistake found at n.
func (n Node) Errorf(format string, args ...any) error { return n.Position().Errorf(format, args...) }

// IsJSON reports whether n is in a file that was read as JSON. Its YAML node then has no column.
func (n Node) IsJSON() bool { return n.isJSON }

// Exists reports whether n is written at all, even as null.
func (n Node) Exists() bool { return n.YAML != nil }

// IsMap reports whether n is a map.
func (n Node) IsMap() bool { return n.target().Kind == yaml.MappingNode }

// IsList reports whether n is a list.
func (n Node) IsList() bool { return n.target().Kind == yaml.SequenceNode }

// IsScalar reports whether n is neither a map nor a list, and exists.
func (n Node) IsScalar() bool { return n.target().Kind == yaml.ScalarNode }

// IsNull reports whether n is written as null.
func (n Node) IsNull() bool {
	isBare := n.IsScalar() && n.target().Style == 0
	return isBare && slices.Contains([]string{"", "~", "null", "Null", "NULL"}, n.Text())
}

// Text returns a scalar as it is written, and "" for anything else.
func (n Node) Text() string { return n.target().Value }

// target returns what an alias stands for, and for an absent value a node of no kind.
func (n Node) target() *yaml.Node {
	switch {
	case n.YAML == nil:
		return &yaml.Node{}
	case n.YAML.Kind == yaml.AliasNode:
		return n.YAML.Alias
	}
	return n.YAML
}

func (n Node) child(node *yaml.Node) Node {
	n.YAML = node
	return n
}

// Items returns the items of a list.
func (n Node) Items() []Node {
	if !n.IsList() {
		return nil
	}

	items := make([]Node, len(n.target().Content))
	for i, item := range n.target().Content {
		items[i] = n.child(item)
	}
	return items
}

// Get returns the value at a path of map keys, which may be absent.
func (n Node) Get(keys ...string) Node {
	for _, key := range keys {
		entries, _ := n.Entries() // whoever decodes the map reports its mistakes

		n.YAML = nil
		for _, entry := range entries {
			if entry.Key == key {
				n = entry.Value
			}
		}
	}
	return n
}

// PositionOf returns where the value at path is written, or else its nearest
// parent. A member's line is that of its key, since a block starts a line later.
func (n Node) PositionOf(path jsonval.Path) Position {
	position := n.Position()
	for _, step := range path {
		if items := n.Items(); step.IsItem() && step.Index < len(items) {
			n = items[step.Index]
			position = n.Position()
			continue
		}

		entries, _ := n.Entries() // a map that cannot be read has no members to point at
		i := slices.IndexFunc(entries, func(entry Entry) bool { return entry.Key == step.String() })
		if i < 0 {
			break
		}
		n, position.Line = entries[i].Value, entries[i].Line
	}

	return position
}
