package triage

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
)

const (
	// maxMembers is the most that are reduced one by one. A larger map is cut by halves.
	maxMembers = 24
	// longList is the length from which a list is cut by halves first.
	longList = 7
)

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

// put tries a value at path, and reports whether the symptom survived it.
func (r reducer) put(path jsonval.Path, value jsonval.Value) bool {
	p := r.best.Probe
	switch r.edits {
	case newObject:
		p.Object = jsonval.Set(p.Object, path, value)
	case oldObject:
		p.Old = jsonval.Set(p.Old, path, value)
	case bothObjects:
		p = p.SetInBoth(path, value)
	}
	return r.try(p)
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
		r.reduceMap(path, value, reference)
	case jsonval.List:
		r.reduceList(path, value, reference)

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

func (r reducer) reduceMap(path jsonval.Path, members jsonval.Map, reference jsonval.Value) {
	if len(members) > maxMembers {
		keys := jsonval.SortedKeys(members)
		bisect(0, int64(len(keys)), func(n int64) bool { return r.put(path, pick(members, keys[:n])) })
	}

	members = r.getMap(path)
	if len(members) > maxMembers {
		return
	}

	wanted, _ := reference.(jsonval.Map)
	for _, key := range jsonval.SortedKeys(members, wanted) {
		r.reduce(path.Key(key), jsonval.Get(reference, jsonval.Keys(key)))
	}

	// The keys of the whole object are Kubernetes' own.
	if len(path) > 0 {
		r.dropSharedKeys(path)
		r.shortenKeys(path)
	}
}

func pick(members jsonval.Map, keys []string) jsonval.Map {
	picked := jsonval.Map{}
	for _, key := range keys {
		picked[key] = members[key]
	}
	return picked
}

// dropSharedKeys takes a key from sibling maps at once, since a rule may want it in both or neither.
func (r reducer) dropSharedKeys(path jsonval.Path) {
	holders := map[string][]string{}
	for name, value := range r.getMap(path) {
		inner, _ := value.(jsonval.Map)
		for key := range inner {
			holders[key] = append(holders[key], name)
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

func (r reducer) shortenKeys(path jsonval.Path) {
	for _, key := range jsonval.SortedKeys(r.getMap(path)) {
		members := r.getMap(path)
		others := jsonval.Remove(members, jsonval.Keys(key))

		shorten(key, func(shorter string) bool {
			return r.put(path, jsonval.Set(others, jsonval.Keys(shorter), members[key]))
		})
	}
}

func (r reducer) reduceList(path jsonval.Path, whole jsonval.List, reference jsonval.Value) {
	items := whole
	keep := func(fewer jsonval.List) bool {
		kept := r.put(path, fewer)
		if kept {
			items = fewer
		}
		return kept
	}

	if len(whole) >= longList {
		bisect(0, int64(len(whole)), func(n int64) bool { return keep(whole[:n]) })
	}
	if len(items) > maxMembers {
		return
	}

	for i := range slices.Backward(items) {
		keep(without(items, i))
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

var hugeNumber = regexp.MustCompile(`\d{7,}`)

// shorten takes a huge number out of a string, and the middle out of a long one. A short near miss
// reads best as it is. holds tries a string, and the last one for which it is true stays.
func shorten(s string, holds func(string) bool) {
	const readable, shortest = 48, 4

	if small := hugeNumber.ReplaceAllString(s, "1"); small != s {
		kept := holds(small)
		if kept {
			s = small
		}
	}

	runes := []rune(s)
	if len(runes) <= readable {
		return
	}

	cutTo := func(length int64) bool {
		head, tail := runes[:(length+1)/2], runes[int64(len(runes))-length/2:]
		return holds(string(head) + string(tail))
	}
	if cutTo(shortest) {
		return
	}

	// A run of one character can matter only by its length, so its exact bound is sought.
	isOneCharacter := strings.Count(s, s[:1]) == len(s)
	if !isOneCharacter && cutTo(readable/2) {
		return
	}
	bisect(shortest, int64(len(runes)), cutTo)
}

// approach seeks the number nearest to goal that holds, as start does. The last one that holds is the result.
func approach(goal, start int64, holds func(int64) bool) {
	// Between numbers of one sign, no distance overflows.
	if (goal < 0) != (start < 0) {
		goal = 0
		if holds(0) {
			return
		}
	}

	away := int64(1)
	if start < goal {
		away = -1
	}
	if start == goal || !holds(start-away) {
		return // start is at a bound already
	}

	// Most bounds are small, so growing steps from the goal find them sooner than halving from a huge start.
	for step := int64(1); step > 0 && step < (start-goal)*away; step *= 4 {
		if holds(goal + away*step) {
			start = goal + away*step
			break
		}
	}
	bisect(goal, start, holds)
}

// bisect closes in from good, which holds, toward bad, which is taken not to.
func bisect(bad, good int64, holds func(int64) bool) {
	for {
		middle := bad + (good-bad)/2
		switch {
		case middle == bad || middle == good:
			return
		case holds(middle):
			good = middle
		default:
			bad = middle
		}
	}
}
