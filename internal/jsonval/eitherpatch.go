package jsonval

import (
	"bytes"
	"encoding/json"
)

// IsJSONPatch tells a JSON Patch, which is a list, from a merge patch.
func IsJSONPatch(patch []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(patch), []byte("[")) }

// ApplyPatch applies a patch of either sort.
func ApplyPatch(object, patch []byte) (json.RawMessage, error) {
	if IsJSONPatch(patch) {
		return Patch(object, patch)
	}
	return Merge(object, patch)
}
