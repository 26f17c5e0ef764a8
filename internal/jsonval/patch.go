package jsonval

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// MaxCopySize bounds the bytes that the copy operations of one patch may add.
const MaxCopySize = 8 << 20

// Merge applies a JSON merge patch. Unlike the patch library's, it keeps the
// nulls inside a list, as RFC 7386 asks and cases need.
func Merge(object, patch []byte) (json.RawMessage, error) {
	base, err := Decode(object)
	if err != nil {
		return nil, err
	}
	change, err := Decode(patch)
	if err != nil {
		return nil, err
	}

	return Encode(merge(base, change)), nil
}

// merge changes base, which Merge has just decoded.
func merge(base, patch Value) Value {
	changes, ok := patch.(Map)
	if !ok {
		return patch
	}

	object, ok := base.(Map)
	if !ok {
		object = Map{}
	}
	for key, change := range changes {
		if change == nil {
			delete(object, key)
		} else {
			object[key] = merge(object[key], change)
		}
	}
	return object
}

// Patch applies a JSON Patch.
func Patch(object, patch []byte) (json.RawMessage, error) {
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return nil, err
	}

	if err := checkPointers(operations); err != nil {
		return nil, err
	}

	options := jsonpatch.NewApplyOptions()
	options.AccumulatedCopySizeLimit = MaxCopySize
	options.EscapeHTML = false

	patched, err := operations.ApplyWithOptions(object, options)
	if _, tooLarge := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err); tooLarge {
		return nil, fmt.Errorf("its copies add more than the limit of %d MiB; copy less", MaxCopySize>>20)
	}
	return patched, err
}

// checkPointers refuses a path with no leading slash. The patch library would drop
// its first step, and so take spec/size for /size.
func checkPointers(operations jsonpatch.Patch) error {
	for _, operation := range operations {
		path, _ := operation.Path() // DecodePatch has seen to those that the operation needs
		from, _ := operation.From()

		pointers := []string{path}
		if kind := operation.Kind(); kind == "copy" || kind == "move" {
			pointers = append(pointers, from)
		}

		for _, pointer := range pointers {
			if pointer != "" && !strings.HasPrefix(pointer, "/") {
				return fmt.Errorf("%q is no JSON Pointer, which has a slash before each step; write %q",
					pointer, likelyPointer(pointer))
			}
		}
	}
	return nil
}

// likelyPointer returns /spec/sizes/0 for spec/sizes/0, and for spec.sizes[0].
func likelyPointer(path string) string {
	if !strings.Contains(path, "/") {
		path = strings.NewReplacer(".", "/", "[", "/", "]", "").Replace(path)
	}
	return "/" + strings.TrimLeft(path, "$#/")
}

// PatchBetween returns a patch that turns one object into the other. It is a merge patch, which is a Map, unless
// a null must be set. A merge patch would take that for a removal, so it is then a JSON Patch, which is a List.
func PatchBetween(from, to Map) Value {
	if patch, exact := MergePatchBetween(from, to); exact {
		return patch
	}
	return operationsBetween(nil, from, to)
}

// MergePatchBetween returns the merge patch from one object to the other.
// It is not exact if it holds a null that is meant as a value.
func MergePatchBetween(from, to Map) (patch Map, exact bool) {
	patch, exact = Map{}, true

	for _, key := range SortedKeys(from, to) {
		before, after := member(from, key), member(to, key)
		fields, isMap := after.(Map)

		switch {
		case Equal(before, after):
		case after == Absent:
			patch[key] = nil
		case isMap:
			oldFields, _ := before.(Map)
			inner, innerExact := MergePatchBetween(oldFields, fields)
			patch[key], exact = inner, exact && innerExact
		default:
			patch[key], exact = after, exact && after != nil
		}
	}

	return patch, exact
}

// operationsBetween returns a JSON Patch. A library's would do, but that it rounds 64-bit integers.
func operationsBetween(path Path, from, to Map) List {
	var operations List
	for _, key := range SortedKeys(from) {
		if member(to, key) == Absent {
			operations = append(operations, Map{"op": "remove", "path": path.Key(key).Pointer()})
		}
	}

	for _, key := range SortedKeys(to) {
		before, after := member(from, key), to[key]

		switch {
		case Equal(before, after):
		case canPointInto(before) && canPointInto(after):
			operations = append(operations, operationsBetween(path.Key(key), before.(Map), after.(Map))...)
		default:
			operations = append(operations, Map{"op": "add", "path": path.Key(key).Pointer(), "value": after})
		}
	}

	return operations
}

// canPointInto reports whether value is a map with no empty key, a pointer to which the patch library misreads.
func canPointInto(value Value) bool {
	_, isMap := value.(Map)
	return isMap && member(value, "") == Absent
}
