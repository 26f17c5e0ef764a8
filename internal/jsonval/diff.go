package jsonval

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Side is one of the two objects.
type Side int

// The sides.
const (
	Neither Side = iota
	Left
	Right
)

// Change is one place at which the objects differ.
type Change struct {
	Path string
	// Left and Right are the values there, or nil where there is none.
	Left, Right json.RawMessage
	// Added is the side that only adds to the other. A side that lacks something
	// which was sent has lost it, and then Added is Neither.
	Added Side
}

// Diff returns every difference between two objects, both made from sent.
func Diff(left, right, sent []byte) []Change {
	return between("", decode(left), decode(right), decode(sent))
}

func between(path string, left, right, sent any) []Change {
	if equal(left, right) {
		return nil
	}
	var changes []Change
	leftMap, leftIsMap := left.(map[string]any)
	rightMap, rightIsMap := right.(map[string]any)
	if (leftIsMap || isAbsent(left)) && (rightIsMap || isAbsent(right)) && len(leftMap)+len(rightMap) > 0 {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(leftMap)), maps.Keys(rightMap))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			changes = append(changes, between(Child(path, key), member(left, key), member(right, key), member(sent, key))...)
		}
		return changes
	}
	leftList, leftIsList := left.([]any)
	rightList, rightIsList := right.([]any)
	sentList, _ := sent.([]any)
	change := Change{Path: path, Left: encode(left), Right: encode(right)}
	switch unsent := isAbsent(sent) || sent == nil; {
	case isAbsent(right) && unsent:
		change.Added = Left
	case isAbsent(left) && unsent:
		change.Added = Right
	case !leftIsList || !rightIsList:
	case len(leftList) == len(rightList):
		for i := range leftList {
			var sentItem any = absent{}
			if i < len(sentList) {
				sentItem = sentList[i]
			}
			changes = append(changes, between(fmt.Sprintf("%s[%d]", path, i), leftList[i], rightList[i], sentItem)...)
		}
		return changes
	case onlyAdds(leftList, rightList, sentList):
		change.Added = Left
	case onlyAdds(rightList, leftList, sentList):
		change.Added = Right
	}
	return []Change{change}
}

// onlyAdds reports whether long is short with items put in, and short has lost nothing.
func onlyAdds(long, short, sent []any) bool {
	next := 0
	for _, item := range long {
		if next < len(short) && equal(item, short[next]) {
			next++
			continue
		}
		// What was sent may since have been given defaults.
		wasSent := slices.ContainsFunc(sent, func(was any) bool { return len(lacking("", was, item)) == 0 })
		if wasSent && !slices.ContainsFunc(short, func(kept any) bool { return equal(kept, item) }) {
			return false
		}
	}
	return next == len(short) && len(short) >= len(sent)
}

// Lacking returns where got lacks the fields of want, which is the left side. A
// null in want must be absent. Lists must be as long, and match item by item.
func Lacking(want, got []byte) []Change { return lacking("", decode(want), decode(got)) }

func lacking(path string, want, got any) []Change {
	var changes []Change
	wantMap, wantIsMap := want.(map[string]any)
	_, gotIsMap := got.(map[string]any)
	wantList, wantIsList := want.([]any)
	gotList, gotIsList := got.([]any)
	switch {
	case wantIsMap && (gotIsMap || (isAbsent(got) && len(wantMap) > 0)):
		for _, key := range slices.Sorted(maps.Keys(wantMap)) {
			changes = append(changes, lacking(Child(path, key), wantMap[key], member(got, key))...)
		}
	case wantIsList && gotIsList && len(wantList) == len(gotList):
		for i := range wantList {
			changes = append(changes, lacking(fmt.Sprintf("%s[%d]", path, i), wantList[i], gotList[i])...)
		}
	case want == nil && got != nil && !isAbsent(got):
		changes = []Change{{Path: path, Right: encode(got)}}
	case want != nil && !equal(want, got):
		changes = []Change{{Path: path, Left: encode(want), Right: encode(got)}}
	}
	return changes
}

func equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	case json.Number:
		b, ok := b.(json.Number)
		return ok && sameNumber(a, b)
	}
	return a == b
}

// sameNumber takes 10.0 for 10, and tells apart integers that round to one float.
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

func member(object any, key string) any {
	fields, _ := object.(map[string]any)
	if value, ok := fields[key]; ok {
		return value
	}
	return absent{}
}

func isAbsent(value any) bool {
	_, is := value.(absent)
	return is
}

func decode(raw []byte) any {
	value, err := Decode(raw)
	if err != nil {
		return absent{}
	}
	return value
}

func encode(value any) json.RawMessage {
	if isAbsent(value) {
		return nil
	}
	return Encode(value)
}
