package scan

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A rejection that says words which its error lacks could never be matched.
func TestOpeningsAreThoseOfPackageField(t *testing.T) {
	path := field.NewPath("spec")

	for constructor, made := range map[string]*field.Error{
		"Invalid":           field.Invalid(path, 1, ""),
		"TypeInvalid":       field.TypeInvalid(path, 1, ""),
		"Required":          field.Required(path, ""),
		"Duplicate":         field.Duplicate(path, 1),
		"NotSupported":      field.NotSupported(path, "a", []string{"b"}),
		"NotFound":          field.NotFound(path, 1),
		"Forbidden":         field.Forbidden(path, ""),
		"InternalError":     field.InternalError(path, errors.New("")),
		"TooLong":           field.TooLong(path, "", 1),
		"TooLongCharacters": field.TooLongCharacters(path, "", 1),
		"TooShort":          field.TooShort(path, "", 1),
		"TooMany":           field.TooMany(path, 2, 1),
		"TooFew":            field.TooFew(path, 0, 1),
	} {
		if opening := openings[constructor]; opening == "" || !strings.HasPrefix(made.ErrorBody(), opening) {
			t.Errorf("field.%s says %q, which does not start with %q", constructor, made.ErrorBody(), opening)
		}
	}
}
