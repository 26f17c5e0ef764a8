package jsonval

import "strings"

// Within reports whether path is pattern or lies beneath it. In pattern, [*]
// stands for any index or key. A map key may be written a.b or a[b] on either side.
func Within(path, pattern string) bool {
	path, pattern = strings.TrimPrefix(path, "."), strings.TrimPrefix(pattern, ".")
	if pattern == "" {
		return true
	}
	head, rest, wild := strings.Cut(pattern, "[*]")
	head = dotted(head)
	// The head may end only between two steps of the path, never inside brackets.
	for i, inside := 0, false; i <= len(path); i++ {
		if (i == len(path) || (!inside && (i == 0 || path[i] == '.' || path[i] == '['))) && dotted(path[:i]) == head {
			return !wild || (i < len(path) && Within(afterStep(path[i:]), rest))
		}
		inside = i < len(path) && (path[i] == '[' || (inside && path[i] != ']'))
	}
	return false
}

// afterStep drops the first index or key of a path.
func afterStep(path string) string {
	if path[0] == '[' {
		_, rest, _ := strings.Cut(path, "]")
		return rest
	}
	return path[1+strings.IndexAny(path[1:]+".", ".["):]
}

var brackets = strings.NewReplacer("[", ".", "]", "")

func dotted(path string) string { return strings.TrimPrefix(brackets.Replace(path), ".") }

// Child returns the path of a key beneath parent.
func Child(parent, key string) string {
	switch {
	case key == "" || strings.ContainsAny(key, ".[] "):
		return parent + "[" + key + "]"
	case parent == "":
		return key
	}
	return parent + "." + key
}

// At reports whether path is pattern itself, as [Within] reads it, and not beneath it.
func At(path, pattern string) bool {
	parent := path[:max(strings.LastIndexAny(path, ".["), 0)]
	return Within(path, pattern) && !Within(parent, pattern)
}
