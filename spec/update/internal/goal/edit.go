package goal

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
)

// editCase moves a case towards its goal, and reports whether it can get there.
// Unless shared is set, it passes over the keys that are written elsewhere.
func (e *editor) editCase(c writtenCase, g *goal, shared bool) bool {
	node := c.node.YAML
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	drop := map[int]bool{}
	var add []member
	for _, key := range g.staleKeys(c.expectation) {
		current, own := c.node.Get(key), -1
		for i := 0; i < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				own = i / 2
			}
		}
		merged := current.Exists() && (own < 0 || node.Content[2*own+1] != current.YAML)
		if !shared && current.Exists() && (merged || current.YAML.Kind == yaml.AliasNode) {
			continue
		}
		if merged && g.value(key) == nil && !g.spellOut(key) {
			return false
		}
		switch value := g.value(key); {
		case value == nil:
			drop[own] = true
		case own < 0 || merged: // a merge key overrides what is above it
			drop[own], add = true, append(add, member{&key, value})
		default:
			e.setValue(node, own, current, value)
		}
	}
	e.splice(node, drop, add)
	return true
}

// setValue gives the entry of a map a value, and keeps as much of the old one as it can.
func (e *editor) setValue(parent *yaml.Node, entry int, old source.Node, value any) {
	if holds(old, value) {
		return
	}
	fields, isMap := value.(map[string]any)
	items, isList := value.([]any)
	switch kind := old.YAML.Kind; {
	case isMap && kind == yaml.MappingNode && e.editMap(old, fields):
	case isList && kind == yaml.SequenceNode && e.editList(old, items):
	default:
		e.replaceValue(parent, entry, value)
	}
}

func holds(node source.Node, value any) bool {
	written, err := node.JSON()
	return err == nil && sameJSON(written, jsonval.Encode(value))
}

// editMap does nothing, and says so, unless some entry stays.
func (e *editor) editMap(old source.Node, fields map[string]any) bool {
	entries, _ := old.Entries() // the file has been loaded
	drop, rest := map[int]bool{}, maps.Clone(fields)
	for i, entry := range entries {
		if 2*i >= len(old.YAML.Content) || old.YAML.Content[2*i+1] != entry.Value.YAML {
			return false // it has a merge key
		}
		if _, stays := fields[entry.Key]; !stays {
			drop[i] = true
		}
		delete(rest, entry.Key)
	}
	if len(drop) == len(entries) {
		return false
	}
	for i, entry := range entries {
		if !drop[i] {
			e.setValue(old.YAML, i, entry.Value, fields[entry.Key])
		}
	}
	var add []member
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		add = append(add, member{&key, rest[key]})
	}
	e.splice(old.YAML, drop, add)
	return true
}

// editList does nothing, and says so, unless some item stays.
func (e *editor) editList(old source.Node, items []any) bool {
	drop := map[int]bool{}
	for i, item := range old.Items() {
		if len(items) > 0 && holds(item, items[0]) {
			items = items[1:]
		} else {
			drop[i] = true
		}
	}
	if len(drop) == len(old.YAML.Content) {
		return false
	}
	var add []member
	for _, item := range items {
		add = append(add, member{value: item})
	}
	e.splice(old.YAML, drop, add)
	return true
}
