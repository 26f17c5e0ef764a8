package probe

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

const quotedString = `"(?:[^"\\]|\\.)*"`

var (
	// echoed is the value that a field error repeats, and the path that a schema error does.
	echoed = regexp.MustCompile(`^((?:Invalid|Duplicate|Unsupported) value: )` +
		`(?:` + quotedString + `|[\w.+-]+|(?:[\w.*]+)?[\[{].*?[\]}](?:\(nil\))?)(?:: |$)` +
		`(?:.* in body )?`)
	// varying is what may differ between two messages of one rule: a quoted string, an index or a number.
	varying = regexp.MustCompile(quotedString + `|\b\[[^\]]*\]|[+-]?\d[\d.]*(?:e[+-]?\d+)?`)
	// wordOrVarying takes a word whole, so that the digit in IPv4 is no number.
	wordOrVarying = regexp.MustCompile(`\b[A-Za-z]\w*|` + varying.String())
	// listed is a list within a sentence. One that is a whole message, or follows a colon, may hold errors.
	listed = regexp.MustCompile(`[^:] \[[^\[\]]*\]`)
)

// Message returns a cause's message without the value that the server repeats in it:
// "is too hot" for "Invalid value: 1301: is too hot".
func Message(cause spec.Cause) string {
	message := strings.TrimPrefix(echoed.ReplaceAllString(cause.Message, "$1"), "Invalid value: ")
	if message == "" {
		return cause.Message
	}
	return message
}

// Templates returns what a message may be with the request's own values taken out.
// Two messages come from one rule if they share any template.
//
// There are several, since a value can be one of the message's own words. With the
// value "a", "the wool a has a space" may be "the wool has a space" or "the wool a has space".
// The last template lacks every value.
func (p Probe) Templates(message string) []string { return p.templates(message, varying) }

// ExactTemplates is as [Probe.Templates], but keeps the digits within words, which may tell two rules apart.
func (p Probe) ExactTemplates(message string) []string { return p.templates(message, wordOrVarying) }

func (p Probe) templates(message string, parts *regexp.Regexp) []string {
	const maxVariants = 8

	templates, bare := []string{p.template(message, parts)}, message
	for _, value := range p.valuesIn(message) {
		for _, at := range lists.First(Occurrences(message, value), maxVariants) {
			templates = append(templates, p.template(message[:at]+message[at+len(value):], parts))
		}
		for _, at := range slices.Backward(Occurrences(bare, value)) {
			bare = bare[:at] + bare[at+len(value):]
		}
	}

	if bare == message {
		return []string{templates[0], templates[0]} // it has none of the values
	}
	return append(lists.Distinct(lists.First(templates, maxVariants)), p.template(bare, parts))
}

func (p Probe) template(message string, parts *regexp.Regexp) string {
	if message == "" {
		return ""
	}
	message = strings.Join(wording.Steady(message), " ")

	message = parts.ReplaceAllStringFunc(message, func(part string) string {
		if unicode.IsLetter(rune(part[0])) {
			return part
		}
		if name := strings.Trim(part, `"`); name != part && p.Kind.HasField(name) {
			return part // it says which field the rule is about
		}
		return ""
	})

	// The keys of a Go map come in any order.
	message = listed.ReplaceAllStringFunc(message, func(part string) string {
		before, list, _ := strings.Cut(part, " [")
		items := strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(" ,]", r) })
		return before + " " + strings.Join(lists.Distinct(slices.Sorted(slices.Values(items))), " ")
	})

	return strings.Join(strings.Fields(message), " ")
}

// valuesIn returns the request's strings and map keys that are in message, the longest first.
func (p Probe) valuesIn(message string) []string {
	if message == "" {
		return nil // each of the many differences in a stored object has none
	}

	var values []string
	for _, object := range slices.Concat([]jsonval.Map{p.Object, p.Old}, p.Given) {
		jsonval.Walk(object, func(key string, value jsonval.Value) {
			written, _ := value.(string)
			for _, word := range []string{key, written} {
				// The name of a field is part of what a rule says, and so stays.
				if word != "" && strings.Contains(message, word) && (word == written || !p.Kind.HasField(word)) {
					values = append(values, word)
				}
			}
		})
	}

	slices.SortStableFunc(values, func(a, b string) int { return len(b) - len(a) })
	return lists.Distinct(values)
}

// Echoes returns the request's strings, map keys and numbers that stand in a message as whole words.
func (p Probe) Echoes(message string) []string {
	values := p.valuesIn(message)
	for _, object := range []jsonval.Map{p.Object, p.Old} {
		jsonval.Walk(object, func(_ string, value jsonval.Value) {
			if number, isNumber := value.(json.Number); isNumber {
				values = append(values, number.String())
			}
		})
	}

	return lists.Filter(lists.Distinct(values), func(value string) bool { return Occurrences(message, value) != nil })
}

// Occurrences returns where value, which is not empty, stands in message as a whole word.
func Occurrences(message, value string) []int {
	inWord := func(at int) bool { return at >= 0 && at < len(message) && text.IsAlphanumeric(rune(message[at])) }

	var found []int
	for end := 0; ; {
		offset := strings.Index(message[end:], value)
		if offset < 0 {
			return found
		}

		start := end + offset
		end = start + len(value)
		if !inWord(start-1) && !inWord(end) {
			found = append(found, start)
		}
	}
}
