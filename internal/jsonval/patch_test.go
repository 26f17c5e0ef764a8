package jsonval_test

import (
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/jsonval"
)

func TestPatchBetweenAppliesBack(t *testing.T) {
	for _, test := range []struct{ name, from, to, patch string }{
		{"no change", `{"a":null}`, `{"a":null}`, `{}`},
		{"a change and a removal", `{"a":{"b":1,"c":2,"d":3}}`, `{"a":{"b":4,"d":3}}`, `{"a":{"b":4,"c":null}}`},
		{"a map in place of a number", `{"a":1}`, `{"a":{}}`, `{"a":{}}`},
		{"nulls in a list", `{"a":[1]}`, `{"a":[null,{"b":null}]}`, `{"a":[null,{"b":null}]}`},
		{"a large integer", `{"a":9007199254740992}`, `{"a":9007199254740993}`, `{"a":9007199254740993}`},
		{"another spelling", `{"a":2}`, `{"a":2.0}`, `{"a":2.0}`},
		{
			"null as a value", `{"a":{"x/~":1},"b":1}`, `{"a":{"x/~":null}}`,
			`[{"op":"remove","path":"/b"},{"op":"add","path":"/a/x~1~0","value":null}]`,
		},
		{"null in a new map", `{}`, `{"a":{"b":null}}`, `[{"op":"add","path":"/a","value":{"b":null}}]`},
		{"null at an empty key", `{"a":{}}`, `{"a":{"":null}}`, `[{"op":"add","path":"/a","value":{"":null}}]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			patch := jsonval.PatchBetween(jsonval.Object([]byte(test.from)), jsonval.Object([]byte(test.to)))
			wantJSON(t, patch, test.patch)

			apply := jsonval.Merge
			if _, isList := patch.(jsonval.List); isList {
				apply = jsonval.Patch
			}
			patched, err := apply([]byte(test.from), jsonval.Encode(patch))
			if err != nil {
				t.Fatal(err)
			}
			wantJSON(t, jsonval.ValueOf(patched), test.to)
		})
	}
}

func TestPatchRefuses(t *testing.T) {
	object := `{"a":["` + strings.Repeat("x", 1<<20) + `"]}`
	doubling := strings.Repeat(`{"op":"copy","from":"/a","path":"/a/-"},`, 10)

	for _, test := range []struct{ name, patch, reason string }{
		{"a missing member", `[{"op":"remove","path":"/b"}]`, "nonexistent key"},
		{"an unknown operation", `[{"op":"put","path":"/b"}]`, "unsupported operation"},
		{"no slash", `[{"op":"add","path":"spec/b","value":1}]`, `write "/spec/b"`},
		{"a field path", `[{"op":"remove","path":".a[0]"}]`, `write "/a/0"`},
		{"no slash in from", `[{"op":"move","from":"x/a","path":"/b"}]`, `"x/a" is no JSON Pointer`},
		{"copies that double", "[" + strings.TrimSuffix(doubling, ",") + "]", "more than the limit of 8 MiB"},
	} {
		_, err := jsonval.Patch([]byte(object), []byte(test.patch))
		if err == nil || !strings.Contains(err.Error(), test.reason) {
			t.Errorf("%s: got %v, want %q", test.name, err, test.reason)
		}
	}
}
