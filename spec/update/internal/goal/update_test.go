package goal

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/unhook/unhook/spec"
)

const sent = `{"spec":{"fuel":"gas"}}`

var (
	accepted  = spec.Outcome{Verdict: spec.Accepted, Stored: json.RawMessage(sent)}
	defaulted = spec.Outcome{Verdict: spec.Accepted, Stored: json.RawMessage(`{"spec":{"fuel":"gas","shelves":3}}`), Warnings: []string{"gas is dear"}}
	tooHot    = spec.Outcome{Verdict: spec.Rejected, Errors: []spec.Cause{{Field: "spec.heat", Message: "too hot"}}}
	twoFaults = spec.Outcome{Verdict: spec.Rejected, Errors: []spec.Cause{{Field: "spec.fuel", Message: "is wet"}, {Field: "spec.heat", Message: "too hot"}}}
)

// answering gives the outcomes to the cases named a, b and so on.
func answering(outcomes ...spec.Outcome) map[string]Answered {
	answers := map[string]Answered{}
	for i, outcome := range outcomes {
		answers[string(rune('a'+i))] = Answered{spec.Case{Request: spec.Request{Object: json.RawMessage(sent)}}, outcome}
	}
	return answers
}

var examples = []struct {
	name, before, after string
	outcomes            []spec.Outcome
}{
	{
		"a new case gets every key, and comments stay",
		"# top\ncases:\n  - name: a # why\n\n  # next\n  - name: b\n    patch:   {x: 1}\n",
		"# top\ncases:\n  - name: a # why\n    expect: accepted\n    stored: {spec: {shelves: 3}}\n    warnings: [gas is dear]\n\n  # next\n  - name: b\n    patch:   {x: 1}\n    expect: rejected\n    errors: [{field: spec.heat, message: too hot}]\n",
		[]spec.Outcome{defaulted, tooHot},
	},
	{
		"what holds is left as it is, however little it says",
		"cases:\n- {name: a,   expect: accepted}\n- {name: b, expect: rejected}\n- {name: c, expect: 'rejected', errors: [{field: spec}]}\n", "",
		[]spec.Outcome{defaulted, tooHot, twoFaults},
	},
	{
		"no error, crash or typo is recorded",
		"cases:\n- name: a\n- {name: b, expect: accepted}\n- name: c\n", "",
		[]spec.Outcome{
			{Verdict: spec.Errored}, {Verdict: spec.Rejected, Crashed: true},
			{Verdict: spec.Rejected, Layer: spec.LayerDecode, Errors: []spec.Cause{{Field: "spec.het", Message: "unknown field"}}},
		},
	},
	{
		"a verdict turns, in the writer's quotes, and takes its errors with it",
		"cases:\n- name: a\n  expect:  'rejected'  # was so\n  errors:\n  - field: x # one\n  note: kept\n",
		"cases:\n- name: a\n  expect:  'accepted'  # was so\n  # one\n  note: kept\n",
		[]spec.Outcome{accepted},
	},
	{
		"only the stale error goes",
		"cases:\n- name: a\n  expect: rejected\n  errors:\n  - message: gone\n  - message: hot # mine\n  - field: x # stale\n- name: z\n",
		"cases:\n- name: a\n  expect: rejected\n  errors:\n  - message: hot # mine\n  # stale\n  - {field: spec.fuel, message: is wet}\n- name: z\n",
		[]spec.Outcome{twoFaults},
	},
	{
		"an empty list asks for the errors, indented as the file's lists are",
		"cases:\n- errors: []\n  name: a\n  expect: rejected",
		"cases:\n- errors:\n  - {field: spec.fuel, message: is wet}\n  - {field: spec.heat, message: too hot}\n  name: a\n  expect: rejected",
		[]spec.Outcome{twoFaults},
	},
	{
		"stored keeps its fields, and gets their values",
		"cases:\n- name: a\n  expect: accepted\n  stored:\n    spec:\n      shelves: 2 # by default\n      fuel: \"gas\"\n      door: left\n  warnings: [gone, dear]\n",
		"cases:\n- name: a\n  expect: accepted\n  stored:\n    spec:\n      shelves: 3 # by default\n      fuel: \"gas\"\n      door: null\n  warnings: [dear]\n",
		[]spec.Outcome{defaulted},
	},
	{
		"flow style stays flow",
		"cases: [{name: a, patch: {é: \"}\"}}, {stored: {x: 1}, name: b, expect: accepted,}]\n",
		"cases: [{name: a, patch: {é: \"}\"}, expect: accepted}, {name: b, expect: rejected, errors: [{field: spec.heat, message: too hot}],}]\n",
		[]spec.Outcome{accepted, tooHot},
	},
	{
		"a block scalar that ends the file keeps its value",
		"cases:\n- name: a\n  note: |\n    # text\n    more",
		"cases:\n- name: a\n  expect: accepted\n  note: |\n    # text\n    more",
		[]spec.Outcome{accepted},
	},
	{
		"an alias that comes right with its anchor stays",
		"cases:\n- {name: a, expect: rejected, errors: &e [{field: x}]}\n- {name: b, expect: rejected, errors: *e}\n",
		"cases:\n- {name: a, expect: rejected, errors: &e [{field: spec.heat, message: too hot}]}\n- {name: b, expect: rejected, errors: *e}\n",
		[]spec.Outcome{tooHot, tooHot},
	},
	{
		"an alias outlives its anchor",
		"cases:\n- {name: a, expect: rejected, errors: &e [{message: hot}]}\n- {name: b, expect: rejected, errors: *e}\n",
		"cases:\n- {name: a, expect: accepted}\n- {name: b, expect: rejected, errors: [{message: hot}]}\n",
		[]spec.Outcome{accepted, tooHot},
	},
	{
		"a case that was not run keeps its meaning when the anchor changes",
		"cases:\n- {name: a, expect: rejected, errors: &e [{field: x}]}\n- {name: z, expect: rejected, errors: *e}\n",
		"cases:\n- {name: a, expect: rejected, errors: &e [{field: spec.heat, message: too hot}]}\n- {name: z, expect: rejected, errors: [{field: x}]}\n",
		[]spec.Outcome{tooHot},
	},
	{
		"what is merged in is overridden",
		"anchors: [&no {expect: rejected, errors: [{field: x}]}]\ncases:\n- name: a\n  <<: *no\n",
		"anchors: [&no {expect: rejected, errors: [{field: x}]}]\ncases:\n- name: a\n  <<: *no\n  expect: accepted\n  errors: []\n",
		[]spec.Outcome{accepted},
	},
	{
		"each document is updated",
		"---\n# none\n---\ncases:\n- name: a\n...\n---\ncases:\n- name: b\n",
		"---\n# none\n---\ncases:\n- name: a\n  expect: accepted\n...\n---\ncases:\n- name: b\n  expect: accepted\n",
		[]spec.Outcome{accepted, accepted},
	},
	{
		"text that YAML would misread is quoted",
		"cases:\n- name: a\n",
		"cases:\n- name: a\n  expect: accepted\n  warnings: [\"a: b # \\x1b\\n\", \"no\"]\n",
		[]spec.Outcome{{Verdict: spec.Accepted, Stored: json.RawMessage(sent), Warnings: []string{"a: b # \x1b\n", "no"}}},
	},
	{
		"warnings that the server may have cut short are not recorded",
		"cases:\n- name: a\n", "cases:\n- name: a\n  expect: accepted\n",
		[]spec.Outcome{{Verdict: spec.Accepted, Stored: json.RawMessage(sent), Warnings: strings.Fields(strings.Repeat("smoke ", 820))}},
	},
	{
		"JSON on one line",
		`{"cases":[{"name":"a","note":"\ud83d\udd25"},{"name":"b","errors":[{"field":"x"}],"expect":"rejected"}]}`,
		`{"cases":[{"name":"a","note":"\ud83d\udd25", "expect": "rejected", "errors": [{"field":"spec.heat","message":"too hot"}]},{"name":"b","expect":"accepted"}]}`,
		[]spec.Outcome{tooHot, accepted},
	},
	{
		"JSON with tabs",
		"{\"cases\": [\n\t{\n\t\t\"name\": \"a\"\n\t}\n]}\n",
		"{\"cases\": [\n\t{\n\t\t\"name\": \"a\",\n\t\t\"expect\": \"accepted\",\n\t\t\"stored\": {\n\t\t\t\"spec\": {\n\t\t\t\t\"shelves\": 3\n\t\t\t}\n\t\t},\n\t\t\"warnings\": [\n\t\t\t\"gas is dear\"\n\t\t]\n\t}\n]}\n",
		[]spec.Outcome{defaulted},
	},
}

func TestRewrite(t *testing.T) {
	savings := map[string]struct {
		scheme  encoding.Encoding
		newline string
	}{
		"clean": {encoding.Nop, "\n"}, "CRLF": {encoding.Nop, "\r\n"}, "BOM": {unicode.UTF8BOM, "\n"},
		"UTF-16LE": {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "\r\n"}, "UTF-16BE": {unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "\n"},
	}
	for _, example := range examples {
		for name, saving := range savings {
			t.Run(example.name+"/"+name, func(t *testing.T) {
				save := func(text string) string {
					saved, err := saving.scheme.NewEncoder().String(strings.ReplaceAll(text, "\n", saving.newline))
					if err != nil {
						t.Fatal(err)
					}
					return saved
				}
				file, err := rewrite("c.yaml", []byte(save(example.before)), answering(example.outcomes...))
				if err != nil {
					t.Fatal(err)
				}
				if example.after == "" {
					if file.Cases != 0 {
						t.Fatalf("the file became:\n%s", file.Data)
					}
				} else if diff := cmp.Diff(save(example.after), string(file.Data)); diff != "" {
					t.Fatal(diff)
				}
			})
		}
	}
}

func TestRewriteRefusesWhatWouldChangeMore(t *testing.T) {
	for name, example := range map[string]struct{ text, want string }{
		"a request shares the stale value": {
			"cases:\n- {name: a, expect: accepted, stored: &s {spec: {shelves: 2}}}\n- {name: z, patch: *s}\n", "c.yaml:2: the answers cannot be written",
		},
		"a case that was not run would take the answer": {"cases:\n- &a {name: a}\n- {<<: *a, name: z}\n", "c.yaml:3: this case has no answer"},
		"half a UTF-16 pair":                            {"\xff\xfe#\x00\x00\xd8\n\x00", "c.yaml: the file's encoding is damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := rewrite("c.yaml", []byte(example.text), answering(defaulted))
			if err == nil || !strings.Contains(err.Error(), example.want) || file.Cases > 0 {
				t.Fatalf("got %q and %v, want %q", file.Data, err, example.want)
			}
		})
	}
}
