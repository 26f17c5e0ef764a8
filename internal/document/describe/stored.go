package describe

import (
	"encoding/json"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// storedDiff shows the two sides of a stored difference, a list item to a line.
func storedDiff(baseline string, difference spec.Difference) *document.Diff {
	left, right := itemLines(difference.Baseline), itemLines(difference.Value)

	// By its items, the list ["a"] would look the same as the string "a".
	if isList(difference.Baseline) != isList(difference.Value) {
		left, right = wholeValue(difference.Baseline), wholeValue(difference.Value)
	}
	if len(left) == 1 && len(right) == 1 {
		left[0], right[0] = fromFirstChange(left[0], right[0])
	}

	lines, omitted := Abridge(elideKept(diffLines(left, right)), 2*maxListed)
	return &document.Diff{From: baseline, To: difference.Target, Lines: lines, Omitted: omitted}
}

// diffLines compares in one pass, so that a huge list is cheap: a line is removed
// if the rest of the right side lacks it. The diff is right, if not always the shortest.
func diffLines(left, right []string) []document.DiffLine {
	ahead := map[string]int{}
	for _, line := range right {
		ahead[line]++
	}

	var lines []document.DiffLine
	for len(left)+len(right) > 0 {
		switch {
		case len(left) > 0 && len(right) > 0 && left[0] == right[0]:
			lines = append(lines, document.DiffLine{Change: document.Kept, Text: left[0]})
			ahead[right[0]]--
			left, right = left[1:], right[1:]

		case len(left) > 0 && ahead[left[0]] == 0:
			lines = append(lines, document.DiffLine{Change: document.Removed, Text: left[0]})
			left = left[1:]

		default:
			lines = append(lines, document.DiffLine{Change: document.Added, Text: right[0]})
			ahead[right[0]]--
			right = right[1:]
		}
	}
	return lines
}

// elideKept shows the start of each run of unchanged lines, and an ellipsis for the rest.
func elideKept(lines []document.DiffLine) []document.DiffLine {
	const context = 2

	var shown []document.DiffLine
	keptInARow := 0
	for _, line := range lines {
		keptInARow++
		if line.Change != document.Kept {
			keptInARow = 0
		}

		switch {
		case keptInARow <= context:
			shown = append(shown, line)
		case keptInARow == context+1:
			shown = append(shown, document.DiffLine{Change: document.Kept, Text: "…"})
		}
	}
	return shown
}

func isList(value json.RawMessage) bool { return len(value) > 0 && value[0] == '[' }

func wholeValue(value json.RawMessage) []string {
	if value == nil {
		return []string{"(absent)"}
	}
	return []string{string(jsonval.Canonical(value))}
}

// itemLines returns the items of a list, or any other value whole.
func itemLines(value json.RawMessage) []string {
	var items []json.RawMessage
	if err := json.Unmarshal(value, &items); err != nil || len(items) == 0 {
		return wholeValue(value)
	}
	return lists.Map(items, func(item json.RawMessage) string { return string(jsonval.Canonical(item)) })
}

// fromFirstChange drops a long common start, or cutting might hide the change.
func fromFirstChange(left, right string) (string, string) {
	const context = 40

	a, b := []rune(left), []rune(right)
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}

	if common < 2*context {
		return left, right
	}
	return "…" + string(a[common-context:]), "…" + string(b[common-context:])
}
