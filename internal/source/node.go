package source

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	kubeyaml "sigs.k8s.io/yaml"
)

// Node is a value in a file. The zero Node is a value that is absent.
type Node struct {
	File string
	YAML *yaml.Node
	// verbatim marks a JSON file, whose numbers keep their spelling.
	verbatim bool
}

// Entry is one key of a map, and its value.
type Entry struct {
	Key   string
	Line  int
	Value Node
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
	return n.IsScalar() && n.target().Style == 0 && slices.Contains([]string{"", "~", "null", "Null", "NULL"}, n.Text())
}

// Text returns a scalar as it is written, and "" for anything else.
func (n Node) Text() string { return n.target().Value }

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

// Entries returns the entries of a map, with merge keys resolved. Beside an
// error, it returns those that are sound.
func (n Node) Entries() ([]Entry, error) {
	if !n.IsMap() {
		return nil, nil
	}
	content := n.target().Content
	entries := make([]Entry, 0, len(content)/2)
	index := make(map[string]int, len(content)/2)
	written := make(map[string]int, len(content)/2)
	set := func(entry Entry) {
		if i, ok := index[entry.Key]; ok {
			entries[i] = entry
			return
		}
		index[entry.Key] = len(entries)
		entries = append(entries, entry)
	}
	var errs []error
	for i := 0; i+1 < len(content); i += 2 {
		key, value := n.child(content[i]), n.child(content[i+1])
		if key.YAML.Tag == "!!merge" {
			// kubectl lets a merge override the keys written above it.
			merged, err := value.merged()
			errs = append(errs, err)
			for _, entry := range merged {
				set(entry)
			}
			continue
		}
		name, err := key.keyName()
		if first, twice := written[name]; err == nil && twice {
			err = key.Errorf("duplicate key %q, first on line %d; keep one", name, first)
		}
		if err != nil {
			errs = append(errs, err)
			continue
		}
		written[name] = key.YAML.Line
		set(Entry{name, key.YAML.Line, value})
	}
	return entries, errors.Join(errs...)
}

// merged returns what a merge key brings, the winner of each key last.
func (n Node) merged() ([]Entry, error) {
	sources := []Node{n}
	if n.IsList() {
		sources = n.Items()
	}
	var all []Entry
	for _, each := range slices.Backward(sources) {
		if !each.IsMap() {
			return nil, each.Errorf("<< takes a map, or a list of maps")
		}
		entries, err := each.Entries()
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

func (n Node) keyName() (string, error) {
	if n.IsMap() {
		return "", n.Errorf(helmAdvice) // {{ x }} parses as a map whose key is a map
	}
	if !n.IsScalar() || n.IsNull() {
		return "", n.Errorf("a key must be text; put it in quotes")
	}
	if n.isText() {
		return n.Text(), nil
	}
	value, err := n.scalar()
	if err != nil {
		return "", err
	}
	var name string
	if json.Unmarshal(value, &name) == nil {
		return name, nil
	}
	// kubectl has its own spelling for a key that is a float.
	if object, err := kubeyaml.YAMLToJSON([]byte(n.Text() + ": 0")); err == nil && n.target().Style == 0 {
		return strings.TrimSuffix(string(object[len(`{"`):]), `":0}`), nil
	}
	return string(value), nil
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
