package weaken_test

import (
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/cover/internal/weaken"
)

func TestSchema(t *testing.T) {
	for name, test := range map[string]struct {
		schema string
		// want has each edit, and the schema that it leaves, without quotes.
		want []string
	}{
		"the schemas inside are not its own": {schema: "{items: {maximum: 1}, properties: {a: {maximum: 1}}}"},
		"each required field": {
			"{required: [a, b]}", []string{"make a optional {required:[b]}", "make b optional {required:[a]}"},
		},
		"an enum keeps its only member": {"{enum: [1]}", []string{"remove enum {}"}},
		"an exclusive bound": {"{minimum: 0, exclusiveMinimum: true}", []string{
			"remove minimum {}",
			"move minimum to 1 {exclusiveMinimum:true,minimum:1}",
			"move minimum to -1 {exclusiveMinimum:true,minimum:-1}",
			"remove exclusiveMinimum {minimum:0}",
		}},
		"a huge bound cannot move": {"{maximum: 1e30}", []string{"remove maximum {}"}},
		"no size is negative": {
			"{maxItems: 0}", []string{"remove maxItems {}", "move maxItems to 1 {maxItems:1}"},
		},
		"a least size of 0 is no rule": {schema: "{minLength: 0}"},

		"a format that the bounds imply": {"{type: integer, format: int32, minimum: 1e30, maximum: -1e30}", []string{
			"remove minimum {format:int32,maximum:-1e+30,type:integer}",
			"remove maximum {format:int32,minimum:1e+30,type:integer}",
		}},
		"a format that bounds a number": {"{type: integer, format: int32}", []string{"remove format {type:integer}"}},
		"a format that no server knows": {schema: "{type: string, format: glaze}"},

		"each branch": {"{oneOf: [{title: a}, {title: b}]}", []string{
			"remove oneOf {}",
			"drop branch 1 from oneOf {oneOf:[{title:b}]}",
			"drop branch 2 from oneOf {oneOf:[{title:a}]}",
		}},
		"the branches of an int-or-string": {
			schema: "{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}",
		},
		"a list's keys": {"{x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a, b]}", []string{
			"remove x-kubernetes-list-type {}",
			"drop `a` from x-kubernetes-list-map-keys {x-kubernetes-list-map-keys:[b],x-kubernetes-list-type:map}",
			"drop `b` from x-kubernetes-list-map-keys {x-kubernetes-list-map-keys:[a],x-kubernetes-list-type:map}",
		}},
		"an atomic list is no rule": {schema: "{x-kubernetes-list-type: atomic}"},
		"a schema that prunes needs a type": {
			"{x-kubernetes-preserve-unknown-fields: true}",
			[]string{"remove x-kubernetes-preserve-unknown-fields {type:object}"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			schema := &apiextensionsv1.JSONSchemaProps{}
			if err := yaml.UnmarshalStrict([]byte(test.schema), schema); err != nil {
				t.Fatal(err)
			}
			written := weaken.OwnKeywords(schema)

			var got []string
			for _, constraint := range weaken.Schema(schema) {
				for _, edit := range constraint.Edits {
					edited := string(jsonval.Encode(edit.Apply(written)))
					got = append(got, edit.Description+" "+strings.ReplaceAll(edited, `"`, ""))
				}
			}

			if !slices.Equal(got, test.want) {
				t.Errorf("got:\n%s", strings.Join(got, "\n"))
			}
		})
	}
}
