package jsonval_test

import (
	"slices"
	"testing"

	"github.com/unhook/unhook/internal/jsonval"
)

func TestPathsAsText(t *testing.T) {
	for _, test := range []struct {
		name           string
		path           jsonval.Path
		field, pointer string
	}{
		{"the root", nil, "", ""},
		{"keys and an index", jsonval.Keys("a", "b").Item(0).Key("c"), "a.b[0].c", "/a/b/0/c"},
		{"any item", jsonval.Keys("a").Any().Key("c"), "a[*].c", "/a/*/c"},
		{"a key with a dot", jsonval.Keys("a", "x.y/z~"), "a[x.y/z~]", "/a/x.y~1z~0"},
		{"an empty key", jsonval.Keys("a", ""), "a[]", "/a/"},
		{"a key of digits", jsonval.Keys("a", "0"), "a.0", "/a/0"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := test.path.String(); got != test.field {
				t.Errorf("the field is %q, want %q", got, test.field)
			}
			if got := test.path.Pointer(); got != test.pointer {
				t.Errorf("the pointer is %q, want %q", got, test.pointer)
			}
			if got := jsonval.ParsePath(test.field); !slices.Equal(got, test.path) {
				t.Errorf("the field parses as %#v", got)
			}
		})
	}
}

func TestParsePathReadsOtherSpellings(t *testing.T) {
	for _, test := range []struct{ name, field, key string }{
		{"a rule's fieldPath", ".a['x.y]']", "x.y]"},
		{"a leading zero", "a[007]", "007"},
		{"a negative number", "a[-1]", "-1"},
		{"an open bracket", "a[b", "b"},
	} {
		if got := jsonval.ParsePath(test.field); !slices.Equal(got, jsonval.Keys("a", test.key)) {
			t.Errorf("%s: %s parses as %#v", test.name, test.field, got)
		}
	}
}

func TestPathsThatShareAParentStayApart(t *testing.T) {
	parent := jsonval.Keys("a", "b", "c")
	paths := []jsonval.Path{parent.Key("x"), parent.Item(1), parent.Any(), parent.Join(jsonval.Keys("y"))}

	for i, want := range []string{"a.b.c.x", "a.b.c[1]", "a.b.c[*]", "a.b.c.y"} {
		if got := paths[i].String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWithinAndAt(t *testing.T) {
	for _, test := range []struct {
		name, field, pattern string
		within, at           bool
	}{
		{"the same field", "a.b", "a.b", true, true},
		{"beneath", "a.b[1].c", "a.b", true, false},
		{"an empty pattern", "a", "", true, false},
		{"a leading dot", "a.b", ".a", true, false},
		{"a longer name", "a.bc", "a.b", false, false},
		{"above", "a", "a.b", false, false},
		{"no field", "", "a", false, false},
		{"a longer index", "a[10]", "a[1]", false, false},
		{"brackets in the field", "a[k]", "a.k", true, true},
		{"brackets in the pattern", "a.k", "a[k]", true, true},
		{"a part of a key", "a[x.y/z]", "a.x", false, false},
		{"a key with a dot", "a[x.y/z]", "a.x.y/z", true, true},
		{"any key in brackets", "a[x.y/z].b", "a[*].b", true, true},
		{"any bare key", "a.k.b", "a[*].b", true, true},
		{"two wildcards", "a[1].b[2]", "a[*].b[*]", true, true},
		{"two wildcards in a row", "a[1][2].c", "a[*][*].c", true, true},
		{"another key after a wildcard", "a[1].c", "a[*].b", false, false},
		{"nothing for the wildcard", "a", "a[*]", false, false},
		{"a longer name before a wildcard", "ab[1]", "a[*]", false, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := jsonval.Within(test.field, test.pattern); got != test.within {
				t.Errorf("Within(%q, %q) = %t", test.field, test.pattern, got)
			}
			if got := jsonval.At(test.field, test.pattern); got != test.at {
				t.Errorf("At(%q, %q) = %t", test.field, test.pattern, got)
			}
		})
	}
}

func TestMatches(t *testing.T) {
	for _, test := range []struct {
		name, path, field string
		want              bool
	}{
		{"any index", "a[*].b", "a[3].b", true},
		{"a key with dots, unescaped", "a[*]", "a.example.com/team", true},
		{"a key with a bracket", "a[*].b", "a[x]y].b", true},
		{"another index", "a[1]", "a[10]", false},
		{"beneath", "a", "a.b", false},
		{"above", "a.b", "a", false},
		{"a longer name", "a.b", "a.bc", false},
	} {
		if got := jsonval.ParsePath(test.path).Matches(test.field); got != test.want {
			t.Errorf("%s: %s matches %s: %t", test.name, test.path, test.field, got)
		}
	}
}
