package casefile

import (
	"regexp"
	"strconv"
)

var (
	// word is a name, a relative path or a flag: webhook, ./cmd, --port=9443.
	word = regexp.MustCompile(`^(\./|--)?[a-zA-Z][\w./=-]*$`)
	// phrase is prose with no punctuation that YAML could take for its own: at most 10.
	phrase = regexp.MustCompile(`^[A-Za-z/]([\w./ -]*[\w./-])?$`)
	// keyword means something other than text to one version of YAML or another.
	keyword = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

// Scalar returns text as YAML on one line, for a template to put after a key or
// in a list. Anything but a single word is quoted, so that the arguments of a command stand apart.
func Scalar(text string) string {
	if isBare(text, word) {
		return text
	}
	return strconv.Quote(text)
}

// isBare reports whether text has the given form, and reads back as itself without quotes.
func isBare(text string, form *regexp.Regexp) bool {
	return form.MatchString(text) && !keyword.MatchString(text)
}
