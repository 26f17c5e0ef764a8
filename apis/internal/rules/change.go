// Package rules holds what the validation of every kind shares: decoding,
// ratcheting and the rule for object names.
package rules

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Change is one place in an object, as a request has it and as it was stored.
// It compares JSON, so absent and empty differ, as they do for the API server.
type Change struct {
	path     *field.Path
	now, was any
	update   bool
}

// Decode reads raw into object and returns the change at the object's root.
// oldRaw is empty on a create.
//
// A value of the wrong type is an error unless the request leaves it as it was
// stored; its field of object is then left zero.
func Decode[T any](raw, oldRaw []byte, object *T) (Change, field.ErrorList) {
	change := Change{update: len(oldRaw) > 0}
	if err := utiljson.Unmarshal(raw, &change.now); err != nil {
		return change, unreadable("object", "is not JSON", err)
	}
	if change.update {
		if err := utiljson.Unmarshal(oldRaw, &change.was); err != nil {
			return change, unreadable("oldObject", "is not JSON", err)
		}
	}

	// Encoding again spells 10.0 as 10, which the schema takes for an integer.
	canonical, err := json.Marshal(change.now)
	if err == nil {
		err = json.Unmarshal(canonical, object)
	}
	if err != nil {
		return change, change.undecodable(err)
	}

	return change, nil
}

// undecodable reports a decoder's error at its field, unless that is as it was stored.
func (c Change) undecodable(err error) field.ErrorList {
	wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok || wrongType.Field == "" {
		return c.Child("spec").Ratchet(unreadable("object", "cannot be decoded", err))
	}

	message := fmt.Sprintf("must be of type %s, not %s", wrongType.Type, wrongType.Value)
	errs := field.ErrorList{field.TypeInvalid(field.NewPath(wrongType.Field), field.OmitValueType{}, message)}

	return c.nearest(strings.Split(wrongType.Field, ".")).Ratchet(errs)
}

func unreadable(name, problem string, err error) field.ErrorList {
	return field.ErrorList{field.Invalid(field.NewPath(name), field.OmitValueType{}, problem+": "+err.Error())}
}

// nearest follows names for as long as they lead through objects.
func (c Change) nearest(names []string) Change {
	for _, name := range names {
		if _, ok := c.now.(map[string]any); !ok {
			break
		}
		c = c.Child(name)
	}
	return c
}

// Child returns the change at a field beneath c. The field need not exist.
func (c Change) Child(names ...string) Change {
	for _, name := range names {
		c.path, c.now, c.was = c.path.Child(name), member(c.now, name), member(c.was, name)
	}
	return c
}

func member(object any, name string) any {
	fields, _ := object.(map[string]any)
	return fields[name]
}

// Path is where c lies in the object. It is nil at the root.
func (c Change) Path() *field.Path { return c.path }

// IsCreate reports whether the request has no old object.
func (c Change) IsCreate() bool { return !c.update }

// Unchanged reports whether the request is an update that leaves this place as it was.
func (c Change) Unchanged() bool { return c.update && reflect.DeepEqual(c.now, c.was) }

// Ratchet returns errs unless this place is unchanged, so that an object stored
// before a rule existed can still be edited elsewhere. Call it on the place that
// carries the CRD's rule, or on the enclosing list for a rule on list items.
func (c Change) Ratchet(errs field.ErrorList) field.ErrorList {
	if c.Unchanged() {
		return nil
	}
	return errs
}
