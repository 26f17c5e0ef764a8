// Command genschemas writes the JSON Schemas of suite and case files, from the
// tags that the loader obeys. Run it in the repository's root:
//
//	go run ./hack/genschemas
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/unhook/unhook/internal/atomicfile"
	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/source"
)

const folder = "docs/schemas"

var files = map[string]struct {
	title string
	root  reflect.Type
}{
	"suite.schema.json": {"unhook suite", reflect.TypeFor[format.Suite]()},
	"cases.schema.json": {"unhook case file", reflect.TypeFor[format.CaseFile]()},
}

func main() {
	for name := range files {
		content, err := generate(name)
		if err == nil {
			err = atomicfile.Write(filepath.Join(folder, name), content)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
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

func generate(name string) ([]byte, error) {
	root := describe(files[name].root, "")
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", files[name].title
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(root)
	return out.Bytes(), err
}

func describe(t reflect.Type, tag reflect.StructTag) *schema {
	list := func(key string) []string { return strings.Fields(strings.ReplaceAll(tag.Get(key), ",", " ")) }
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[source.Node]():
		return &schema{Type: list("type")}
	case kind == reflect.Pointer:
		return describe(t.Elem(), tag)
	case kind == reflect.Struct:
		return describeStruct(t)
	case kind == reflect.Slice:
		return &schema{Type: types{"array"}, Items: describe(t.Elem(), tag)}
	case kind == reflect.Map:
		values, _ := json.Marshal(describe(t.Elem(), "")) // a schema always marshals
		return &schema{Type: types{"object"}, Others: values}
	case kind == reflect.Bool:
		return &schema{Type: types{"boolean"}}
	case kind == reflect.Int:
		return &schema{Type: types{"integer"}}
	case tag.Get("enum") != "":
		return &schema{Type: types{"string"}, Enum: list("enum")}
	}
	return &schema{Type: types{"string", "number", "boolean"}} // the loader takes any scalar as text
}

func describeStruct(t reflect.Type) *schema {
	s := &schema{Type: types{"object"}, Properties: map[string]*schema{}, Others: json.RawMessage("false")}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[source.Shorthand]()) {
		s.Type = types{"string", "object"}
	}
	for field := range t.Fields() {
		key := field.Tag.Get("key")
		if key == "" {
			continue
		}
		s.Properties[key] = describe(field.Type, field.Tag)
		s.Properties[key].Description = field.Tag.Get("doc")
		// The schema tag marks a key whose absence the loader words itself.
		if field.Tag.Get("required") != "" || field.Tag.Get("schema") == "required" {
			s.Required = append(s.Required, key)
		}
	}
	return s
}
