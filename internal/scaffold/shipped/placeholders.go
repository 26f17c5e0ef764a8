package shipped

import (
	"encoding/base64"
	"fmt"
	"regexp"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
)

// variable is one that envsubst fills in at installation: ${NAME}, ${NAME:=default} or ${NAME:-default}.
var variable = regexp.MustCompile(`\$\{(\w+)(:?[=-]([^{}]*))?\}`)

// fillPlaceholders does what a project's install script would, where a server would refuse an object as it is.
// CRDs and policies stay as they are written, as the candidate has them.
func (r *rendering) fillPlaceholders() {
	var guessed []string

	for i, object := range r.objects {
		if IsCRD(object) || IsPolicy(object) {
			continue
		}

		written := jsonval.ValueOf(object.JSON)
		filled := withStrings("", written, func(key, text string) string {
			filled, guesses := fill(object, key, text)
			guessed = append(guessed, guesses...)
			return filled
		})
		if !jsonval.Equal(filled, written) {
			r.objects[i] = withValue(object, filled)
		}
	}

	if guessed != nil {
		r.guesses = append(r.guesses, fmt.Sprintf("in %s, %s", r.name, few(lists.Distinct(guessed))))
	}
}

// fill returns the text at one of an object's keys with its placeholders filled in, and any guesses that this took.
func fill(object manifest.Object, key, text string) (filled string, guesses []string) {
	isName := key == "name" || key == "namespace"

	if key == "caBundle" || (object.Kind == "Secret" && !isName && variable.MatchString(text)) {
		if _, err := base64.StdEncoding.DecodeString(text); err != nil {
			return "", nil
		}
	}
	if !isName && !IsRegistration(object) {
		return text, nil // it may be a script, or a flag, which is read with its Deployment
	}

	filled = variable.ReplaceAllStringFunc(text, func(use string) string {
		match := variable.FindStringSubmatch(use)
		if name, hasDefault := match[1], match[2] != ""; !hasDefault {
			guesses = append(guesses, use+" is "+slug(name))
			return slug(name)
		}
		return match[3]
	})
	return filled, guesses
}

// withStrings returns a value, which is itself at key, with each string as edit makes it.
func withStrings(key string, value jsonval.Value, edit func(key, text string) string) jsonval.Value {
	switch value := value.(type) {
	case string:
		return edit(key, value)
	case jsonval.List:
		return lists.Map(value, func(item jsonval.Value) jsonval.Value { return withStrings(key, item, edit) })
	case jsonval.Map:
		edited := jsonval.Map{}
		for key, member := range value {
			edited[key] = withStrings(key, member, edit)
		}
		return edited
	}
	return value
}
