package samples

import (
	"cmp"
	"regexp"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

var (
	// placeholder matches ${NAME}, ${NAME:=default}, $NAME, <your name>, a chart's value and "...".
	// Its group is the default.
	placeholder = regexp.MustCompile(`\$\{[A-Z][A-Z0-9_]*(?::?[-=]([^}]*))?\}|^\$[A-Z][A-Z0-9_]+$` +
		`|<[A-Za-z][\w ./-]*>|\{\{-? *\.Values\b[^}]*\}\}|^(?:\.\.\.|…)$`)

	// unfilled matches a value that is yet to be filled in. A script or a pattern has more around such text.
	unfilled = regexp.MustCompile(`^[\w./:@-]*(?:(?:` + placeholder.String() + `)[\w./:@-]*)+$`)
)

// Filled returns the sample with each placeholder replaced by its default, or else by a word.
func (s Sample) Filled() Sample {
	object, isObject := fill(jsonval.ValueOf(s.JSON)).(jsonval.Map)
	if !isObject {
		return s
	}

	s.JSON, s.Flaw = jsonval.Encode(object), flawOf(s.At.File, object)
	s.Head = jsonval.HeadOf(s.JSON)
	return s
}

func fill(value jsonval.Value) jsonval.Value {
	switch value := value.(type) {
	case jsonval.List:
		return lists.Map(value, fill)
	case jsonval.Map:
		for key, member := range value {
			value[key] = fill(member)
		}
	case string:
		if unfilled.MatchString(value) {
			return placeholder.ReplaceAllStringFunc(value, func(text string) string {
				return cmp.Or(placeholder.ReplaceAllString(text, "$1"), "example")
			})
		}
	}
	return value
}
