package casefile

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// patch returns a merge patch from one object to the other, or a JSON Patch
// where a null must be set, which a merge patch would take for a removal.
func patch(from, to map[string]any) any {
	if merge, exact := mergePatch(from, to); exact {
		return merge
	}
	return jsonPatch("", from, to)
}

func mergePatch(from, to map[string]any) (merge map[string]any, exact bool) {
	merge, exact = map[string]any{}, true
	for key := range from {
		if _, kept := to[key]; !kept {
			merge[key] = nil
		}
	}
	for key, value := range to {
		old, had := from[key]
		if had && reflect.DeepEqual(old, value) {
			continue
		}
		merge[key], exact = value, exact && value != nil
		if fields, isMap := value.(map[string]any); isMap {
			oldFields, _ := old.(map[string]any)
			inner, innerExact := mergePatch(oldFields, fields)
			merge[key], exact = inner, exact && innerExact
		}
	}
	return merge, exact
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func jsonPatch(path string, from, to map[string]any) (operations []any) {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		if _, kept := to[key]; !kept {
			operations = append(operations, map[string]any{"op": "remove", "path": path + "/" + pointerEscapes.Replace(key)})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(to)) {
		old, had := from[key]
		oldFields, wasMap := old.(map[string]any)
		fields, isMap := to[key].(map[string]any)
		_, blankBefore := oldFields[""]
		_, blankAfter := fields[""]
		switch at := path + "/" + pointerEscapes.Replace(key); {
		case had && reflect.DeepEqual(old, to[key]):
		case wasMap && isMap && !blankBefore && !blankAfter: // the patch library misreads a pointer to an empty key
			operations = append(operations, jsonPatch(at, oldFields, fields)...)
		default:
			operations = append(operations, map[string]any{"op": "add", "path": at, "value": to[key]})
		}
	}
	return operations
}
