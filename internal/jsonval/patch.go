package jsonval

import (
	"encoding/json"
	"errors"
	"fmt"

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

func merge(base, patch any) any {
	changes, ok := patch.(map[string]any)
	if !ok {
		return patch
	}
	object, ok := base.(map[string]any)
	if !ok {
		object = map[string]any{}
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
	options := jsonpatch.NewApplyOptions()
	options.AccumulatedCopySizeLimit = MaxCopySize
	options.EscapeHTML = false
	patched, err := operations.ApplyWithOptions(object, options)
	if _, tooLarge := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err); tooLarge {
		return nil, fmt.Errorf("its copies add more than the limit of %d MiB; copy less", MaxCopySize>>20)
	}
	return patched, err
}
