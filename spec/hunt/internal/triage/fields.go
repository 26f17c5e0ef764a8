package triage

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// This file says which field a symptom is about.

var fieldName = regexp.MustCompile(`^[A-Za-z]\w*$`)

// namedField returns an error's field with [*] for its indexes and keys. A webhook may call a field
// what it likes, so the steps that the schema lacks are kept, unless they may be the request's values.
func namedField(p probe.Probe, field string) string {
	node, rest := p.Kind.Root, jsonval.ParsePath(field)
	for len(rest) > 0 {
		next := node.Field(rest[0].String())
		if next == nil {
			next = node.Item
		}
		if next == nil {
			break
		}
		node, rest = next, rest[1:]
	}
	if node.Scalar() {
		return node.Path // the rest is of a key with dots
	}

	named := node.Path
	for _, step := range rest {
		isEchoed := func(value string) bool { return slices.Contains(strings.Split(value, "."), step.Key) }
		isName := fieldName.MatchString(step.Key) && !slices.ContainsFunc(p.Echoes(field), isEchoed)

		if isName || p.Kind.HasField(step.Key) {
			named = jsonval.Child(named, step.Key)
		} else if step.IsItem() || !strings.HasSuffix(named, "[*]") {
			named += "[*]"
		}
	}
	return named
}

// storedField is as [namedField], but keeps a map's key that a target made up. Each such key is a default of its own.
func storedField(p probe.Probe, field string) string {
	path, node := jsonval.ParsePath(field), p.Kind.Root.Nearest(field)
	isMember := !node.IsRoot() && node.Parent.Type == shape.Map && len(path) == len(jsonval.ParsePath(node.Path))

	if isMember {
		key := path[len(path)-1].Key
		if jsonval.Get(p.Object, path) == jsonval.Absent && len(p.Echoes(key)) == 0 {
			return jsonval.Child(node.Parent.Path, key)
		}
	}
	return namedField(p, field)
}

// change is a field in which two objects differ, and has nothing beneath it that does.
type change struct {
	field string
	value jsonval.Value
}

func changesBetween(node *shape.Node, from, to jsonval.Value) []change {
	if jsonval.Equal(from, to) {
		return nil
	}

	var changes []change
	switch value := to.(type) {
	case jsonval.Map:
		before, _ := from.(jsonval.Map)
		for _, key := range jsonval.SortedKeys(value, before) {
			step := jsonval.Keys(key)
			if child := childOf(node, key); child != nil {
				changes = append(changes, changesBetween(child, jsonval.Get(from, step), jsonval.Get(to, step))...)
			}
		}

	case jsonval.List:
		for i, item := range value {
			if node.Item != nil {
				changes = append(changes, changesBetween(node.Item, jsonval.Get(from, jsonval.Path{}.Item(i)), item)...)
			}
		}
	}

	if changes == nil && !node.IsRoot() {
		return []change{{node.Path, to}}
	}
	return changes
}

func childOf(node *shape.Node, key string) *shape.Node {
	if node.Type == shape.Map {
		return node.Item
	}
	return node.Field(key)
}

// suspects returns the fields that may have brought a symptom about: those whose value its message
// quotes or, failing that, all in which the request differs from the base or changes the old object.
func (e *Entry) suspects() fieldSet { return e.narrow(slices.Concat(e.fromBase(), e.fromOld())) }

// changedFields is as suspects, for a witness that is shrunk. Of an update, only what it changes counts.
func (e *Entry) changedFields() fieldSet {
	if changes := e.fromOld(); changes != nil && !e.Legacy {
		return e.narrow(changes)
	}
	return e.narrow(e.fromBase())
}

func (e *Entry) fromBase() []change { return changesBetween(e.Kind.Root, e.Base, e.Subject()) }

func (e *Entry) fromOld() []change {
	if e.Operation() != spec.Update || e.Manager != "" {
		return nil
	}
	return changesBetween(e.Kind.Root, e.Old, e.Object)
}

// narrow keeps the changes that the message quotes, and those that the source reads, if there are any such.
func (e *Entry) narrow(changes []change) fieldSet {
	if quoted := lists.Filter(changes, e.Symptom.quotes); len(quoted) > 0 {
		changes = quoted
	}
	fields := fieldSet(lists.Map(changes, func(c change) string { return c.field }))

	read := lists.Filter(e.Symptom.reads, func(field string) bool { return fields.touches(field) })
	if len(read) > 0 {
		fields = read
	}
	return slices.Compact(slices.Sorted(slices.Values(fields)))
}

func (s Symptom) quotes(c change) bool {
	switch value := c.value.(type) {
	case string:
		return strings.Contains(s.Message, strconv.Quote(value))
	case json.Number:
		return len(value) > 1 && probe.Occurrences(s.Message, value.String()) != nil
	}
	return false
}

// fieldSet holds paths such as spec.taints[*].key, in order.
type fieldSet []string

// touches reports whether a field is one of the set, or above or beneath one.
func (set fieldSet) touches(field string) bool {
	return slices.ContainsFunc(set, func(own string) bool { return isWithin(own, field) || isWithin(field, own) })
}

// includes reports whether the set has each field of another, or one beneath it.
func (set fieldSet) includes(other fieldSet) bool {
	return !slices.ContainsFunc(other, func(field string) bool {
		return !slices.ContainsFunc(set, func(own string) bool { return isWithin(own, field) })
	})
}

// common returns the deepest field that all of the set are within.
func (set fieldSet) common() string {
	if len(set) == 0 {
		return ""
	}

	for path := jsonval.ParsePath(set[0]); len(path) > 0; path = path[:len(path)-1] {
		if !slices.ContainsFunc(set, func(field string) bool { return !isWithin(field, path.String()) }) {
			return path.String()
		}
	}
	return ""
}

func isWithin(field, parent string) bool {
	rest, starts := strings.CutPrefix(field, parent)
	return starts && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// areAlike reports whether fields of two kinds end alike, as spec.taints and spec.template.spec.taints do.
func areAlike(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || (a != "" && strings.HasSuffix(b, "."+strings.TrimPrefix(a, "spec.")))
}

// signature is the same for fields that seem to be one field of one Go type: a name, among the same siblings.
func (e *Entry) signature() string {
	n := e.Kind.Root.Nearest(e.Field())
	for !n.IsRoot() && n.Parent.Type != shape.Object {
		n = n.Parent
	}
	if n.IsRoot() {
		return ""
	}

	siblings := lists.Map(n.Parent.Fields, func(field *shape.Node) string { return field.Name })
	return n.Name + " " + strings.Join(siblings, " ")
}
