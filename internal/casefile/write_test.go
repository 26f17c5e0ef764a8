package casefile_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

func widget(body string) json.RawMessage {
	const head = `"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"w"}`
	return json.RawMessage(`{` + head + `,"spec":` + body + `}`)
}

var accepted = spec.Outcome{Verdict: spec.Accepted}

// awkwardBodies hold what a patch or YAML could lose.
var awkwardBodies = []string{
	`{}`, `null`, `[]`, `{"size":null}`, `{"size":{"deep":{"er":null}}}`, `{"list":[null,{"a":null}]}`,
	`{"parts":{}}`, `{"parts":{"a/b~":null}}`, `{"parts":{"":null}}`,
	`{"size":9223372036854775807,"low":-9223372036854775808,"half":0.5,"flag":false}`,
	`{"list":["yes","No","y","null","~","1","1e3","0x1f","010","1:30","2024-01-01",".inf"]}`,
	`{"list":["","a: b"," a","a ","a\n","\u0000","\u0085\u2028","é😀","{{x}}","#","*a"]}`,
	`{"parts":{"<<":"x","":"y","on":"z","1":"w"}}`,
	`{"parts":{"` + strings.Repeat("k", 300) + `":"` + strings.Repeat("a  b ", 100) + `"}}`,
}

func TestRequestsLoadBack(t *testing.T) {
	user := &spec.User{Name: "u", Groups: []string{"g"}}

	var cases []casefile.Case
	for _, base := range []json.RawMessage{widget(`{"size":1,"parts":{"a":"b"},"list":[1]}`), nil} {
		for _, body := range awkwardBodies {
			for _, request := range []spec.Request{
				{Object: widget(body), User: user, Given: []json.RawMessage{widget(body)}},
				{Object: widget(body), OldObject: widget(`{"size":2}`), Subresource: "status"},
				{Object: widget(`{"size":2}`), OldObject: widget(body), Legacy: true},
				{OldObject: widget(body), Operation: spec.Delete},
				{Object: widget(body), OldObject: widget(`{"size":2}`), Method: spec.MethodPatch},
				{Object: widget(body), OldObject: widget(`{"size":2}`), Method: spec.MethodApply, Manager: "on"},
				{OldObject: widget(body), Subresource: "scale", Patch: []byte(`{"spec":{"replicas":0}}`)},
			} {
				cases = append(cases, casefile.Case{Name: "one name", Base: base, Request: request, Outcome: accepted})
			}
		}
	}

	data, err := casefile.Marshal(cases)
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := load(data)
	if err != nil || len(loaded) != len(cases) {
		t.Fatalf("loaded %d of %d cases: %v", len(loaded), len(cases), err)
	}

	for i, c := range cases {
		if c.Request.Patch == nil {
			loaded[i].Request.Patch = nil // it is how the object was written
		}

		got := jsonval.Canonical(jsonval.Encode(loaded[i].Request))
		want := jsonval.Canonical(jsonval.Encode(c.Request))
		if string(got) != string(want) {
			t.Errorf("line %d loads as\n%s, want\n%s", loaded[i].Line, got, want)
		}
	}
}

func TestAnswersAreWritten(t *testing.T) {
	base := widget(`{"size":1}`)
	tooLarge := casefile.Case{
		Name: "too large", Base: base, Request: spec.Request{Object: widget(`{"size":11}`)},
		Outcome: spec.Outcome{Verdict: spec.Rejected, Errors: []spec.Cause{
			{Field: "spec.size", Message: `Invalid value: "integer": at most 10`},
			{Message: "no such key", Crashed: true},
		}},
	}
	unset := casefile.Case{
		Name: "defaulted", Note: "Why.", Base: base, Request: spec.Request{Object: widget(`{"size":null}`)},
		Outcome: spec.Outcome{
			Verdict: spec.Accepted, Stored: widget(`{"size":3}`), Warnings: []string{"size is unset"},
		},
	}

	data, err := casefile.Marshal([]casefile.Case{tooLarge, unset})

	want := `base:
  apiVersion: example.com/v1
  kind: Widget
  metadata: {name: w}
  spec: {size: 1}
cases:
  - name: too large
    patch: {spec: {size: 11}}
    expect: rejected
    errors: [{field: spec.size, message: at most 10}]
  - name: defaulted
    note: Why.
    patch: [{op: add, path: /spec/size, value: null}]
    expect: accepted
    stored: {spec: {size: 3}}
    warnings: [size is unset]
`
	if err != nil || string(data) != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, data, want)
	}
}

func TestWriteLosesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "cases.yaml")
	write := func(name string, outcome spec.Outcome) error {
		request := spec.Request{Object: widget(`{}`)}
		return casefile.Write(path, []casefile.Case{{Name: name, Request: request, Outcome: outcome}})
	}

	wantError(t, write("failed", spec.Outcome{Verdict: spec.Errored}), "has no answer to write")
	if err := casefile.Vacant(path); err != nil {
		t.Fatal(err)
	}

	if err := write("first", accepted); err != nil {
		t.Fatal(err)
	}

	wantError(t, write("second", accepted), "is never overwritten")
	wantError(t, casefile.Vacant(path), "is never overwritten")
	if data, err := os.ReadFile(path); err != nil || !strings.Contains(string(data), "first") {
		t.Errorf("the file was overwritten: %v\n%s", err, data)
	}
}

func TestVacantRefusesANameThatNoSuiteWouldRead(t *testing.T) {
	for _, name := range []string{"cases.txt", "cases", "_cases.yaml", ".cases.yml"} {
		wantError(t, casefile.Vacant(filepath.Join(t.TempDir(), name)), "would not be read as YAML cases")
	}
}

func wantError(t *testing.T, err error, reason string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want %q", err, reason)
	}
}
