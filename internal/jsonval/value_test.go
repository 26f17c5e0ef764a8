package jsonval_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/jsonval"
)

// value decodes JSON. Empty text stands for Absent.
func value(t *testing.T, text string) jsonval.Value {
	t.Helper()
	if text == "" {
		return jsonval.Absent
	}

	decoded, err := jsonval.Decode([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return decoded
}

func wantJSON(t *testing.T, got jsonval.Value, want string) {
	t.Helper()
	if text := string(jsonval.Encode(got)); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

const kiln = `{"door":null,"shelves":[{"load":1},{"load":2}]}`

func TestGet(t *testing.T) {
	for _, test := range []struct{ name, field, want string }{
		{"the root", "", kiln},
		{"a member of an item", "shelves[1].load", "2"},
		{"null is there", "door", "null"},
		{"a missing key", "roof", ""},
		{"beneath null", "door.hinge", ""},
		{"past the end", "shelves[2]", ""},
		{"an index into a map", "[0]", ""},
		{"a key of a list", "shelves.0", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			wantJSON(t, jsonval.Get(value(t, kiln), jsonval.ParsePath(test.field)), test.want)
		})
	}
}

func TestSet(t *testing.T) {
	for _, test := range []struct{ name, field, value, want string }{
		{"replaces", "shelves[0].load", "null", `{"door":null,"shelves":[{"load":null},{"load":2}]}`},
		{"makes parents", "door.hinges[0]", "1", `{"door":{"hinges":[1]},"shelves":[{"load":1},{"load":2}]}`},
		{"appends past the end", "shelves[7]", "3", `{"door":null,"shelves":[{"load":1},{"load":2},3]}`},
		{"removes a member", "shelves", "", `{"door":null}`},
		{"removes an item", "shelves[0]", "", `{"door":null,"shelves":[{"load":2}]}`},
		{"makes no parent for a removal", "roof.tiles[3]", "", kiln},
		{"keeps the root an object", "", "1", kiln},
	} {
		t.Run(test.name, func(t *testing.T) {
			original := jsonval.Object([]byte(kiln))

			wantJSON(t, jsonval.Set(original, jsonval.ParsePath(test.field), value(t, test.value)), test.want)
			wantJSON(t, original, kiln)
		})
	}
}

func TestEqualAndEquivalent(t *testing.T) {
	for _, test := range []struct {
		name, a, b        string
		equal, equivalent bool
	}{
		{"the order of keys", `{"a":1,"b":[2]}`, `{"b":[2],"a":1}`, true, true},
		{"the spelling of a number", `[10]`, `[1.0e1]`, false, true},
		{"integers that round to one float", `9007199254740993`, `9007199254740992`, false, false},
		{"numbers too large for a float", `1e999`, `2e999`, false, false},
		{"a number and its text", `1`, `"1"`, false, false},
		{"null and absent", `null`, ``, false, false},
		{"a null member and none", `{"a":null}`, `{}`, false, false},
		{"two kinds of empty", `{}`, `[]`, false, false},
		{"the order of items", `[1,2]`, `[2,1]`, false, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			a, b := value(t, test.a), value(t, test.b)

			if got := jsonval.Equal(a, b); got != test.equal {
				t.Errorf("Equal gives %t", got)
			}
			if jsonval.Equivalent(a, b) != test.equivalent || jsonval.Equivalent(b, a) != test.equivalent {
				t.Errorf("Equivalent does not give %t both ways", test.equivalent)
			}
		})
	}
}

func TestEmpty(t *testing.T) {
	for text, want := range map[string]bool{
		``: true, `null`: true, `""`: true, `{}`: true, `[]`: true,
		`0`: false, `false`: false, `[null]`: false, `{"a":{}}`: false,
	} {
		if got := jsonval.Empty(value(t, text)); got != want {
			t.Errorf("Empty(%s) = %t", text, got)
		}
	}
}

func TestWalkVisitsInAFixedOrder(t *testing.T) {
	var visits []string
	jsonval.Walk(value(t, `{"b":[1],"a":2}`), func(key string, value jsonval.Value) {
		visits = append(visits, key+"="+string(jsonval.Encode(value)))
	})

	if got, want := strings.Join(visits, " "), `={"a":2,"b":[1]} a=2 b=[1] =1`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCanonicalAndRespell(t *testing.T) {
	for _, test := range []struct{ name, raw, canonical, respelled string }{
		{"keys are sorted", `{ "b": "<&>", "a": [] }`, `{"a":[],"b":"<&>"}`, `{"a":[],"b":"<&>"}`},
		{"a whole float", `{"a":2.0}`, `{"a":2.0}`, `{"a":2}`},
		{"a large integer", `{"a":9007199254740993}`, `{"a":9007199254740993}`, `{"a":9007199254740993}`},
		{"what is not JSON stays", `{"a"`, `{"a"`, `{"a"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := jsonval.Canonical([]byte(test.raw)); string(got) != test.canonical {
				t.Errorf("Canonical gives %s, want %s", got, test.canonical)
			}
			if got := jsonval.Respell([]byte(test.raw)); string(got) != test.respelled {
				t.Errorf("Respell gives %s, want %s", got, test.respelled)
			}
		})
	}
}

func TestHeadOfPassesOverWrongTypesAndCase(t *testing.T) {
	got := jsonval.HeadOf([]byte(`{"apiVersion":"v1","Kind":"Kiln","metadata":{"name":7,"namespace":"north"}}`))
	if want := (jsonval.Head{APIVersion: "v1", Namespace: "north"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEditMetadata(t *testing.T) {
	for _, test := range []struct{ name, raw, want string }{
		{"the rest stays", `{"a":1.0,"metadata":{"uid":"u"}}`, `{"a":1.0,"metadata":{"name":"n","uid":"u"}}`},
		{"no metadata", `{}`, `{"metadata":{"name":"n"}}`},
		{"null metadata", `{"metadata":null}`, `{"metadata":{"name":"n"}}`},
		{"metadata of the wrong type", `{"metadata": []}`, `{"metadata": []}`},
		{"no object", `[1]`, `[1]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := jsonval.EditMetadata([]byte(test.raw), func(metadata map[string]json.RawMessage) {
				metadata["name"] = json.RawMessage(`"n"`)
			})
			if string(got) != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
