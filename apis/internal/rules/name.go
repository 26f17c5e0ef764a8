package rules

import (
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The CRDs and the policies use the same words.
const (
	nameMessage   = "must be 1 to 63 lowercase letters, digits and hyphens, with a letter first and no hyphen last"
	prefixMessage = "must be 1 to 63 lowercase letters, digits and hyphens, with a letter first"
)

var namePrefix = regexp.MustCompile(`^[a-z][-a-z0-9]{0,62}$`)

// Name checks that the object at root is named by a DNS-1035 label. Only a
// create is judged: a name cannot be changed, and a prefix has no later effect.
func Name(root Change) field.ErrorList {
	if !root.IsCreate() {
		return nil
	}

	var errs field.ErrorList
	name := root.Child("metadata", "name")
	if text, _ := name.now.(string); text != "" && len(validation.IsDNS1035Label(text)) > 0 {
		errs = append(errs, field.Invalid(name.path, text, nameMessage))
	}

	prefix := root.Child("metadata", "generateName")
	if text, _ := prefix.now.(string); text != "" && !namePrefix.MatchString(text) {
		errs = append(errs, field.Invalid(prefix.path, text, prefixMessage))
	}

	return errs
}
