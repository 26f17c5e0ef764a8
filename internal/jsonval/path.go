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

// String returns the path as the API server names a field: spec.taints[0].key.
func (p Path) String() string {
	field := ""
	for _, step := range p {
		if step.IsItem() || step.IsAny() {
			field += "[" + step.String() + "]"
		} else {
			field = Child(field, step.Key)
		}
	}
	return field
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the path as a JSON Pointer: /spec/taints/0/key.
func (p Path) Pointer() string {
	var pointer strings.Builder
	for _, step := range p {
		pointer.WriteString("/" + pointerEscapes.Replace(step.String()))
	}
	return pointer.String()
}

// ParsePath reads a field such as spec.taints[0].key, spec.taints[*].key or
// labels[example.com/team]. It also reads the fieldPath of a CRD's rule, such as
// .labels['example.com/team']. Any text gives a path, since a webhook may call a field what it likes.
func ParsePath(field string) Path {
	var path Path
	for {
		field = strings.TrimLeft(field, ".")

		var name string
		switch {
		case field == "":
			return path

		case strings.HasPrefix(field, "['") && strings.Contains(field[len("['"):], "']"):
			name, field, _ = strings.Cut(field[len("['"):], "']")
			path = path.Key(name)

		case field[0] == '[':
			name, field, _ = strings.Cut(field[1:], "]")
			path = path.bracketed(name)

		default:
			end := endOfName(field)
			path, field = path.Key(field[:end]), field[end:]
		}
	}
}

// bracketed adds the step that was written in brackets.
func (p Path) bracketed(name string) Path {
	if name == "*" {
		return p.Any()
	}

	// Only a number as a server prints it is an index: 007 and -1 are keys.
	index, err := strconv.Atoi(name)
	if err == nil && index >= 0 && strconv.Itoa(index) == name {
		return p.Item(index)
	}

	return p.Key(name)
}

// endOfName returns where the next step starts, in a field that starts with a bare name.
func endOfName(field string) int {
	if end := strings.IndexAny(field, ".["); end >= 0 {
		return end
	}
	return len(field)
}

// Matches reports whether field, as a server printed it, names this very path.
//
// The field is not parsed, because servers do not escape keys: the [*] of
// spec.labels[*] must match spec.labels.example.com/team, and spec.labels[a]b] too.
func (p Path) Matches(field string) bool {
	const separators = ".[]"

	field = strings.TrimLeft(field, separators)
	if len(p) == 0 {
		return field == ""
	}

	if !p[0].IsAny() {
		rest, found := strings.CutPrefix(field, p[0].String())
		endsStep := rest == "" || strings.ContainsAny(rest[:1], separators)
		return found && endsStep && p[1:].Matches(rest)
	}

	for end := range len(field) + 1 {
		endsStep := end == len(field) || field[end] == '.' || field[end] == ']'
		if endsStep && p[1:].Matches(field[end:]) {
			return true
		}
	}
	return false
}
