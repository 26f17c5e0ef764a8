package source

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

// Entry is one key of a map, and its value.
type Entry struct {
	Key   string
	Line  int
	Value Node
}

// Entries returns the entries of a map, with merge keys resolved. Beside an
// error, it returns those that are valid.
func (n Node) Entries() ([]Entry, error) {
	if !n.IsMap() {
		return nil, nil
	}

	content := n.target().Content
	entries := make([]Entry, 0, len(content)/2)
	writtenOn := make(map[string]int, len(content)/2)
	hasMerge := false
	var errs []error

	for i := 0; i+1 < len(content); i += 2 {
		key, value := n.child(content[i]), n.child(content[i+1])
		if key.YAML.Tag == "!!merge" {
			merged, err := value.merged()
			entries, errs, hasMerge = append(entries, merged...), append(errs, err), true
			continue
		}

		name, err := key.keyName()
		if first, twice := writtenOn[name]; err == nil && twice {
			err = key.Errorf("duplicate key %q, first on line %d; keep one", name, first)
		}
		if err != nil {
			errs = append(errs, err)
			continue
		}

		writtenOn[name] = key.YAML.Line
		entries = append(entries, Entry{name, key.YAML.Line, value})
	}

	if hasMerge {
		entries = lastOfEachKey(entries)
	}
	return entries, errors.Join(errs...)
}

// lastOfEachKey lets a later entry take the place of an earlier one.
// So a merge key overrides the keys that are written above it, as it does for kubectl.
func lastOfEachKey(entries []Entry) []Entry {
	var kept []Entry
	index := make(map[string]int, len(entries))

	for _, entry := range entries {
		if i, seen := index[entry.Key]; seen {
			kept[i] = entry
			continue
		}
		index[entry.Key] = len(kept)
		kept = append(kept, entry)
	}

	return kept
}

// merged returns what a merge key with the value n brings, the winner of each key last.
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

// keyName returns the key n as kubectl would send it: "true" for yes, and "8" for 010.
func (n Node) keyName() (string, error) {
	switch {
	case n.IsMap():
		return "", n.Errorf(helmAdvice) // {{ x }} parses as a map whose key is a map
	case !n.IsScalar() || n.IsNull():
		return "", n.Errorf("a key must be text; put it in quotes")
	case n.isText():
		return n.Text(), nil
	}

	value, err := n.scalar()
	if err != nil {
		return "", err
	}

	var name string
	if err := json.Unmarshal(value, &name); err == nil {
		return name, nil
	}
	if n.target().Style&yaml.TaggedStyle != 0 {
		return string(value), nil
	}

	// kubectl has its own spelling for a key that is a float.
	if object, err := kubeyaml.YAMLToJSON([]byte(n.Text() + ": 0")); err == nil {
		return strings.TrimSuffix(strings.TrimPrefix(string(object), `{"`), `":0}`), nil
	}
	return string(value), nil
}
