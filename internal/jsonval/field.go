package jsonval

import (
	"strconv"
	"strings"
)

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

// Child returns the field of a key beneath the field parent. A key that would read as several goes in brackets.
func Child(parent, key string) string {
	switch {
	case key == "" || strings.ContainsAny(key, ".[] "):
		return parent + "[" + key + "]"
	case parent == "":
		return key
	}
	return parent + "." + key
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
