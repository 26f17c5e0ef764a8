package rules_test

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/internal/rules"
)

type widget struct {
	Spec struct {
		Size  int64 `json:"size"`
		Parts []struct {
			Name string `json:"name"`
		} `json:"parts"`
	} `json:"spec"`
}

func fields(errs field.ErrorList) []string {
	var paths []string
	for _, err := range errs {
		paths = append(paths, err.Field)
	}
	return paths
}

func TestDecode(t *testing.T) {
	for _, test := range []struct {
		name, raw, old string
		size           int64
		want           []string
	}{
		{name: "a whole float is an integer", raw: `{"spec":{"size":10.0}}`, size: 10},
		{name: "the largest integer is exact", raw: `{"spec":{"size":9223372036854775807}}`, size: 1<<63 - 1},
		{name: "a wrong type names its field", raw: `{"spec":{"size":"x"}}`, want: []string{"spec.size"}},
		{
			name: "a wrong type in a list",
			raw:  `{"spec":{"parts":[{"name":1}]}}`, old: `{}`, want: []string{"spec.parts.name"},
		},
		{
			name: "a stored wrong type is ratcheted",
			raw:  `{"spec":{"parts":[{"name":1}],"size":2}}`, old: `{"spec":{"parts":[{"name":1}]}}`, size: 2,
		},
		{name: "not an object", raw: `[]`, want: []string{"object"}},
		{name: "not JSON", raw: `{`, want: []string{"object"}},
		{name: "old object not JSON", raw: `{}`, old: `{`, want: []string{"oldObject"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var object widget
			_, errs := rules.Decode([]byte(test.raw), []byte(test.old), &object)
			if !slices.Equal(fields(errs), test.want) || object.Spec.Size != test.size {
				t.Errorf("got size %d and %v, want size %d and errors at %v",
					object.Spec.Size, errs, test.size, test.want)
			}
		})
	}
}

func TestRatchet(t *testing.T) {
	for _, test := range []struct {
		name, raw, old string
		judged         bool
	}{
		{name: "create", raw: `{}`, judged: true},
		{name: "changed", raw: `{"spec":{"parts":[{}]}}`, old: `{"spec":{"parts":[]}}`, judged: true},
		{name: "absent to empty", raw: `{"spec":{"parts":[]}}`, old: `{}`, judged: true},
		{name: "a sibling changed", raw: `{"spec":{"parts":[],"size":1}}`, old: `{"spec":{"parts":[]}}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			root, _ := rules.Decode([]byte(test.raw), []byte(test.old), new(widget))
			parts := root.Child("spec", "parts")
			errs := parts.Ratchet(field.ErrorList{field.Required(parts.Path(), "")})
			if judged := slices.Equal(fields(errs), []string{"spec.parts"}); judged != test.judged {
				t.Errorf("got %v, want judged = %t", errs, test.judged)
			}
		})
	}
}

func TestName(t *testing.T) {
	for _, test := range []struct {
		name, metadata, old string
		want                []string
	}{
		{name: "63 characters", metadata: `"name":"` + strings.Repeat("a", 63) + `"`},
		{name: "64 characters", metadata: `"name":"` + strings.Repeat("a", 64) + `"`, want: []string{"metadata.name"}},
		{name: "a prefix may end in a hyphen", metadata: `"name":"a-1","generateName":"a-"`},
		{
			name: "both bad", metadata: `"name":"1a","generateName":"a.b"`,
			want: []string{"metadata.name", "metadata.generateName"},
		},
		{name: "an update is not judged", metadata: `"name":"a.b"`, old: `{}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			root, _ := rules.Decode([]byte(`{"metadata":{`+test.metadata+`}}`), []byte(test.old), new(widget))
			if errs := rules.Name(root); !slices.Equal(fields(errs), test.want) {
				t.Errorf("got %v, want errors at %v", errs, test.want)
			}
		})
	}
}
