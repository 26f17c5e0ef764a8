package scaffold

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
)

// smallestObject makes up an object with a spec and only the required fields, in
// the storage version if that is served. It reports whether any version is.
func smallestObject(crd *apiextensionsv1.CustomResourceDefinition) (object manifest.Object, served bool) {
	for _, version := range crd.Spec.Versions {
		if !version.Served || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil || (served && !version.Storage) {
			continue
		}
		schema := *version.Schema.OpenAPIV3Schema
		if _, has := schema.Properties["spec"]; has {
			schema.Required = append(slices.Clone(schema.Required), "spec")
		}
		fields := smallestMap(schema)
		fields["apiVersion"], fields["kind"], fields["metadata"] = crd.Spec.Group+"/"+version.Name, crd.Spec.Names.Kind, map[string]any{"name": "example"}
		raw := jsonval.Encode(fields)
		object, served = manifest.Object{Head: jsonval.HeadOf(raw), JSON: raw}, true
	}
	return object, served
}

func smallestMap(schema apiextensionsv1.JSONSchemaProps) map[string]any {
	fields := map[string]any{}
	for _, name := range schema.Required {
		fields[name] = smallest(schema.Properties[name])
	}
	return fields
}

func smallest(schema apiextensionsv1.JSONSchemaProps) any {
	switch {
	case schema.Default != nil:
		return schema.Default
	case len(schema.Enum) > 0:
		return schema.Enum[0]
	case schema.Type == "string":
		return smallestText(schema)
	case schema.Type == "boolean":
		return false
	case schema.Type == "array" && schema.Items != nil && schema.Items.Schema != nil:
		return slices.Repeat([]any{smallest(*schema.Items.Schema)}, bounded(1, schema.MinItems, schema.MaxItems))
	case schema.Type == "integer" || schema.Type == "number" || schema.XIntOrString:
		number := 1.0
		if schema.Minimum != nil && *schema.Minimum >= number {
			if number = math.Ceil(*schema.Minimum); schema.ExclusiveMinimum {
				number++
			}
		}
		return min(number, *cmp.Or(schema.Maximum, &number))
	}
	return smallestMap(schema)
}

// bounded returns the size nearest to want, within reason.
func bounded(want int, least, most *int64) int {
	size := max(int64(want), *cmp.Or(least, new(int64)))
	return int(max(0, min(size, *cmp.Or(most, &size), 1000)))
}

var textOfFormat = map[string]string{
	"date-time": "2020-01-01T00:00:00Z", "date": "2020-01-01", "duration": "1h", "byte": "AA==",
	"uri": "https://example.com", "email": "user@example.com", "ipv4": "192.0.2.1", "cidr": "192.0.2.0/24",
}

func smallestText(schema apiextensionsv1.JSONSchemaProps) string {
	if text, known := textOfFormat[schema.Format]; known {
		return text
	}
	size := bounded(len("example"), schema.MinLength, schema.MaxLength)
	text := ("example" + strings.Repeat("x", size))[:size]
	if pattern, err := regexp.Compile(schema.Pattern); err == nil {
		for _, guess := range []string{text, "1", "1h", "1Gi", "Example", "example.com", "user@example.com", "https://example.com", "/example", "1.0.0", "v1.0.0"} {
			if pattern.MatchString(guess) {
				return guess
			}
		}
	}
	return text
}
