// Command genschemas writes the JSON Schemas of suite and case files, from the
// declarations that the loader obeys. Run it in the repository's root:
//
//	go run ./hack/genschemas
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"path/filepath"
	"reflect"

	"github.com/unhook/unhook/internal/atomicfile"
	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/source"
)

const folder = "docs/schemas"

// schemaFile is a schema to publish.
type schemaFile struct {
	name, title string
	root        reflect.Type
}

var (
	suiteSchema = schemaFile{"suite.schema.json", "unhook suite", reflect.TypeFor[format.Suite]()}
	casesSchema = schemaFile{"cases.schema.json", "unhook case file", reflect.TypeFor[format.CaseFile]()}
	schemaFiles = []schemaFile{suiteSchema, casesSchema}
)

func main() {
	for _, file := range schemaFiles {
		content, err := file.generate()
		if err != nil {
			log.Fatal(err)
		}
		if err := atomicfile.Write(filepath.Join(folder, file.name), content); err != nil {
			log.Fatal(err)
		}
	}
}

func (f schemaFile) generate() ([]byte, error) {
	root := describeStruct(f.root)
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", f.title

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")

	err := encoder.Encode(root)
	return out.Bytes(), err
}

// schema is as much of JSON Schema as the formats need.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        types              `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	// Others is false, or a schema.
	Others json.RawMessage `json:"additionalProperties,omitempty"`
}

type types []string

// MarshalJSON writes a single type as a string, which more tools understand.
func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

func describeStruct(t reflect.Type) *schema {
	s := &schema{Type: types{"object"}, Properties: map[string]*schema{}, Others: json.RawMessage("false")}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[format.Shorthand]()) {
		s.Type = types{"string", "object"}
	}

	for _, key := range format.KeysOf(t) {
		property := describe(key.Field.Type, key)
		property.Description = key.Description()
		s.Properties[key.Name] = property

		if key.RequiredInSchema {
			s.Required = append(s.Required, key.Name)
		}
	}

	return s
}

// describe returns the schema of a key's value, or of a part of it, whose type is t.
func describe(t reflect.Type, key format.Key) *schema {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[source.Node]():
		return &schema{Type: key.Types}
	case kind == reflect.Pointer:
		return describe(t.Elem(), key)
	case kind == reflect.Struct:
		return describeStruct(t)
	case kind == reflect.Slice:
		return &schema{Type: types{"array"}, Items: describe(t.Elem(), key)}
	case kind == reflect.Map:
		values, _ := json.Marshal(describe(t.Elem(), format.Key{})) // a schema always marshals
		return &schema{Type: types{"object"}, Others: values}
	case kind == reflect.Bool:
		return &schema{Type: types{"boolean"}}
	case kind == reflect.Int:
		return &schema{Type: types{"integer"}}
	case len(key.Enum) > 0:
		return &schema{Type: types{"string"}, Enum: key.Enum}
	}

	return &schema{Type: types{"string", "number", "boolean"}} // the loader takes any scalar as text
}
