package casefile_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

func widget(body string) json.RawMessage {
	return json.RawMessage(`{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"w"},"spec":` + body + `}`)
}

var accepted = spec.Outcome{Verdict: spec.Accepted}

func TestRequestsLoadBack(t *testing.T) {
	base := widget(`{"size":1,"parts":{"a":"b"},"list":[1]}`)
	bodies := []string{
		`{}`, `null`, `[]`, `{"size":null}`, `{"parts":{}}`, `{"parts":{"a/b~":null}}`, `{"parts":{"":null}}`, `{"list":[null,{"a":null}]}`,
		`{"size":{"deep":{"er":null}}}`, `{"size":9223372036854775807,"low":-9223372036854775808,"half":0.5,"flag":false}`,
		`{"list":["yes","No","y","null","~","1","1e3","0x1f","010","1:30","2024-01-01","","a: b"," a","a ","a\n","\u0000","\u0085\u2028","é😀","{{x}}","#","*a",".inf"]}`,
		`{"parts":{"<<":"x","":"y","on":"z","1":"w","` + strings.Repeat("k", 300) + `":"` + strings.Repeat("a  b ", 100) + `"}}`,
	}
	var cases []casefile.Case
	for _, base := range []json.RawMessage{base, nil} {
		for _, body := range bodies {
			for _, request := range []spec.Request{
				{Object: widget(body), User: &spec.User{Name: "u", Groups: []string{"g"}}, Given: []json.RawMessage{widget(body)}},
				{Object: widget(body), OldObject: widget(`{"size":2}`), Subresource: "status"},
				{Object: widget(`{"size":2}`), OldObject: widget(body), Legacy: true},
				{OldObject: widget(body), Operation: spec.Delete},
			} {
				cases = append(cases, casefile.Case{Name: "one name", Base: base, Request: request, Outcome: accepted})
			}
		}
	}
	data, err := casefile.Marshal(cases)
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := spec.LoadCases(fstest.MapFS{"cases.yaml": {Data: data}})
	if err != nil || len(loaded) != len(cases) {
		t.Fatalf("loaded %d of %d cases: %v", len(loaded), len(cases), err)
	}
	for i, c := range cases {
		got, want := jsonval.Canonical(jsonval.Encode(loaded[i].Request)), jsonval.Canonical(jsonval.Encode(c.Request))
		if string(got) != string(want) {
			t.Errorf("line %d loads as\n%s, want\n%s", loaded[i].Line, got, want)
		}
	}
}

func TestAnswersAreWritten(t *testing.T) {
	base := widget(`{"size":1}`)
	data, err := casefile.Marshal([]casefile.Case{
		{Name: "too large", Base: base, Request: spec.Request{Object: widget(`{"size":11}`)}, Outcome: spec.Outcome{
			Verdict: spec.Rejected,
			Errors:  []spec.Cause{{Field: "spec.size", Message: `Invalid value: "integer": at most 10`}, {Message: "no such key", Crashed: true}},
		}},
		{Name: "defaulted", Note: "Why.", Base: base, Request: spec.Request{Object: widget(`{"size":null}`)}, Outcome: spec.Outcome{
			Verdict: spec.Accepted, Stored: widget(`{"size":3}`), Warnings: []string{"size is unset"},
		}},
	})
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
	cases := []casefile.Case{{Name: "first", Request: spec.Request{Object: widget(`{}`)}, Outcome: spec.Outcome{Verdict: spec.Errored}}}
	if err := casefile.Write(path, cases); err == nil || casefile.Vacant(path) != nil {
		t.Fatalf("an error was written as an answer: %v", err)
	}
	cases[0].Outcome = accepted
	if err := casefile.Write(path, cases); err != nil {
		t.Fatal(err)
	}
	cases[0].Name = "second"
	if err := casefile.Write(path, cases); err == nil || casefile.Vacant(path) == nil {
		t.Errorf("a second write gave %v", err)
	}
	if data, _ := os.ReadFile(path); !strings.Contains(string(data), "first") {
		t.Errorf("the file was overwritten:\n%s", data)
	}
}
