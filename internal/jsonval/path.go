package jsonval

import (
	"slices"
	"strconv"
	"strings"
)

// Path leads from a value to a value inside it. Its methods never change it, so paths may share a parent.
type Path []Step

// Step is the item of a list at Index or, if Index is negative, the member of a map at Key.
type Step struct {
	Key   string
	Index int
}

// The values of Index for a step that is not an item.
const (
	keyStep = -1
	anyStep = -2
)

// IsItem reports whether the step is an index into a list.
func (s Step) IsItem() bool { return s.Index >= 0 }

// IsAny reports whether the step is [*], which stands for any index or key.
func (s Step) IsAny() bool { return s.Index == anyStep }

// String returns the key, the index in decimal, or "*".
func (s Step) String() string {
	if s.IsItem() {
		return strconv.Itoa(s.Index)
	}
	return s.Key
}

// Keys returns the path through maps alone.
func Keys(keys ...string) Path { return Path(nil).Key(keys...) }

// Key returns the path of a member, or with several keys that of a member's member.
func (p Path) Key(keys ...string) Path {
	path := slices.Clip(p)
	for _, key := range keys {
		path = append(path, Step{Key: key, Index: keyStep})
	}
	return path
}

// Item returns the path of a list's item.
func (p Path) Item(index int) Path { return append(slices.Clip(p), Step{Index: index}) }

// Any returns the path of every item or member, as in spec.taints[*]. Such a
// path is for matching and printing: it leads to no one value.
func (p Path) Any() Path { return append(slices.Clip(p), Step{Key: "*", Index: anyStep}) }

// Join returns the path that follows p and then rest.
func (p Path) Join(rest Path) Path { return slices.Concat(p, rest) }

// Under reports whether the path starts with key.
func (p Path) Under(key string) bool { return len(p) > 0 && p[0].Key == key }

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the path as a JSON Pointer: /spec/taints/0/key.
func (p Path) Pointer() string {
	var pointer strings.Builder
	for _, step := range p {
		pointer.WriteString("/" + pointerEscapes.Replace(step.String()))
	}
	return pointer.String()
}
