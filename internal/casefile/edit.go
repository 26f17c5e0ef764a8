package casefile

import (
	"errors"
	"maps"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/source"
)

var errMergedAnswer = errors.New(
	"this case has no answer to write, and would take another's through a merge key; update it too, or give it its own")

var errMergedLayer = errors.New(
	"this case is accepted, and takes a layer through a merge key; write layer only in the cases that are rejected")

// editCase moves a case towards its goal. It adds to the goal each key that the case cannot be rid of.
func (e *editor) editCase(c parsedCase, goal *Goal) error {
	node := c.node.YAML
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}

	edit := newMemberEdit()
	for _, key := range c.expectation.keysThatDiffer(goal.Expectation) {
		current := c.node.Get(key)
		own, isWrittenHere := entryIndex(node, key)
		isMerged := current.Exists() && (!isWrittenHere || entryValue(node, own) != current.YAML)
		isAlias := current.Exists() && current.YAML.Kind == yaml.AliasNode
		if (isMerged || isAlias) && !e.overridesShared {
			continue
		}

		// A key that is merged in can be overridden, and cannot be removed.
		if isMerged && goal.value(key) == jsonval.Absent {
			if goal.Answer.Verdict == "" {
				return errMergedAnswer
			}
			if key == keyLayer {
				return errMergedLayer
			}
			goal.fill(key)
		}

		value := goal.value(key)
		if isWrittenHere && !isMerged && value != jsonval.Absent {
			e.setValue(node, own, current, value)
			continue
		}

		// An entry that a merge key overrides moves to the end, below that key.
		if isWrittenHere {
			edit.drop[own] = true
		}
		if value != jsonval.Absent {
			edit.add = append(edit.add, member{&key, value})
		}
	}

	e.splice(node, edit)
	return nil
}

// entryIndex finds a key that is written in the map itself, and not merged in.
func entryIndex(parent *yaml.Node, key string) (int, bool) {
	for i := range len(parent.Content) / 2 {
		if entryKey(parent, i).Value == key {
			return i, true
		}
	}
	return 0, false
}

func entryKey(parent *yaml.Node, i int) *yaml.Node { return parent.Content[2*i] }

func entryValue(parent *yaml.Node, i int) *yaml.Node { return parent.Content[2*i+1] }

// setValue gives the entry of a map a value, and keeps as much of the old one as it can.
func (e *editor) setValue(parent *yaml.Node, entry int, old source.Node, value jsonval.Value) {
	if holds(old, value) {
		return
	}

	edited := false
	switch value := value.(type) {
	case jsonval.Map:
		edited = old.YAML.Kind == yaml.MappingNode && e.editMap(old, value)
	case jsonval.List:
		edited = old.YAML.Kind == yaml.SequenceNode && e.editList(old, value)
	}

	if !edited {
		e.replaceValue(parent, entry, value)
	}
}

func holds(node source.Node, value jsonval.Value) bool {
	written, err := node.JSON()
	return err == nil && jsonval.Equivalent(jsonval.ValueOf(written), value)
}

// editMap changes a map entry by entry. It does nothing, and returns false, if it has a merge key or no entry stays.
func (e *editor) editMap(old source.Node, fields jsonval.Map) bool {
	entries, _ := old.Entries() // the file has been loaded
	edit, missing := newMemberEdit(), maps.Clone(fields)

	for i, entry := range entries {
		isMerged := i >= len(old.YAML.Content)/2 || entryValue(old.YAML, i) != entry.Value.YAML
		if isMerged {
			return false
		}
		if _, stays := fields[entry.Key]; !stays {
			edit.drop[i] = true
		}
		delete(missing, entry.Key)
	}
	if len(edit.drop) == len(entries) {
		return false
	}

	for i, entry := range entries {
		if !edit.drop[i] {
			e.setValue(old.YAML, i, entry.Value, fields[entry.Key])
		}
	}
	for _, key := range jsonval.SortedKeys(missing) {
		edit.add = append(edit.add, member{&key, missing[key]})
	}

	e.splice(old.YAML, edit)
	return true
}

// editList keeps the items that the new list starts with. It does nothing, and returns false, if there are none.
func (e *editor) editList(old source.Node, items jsonval.List) bool {
	edit, missing := newMemberEdit(), items

	for i, item := range old.Items() {
		if len(missing) > 0 && holds(item, missing[0]) {
			missing = missing[1:]
		} else {
			edit.drop[i] = true
		}
	}
	if len(missing) == len(items) {
		return false
	}

	for _, item := range missing {
		edit.add = append(edit.add, member{value: item})
	}

	e.splice(old.YAML, edit)
	return true
}
