package crdschema_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
)

func crdOf(t *testing.T, versions string) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()

	crd := &apiextensionsv1.CustomResourceDefinition{}
	crd.Spec.Group, crd.Spec.Names.Kind = "example.com", "Shelf"
	if err := yaml.UnmarshalStrict([]byte(versions), &crd.Spec.Versions); err != nil {
		t.Fatal(err)
	}
	return crd
}

const everyRole = `
- name: v0
- name: v1
  schema:
    openAPIV3Schema:
      required: [tags]
      properties:
        tags:
          additionalProperties: {anyOf: [{format: ipv4}, {format: ipv6}]}
        books:
          items:
            properties: {title: {not: {enum: [""]}}}
`

func TestWalkVisitsEverySchemaInOrder(t *testing.T) {
	var got []string
	crdschema.Walk(crdOf(t, everyRole), func(n *crdschema.Node) {
		place := strings.TrimPrefix(n.Pointer().String(), "spec.versions[1].schema.")
		got = append(got, fmt.Sprint(n.Version.Name, " ", n, " ", n.Steps(), " ", place))
	})

	want := []string{
		"v1 . [] openAPIV3Schema",
		"v1 books [books] openAPIV3Schema.properties.books",
		"v1 books[*] [books *] openAPIV3Schema.properties.books.items",
		"v1 books[*].title [books * title] openAPIV3Schema.properties.books.items.properties.title",
		"v1 books[*].title [books * title] openAPIV3Schema.properties.books.items.properties.title.not",
		"v1 tags [tags] openAPIV3Schema.properties.tags",
		"v1 tags[*] [tags *] openAPIV3Schema.properties.tags.additionalProperties",
		"v1 tags[*] [tags *] openAPIV3Schema.properties.tags.additionalProperties.anyOf[0]",
		"v1 tags[*] [tags *] openAPIV3Schema.properties.tags.additionalProperties.anyOf[1]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

func TestTree(t *testing.T) {
	root := crdschema.Roots(crdOf(t, everyRole))[0]

	paths := lists.Map(root.All(), (*crdschema.Node).Path)
	if want := []string{"", "books", "books[*]", "books[*].title", "tags", "tags[*]"}; !slices.Equal(paths, want) {
		t.Errorf("without branches, got %q", paths)
	}

	required := lists.Filter(root.All(), (*crdschema.Node).Required)
	if len(required) != 1 || required[0] != root.Property("tags") {
		t.Errorf("required: %v", required)
	}
}

func TestEditReachesEverySchema(t *testing.T) {
	crd := crdOf(t, everyRole)

	crdschema.Edit(crd, func(n *crdschema.Node) { n.Schema.Title = n.Pointer().String() })

	crdschema.Walk(crd, func(n *crdschema.Node) {
		if want := n.Pointer().String(); n.Schema.Title != want {
			t.Errorf("the change to %s is lost", want)
		}
	})
}

func TestSmallestObject(t *testing.T) {
	for schema, want := range map[string]string{
		`{type: object, properties: {a: {type: string}}}`:                   `{}`,
		`{type: object, required: [a, b], properties: {a: {type: string}}}`: `{"a":"example","b":{}}`,
		`{type: integer, default: 9007199254740993}`:                        `9007199254740993`,
		`{type: string, enum: [b, a]}`:                                      `"b"`,
		`{type: string, format: date}`:                                      `"2020-01-01"`,
		`{type: string, maxLength: 2}`:                                      `"ex"`,
		`{type: string, minLength: 9}`:                                      `"examplexx"`,
		`{type: string, pattern: '^\d+Gi$'}`:                                `"1Gi"`,
		`{type: string, pattern: '('}`:                                      `"example"`,
		`{type: integer, minimum: 5, exclusiveMinimum: true}`:               `6`,
		`{type: number, maximum: 0.5}`:                                      `0.5`,
		`{x-kubernetes-int-or-string: true}`:                                `1`,
		`{type: array, minItems: 2, items: {type: boolean}}`:                `[false,false]`,
		`{type: array, maxItems: -1, items: {type: boolean}}`:               `[]`,
	} {
		crd := crdOf(t, "[{name: v1, served: true, schema: {openAPIV3Schema: {properties: {spec: "+schema+"}}}}]")

		if got := jsonval.Encode(crdschema.SmallestObject(crd)["spec"]); string(got) != want {
			t.Errorf("%s: got %s, want %s", schema, got, want)
		}
	}
}

func TestSmallestObjectPrefersTheStorageVersion(t *testing.T) {
	const schema = "schema: {openAPIV3Schema: {}}"
	for name, test := range map[string]struct {
		first, second string
		want          jsonval.Value
	}{
		"it is served":     {"served: true", "served: true, storage: true", "example.com/v2"},
		"it is not served": {"served: true", "storage: true", "example.com/v1"},
		"none is served":   {"served: false", "storage: true", nil},
	} {
		const versions = "[{name: v1, %s, " + schema + "}, {name: v2, %s, " + schema + "}]"
		crd := crdOf(t, fmt.Sprintf(versions, test.first, test.second))

		if got := crdschema.SmallestObject(crd)["apiVersion"]; got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
