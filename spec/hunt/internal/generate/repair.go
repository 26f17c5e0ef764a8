package generate

import (
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// This file rids a witness of a second reason, behind which the targets may differ on the first.

// repairs take away what may be a second reason: a union whose members disagree, or one of several changes.
func (w *walk) repairs() []step {
	const maxUndone = 6

	var repairs []step
	for _, settled := range []jsonval.Map{settle(w.Kind, w.Object, w.foci[0]), settleAll(w.Kind, w.Object)} {
		s := w.with()
		s.Object = settled
		repairs = append(repairs, s)
	}

	if w.Change.From == nil {
		return repairs
	}
	if undone := undoings(w.Change.From, w.Object, nil); len(undone) > 1 {
		for _, n := range lists.First(undone, maxUndone) {
			repairs = append(repairs, w.with(n))
		}
	}
	return repairs
}

// undoings returns the nudges that each take back one difference between two values at a path.
func undoings(from, to jsonval.Value, path jsonval.Path) []nudge {
	fromMap, wasMap := from.(jsonval.Map)
	toMap, isMap := to.(jsonval.Map)
	fromList, wasList := from.(jsonval.List)
	toList, isList := to.(jsonval.List)

	var nudges []nudge
	switch {
	case wasMap && isMap:
		for _, key := range jsonval.SortedKeys(fromMap, toMap) {
			member := jsonval.Keys(key)
			nudges = append(nudges, undoings(jsonval.Get(from, member), jsonval.Get(to, member), path.Key(key))...)
		}
	case wasList && isList && len(fromList) == len(toList):
		for i := range fromList {
			nudges = append(nudges, undoings(fromList[i], toList[i], path.Item(i))...)
		}
	case !jsonval.Equal(from, to):
		nudges = []nudge{{path: path, value: from}}
	}
	return nudges
}
