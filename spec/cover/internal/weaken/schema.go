package weaken

import (
	"encoding/json"
	"math"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

// Constraint is one thing that a schema asks of its value, such as a maximum or a default.
type Constraint struct {
	// At is where the schema has it written, such as required[1].
	At jsonval.Path
	// Text is the keyword with its value.
	Text string
	// Field is set for a member of required, which is about that field and not the object.
	Field string
	Edits []Edit
}

// Edit is one change to the keywords of a schema.
type Edit struct {
	Description string
	// Apply returns the schema with the change, and leaves its argument as it is.
	Apply func(schema jsonval.Map) jsonval.Map
	// Affects says which values could show the change. Some classes are about Fields.
	Affects ValueClass
	Fields  []string
}

// ValueClass is a set of values that an edit may treat otherwise.
type ValueClass int

// The classes.
const (
	// ValidatedOtherwise are the values of which the schema's validator says something else after the edit.
	ValidatedOtherwise ValueClass = iota
	// AllValues is for a keyword that changes what is pruned.
	AllValues
	// Nulls is for nullable.
	Nulls
	// LackingField are the objects that lack the edit's one field.
	LackingField
	// WithRepeats are the lists of which two items agree in the edit's fields or, with none, are equal.
	WithRepeats
	// Defaulted are the values that are absent, and so get the default.
	Defaulted
)

// OwnKeywords returns a schema as JSON, without its CEL rules and the schemas of the values inside it.
func OwnKeywords(schema *apiextensionsv1.JSONSchemaProps) jsonval.Map {
	own := *schema
	own.Properties, own.Items, own.AdditionalProperties, own.XValidations = nil, nil, nil, nil

	return jsonval.Object(jsonval.Encode(own))
}

// Schema returns the constraints among a schema's own keywords, each with its edits.
func Schema(schema *apiextensionsv1.JSONSchemaProps) []Constraint {
	c := &collector{schema: schema, written: OwnKeywords(schema)}

	c.addRequired()
	c.addEnum()
	c.addBounds()
	c.addListType()

	for _, keyword := range []string{"pattern", "multipleOf", "not"} {
		c.add(keyword, remove(keyword))
	}
	if formatRefusesAnything(schema) {
		c.add("format", remove("format"))
	}

	c.addBranches()
	c.add("nullable", remove("nullable").affecting(Nulls))
	c.addPruning()
	c.add("default", remove("default").affecting(Defaulted))

	return c.constraints
}

// collector gathers the constraints of one schema.
type collector struct {
	schema      *apiextensionsv1.JSONSchemaProps
	written     jsonval.Map
	constraints []Constraint
}

// add adds the constraint of a keyword, if the schema has it.
func (c *collector) add(keyword string, edits ...Edit) {
	value, present := c.written[keyword]
	if !present {
		return
	}

	// A pattern reads best without JSON's escapes. A default keeps its quotes, since it may have any type.
	text, isString := value.(string)
	if !isString || keyword == "default" {
		text = string(jsonval.Encode(value))
	}

	constraint := Constraint{At: jsonval.Keys(keyword), Text: keyword + ": " + text, Edits: edits}
	c.constraints = append(c.constraints, constraint)
}

// remove returns the edit that removes a keyword, and the others that cannot stand without it.
func remove(keyword string, dependent ...string) Edit {
	return Edit{Description: "remove " + keyword, Apply: func(schema jsonval.Map) jsonval.Map {
		for _, other := range dependent {
			schema = jsonval.Remove(schema, jsonval.Keys(other))
		}
		return jsonval.Remove(schema, jsonval.Keys(keyword))
	}}
}

// setTo returns an edit's function that writes a value, or removes it if that is [jsonval.Absent].
func setTo(path jsonval.Path, value jsonval.Value) func(jsonval.Map) jsonval.Map {
	return func(schema jsonval.Map) jsonval.Map { return jsonval.Set(schema, path, value) }
}

// dropEach returns an edit for each named member of a keyword's list, unless there is only one.
func dropEach(keyword string, names []string) []Edit {
	if len(names) < 2 {
		return nil
	}

	edits := make([]Edit, len(names))
	for i, name := range names {
		edits[i] = Edit{
			Description: "drop " + name + " from " + keyword,
			Apply:       setTo(jsonval.Keys(keyword).Item(i), jsonval.Absent),
		}
	}
	return edits
}

func (e Edit) affecting(class ValueClass, fields ...string) Edit {
	e.Affects, e.Fields = class, fields
	return e
}

func (c *collector) addRequired() {
	for i, name := range c.schema.Required {
		at := jsonval.Keys("required").Item(i)
		optional := Edit{Description: "make " + name + " optional", Apply: setTo(at, jsonval.Absent)}

		c.constraints = append(c.constraints, Constraint{
			At: at, Text: "required", Field: name, Edits: []Edit{optional.affecting(LackingField, name)},
		})
	}
}

func (c *collector) addEnum() {
	quoted := func(member apiextensionsv1.JSON) string { return "`" + string(member.Raw) + "`" }
	members := lists.Map(c.schema.Enum, quoted)

	c.add("enum", append([]Edit{remove("enum")}, dropEach("enum", members)...)...)
}

func (c *collector) addBounds() {
	c.addBound("minimum", "exclusiveMinimum", math.Inf(-1))
	c.addBound("maximum", "exclusiveMaximum", math.Inf(-1))

	for _, measure := range []string{"Length", "Items", "Properties"} {
		if least := "min" + measure; c.written[least] != json.Number("0") { // a size of at least 0 is no bound
			c.addBound(least, "", 0)
		}
		c.addBound("max"+measure, "", 0)
	}
}

// addBound adds a bound that may be moved no lower than floor. exclusive is the keyword, if any, that makes it strict.
func (c *collector) addBound(keyword, exclusive string, floor float64) {
	number, _ := c.written[keyword].(json.Number)
	bound, err := number.Float64()
	if err != nil {
		return // the schema has no such bound
	}

	edits := []Edit{remove(keyword, exclusive)}
	for _, moved := range []float64{bound + 1, bound - 1} {
		// A huge bound has no neighbor among the floats.
		if moved == bound || moved < floor {
			continue
		}

		text := strconv.FormatFloat(moved, 'f', -1, 64)
		edits = append(edits, Edit{
			Description: "move " + keyword + " to " + text,
			Apply:       setTo(jsonval.Keys(keyword), json.Number(text)),
		})
	}
	if c.written[exclusive] != nil {
		edits = append(edits, remove(exclusive))
	}

	c.add(keyword, edits...)
}

func (c *collector) addListType() {
	const listType, mapKeys = "x-kubernetes-list-type", "x-kubernetes-list-map-keys"
	if c.schema.XListType == nil || *c.schema.XListType == "atomic" {
		return
	}

	keys := c.schema.XListMapKeys
	names := lists.Map(keys, func(key string) string { return "`" + key + "`" })

	edits := []Edit{remove(listType, mapKeys).affecting(WithRepeats, keys...)}
	for i, drop := range dropEach(mapKeys, names) {
		edits = append(edits, drop.affecting(WithRepeats, without(keys, i)...))
	}
	c.add(listType, edits...)
}

// formatRefusesAnything reports whether a schema's format refuses a value that its type and bounds allow.
func formatRefusesAnything(schema *apiextensionsv1.JSONSchemaProps) bool {
	mayExceed := func(limit float64) bool {
		return schema.Minimum == nil || schema.Maximum == nil || *schema.Minimum < -limit-1 || *schema.Maximum > limit
	}

	switch {
	case schema.Type == "integer" && schema.Format == "int32":
		return mayExceed(math.MaxInt32)
	case schema.Type == "number" && schema.Format == "float":
		return mayExceed(math.MaxFloat32)
	}
	return schema.Type == "string" && schema.Format != "password" && strfmt.Default.ContainsName(schema.Format)
}

func (c *collector) addBranches() {
	add := func(keyword string, branches []apiextensionsv1.JSONSchemaProps) {
		names := make([]string, len(branches))
		for i := range names {
			names[i] = "branch " + strconv.Itoa(i+1)
		}
		c.add(keyword, append([]Edit{remove(keyword)}, dropEach(keyword, names)...)...)
	}

	// In an int-or-string, these two only spell out the type.
	if !c.schema.XIntOrString {
		add("allOf", c.schema.AllOf)
		add("anyOf", c.schema.AnyOf)
	}
	add("oneOf", c.schema.OneOf)
}

// addPruning adds the keywords that keep fields which the schema does not name.
func (c *collector) addPruning() {
	for _, keyword := range []string{"x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource"} {
		edit := remove(keyword).affecting(AllValues)

		// Without such a keyword, only an int-or-string may lack a type.
		if c.schema.Type == "" && !c.schema.XIntOrString {
			removeKeyword, addType := edit.Apply, setTo(jsonval.Keys("type"), "object")
			edit.Apply = func(schema jsonval.Map) jsonval.Map { return addType(removeKeyword(schema)) }
		}

		c.add(keyword, edit)
	}
}
