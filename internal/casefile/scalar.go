package casefile

import (
	"regexp"
	"strconv"

	"github.com/unhook/unhook/internal/source"
)

var (
	// word is a name, a relative path or a flag: webhook, ./cmd, --port=9443.
	word = regexp.MustCompile(`^(\./|--)?[a-zA-Z][\w./=-]*$`)
	// phrase is prose with no punctuation that YAML could take for its own: at most 10.
	phrase = regexp.MustCompile(`^[A-Za-z/]([\w./ -]*[\w./-])?$`)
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
	return form.MatchString(text) && !source.IsKeyword(text)
}
