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
		fields, _ := value.(Map)
		items, _ := value.(List)
		if member, has := fields[step.Key]; has && step.Index < 0 {
			value = member
		} else if step.Index >= 0 && step.Index < len(items) {
			value = items[step.Index]
		} else {
			return Absent
		}
	}
	return value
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
	step := path[0]
	value = set(Get(parent, path[:1]), path[1:], value)
	if step.Index < 0 {
		old, _ := parent.(Map)
		fields := make(Map, len(old)+1)
		maps.Copy(fields, old)
		if fields[step.Key] = value; value == Absent {
			delete(fields, step.Key)
		}
		return fields
	}
	old, _ := parent.(List)
	items := slices.Clone(old)
	switch {
	case value == Absent:
		return slices.Delete(items, step.Index, step.Index+1)
	case step.Index >= len(items):
		return append(items, value)
	}
	items[step.Index] = value
	return items
}

// Equal reports whether two values are spelled alike.
func Equal(a, b Value) bool { return reflect.DeepEqual(a, b) }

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
func SortedKeys(all ...Map) (keys []string) {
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

// Values returns a list of what is given.
func Values[T any](items []T) List {
	values := make(List, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}
