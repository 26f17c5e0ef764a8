package casefile

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

func putAnswer(written *yaml.Node, request spec.Request, outcome spec.Outcome) {
	put(written, "expect", node(string(outcome.Verdict)))
	if causes := expectedErrors(outcome); len(causes) > 0 {
		put(written, "errors", node(causes))
	}
	if outcome.Verdict == spec.Accepted && request.Object != nil && outcome.Stored != nil {
		if added := stored(request, outcome); len(added) > 0 {
			put(written, "stored", node(added))
		}
	}
	if len(outcome.Warnings) > 0 {
		var warnings []any
		for _, warning := range slices.Sorted(slices.Values(outcome.Warnings)) {
			warnings = append(warnings, framing.ReplaceAllString(warning, ""))
		}
		put(written, "warnings", node(warnings))
	}
}

// framing is what the server puts before a rule's own words. It varies by version and by mechanism.
var framing = regexp.MustCompile(`^(?:Invalid value: (?:(?:"(?:[^"\\]|\\.)*"|-?[\d.]+|true|false|null): )?|` +
	`Validation failed for ValidatingAdmissionPolicy '[^']*' with binding '[^']*': )`)

func expectedErrors(outcome spec.Outcome) (expected []any) {
	if outcome.Verdict != spec.Rejected {
		return nil
	}
	var causes []spec.Cause
	for _, cause := range outcome.Errors {
		if cause.Message = cmp.Or(framing.ReplaceAllString(cause.Message, ""), cause.Message); !cause.Crashed {
			causes = append(causes, spec.Cause{Field: cause.Field, Message: cause.Message})
		}
	}
	slices.SortFunc(causes, func(a, b spec.Cause) int { return cmp.Compare(a.String(), b.String()) })
	for _, cause := range slices.Compact(causes) {
		fields := map[string]any{"field": cause.Field, "message": cause.Message}
		if maps.DeleteFunc(fields, func(_ string, value any) bool { return value == "" }); len(fields) > 0 {
			expected = append(expected, fields)
		}
	}
	return expected
}

// stored returns what defaulting and mutation changed.
func stored(request spec.Request, outcome spec.Outcome) map[string]any {
	changed, _ := jsonval.MergePatchBetween(jsonval.Object(request.Object), jsonval.Object(outcome.Stored))
	metadata, _ := changed["metadata"].(map[string]any)
	maps.DeleteFunc(metadata, func(key string, _ any) bool { return key != "labels" && key != "annotations" && key != "finalizers" })
	if len(metadata) == 0 {
		delete(changed, "metadata")
	}
	return changed
}
