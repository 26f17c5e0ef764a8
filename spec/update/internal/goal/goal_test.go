package goal_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/update/internal/goal"
)

const sent = `{"apiVersion":"v1","kind":"Kiln","spec":{"fuel":"gas"}}`

func storing(body string, warnings ...string) spec.Outcome {
	stored := json.RawMessage(`{"apiVersion":"v1","kind":"Kiln","metadata":{"uid":"u"},"spec":` + body + `}`)
	return spec.Outcome{Verdict: spec.Accepted, Stored: stored, Warnings: warnings}
}

func warning(warnings ...string) spec.Outcome { return storing(`{"fuel":"gas"}`, warnings...) }

func rejecting(causes ...spec.Cause) spec.Outcome {
	return spec.Outcome{Verdict: spec.Rejected, Errors: causes}
}

func unknown(fields ...string) spec.Outcome {
	outcome := spec.Outcome{Verdict: spec.Rejected, Layer: spec.LayerDecode}
	for _, field := range fields {
		outcome.Errors = append(outcome.Errors, spec.Cause{Field: field, Message: "unknown field"})
	}
	return outcome
}

var (
	hot = spec.Cause{Field: "spec.heat", Message: "Invalid value: 1301: too hot"}
	wet = spec.Cause{Field: "spec.fuel", Message: "is wet"}

	accepted  = warning()
	defaulted = storing(`{"fuel":"gas","shelves":3}`, "gas is costly")
)

// examples each have the keys of one case, before and after. With no after, the case must stay as it is.
var examples = []struct {
	name          string
	outcome       spec.Outcome
	before, after string
}{
	{
		"a new acceptance gets every key", defaulted,
		"note: new", "note: new, expect: accepted, stored: {spec: {shelves: 3}}, warnings: [gas is costly]",
	},
	{
		"a new rejection gets the rule's own words", rejecting(hot, hot),
		"note: new", "note: new, expect: rejected, errors: [{field: spec.heat, message: too hot}]",
	},
	{"an acceptance that says little stays", defaulted, "expect: accepted", ""},
	{"a rejection that says little stays", rejecting(hot), "expect: rejected", ""},
	{"a broad error stays", rejecting(hot, wet), "expect: rejected, errors: [{field: spec}]", ""},
	{"empty keys that hold stay", accepted, "expect: accepted, errors: [], stored: {}, warnings: []", ""},
	{"an acceptance loses the layer", accepted, "expect: rejected, layer: cel", "expect: accepted"},
	{
		"a layer is mended", spec.Outcome{Verdict: spec.Rejected, Layer: spec.LayerPolicy},
		"expect: rejected, layer: cel", "expect: rejected, layer: policy",
	},
	{"an acceptance loses the errors", accepted, "expect: rejected, errors: [{field: x}]", "expect: accepted"},
	{
		"a rejection loses the stored fields", rejecting(wet),
		"expect: accepted, stored: {a: 1}", "expect: rejected, errors: [{field: spec.fuel, message: is wet}]",
	},
	{
		"only the stale error goes", rejecting(hot, wet),
		"expect: rejected, errors: [{message: gone}, {message: hot}]",
		"expect: rejected, errors: [{message: hot}, {field: spec.fuel, message: is wet}]",
	},
	{
		"an empty list asks for the errors", rejecting(wet),
		"expect: rejected, errors: []", "expect: rejected, errors: [{field: spec.fuel, message: is wet}]",
	},
	{
		"stored keeps its fields, and gets their values", defaulted,
		"expect: accepted, stored: {spec: {shelves: 2, door: {side: left}}}",
		"expect: accepted, stored: {spec: {shelves: 3, door: null}}",
	},
	{
		"a stored list that is as long keeps its items' fields", storing(`{"shelves":[{"a":1,"b":2},null]}`),
		"expect: accepted, stored: {spec: {shelves: [{a: 0}, {a: 0}]}}",
		"expect: accepted, stored: {spec: {shelves: [{a: 1}, null]}}",
	},
	{
		"a stored list of another length is replaced", storing(`{"shelves":[{"a":1,"b":2}]}`),
		"expect: accepted, stored: {spec: {shelves: []}}",
		"expect: accepted, stored: {spec: {shelves: [{a: 1, b: 2}]}}",
	},
	{
		"only the stale warning goes", warning("gas is costly", "new"),
		"expect: accepted, warnings: [gone, costly]", "expect: accepted, warnings: [costly, new]",
	},
	{
		"the longer of two texts keeps the warning that both fit", warning("gas is costly"),
		"expect: accepted, warnings: [gas, is costly]", "expect: accepted, warnings: [is costly]",
	},
	{
		"a text gives way to one that fits only its warning", warning("old fuel", "wet fuel"),
		"expect: accepted, warnings: [fuel, old, gone]", "expect: accepted, warnings: [fuel, old]",
	},
	{
		"warnings that the server may have cut short are not written",
		warning(strings.Fields(strings.Repeat("smoke ", 820))...), "note: new", "note: new, expect: accepted",
	},
	{"an error is not written", spec.Outcome{Verdict: spec.Errored}, "note: new", ""},
	{"a crash is not written", spec.Outcome{Verdict: spec.Rejected, Crashed: true}, "expect: accepted", ""},
	{"a typo is not written", unknown("spec.het"), "note: new", ""},
	{"a typo under a broad field is not written", unknown("spec.het"), "errors: [{field: spec}]", ""},
	{"a typo beside one that is meant is not written", unknown("a", "b"), "expect: rejected, errors: [{field: a}]", ""},
	{"an unknown field that is meant", unknown("a"), "errors: [{field: a}]", "errors: [{field: a}], expect: rejected"},
}

// caseFile returns a file of one case with the given keys.
func caseFile(keys string) string { return "base: " + sent + "\ncases:\n- {name: a, " + keys + "}\n" }

// load saves a case file in a suite, and returns the suite.
func load(t *testing.T, dir, content string) *spec.Suite {
	t.Helper()

	for name, text := range map[string]string{
		"unhook.yaml": "cases: [c.yaml]\ntargets: [{name: baseline, manifests: [{command: [true]}]}]\n",
		"c.yaml":      content,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}

	suite, err := spec.Load(dir, spec.AllowUnanswered())
	if err != nil {
		t.Fatalf("%v, in\n%s", err, content)
	}
	return suite
}

// update returns the new content of the suite's case file, or "" if it stays.
func update(t *testing.T, suite *spec.Suite, outcome spec.Outcome) string {
	t.Helper()

	files, err := goal.Files([]goal.Answered{{Case: suite.Cases[0], Outcome: outcome}})
	if err != nil {
		t.Fatal(err)
	}
	if len(files) == 0 {
		return ""
	}
	return string(files[0].Data)
}

func TestWhatACaseComesToExpect(t *testing.T) {
	dir := t.TempDir()

	for _, test := range examples {
		t.Run(test.name, func(t *testing.T) {
			want := ""
			if test.after != "" {
				want = caseFile(test.after)
			}

			if got := update(t, load(t, dir, caseFile(test.before)), test.outcome); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// Every example's keys meet every example's answer.
func TestAnUpdatedCaseHoldsAndStays(t *testing.T) {
	dir := t.TempDir()

	for _, written := range examples {
		for _, answered := range examples {
			before, outcome := caseFile(written.before), answered.outcome
			suite := load(t, dir, before)
			if (goal.Answered{Case: suite.Cases[0], Outcome: outcome}).Obstacle() != "" || len(outcome.Warnings) > 800 {
				continue
			}

			after := cmp.Or(update(t, suite, outcome), before)
			suite = load(t, dir, after)

			result := suite.Judge(suite.Cases[0], map[string]spec.Outcome{"baseline": outcome}, "")
			if result.Status != spec.StatusPass {
				t.Errorf("%s became\n%s\nand fails: %v", written.before, after, result.Failures)
			}
			if again := update(t, suite, outcome); again != "" {
				t.Errorf("a second update turns\n%s\ninto\n%s", after, again)
			}
		}
	}
}
