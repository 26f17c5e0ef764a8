package casefile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// goals holds what cases should come to expect, by name. A case that it lacks was not run.
type goals map[string]casefile.Expectation

func (g goals) of(name string, written casefile.Expectation) casefile.Goal {
	if goal, wasRun := g[name]; wasRun {
		return casefile.Goal{Expectation: goal, Answer: goal}
	}
	return casefile.Goal{Expectation: written}
}

// save writes a case file, and returns its path.
func save(t *testing.T, dir, content string) string {
	t.Helper()

	path := filepath.Join(dir, "c.yaml")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func rejectedFor(errors ...spec.ExpectedError) casefile.Expectation {
	return casefile.Expectation{Verdict: spec.Rejected, Errors: errors}
}

func storing(stored string, warnings ...string) casefile.Expectation {
	return casefile.Expectation{Verdict: spec.Accepted, Stored: jsonval.Object([]byte(stored)), Warnings: warnings}
}

var (
	hot = spec.ExpectedError{Field: "spec.heat", Message: "too hot"}
	wet = spec.ExpectedError{Field: "spec.fuel", Message: "is wet"}

	valid     = storing("")
	defaulted = storing(`{"spec":{"shelves":3}}`, "gas is costly")
	tooHot    = rejectedFor(hot)
)

// updates are the examples. The line end that opens before and after is only for the reader.
var updates = []struct {
	name          string
	goals         goals
	before, after string
}{
	{"new keys go last, and comments stay", goals{"a": defaulted, "b": tooHot}, `
# top
cases:
  - name: a # why

  # next
  - name: b
    patch:   {x: 1}
`, `
# top
cases:
  - name: a # why
    expect: accepted
    stored: {spec: {shelves: 3}}
    warnings: [gas is costly]

  # next
  - name: b
    patch:   {x: 1}
    expect: rejected
    errors: [{field: spec.heat, message: too hot}]
`},
	{"a verdict turns in the writer's quotes, and a key goes without its comments", goals{"a": valid}, `
cases:
- name: a
  expect:  'rejected'  # was so
  errors:
  - field: x # one
  note: kept
`, `
cases:
- name: a
  expect:  'accepted'  # was so
  # one
  note: kept
`},
	{"only the stale items go", goals{"a": rejectedFor(spec.ExpectedError{Message: "hot"}, wet)}, `
cases:
- name: a
  expect: rejected
  errors:
  - message: gone
  - message: hot # mine
  - field: x # stale
- name: z
`, `
cases:
- name: a
  expect: rejected
  errors:
  - message: hot # mine
  # stale
  - {field: spec.fuel, message: is wet}
- name: z
`},
	{"a long list is indented as the file's lists are", goals{"a": rejectedFor(wet, hot)}, `
cases:
- errors: []
  name: a
  expect: rejected`, `
cases:
- errors:
  - {field: spec.fuel, message: is wet}
  - {field: spec.heat, message: too hot}
  name: a
  expect: rejected`},
	{"a map changes entry by entry", goals{"a": storing(`{"spec":{"shelves":3,"fuel":"gas","door":null}}`, "new")}, `
cases:
- name: a
  expect: accepted
  stored:
    spec:
      shelves: 2 # by default
      fuel: "gas"
      door: left
  warnings: [gone, new]
`, `
cases:
- name: a
  expect: accepted
  stored:
    spec:
      shelves: 3 # by default
      fuel: "gas"
      door: null
  warnings: [new]
`},
	{"flow style stays flow", goals{"a": valid, "b": tooHot}, `
cases: [{name: a, patch: {é: "}"}},
  {stored: {x: 1}, name: b, expect: accepted,}]
`, `
cases: [{name: a, patch: {é: "}"}, expect: accepted},
  {name: b, expect: rejected, errors: [{field: spec.heat, message: too hot}],}]
`},
	{"a block scalar that ends the file keeps its value", goals{"a": valid}, `
cases:
- name: a
  note: |
    # text
    more`, `
cases:
- name: a
  expect: accepted
  note: |
    # text
    more`},
	{"an alias that comes right with its anchor stays", goals{"a": tooHot, "b": tooHot}, `
cases:
- {name: a, expect: rejected, errors: &e [{field: x}]}
- {name: b, expect: rejected, errors: *e}
`, `
cases:
- {name: a, expect: rejected, errors: &e [{field: spec.heat, message: too hot}]}
- {name: b, expect: rejected, errors: *e}
`},
	{"an alias outlives its anchor", goals{"a": valid}, `
cases:
- {name: a, expect: rejected, errors: &e [{message: hot}]}
- {name: z, expect: rejected, errors: *e}
`, `
cases:
- {name: a, expect: accepted}
- {name: z, expect: rejected, errors: [{message: hot}]}
`},
	{"a case that was not run keeps its meaning when the anchor changes", goals{"a": tooHot}, `
cases:
- {name: a, expect: rejected, errors: &e [{field: x}]}
- {name: z, expect: rejected, errors: *e}
`, `
cases:
- {name: a, expect: rejected, errors: &e [{field: spec.heat, message: too hot}]}
- {name: z, expect: rejected, errors: [{field: x}]}
`},
	{"what is merged in is overridden", goals{"a": valid}, `
anchors: [&no {expect: rejected, errors: [{field: x}]}]
cases:
- name: a
  <<: *no
`, `
anchors: [&no {expect: rejected, errors: [{field: x}]}]
cases:
- name: a
  <<: *no
  expect: accepted
  errors: []
`},
	{
		"each document is updated", goals{"a": valid, "b": valid},
		"---\n# none\n---\ncases:\n- name: a\n...\n---\ncases:\n- name: b\n",
		"---\n# none\n---\ncases:\n- name: a\n  expect: accepted\n...\n---\ncases:\n- name: b\n  expect: accepted\n",
	},
	{"text that YAML would misread is quoted", goals{"a": storing("", "a: b # \x1b\n", "no")}, `
cases:
- name: a
`, `
cases:
- name: a
  expect: accepted
  warnings: ["a: b # \x1b\n", "no"]
`},
	{"JSON with a case on each line", goals{"a": tooHot, "b": valid}, `
{"cases":[
{"name":"a","note":"\ud83d\udd25"},
{"name":"b","errors":[{"field":"x"}],"expect":"rejected"}]}`, `
{"cases":[
{"name":"a","note":"\ud83d\udd25", "expect": "rejected", "errors": [{"field":"spec.heat","message":"too hot"}]},
{"name":"b","expect":"accepted"}]}`},
	{"JSON with tabs", goals{"a": defaulted}, `
{"cases": [
	{
		"name": "a"
	}
]}
`, `
{"cases": [
	{
		"name": "a",
		"expect": "accepted",
		"stored": {
			"spec": {
				"shelves": 3
			}
		},
		"warnings": [
			"gas is costly"
		]
	}
]}
`},
}

func TestUpdate(t *testing.T) {
	dir := t.TempDir()

	for _, saving := range []struct {
		name     string
		encoding encoding.Encoding
		newline  string
	}{
		{"clean", encoding.Nop, "\n"},
		{"CRLF", encoding.Nop, "\r\n"},
		{"CR", encoding.Nop, "\r"},
		{"BOM", unicode.UTF8BOM, "\n"},
		{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "\r\n"},
		{"UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "\n"},
	} {
		for _, test := range updates {
			t.Run(test.name+"/"+saving.name, func(t *testing.T) {
				asSaved := func(text string) string {
					text = strings.ReplaceAll(strings.TrimPrefix(text, "\n"), "\n", saving.newline)
					saved, err := saving.encoding.NewEncoder().String(text)
					if err != nil {
						t.Fatal(err)
					}
					return saved
				}

				data, changed, err := casefile.Update(save(t, dir, asSaved(test.before)), test.goals.of)
				if err != nil || changed != len(test.goals) {
					t.Fatalf("%d cases changed: %v", changed, err)
				}
				if diff := cmp.Diff(asSaved(test.after), string(data)); diff != "" {
					t.Fatal(diff)
				}
			})
		}
	}
}

func TestUpdateRefusesWhatWouldChangeMore(t *testing.T) {
	for _, test := range []struct{ name, text, reason string }{
		{
			"a request shares the stale value",
			"cases:\n- {name: a, expect: accepted, stored: &s {spec: {shelves: 2}}}\n- {name: z, patch: *s}\n",
			"c.yaml:2: the answers cannot be written",
		},
		{
			"a case that was not run would take the answer",
			"cases:\n- &a {name: a}\n- {<<: *a, name: z}\n",
			"c.yaml:3: this case has no answer",
		},
		{"half a UTF-16 pair", "\xff\xfe#\x00\x00\xd8\n\x00", "c.yaml: the file's encoding is damaged"},
	} {
		t.Run(test.name, func(t *testing.T) {
			data, changed, err := casefile.Update(save(t, t.TempDir(), test.text), goals{"a": defaulted}.of)
			if err == nil || !strings.Contains(err.Error(), test.reason) || data != nil || changed > 0 {
				t.Fatalf("got %q and %v, want %q", data, err, test.reason)
			}
		})
	}
}
