package weaken_test

import (
	"slices"
	"testing"

	"github.com/unhook/unhook/internal/celexpr"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/cover/internal/weaken"
)

func TestExpression(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"nothing to change":           {"self.matches('a')", nil},
		"bad syntax":                  {"a && b &&", nil},
		"brackets are kept":           {"!(a || b)", []string{"!(false || b)", "!(a || false)"}},
		"a bound":                     {"(a + 1) * 2 <= 1e19", []string{"(a + 1) * 2 < 1e+19"}},
		"an exact count":              {"size(a) == 5", []string{"size(a) <= 5", "size(a) >= 5"}},
		"an empty count":              {"size(a) == 0", nil},
		"a condition":                 {"(a ? b : c).d", []string{"(true ? b : c).d", "(false ? b : c).d"}},
		"all keeps the empty list":    {"a.all(x, has(x.b))", []string{"size(a) == 0 || a.exists(x, has(x.b))"}},
		"exists under a negation":     {"!a.exists(k, v, v)", []string{"!(size(a) != 0 && a.all(k, v, v))"}},
		"all that only names a value": {"[a].all(x, x)", nil},
		"exists_one":                  {"a.exists_one(x, x)", []string{"a.exists(x, x)"}},
		"a transform's filter":        {"a.transformList(i, v, v, i)", []string{"a.transformList(i, v, true, i)"}},
		"a list":                      {"a in ['x', r'\\d']", []string{`a in ["\\d"]`, `a in ["x"]`}},
		"a map":                       {"{'a': 1u, ?'b': c}", []string{`{?"b": c}`, `{"a": 1u}`}},
		"inside an object":            {"Object.spec{n: a < 1}", []string{"Object.spec{n: a <= 1}"}},
		"a comment":                   {"a // or && b\n|| b", []string{"false || b", "a || false"}},

		"a chain drops each operand": {
			"a && b && c", []string{"true && b && c", "a && true && c", "a && b && true"},
		},
		"mixed operators": {
			"a || b && c", []string{"false || b && c", "a || false", "a || true && c", "a || b && true"},
		},
		"filters": {
			"a.filter(x, x).map(y, y, y)", []string{"a.filter(x, x).map(y, true, y)", "a.filter(x, true).map(y, y, y)"},
		},
		"optional members": {
			"[?a.?b, c, ?d[?0]]", []string{"[c, ?d[?0]]", "[?a.?b, ?d[?0]]", "[?a.?b, c]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := lists.Map(weaken.Expression(test.text), func(r weaken.Rewrite) string { return r.Text })

			if !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
			for _, text := range got {
				if _, err := celexpr.Parse(text); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestAWaiverCanTellChangesApart(t *testing.T) {
	got := lists.Map(weaken.Expression("f(a < 1, a < 1)"), func(r weaken.Rewrite) string { return r.Description })

	want := []string{"use <= for < in `a < 1`", "use <= for < in `a < 1` (occurrence 2)"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
