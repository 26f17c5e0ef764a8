package source

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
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

// JSON returns n as the JSON that kubectl would send.
func (n Node) JSON() (json.RawMessage, error) {
	var errs []error
	out := n.appendJSON(nil, &errs)
	return out, errors.Join(errs...)
}

func (n Node) appendJSON(out []byte, errs *[]error) []byte {
	switch {
	case n.IsMap():
		entries, err := n.Entries()
		if err != nil {
			*errs = append(*errs, err)
		}
		out = append(out, '{')
		for i, entry := range entries {
			if i > 0 {
				out = append(out, ',')
			}
			out = entry.Value.appendJSON(append(appendString(out, entry.Key), ':'), errs)
		}
		return append(out, '}')
	case n.IsList():
		out = append(out, '[')
		for i, item := range n.Items() {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out, errs)
		}
		return append(out, ']')
	case !n.Exists() || n.IsNull():
		return append(out, "null"...)
	case n.isText():
		return appendString(out, n.Text())
	}
	value, err := n.scalar()
	if err != nil {
		*errs = append(*errs, err)
	}
	return append(out, value...)
}

// isText is the quick test for scalars that can only be strings.
func (n Node) isText() bool {
	node := n.target()
	if node.Style&yaml.TaggedStyle != 0 {
		return node.Tag == "!!str"
	}
	if node.Style != 0 || strings.ContainsAny(node.Value, " :\n") || node.Value == "-" {
		return true
	}
	return len(node.Value) > len("false") && !strings.ContainsAny(node.Value[:1], "+-.0123456789")
}

// scalar asks kubectl's own YAML library what a scalar means, since it reads
// yes, on and 0777 as YAML 1.1 does.
func (n Node) scalar() (json.RawMessage, error) {
	node := n.target()
	if n.verbatim {
		return json.RawMessage(node.Value), nil
	}
	text := node.Value
	if node.Style&yaml.TaggedStyle != 0 {
		text = node.Tag + " " + strconv.Quote(text)
	}
	list, err := kubeyaml.YAMLToJSON([]byte("- " + text))
	if err != nil {
		return nil, n.Errorf("%q has no JSON form; put it in quotes if it is text", node.Value)
	}
	return list[1 : len(list)-1], nil
}

func appendString(out []byte, text string) []byte {
	if strings.IndexFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) < 0 {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string always marshals
	return append(out, quoted...)
}
