package jsonval

import (
	"encoding/json"
	"slices"
)

// Side is one of the two objects that are compared.
type Side int

// The sides.
const (
	Neither Side = iota
	Left
	Right
)

// Change is one place at which two objects differ.
type Change struct {
	// Path is the place, as a field.
	Path string
	// Left and Right are the values there, or nil where there is none.
	Left, Right json.RawMessage
	// Added is the side that only adds to the other. A side that lacks something
	// which was sent has lost it, and then Added is Neither.
	Added Side
}

func changeAt(path Path, left, right Value) Change {
	return Change{Path: path.String(), Left: Encode(left), Right: Encode(right)}
}

// Diff returns every difference between two objects, both made from sent.
func Diff(left, right, sent []byte) []Change {
	return diff(nil, ValueOf(left), ValueOf(right), ValueOf(sent))
}

func diff(path Path, left, right, sent Value) []Change {
	if Equivalent(left, right) {
		return nil
	}

	leftMap, leftIsMap := left.(Map)
	rightMap, rightIsMap := right.(Map)
	leftList, leftIsList := left.(List)
	rightList, rightIsList := right.(List)

	var changes []Change
	switch {
	// A map that one side lacks is reported leaf by leaf, so that a gap can name one of them.
	case (leftIsMap || left == Absent) && (rightIsMap || right == Absent) && len(leftMap)+len(rightMap) > 0:
		for _, key := range SortedKeys(leftMap, rightMap) {
			changes = append(changes, diff(path.Key(key), member(left, key), member(right, key), member(sent, key))...)
		}

	case leftIsList && rightIsList && len(leftList) == len(rightList):
		for i := range leftList {
			changes = append(changes, diff(path.Item(i), leftList[i], rightList[i], item(sent, i))...)
		}

	default:
		change := changeAt(path, left, right)
		if onlyAdds(left, right, sent) {
			change.Added = Left
		} else if onlyAdds(right, left, sent) {
			change.Added = Right
		}
		changes = append(changes, change)
	}

	return changes
}

// onlyAdds reports whether more is less with something put in, and less has lost nothing that was sent.
func onlyAdds(more, less, sent Value) bool {
	if less == Absent {
		return sent == Absent || sent == nil
	}

	long, longIsList := more.(List)
	short, shortIsList := less.(List)
	sentItems, _ := sent.(List)
	return longIsList && shortIsList && onlyAddsItems(long, short, sentItems)
}

func onlyAddsItems(long, short, sent List) bool {
	next := 0 // the first item of short that is yet to be found in long
	for _, value := range long {
		if next < len(short) && Equivalent(value, short[next]) {
			next++
			continue
		}

		// An item that was sent may since have been given defaults.
		wasSent := slices.ContainsFunc(sent, func(was Value) bool { return Has(value, was) })
		isKept := slices.ContainsFunc(short, func(kept Value) bool { return Equivalent(kept, value) })
		if wasSent && !isKept {
			return false
		}
	}

	return next == len(short) && len(short) >= len(sent)
}

// Lacking returns where got lacks the fields of want, which is the left side. A null in
// want asks for null or nothing. Lists must be as long, and match item by item.
func Lacking(want, got []byte) []Change { return lacking(nil, ValueOf(want), ValueOf(got)) }

// Has reports whether got lacks nothing of want, as [Lacking] reads it.
func Has(got, want Value) bool { return len(lacking(nil, want, got)) == 0 }

func lacking(path Path, want, got Value) []Change {
	wantMap, wantIsMap := want.(Map)
	_, gotIsMap := got.(Map)
	wantList, wantIsList := want.(List)
	gotList, gotIsList := got.(List)

	var changes []Change
	switch {
	case wantIsMap && (gotIsMap || (got == Absent && len(wantMap) > 0)):
		for _, key := range SortedKeys(wantMap) {
			changes = append(changes, lacking(path.Key(key), wantMap[key], member(got, key))...)
		}

	case wantIsList && gotIsList && len(wantList) == len(gotList):
		for i := range wantList {
			changes = append(changes, lacking(path.Item(i), wantList[i], gotList[i])...)
		}

	case want == nil && got != nil && got != Absent:
		changes = append(changes, changeAt(path, Absent, got))

	case want != nil && !Equivalent(want, got):
		changes = append(changes, changeAt(path, want, got))
	}

	return changes
}
