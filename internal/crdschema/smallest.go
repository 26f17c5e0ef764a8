package crdschema

import (
	"math"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/unhook/unhook/internal/jsonval"
)

// SmallestObject makes up an object with a spec and only the required fields, in the storage
// version if that is served. It returns nil if no version with a schema is served.
//
// The object is a guess: it ignores CEL rules, and meets only common patterns.
func SmallestObject(crd *apiextensionsv1.CustomResourceDefinition) jsonval.Map {
	var chosen *Node
	for _, root := range Roots(crd) {
		if root.Version.Served && (chosen == nil || root.Version.Storage) {
			chosen = root
		}
	}
	if chosen == nil {
		return nil
	}

	object := chosen.smallestMap()
	if spec := chosen.Property("spec"); spec != nil {
		object["spec"] = spec.smallest()
	}

	object["apiVersion"] = crd.Spec.Group + "/" + chosen.Version.Name
	object["kind"] = crd.Spec.Names.Kind
	object["metadata"] = jsonval.Map{"name": sampleWord}
	return object
}

const (
	sampleWord = "example"
	// maxSampleSize keeps a huge minLength or minItems from filling the memory.
	maxSampleSize = 1000
)

func (n *Node) smallest() jsonval.Value {
	schema := n.Schema
	switch {
	case schema.Default != nil:
		return decoded(schema.Default.Raw)
	case len(schema.Enum) > 0:
		return decoded(schema.Enum[0].Raw)
	case schema.Type == "string":
		return smallestText(schema)
	case schema.Type == "boolean":
		return false
	case schema.Type == "array" && n.Items != nil:
		return slices.Repeat(jsonval.List{n.Items.smallest()}, nearestSize(1, schema.MinItems, schema.MaxItems))
	case schema.Type == "integer" || schema.Type == "number" || schema.XIntOrString:
		return decoded(jsonval.Encode(smallestNumber(schema)))
	}
	return n.smallestMap()
}

func decoded(raw []byte) jsonval.Value {
	value, _ := jsonval.Decode(raw) // only a null fails, which the CRD's type holds as no bytes
	return value
}

func (n *Node) smallestMap() jsonval.Map {
	fields := jsonval.Map{}
	for _, name := range n.Schema.Required {
		fields[name] = jsonval.Map{}
		if property := n.Property(name); property != nil {
			fields[name] = property.smallest()
		}
	}
	return fields
}

// smallestNumber returns 1, or the nearest number within the bounds.
func smallestNumber(schema *apiextensionsv1.JSONSchemaProps) float64 {
	number := 1.0
	if schema.Minimum != nil && *schema.Minimum >= number {
		number = math.Ceil(*schema.Minimum)
		if schema.ExclusiveMinimum {
			number++
		}
	}

	if schema.Maximum != nil {
		number = min(number, *schema.Maximum)
	}
	return number
}

// nearestSize returns the size nearest to want within the bounds, either of which may be nil.
func nearestSize(want int, least, most *int64) int {
	size := int64(want)
	if least != nil {
		size = max(size, *least)
	}
	if most != nil {
		size = min(size, *most)
	}
	return int(max(0, min(size, maxSampleSize)))
}

var textOfFormat = map[string]string{
	"date-time": "2020-01-01T00:00:00Z", "date": "2020-01-01", "duration": "1h", "byte": "AA==",
	"uri": "https://example.com", "email": "user@example.com", "ipv4": "192.0.2.1", "cidr": "192.0.2.0/24",
}

// commonTexts are tried in turn against a pattern.
var commonTexts = []string{
	"1", "1h", "1Gi", "Example", "example.com", "user@example.com", "https://example.com", "/example",
	"1.0.0", "v1.0.0",
}

func smallestText(schema *apiextensionsv1.JSONSchemaProps) string {
	if text, known := textOfFormat[schema.Format]; known {
		return text
	}

	size := nearestSize(len(sampleWord), schema.MinLength, schema.MaxLength)
	text := (sampleWord + strings.Repeat("x", size))[:size]

	pattern, err := regexp.Compile(schema.Pattern)
	if err != nil || pattern.MatchString(text) {
		return text
	}
	if i := slices.IndexFunc(commonTexts, pattern.MatchString); i >= 0 {
		return commonTexts[i]
	}
	return text
}
