package jsonval

import "strings"

// Within reports whether field is pattern or lies beneath it. In pattern, [*]
// stands for any index or key. A map key may be written a.b or a[b] on either side.
func Within(field, pattern string) bool {
	field, pattern = strings.TrimPrefix(field, "."), strings.TrimPrefix(pattern, ".")
	if pattern == "" {
		return true
	}

	head, tail, hasWildcard := strings.Cut(pattern, "[*]")
	rest, found := cutSteps(field, head)
	if !found || !hasWildcard {
		return found
	}

	return rest != "" && Within(afterStep(rest), tail)
}

// At reports whether field is pattern itself, as [Within] reads it, and not beneath it.
func At(field, pattern string) bool {
	parent := field[:max(strings.LastIndexAny(field, ".["), 0)]
	return Within(field, pattern) && !Within(parent, pattern)
}

// cutSteps returns what follows head in field. It cuts only between two steps,
// and never inside brackets: a.x is no start of a[x.y/z], nor of a.xy.
func cutSteps(field, head string) (rest string, found bool) {
	head = dotted(head)

	inBrackets := false
	for i := range len(field) {
		startsStep := !inBrackets && (i == 0 || field[i] == '.' || field[i] == '[')
		if startsStep && dotted(field[:i]) == head {
			return field[i:], true
		}
		inBrackets = field[i] == '[' || (inBrackets && field[i] != ']')
	}

	return "", dotted(field) == head
}

// afterStep drops the first index or key of a field.
func afterStep(field string) string {
	if field[0] == '[' {
		_, rest, _ := strings.Cut(field, "]")
		return rest
	}
	return field[1+endOfName(field[1:]):]
}

var brackets = strings.NewReplacer("[", ".", "]", "")

// dotted returns a.b for a[b], so that the two spellings compare equal.
func dotted(field string) string { return strings.TrimPrefix(brackets.Replace(field), ".") }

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
