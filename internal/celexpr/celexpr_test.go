package celexpr_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/celexpr"
)

func parse(t *testing.T, text string) celexpr.Expression {
	t.Helper()

	parsed, err := celexpr.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestPrint(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"comments and line breaks go": {"a // why\n  && b", "a && b"},
		"macros stay":                 {"a.all(x, has(x.b))", "a.all(x, has(x.b))"},
		"brackets that matter stay":   {"((a || b)) && (c)", "(a || b) && c"},
		"optional syntax":             {"a.?b[?'c']", `a.?b[?"c"]`},
		"an escaped field":            {"a.`b-c`", "a.`b-c`"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := parse(t, test.text).String(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestBadSyntaxGivesAnEmptyExpression(t *testing.T) {
	parsed, err := celexpr.Parse("authorizer &&")

	if err == nil || !strings.Contains(err.Error(), "Syntax error") {
		t.Errorf("got the error %v", err)
	}
	if parsed.Uses("authorizer") || parsed.String() != "" {
		t.Errorf("got the expression %q", parsed)
	}
}

func TestUses(t *testing.T) {
	for text, want := range map[string]bool{
		"authorizer.path('/').check('get').allowed()": true,
		"[authorizer].all(a, true)":                   true,
		"x ?authorizer : y":                           true,
		".authorizer != null":                         true,
		"object.authorizer":                           false,
		"object. authorizer":                          false,
		"object.?authorizer":                          false,
		"authorizers":                                 false,
		"'authorizer' + '''it's authorizer'''":        false,
		"true // authorizer":                          false,
	} {
		if got := parse(t, text).Uses("request", "authorizer"); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestSelects(t *testing.T) {
	for text, want := range map[string]bool{
		"has(self.status)":             true,
		"self.?status.hasValue()":      true,
		"self['status'] == 1":          true,
		"self[?'status'].hasValue()":   true,
		"oldSelf.value().status == 1":  true,
		"self.spec.statusCode == 1":    false,
		"self.spec.reason == 'status'": false,
		"self[status] == self[0]":      false,
	} {
		if got := parse(t, text).Selects("status"); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestFields(t *testing.T) {
	for text, want := range map[string]struct {
		fields []string
		whole  bool
	}{
		"v.a + v.?b + v['c'] + w.d + 'v.e'": {fields: []string{"a", "b", "c"}},
		"v.a.b":                             {fields: []string{"a"}},
		"v[name]":                           {whole: true},
		"v.a == 1 && v == w":                {fields: []string{"a"}, whole: true},
		"w.v":                               {},
	} {
		fields, whole := parse(t, text).Fields("v")
		if !slices.Equal(fields, want.fields) || whole != want.whole {
			t.Errorf("%s: got %q, %v", text, fields, whole)
		}
	}
}
