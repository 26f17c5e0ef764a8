package format_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/source"
)

func decodeTarget(t *testing.T, text string) (format.Target, error) {
	t.Helper()

	documents, err := source.Parse("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}

	var target format.Target
	err = format.Decode(documents[0], &target)
	return target, err
}

func TestDecodeTakesTextAsItIsWritten(t *testing.T) {
	target, err := decodeTarget(t, "name: 010\nstripCEL: yes\nmanifests: [crds]\nwebhook: {port: 0x10, env: {A: no}}")
	if err != nil {
		t.Fatal(err)
	}

	if target.Name != "010" || target.Webhook.Env["A"] != "no" || target.Manifests[0].Path != "crds" {
		t.Errorf("text was changed: %+v", target)
	}
	if !target.StripCEL || target.Webhook.Port != 16 || target.Webhook.At.Position().Line != 4 {
		t.Errorf("got %+v and %+v", target, target.Webhook)
	}
}

func TestDecodeReportsEachMistakeOnce(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a missing key", "{}", `f:1: "name" is missing; add it: What reports and gaps call this target.`},
		{"a misspelt key is not missing", "anme: a", `f:1: unknown key "anme"; did you mean "name"?`},
		{"no value", "name:", "f:1: name has no value; give it one, or remove it"},
		{"a list for text", "name: [a]", "f:1: name must be a single value; put it in quotes if it is text"},
		{"text for a list", "name: a\nmanifests: b", "f:2: manifests must be a list, such as [a, b]"},
		{
			"a list for an item", "name: a\nmanifests: [[]]",
			"f:2: an item of manifests must be a map with keys among: command",
		},
		{"a list for a map", "name: a\nwebhook: {env: []}", "f:2: env must be a map, such as {key: value}"},
		{"a quoted boolean", "name: a\nstripCEL: 'true'", "f:2: stripCEL must be true or false, with no quotes"},
		{"a fraction", "name: a\nwebhook: {port: 1.5}", "f:2: port must be a whole number, with no quotes"},
	} {
		if _, err := decodeTarget(t, test.text); err == nil || err.Error() != test.want {
			t.Errorf("%s: got %v, want %s", test.name, err, test.want)
		}
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	var check func(declared reflect.Type)
	check = func(declared reflect.Type) {
		for declared.Kind() == reflect.Slice || declared.Kind() == reflect.Pointer {
			declared = declared.Elem()
		}
		if declared.Kind() != reflect.Struct {
			return
		}

		for _, key := range format.KeysOf(declared) {
			if !strings.HasSuffix(key.Description(), ".") {
				t.Errorf("%s.%s needs a comment of whole sentences", declared.Name(), key.Field.Name)
			}
			check(key.Field.Type)
		}
	}

	check(reflect.TypeFor[format.Suite]())
	check(reflect.TypeFor[format.CaseFile]())
}
