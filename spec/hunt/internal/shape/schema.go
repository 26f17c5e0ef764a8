package shape

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// crdRule is a CEL expression of a CRD, and the node that it calls self.
type crdRule struct {
	self       *Node
	expression string
	message    string
}

// merge adds what one target's schema says of the node and those beneath it, and returns the schema's rules.
func (n *Node) merge(from *crdschema.Node) []crdRule {
	n.mergeKeywords(from)

	var rules []crdRule
	for _, validation := range from.Rules() {
		rules = append(rules, crdRule{n, validation.Rule, validation.Message})
	}

	// Where the targets give a node different types, the first one's type stands.
	switch holds := schemaType(from); {
	case holds != n.Type:
	case holds == List:
		rules = append(rules, n.addItem(schemaType(from.Items)).merge(from.Items)...)
	case holds == Map:
		rules = append(rules, n.addItem(schemaType(from.Values)).merge(from.Values)...)
	case holds == Object:
		rules = append(rules, n.mergeFields(from)...)
	}

	return rules
}

func (n *Node) mergeKeywords(from *crdschema.Node) {
	schema := from.Schema

	n.Limits = append(n.Limits, limitOf(from))
	n.merges = append(n.merges, fmt.Sprint(
		ptr.Deref(schema.XListType, "atomic"), schema.XListMapKeys, ptr.Deref(schema.XMapType, "granular")))
	if schema.Default != nil {
		n.Defaults = append(n.Defaults, decoded(*schema.Default))
	}
	n.Clues.Words = append(n.Clues.Words, text.Quoted(schema.Description)...)

	// A branch is a condition on the value, as a rule is, unless it only spells out int-or-string.
	for _, branch := range slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf) {
		n.Ruled = n.Ruled || !schema.XIntOrString || branch.Type == ""
		if branch.Pattern != "" {
			n.Clues.Patterns = append(n.Clues.Patterns, branch.Pattern)
		}
	}
}

func (n *Node) mergeFields(from *crdschema.Node) []crdRule {
	var rules []crdRule
	for _, property := range from.Properties {
		if n.IsRoot() && isTypeMeta(property.Name) {
			continue
		}

		field := n.addField(property.Name, schemaType(property))
		if property.Required() && property.Schema.Default == nil {
			field.Required = true
		}
		rules = append(rules, field.merge(property)...)
	}
	return rules
}

// isTypeMeta reports whether a top-level field names the kind, and so is never varied.
func isTypeMeta(name string) bool { return name == "apiVersion" || name == "kind" }

// IsContent reports whether a top-level field is the kind's own, as spec and data are, and not one of every object.
func IsContent(name string) bool { return !isTypeMeta(name) && name != "metadata" }

var scalarTypes = map[string]Type{"string": String, "integer": Integer, "number": Number, "boolean": Boolean}

func schemaType(of *crdschema.Node) Type {
	switch {
	case of.Schema.XIntOrString:
		return IntOrString
	case of.Values != nil:
		return Map
	case of.Items != nil:
		return List
	}

	if holds, isScalar := scalarTypes[of.Schema.Type]; isScalar {
		return holds
	}
	return Object
}

func limitOf(of *crdschema.Node) Limit {
	schema := of.Schema
	limit := Limit{Format: schema.Format, Min: schema.Minimum, Max: schema.Maximum}

	switch schemaType(of) {
	case List:
		limit.Shortest, limit.Longest = schema.MinItems, schema.MaxItems
	case Map:
		limit.Shortest, limit.Longest = schema.MinProperties, schema.MaxProperties
	default:
		limit.Shortest, limit.Longest = schema.MinLength, schema.MaxLength
	}

	if schema.Pattern != "" {
		limit.Pattern, _ = regexp.Compile(schema.Pattern) // the engine refuses a bad one
	}
	for _, member := range schema.Enum {
		if value := decoded(member); isScalar(value) {
			limit.Enum = append(limit.Enum, value)
		}
	}

	return limit
}

func decoded(written apiextensionsv1.JSON) jsonval.Value {
	value, _ := jsonval.Decode(written.Raw) // it was decoded once already
	return value
}

// schemasDiffer reports whether the kind's schemas, of which there are count, differ in the node's limits or default.
func (n *Node) schemasDiffer(count int) bool {
	someLackIt := len(n.Limits)%count != 0 || len(n.Defaults)%count != 0

	return someLackIt ||
		slices.ContainsFunc(n.Limits, func(limit Limit) bool { return !limit.equal(n.Limits[0]) }) ||
		slices.ContainsFunc(n.Defaults, func(value jsonval.Value) bool { return !jsonval.Equal(value, n.Defaults[0]) })
}

func (l Limit) equal(other Limit) bool {
	// A limit holds only what came from JSON, and a pattern, so it always encodes.
	a, _ := json.Marshal(l)
	b, _ := json.Marshal(other)
	return bytes.Equal(a, b)
}
