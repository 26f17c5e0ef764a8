package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMarkersAndPoliciesAreCurrent(t *testing.T) {
	stale, err := staleFiles("../../apis")
	if err != nil {
		t.Fatal(err)
	}

	for path := range stale {
		t.Errorf("%s has an expression that its +cel: comment does not give; "+
			"change the comment or apis/cel, and run make generate", path)
	}
}

const definitions = `
// A comment, with a 'quote.
def either(a, b) =
  a || // the first
  b
def twice(n) = n * 2
def anchored(pattern) = '^' + pattern + '$'
def link() = 'https://' + 'example.com'
def allBelow(list, bound) = list.all(x, x < bound)
def pick(a) = {1: p.a, 2: p.?a}[?a]
def forever() = forever()
`

func examples(t *testing.T) functions {
	t.Helper()

	all := functions{}
	if err := all.add(definitions); err != nil {
		t.Fatal(err)
	}

	return all
}

func TestInline(t *testing.T) {
	for _, test := range []struct{ name, call, want string }{
		{"no parentheses where none are needed", "either(p, q) || r", "p || q || r"},
		{"parentheses around a body", "either(p, q) && r", "(p || q) && r"},
		{"parentheses around an argument", "twice(m + 1)", "(m + 1) * 2"},
		{"parentheses around a right operand", "8 / twice(m)", "8 / (m * 2)"},
		{"a call as an argument", "twice(twice(m))", "m * 2 * 2"},
		{"arguments with the parameters' names", "either(b, a)", "b || a"},
		{"a comma within an argument", "either(f(1, 2), ',')", "f(1, 2) || ','"},
		{"a method is not a call", "p.twice(1)", "p.twice(1)"},
		{"a field is not a parameter, and an optional index is", "pick(2)", "{1: p.a, 2: p.?a}[?2]"},
		{"a string is not a call", "'twice(1)'", "'twice(1)'"},
		{"slashes in a string are no comment", "link()", "'https://example.com'"},
		{"strings are joined", "anchored('a' + 'b')", "'^ab$'"},
		{"lists are joined", "[1] + [2, 3]", "[1, 2, 3]"},
		{"a raw string is not joined", `anchored(r'\d')`, `'^' + r'\d' + '$'`},
		{"a string with a method is not joined", "'a' + ' b'.trim()", "'a' + ' b'.trim()"},
		{"an index is not joined", "p[0] + [1]", "p[0] + [1]"},
		{"a loop variable outside the loop", "allBelow(x, 1)", "x.all(x, x < 1)"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := examples(t).inline(test.call)
			if err != nil || oneLine(got) != test.want {
				t.Errorf("got %q and %v, want %q", oneLine(got), err, test.want)
			}
		})
	}
}

func TestRewrite(t *testing.T) {
	const rule = "// +kubebuilder:validation:XValidation:rule="

	for _, test := range []struct{ name, comment, before, after string }{
		{"a marker in backquotes", "// +cel: either(p, q)\n", rule + "`old`,message=m", rule + "`p || q`,message=m"},
		{"a marker in quotes", "// +cel: either(p, '')\n", rule + `"",message=m`, rule + `"p || ''",message=m`},
		{
			"a policy's expression",
			"# +cel: list.all(p,\n# +cel:   either(p, q)\n# +cel: )\n",
			"- expression: >-\n    old\n    text\n  message: m",
			"- expression: |-\n    list.all(p,\n      p ||\n      q\n    )\n  message: m",
		},
		{"no comment", "", "- expression: either(p, q)", "- expression: either(p, q)"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := examples(t).rewrite(test.comment + test.before)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.comment+test.after, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestMistakes(t *testing.T) {
	calling := func(call string) string { return "# +cel: " + call + "\nexpression: old" }

	for _, test := range []struct{ name, definitions, file, want string }{
		{name: "text before a definition", definitions: "1 + 1", want: "outside any definition"},
		{name: "no parameter list", definitions: "def one = 1", want: `"def one = 1" is no definition`},
		{name: "a name that is taken", definitions: "def twice(n) = n + n", want: "twice is defined twice"},
		{name: "too few arguments", file: calling("either(p)"), want: "2: either takes 2 arguments, not 1"},
		{name: "an open call", file: calling("twice(1"), want: "not closed"},
		{name: "recursion", file: calling("forever()"), want: "forever calls itself"},
		{name: "a hidden variable", file: calling("allBelow(p, x + 1)"), want: "loop variable x"},
		{name: "bad syntax", file: calling("p &&"), want: "it is not CEL"},
		{name: "nothing to rewrite", file: "# +cel: p\nmessage: m", want: "must be followed by"},
	} {
		t.Run(test.name, func(t *testing.T) {
			all := examples(t)
			err := all.add(test.definitions)
			if err == nil {
				_, err = all.rewrite(test.file)
			}

			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}
