package shape

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// newRoot returns the root of a kind, with the metadata that a request may set.
func newRoot() *Node {
	root := &Node{names: map[string]bool{}}
	metadata := root.field("metadata", Object)
	metadata.Required = true
	metadata.field("name", String).Required = true
	metadata.field("labels", Map).item(String)
	metadata.field("annotations", Map).item(String)
	metadata.field("finalizers", List).item(String).Good = jsonval.List{"example.com/hold", "example.com/other"}
	return root
}

func schemaType(schema *apiextensionsv1.JSONSchemaProps) Type {
	switch {
	case schema.XIntOrString:
		return IntOrString
	case schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil:
		return Map
	case schema.Items != nil && schema.Items.Schema != nil:
		return List
	}
	return map[string]Type{"string": String, "integer": Integer, "number": Number, "boolean": Boolean}[schema.Type]
}

// merge adds what one target's schema says, and collects its rules.
func (n *Node) merge(schema *apiextensionsv1.JSONSchemaProps, rules *[]rule) {
	n.Limits = append(n.Limits, limitOf(schema))
	if schema.Default != nil {
		value, _ := jsonval.Decode(schema.Default.Raw) // it was decoded once already
		n.Defaults = append(n.Defaults, value)
	}
	n.Clues.Words = append(n.Clues.Words, text.Quoted(schema.Description)...)
	for _, validation := range schema.XValidations {
		*rules = append(*rules, rule{n, validation.Rule})
	}
	for _, branch := range slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf) {
		if n.Ruled = true; branch.Pattern != "" {
			n.Clues.Patterns = append(n.Clues.Patterns, branch.Pattern)
		}
	}
	switch holds := schemaType(schema); {
	case holds != n.Type:
	case holds == List:
		n.item(schemaType(schema.Items.Schema)).merge(schema.Items.Schema, rules)
	case holds == Map:
		n.item(schemaType(schema.AdditionalProperties.Schema)).merge(schema.AdditionalProperties.Schema, rules)
	case holds == Object:
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			if property := schema.Properties[name]; n.Parent != nil || !isHead(name) {
				field := n.field(name, schemaType(&property))
				field.Required = field.Required || (slices.Contains(schema.Required, name) && property.Default == nil)
				field.merge(&property, rules)
			}
		}
	}
}

// schemasDiffer reports whether the targets, of which there are so many, ask or default otherwise.
func (n *Node) schemasDiffer(targets int) bool {
	spelled := func(limit Limit) string {
		encoded, _ := json.Marshal(limit) // it holds only what came from JSON, and a pattern
		return string(encoded)
	}
	return len(n.Limits)%targets != 0 || len(n.Defaults)%targets != 0 ||
		slices.ContainsFunc(n.Limits, func(limit Limit) bool { return spelled(limit) != spelled(n.Limits[0]) }) ||
		slices.ContainsFunc(n.Defaults, func(value jsonval.Value) bool { return !jsonval.Equal(value, n.Defaults[0]) })
}

func isHead(name string) bool { return name == "apiVersion" || name == "kind" }

func limitOf(schema *apiextensionsv1.JSONSchemaProps) Limit {
	limit := Limit{Format: schema.Format, Min: schema.Minimum, Max: schema.Maximum, Shortest: schema.MinLength, Longest: schema.MaxLength}
	switch schemaType(schema) {
	case List:
		limit.Shortest, limit.Longest = schema.MinItems, schema.MaxItems
	case Map:
		limit.Shortest, limit.Longest = schema.MinProperties, schema.MaxProperties
	}
	if schema.Pattern != "" {
		limit.Pattern, _ = regexp.Compile(schema.Pattern) // the engine refuses a bad one
	}
	for _, member := range schema.Enum {
		value, _ := jsonval.Decode(member.Raw) // it was decoded once already
		if holds, known := typeOf(value); known && holds >= String {
			limit.Enum = append(limit.Enum, value)
		}
	}
	return limit
}

func typeOf(value jsonval.Value) (holds Type, known bool) {
	switch value := value.(type) {
	case jsonval.Map:
		return Object, true
	case jsonval.List:
		if len(value) > 0 {
			_, known = typeOf(value[0])
		}
		return List, known
	case string:
		return String, true
	case bool:
		return Boolean, true
	case json.Number:
		if _, err := value.Int64(); err == nil {
			return Integer, true
		}
		return Number, true
	}
	return Object, false
}

// infer adds the fields that a valid object has and no schema names.
func (n *Node) infer(value jsonval.Value) {
	switch value := value.(type) {
	case jsonval.Map:
		for _, key := range jsonval.SortedKeys(value) {
			holds, known := typeOf(value[key])
			switch {
			case n.Type == Map:
				n.Item.infer(value[key])
			case n.Type == Object && known && (n.Parent != nil || (!isHead(key) && key != "metadata")):
				n.field(key, holds).infer(value[key])
			}
		}
	case jsonval.List:
		for _, item := range value {
			if holds, known := typeOf(item); known && n.Type == List {
				n.item(holds).infer(item)
			}
		}
	}
}

// written says how the types with a JSON form of their own are written.
var written = map[reflect.Type]struct {
	holds  Type
	format string
}{
	reflect.TypeFor[resource.Quantity]():  {IntOrString, "quantity"},
	reflect.TypeFor[intstr.IntOrString](): {IntOrString, "percent"},
	reflect.TypeFor[metav1.Time]():        {String, "date-time"},
	reflect.TypeFor[metav1.MicroTime]():   {String, "date-time"},
	reflect.TypeFor[metav1.Duration]():    {String, "duration"},
	reflect.TypeFor[[]byte]():             {String, "byte"},
}

// reflectOn adds the fields of a built-in kind, which has a Go type and no CRD.
func (n *Node) reflectOn(goType reflect.Type) {
	if form, special := written[goType]; special {
		n.Limits = []Limit{{Format: form.format}}
		return
	}
	switch goType.Kind() {
	case reflect.Pointer:
		n.reflectOn(goType.Elem())
	case reflect.Slice, reflect.Map:
		n.item(reflectedType(goType.Elem())).reflectOn(goType.Elem())
	case reflect.Struct:
		for field := range goType.Fields() {
			switch name, options, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "" && field.Anonymous:
				n.reflectOn(field.Type)
			case name == "" || name == "-" || name == "managedFields" || (n.Parent == nil && (isHead(name) || name == "metadata")):
			default:
				child := n.field(name, reflectedType(field.Type))
				child.Required = options == ""
				child.reflectOn(field.Type)
			}
		}
	}
}

func reflectedType(goType reflect.Type) Type {
	if form, special := written[goType]; special {
		return form.holds
	}
	if goType.Kind() == reflect.Pointer {
		return reflectedType(goType.Elem())
	}
	return map[reflect.Kind]Type{
		reflect.Map: Map, reflect.Slice: List, reflect.String: String, reflect.Bool: Boolean,
		reflect.Int32: Integer, reflect.Int64: Integer, reflect.Float64: Number,
	}[goType.Kind()]
}
