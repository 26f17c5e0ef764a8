package report

import (
	"encoding/json"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// storedDiff shows the two sides of a stored difference, a list item to a line.
func (v view) storedDiff(difference spec.Difference) []string {
	left, right := valueLines(difference.Baseline), valueLines(difference.Value)
	if isList(difference.Baseline) != isList(difference.Value) {
		left, right = wholeValue(difference.Baseline), wholeValue(difference.Value)
	}
	if len(left) == 1 && len(right) == 1 {
		left[0], right[0] = fromFirstChange(left[0], right[0])
	}
	ahead := map[string]int{}
	for _, line := range right {
		ahead[line]++
	}
	var lines []string
	for same := 0; len(left)+len(right) > 0; {
		switch {
		case len(left) > 0 && len(right) > 0 && left[0] == right[0]:
			if same++; same <= 2 {
				lines = append(lines, "  "+short(left[0]))
			} else if same == 3 {
				lines = append(lines, "  …")
			}
			ahead[right[0]]--
			left, right = left[1:], right[1:]
		case len(left) > 0 && ahead[left[0]] == 0:
			lines, left, same = append(lines, v.paint(inRed, "- "+short(left[0]))), left[1:], 0
		default:
			ahead[right[0]]--
			lines, right, same = append(lines, v.paint(inGreen, "+ "+short(right[0]))), right[1:], 0
		}
	}
	legend := v.paint(inRed, "--- "+short(v.baseline())) + "  " + v.paint(inGreen, "+++ "+short(difference.Target))
	return append([]string{legend}, firstOf(lines, 2*maxListed)...)
}

func isList(value json.RawMessage) bool { return len(value) > 0 && value[0] == '[' }

func wholeValue(value json.RawMessage) []string {
	if value == nil {
		return []string{"(absent)"}
	}
	return []string{string(jsonval.Canonical(value))}
}

func valueLines(value json.RawMessage) []string {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil || len(items) == 0 {
		return wholeValue(value)
	}
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = string(jsonval.Canonical(item))
	}
	return lines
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
