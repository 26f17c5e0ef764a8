package triage

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// maxMembers is the most that are each reduced, of those that a map or a list needs.
const maxMembers = 24

// objects says which objects of a request are edited.
type objects int

const (
	newObject objects = iota
	oldObject
	// bothObjects reads the old object, and makes each edit in both.
	bothObjects
)

// reducer brings an object of the best request near to a reference, value by value.
type reducer struct {
	*shrinker
	edits objects
}

// get returns what the best request so far has at path.
func (r reducer) get(path jsonval.Path) jsonval.Value {
	if r.edits == newObject {
		return jsonval.Get(r.best.Object, path)
	}
	return jsonval.Get(r.best.Old, path)
}

func (r reducer) getMap(path jsonval.Path) jsonval.Map {
	members, _ := r.get(path).(jsonval.Map)
	return members
}

// edit tries a change of the objects, and reports whether the symptom survived it.
func (r reducer) edit(change func(jsonval.Map) jsonval.Map) bool {
	p := r.best.Probe
	if r.edits != oldObject && p.Object != nil {
		p.Object = change(p.Object)
	}
	if r.edits != newObject && p.Old != nil {
		p.Old = change(p.Old)
	}
	return r.try(p)
}

func (r reducer) put(path jsonval.Path, value jsonval.Value) bool {
	return r.edit(func(object jsonval.Map) jsonval.Map { return jsonval.Set(object, path, value) })
}

// reduce puts the reference's value back at path or, failing that, as much of it as it can.
func (r reducer) reduce(path jsonval.Path, reference jsonval.Value) {
	if r.done || jsonval.Equal(r.get(path), reference) {
		return
	}

	restored := r.put(path, reference)
	if !restored {
		r.reduceParts(path, reference)
	}
}

// reduceParts reduces a value that cannot be the reference as a whole.
func (r reducer) reduceParts(path jsonval.Path, reference jsonval.Value) {
	switch value := r.get(path).(type) {
	case jsonval.Map:
		r.reduceMap(path, reference)
	case jsonval.List:
		r.reduceList(path, len(value), reference)

	case string:
		// An empty string says something, so it stays only where it matters.
		if value == "" {
			r.put(path, "a")
		}
		shorten(value, func(shorter string) bool { return r.put(path, shorter) })

	case json.Number:
		written, _ := reference.(json.Number)
		goal, _ := written.Int64() // where the reference has no integer, the goal is zero
		if start, err := value.Int64(); err == nil {
			approach(goal, start, func(n int64) bool { return r.put(path, jsonval.Int(n)) })
		}
	}
}

func (r reducer) reduceMap(path jsonval.Path, reference jsonval.Value) {
	wanted, _ := reference.(jsonval.Map)
	want := func(key string) jsonval.Value { return jsonval.Get(reference, jsonval.Keys(key)) }
	differing := func() []string {
		return lists.Filter(jsonval.SortedKeys(r.getMap(path), wanted), func(key string) bool {
			return !jsonval.Equal(r.get(path.Key(key)), want(key))
		})
	}

	// Mostly only what the error names, or what was just changed, is needed.
	others := lists.Filter(differing(), func(key string) bool { return !r.isSuspect(path.Key(key)) })
	thin(others, func(keys []string) bool {
		return r.edit(func(object jsonval.Map) jsonval.Map {
			for _, key := range keys {
				object = jsonval.Set(object, path.Key(key), want(key))
			}
			return object
		})
	})

	needed := differing()
	if len(needed) > maxMembers {
		return
	}
	for _, key := range needed {
		r.reduce(path.Key(key), want(key))
	}

	// The keys of the whole object are Kubernetes' own.
	if len(path) > 0 {
		r.dropSharedKeys(path, reference)
		r.shortenKeys(path)
	}
}

// dropSharedKeys takes a key that the reference lacks from sibling maps at once,
// since a rule may want it in both or neither.
func (r reducer) dropSharedKeys(path jsonval.Path, reference jsonval.Value) {
	holders := map[string][]string{}
	for name, value := range r.getMap(path) {
		inner, _ := value.(jsonval.Map)
		for key := range inner {
			if jsonval.Get(reference, jsonval.Keys(name, key)) == jsonval.Absent {
				holders[key] = append(holders[key], name)
			}
		}
	}

	for _, key := range slices.Sorted(maps.Keys(holders)) {
		if len(holders[key]) < 2 {
			continue
		}

		members := r.getMap(path)
		for _, name := range holders[key] {
			members = jsonval.Remove(members, jsonval.Keys(name, key))
		}
		r.put(path, members)
	}
}

// isSuspect reports whether a path leads to one of the suspects, in whichever item of a list.
func (s *shrinker) isSuspect(path jsonval.Path) bool {
	return slices.ContainsFunc(s.suspects, func(suspect jsonval.Path) bool {
		return len(suspect) >= len(path) && slices.EqualFunc(suspect[:len(path)], path, func(a, b jsonval.Step) bool {
			return a == b || (a.IsItem() && b.IsItem())
		})
	})
}

func (r reducer) shortenKeys(path jsonval.Path) {
	for _, key := range jsonval.SortedKeys(r.getMap(path)) {
		members := r.getMap(path)
		others := jsonval.Remove(members, jsonval.Keys(key))

		shorten(key, func(shorter string) bool {
			return r.put(path, jsonval.Set(others, jsonval.Keys(shorter), members[key]))
		})
	}
}

func (r reducer) reduceList(path jsonval.Path, length int, reference jsonval.Value) {
	// Later items are dropped first, so the others keep their indexes.
	thin(indexesTo(length), func(indexes []int) bool {
		return r.edit(func(object jsonval.Map) jsonval.Map {
			items, _ := jsonval.Get(object, path).(jsonval.List)
			if indexes[0] >= len(items) {
				return object
			}
			end := min(indexes[0]+len(indexes), len(items))
			return jsonval.Set(object, path, slices.Delete(slices.Clone(items), indexes[0], end))
		})
	})

	items, _ := r.get(path).(jsonval.List)
	if len(items) > maxMembers {
		return
	}

	// Every item that is left is needed, so one that the reference lacks is not removed again.
	for i := range items {
		if like := jsonval.Get(reference, jsonval.Path{}.Item(i)); like != jsonval.Absent {
			r.reduce(path.Item(i), like)
		} else {
			r.reduceParts(path.Item(i), like)
		}
	}
}

func indexesTo(length int) []int {
	indexes := make([]int, length)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
