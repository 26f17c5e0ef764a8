// Package fieldpath compares paths such as spec.taints[0].key.
package fieldpath

import "strings"

// Within reports whether path is pattern or lies beneath it. In pattern, [*]
// stands for any index or key. A map key may be written a.b or a[b] on either side.
func Within(path, pattern string) bool {
	path, pattern = strings.TrimPrefix(path, "."), strings.TrimPrefix(pattern, ".")
	if pattern == "" {
		return true
	}
	head, rest, wild := strings.Cut(pattern, "[*]")
	if !wild {
		path, pattern = dotted(path), dotted(pattern)
		return path == pattern || strings.HasPrefix(path, pattern+".")
	}
	for i := range len(path) {
		if (path[i] != '[' && path[i] != '.') || dotted(path[:i]) != dotted(head) {
			continue
		}
		end := strings.IndexAny(path[i+1:]+".", ".[")
		if path[i] == '[' {
			end = strings.IndexByte(path[i+1:], ']') + 1
		}
		return Within(path[i+1+end:], rest)
	}
	return head == "" && strings.HasPrefix(path, "[")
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

// Glob reports whether text matches pattern, in which * stands for any text.
func Glob(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
