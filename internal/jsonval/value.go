package jsonval

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// Value is a Map, a List, a string, a bool, a json.Number, nil or Absent.
type Value = any

// Map is a JSON object.
type Map = map[string]Value

// List is a JSON array.
type List = []Value

type absent struct{}

// Absent stands for a value that is not there, which is not the same as null.
var Absent Value = absent{}

// Get returns the value at path, or Absent.
func Get(value Value, path Path) Value {
	for _, step := range path {
		if step.IsItem() {
			value = item(value, step.Index)
		} else {
			value = member(value, step.Key)
		}
	}
	return value
}

// member returns Absent unless parent is a map that has the key.
func member(parent Value, key string) Value {
	fields, _ := parent.(Map)
	if value, has := fields[key]; has {
		return value
	}
	return Absent
}

// item returns Absent unless parent is a list that is long enough.
func item(parent Value, index int) Value {
	if items, _ := parent.(List); index < len(items) {
		return items[index]
	}
	return Absent
}

// Set returns a copy of object with value at path. It makes missing parents, appends an
// item that is past the end, and removes what is set to Absent.
func Set(object Map, path Path, value Value) Map {
	if value == Absent && Get(object, path) == Absent {
		return object
	}

	if changed, ok := set(object, path, value).(Map); ok {
		return changed
	}
	return object
}

// Remove returns object without the member or item at path. Later items move up.
func Remove(object Map, path Path) Map { return Set(object, path, Absent) }

func set(parent Value, path Path, value Value) Value {
	if len(path) == 0 {
		return value
	}

	child := set(Get(parent, path[:1]), path[1:], value)
	if path[0].IsItem() {
		return withItem(parent, path[0].Index, child)
	}
	return withMember(parent, path[0].Key, child)
}

func withMember(parent Value, key string, value Value) Map {
	old, _ := parent.(Map)
	fields := make(Map, len(old)+1)
	maps.Copy(fields, old)

	if value == Absent {
		delete(fields, key)
	} else {
		fields[key] = value
	}
	return fields
}

func withItem(parent Value, index int, value Value) List {
	old, _ := parent.(List)
	items := slices.Clone(old)

	switch {
	case value == Absent:
		return slices.Delete(items, index, index+1)
	case index >= len(items):
		return append(items, value)
	}

	items[index] = value
	return items
}

// Equal reports whether two values are spelled alike: 10 is not 10.0.
func Equal(a, b Value) bool { return reflect.DeepEqual(a, b) }

// Equivalent reports whether two values mean the same to a server: 10 is 10.0.
func Equivalent(a, b Value) bool {
	switch a := a.(type) {
	case Map:
		b, ok := b.(Map)
		return ok && maps.EqualFunc(a, b, Equivalent)
	case List:
		b, ok := b.(List)
		return ok && slices.EqualFunc(a, b, Equivalent)
	case json.Number:
		b, ok := b.(json.Number)
		return ok && sameNumber(a, b)
	}
	return a == b
}

// sameNumber tries integers first, since two large ones may round to one float.
func sameNumber(a, b json.Number) bool {
	wholeA, errA := a.Int64()
	wholeB, errB := b.Int64()
	if errA == nil && errB == nil {
		return wholeA == wholeB
	}

	floatA, errA := a.Float64()
	floatB, errB := b.Float64()
	return a == b || (errA == nil && errB == nil && floatA == floatB)
}

// Empty reports whether a value is absent, null, or of length zero.
func Empty(value Value) bool {
	switch value := value.(type) {
	case Map:
		return len(value) == 0
	case List:
		return len(value) == 0
	}
	return value == nil || value == Absent || value == ""
}

// SortedKeys returns the keys that any of the maps has.
func SortedKeys(all ...Map) []string {
	var keys []string
	for _, fields := range all {
		keys = slices.AppendSeq(keys, maps.Keys(fields))
	}

	slices.Sort(keys)
	return slices.Compact(keys)
}

// Walk visits a value and all beneath it, in a fixed order. key is empty for an item.
func Walk(value Value, visit func(key string, value Value)) { walk("", value, visit) }

func walk(key string, value Value, visit func(string, Value)) {
	visit(key, value)

	switch value := value.(type) {
	case Map:
		for _, key := range SortedKeys(value) {
			walk(key, value[key], visit)
		}
	case List:
		for _, item := range value {
			walk("", item, visit)
		}
	}
}

// Int returns a whole number as a value.
func Int(n int64) Value { return json.Number(strconv.FormatInt(n, 10)) }

// Values returns items, such as strings, as a List.
func Values[T any](items []T) List {
	values := make(List, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}
