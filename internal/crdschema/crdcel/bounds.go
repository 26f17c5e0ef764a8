package crdcel

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/unhook/unhook/internal/crdschema"
)

// The keywords that bound the size of a value.
const (
	maxItems      = "maxItems"
	maxProperties = "maxProperties"
	maxLength     = "maxLength"
)

// sizeKeyword returns the keyword that can bound a schema's values. It is empty if they have no size.
func sizeKeyword(schema *apiextensionsv1.JSONSchemaProps) string {
	switch {
	case schema.Type == "array":
		return maxItems
	case schema.Type == "object" && schema.AdditionalProperties != nil:
		return maxProperties
	case schema.Type == "string" || schema.XIntOrString:
		return maxLength
	}
	return ""
}

// writtenBound returns the value of a schema's size keyword, or nil.
func writtenBound(schema *apiextensionsv1.JSONSchemaProps) *int64 {
	switch sizeKeyword(schema) {
	case maxItems:
		return schema.MaxItems
	case maxProperties:
		return schema.MaxProperties
	case maxLength:
		return schema.MaxLength
	}
	return nil
}

func setBound(schema *apiextensionsv1.JSONSchemaProps, size int64) {
	switch sizeKeyword(schema) {
	case maxItems:
		schema.MaxItems = &size
	case maxProperties:
		schema.MaxProperties = &size
	case maxLength:
		schema.MaxLength = &size
	}
}

// bounds holds sizes to assume, in place of what the schemas say.
type bounds map[*crdschema.Node]int64

// boundEach gives all the nodes one size.
func boundEach(nodes []*crdschema.Node, size int64) bounds {
	assumed := bounds{}
	for _, node := range nodes {
		assumed[node] = size
	}
	return assumed
}

// of returns a node's bound, assumed or written.
func (b bounds) of(node *crdschema.Node) (size int64, bounded bool) {
	if size, assumed := b[node]; assumed {
		return size, true
	}
	if written := writtenBound(node.Schema); written != nil {
		return *written, true
	}
	return 0, false
}

// applyTo returns a node's schema as it would be with the bounds. The CRD stays as it is.
func (b bounds) applyTo(node *crdschema.Node) *apiextensionsv1.JSONSchemaProps {
	if len(b) == 0 {
		return node.Schema
	}

	schema := *node.Schema
	if size, assumed := b[node]; assumed {
		setBound(&schema, size)
	}

	schema.Properties = map[string]apiextensionsv1.JSONSchemaProps{}
	for _, property := range node.Properties {
		schema.Properties[property.Name] = *b.applyTo(property)
	}
	if node.Items != nil {
		schema.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: b.applyTo(node.Items)}
	}
	if node.Values != nil {
		values := b.applyTo(node.Values)
		schema.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: values}
	}
	return &schema
}
