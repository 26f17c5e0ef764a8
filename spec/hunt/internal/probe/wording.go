package probe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

var (
	// echoed is the value that a field error repeats, and the path that a schema error does.
	echoed  = regexp.MustCompile(`^((?:Invalid|Duplicate|Unsupported) value: )(?:"(?:[^"\\]|\\.)*"|[\w.+-]+|[\[{].*[\]}])(?:: |$)(?:.* in body )?`)
	varying = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\[[^\]]*\]|[+-]?\d[\d.]*(?:e[+-]?\d+)?`)
)

// Words returns a cause's message without the value that the server repeats in it.
func Words(cause spec.Cause) string {
	if words := strings.TrimPrefix(echoed.ReplaceAllString(cause.Message, "$1"), "Invalid value: "); words != "" {
		return words
	}
	return cause.Message
}

// Templates returns what a message may be with the request's own values taken
// out. A value can be one of the message's own words, so there are several: two
// messages come from one rule if they share any. The last has the least left.
func (p Probe) Templates(message string) []string {
	const mostVariants = 8
	template := func(text string) string { return strings.Join(strings.Fields(varying.ReplaceAllString(text, "")), " ") }
	var values []string
	for _, object := range []jsonval.Map{p.Object, p.Old} {
		jsonval.Walk(object, func(key string, value jsonval.Value) {
			text, _ := value.(string)
			for _, each := range []string{key, text} {
				// The name of a field is part of what a rule says.
				if each != "" && strings.Contains(message, each) && (each == text || !p.Kind.HasField(each)) {
					values = append(values, each)
				}
			}
		})
	}
	slices.SortStableFunc(values, func(a, b string) int { return len(b) - len(a) })
	templates, bare := []string{template(message)}, message
	for _, value := range lists.Distinct(values) {
		for _, at := range lists.First(occurrences(message, value), mostVariants) {
			templates = append(templates, template(message[:at]+message[at+len(value):]))
		}
		for _, at := range slices.Backward(occurrences(bare, value)) {
			bare = bare[:at] + bare[at+len(value):]
		}
	}
	return append(lists.Distinct(lists.First(templates, mostVariants)), template(bare))
}

// occurrences returns where value stands in text as a whole word.
func occurrences(text, value string) (found []int) {
	inWord := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at]|0x20 >= 'a' && text[at]|0x20 <= 'z' || text[at] >= '0' && text[at] <= '9')
	}
	for from := 0; ; {
		at := strings.Index(text[from:], value)
		if at < 0 {
			return found
		}
		if at, from = from+at, from+at+len(value); !inWord(at-1) && !inWord(from) {
			found = append(found, at)
		}
	}
}
