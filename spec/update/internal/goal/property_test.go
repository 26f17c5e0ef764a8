package goal

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

const base = "base: {apiVersion: v1, kind: Kiln, metadata: {name: north}}\n"

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomOutcome(random *rand.Rand, text string) spec.Outcome {
	outcome := pick(random, accepted, defaulted, tooHot, twoFaults,
		spec.Outcome{Verdict: spec.Rejected, Errors: []spec.Cause{{Message: text + "!"}, {Field: "a[0]", Message: "Invalid value: 3: " + text + "?"}}},
		spec.Outcome{Verdict: spec.Accepted, Stored: jsonval.Encode(map[string]any{"spec": map[string]any{
			"shelves": []any{text, nil, map[string]any{"door": strings.Repeat("wide ", 20), text: 1.5}, []any{}},
		}})},
	)
	outcome.Warnings = pick(random, nil, outcome.Warnings, []string{text, "gas is dear"})
	return outcome
}

// randomFile writes cases in many styles, with a numbered comment wherever # stands.
func randomFile(random *rand.Rand) (text string, comments int) {
	text = base + "anchors: [&hot {message: hot}, &list [*hot], &no {expect: rejected, errors: *list}]\ncases: #\n"
	indent := pick(random, "", "  ", "    ")
	for i := range 1 + random.IntN(4) {
		keys := []string{
			fmt.Sprintf(pick(random, "name: %c", "\"name\": '%c' #", "name: >- #\n  %c"), 'a'+i),
			pick(random, "", "note: two\n  lines", "note: |+\n  kept\n", "note: 'it''s }'", "note: &n !!str é"),
			pick(random, "", "patch: {a: [b: c], d, e: }", "patch:\n  a: |\n    x\n  b:", "patch:\n- {op: add, path: /a, value: \"]\\\"\"} #"),
		}
		keys = append(keys, pick(random,
			[]string{"expect: accepted #", pick(random, "", "stored: {}", "stored: #\n  spec:\n    shelves: 2 #\n    door:", "stored: {spec: {shelves: [a, b, {door: x}, []]}}")},
			[]string{"expect:\n  \"rejected\"", pick(random, "", "errors: *list", "errors: &own #\n- *hot #\n#\n- field: x\n  message: >\n    y", "errors: [ #\n  {field: x}, #\n  {message: wet}, #\n  ]")},
			[]string{"<<: *no"},
		)...)
		keys = append(keys, pick(random, "", "warnings: []", "warnings:\n  - gone #\n  - dear #\n  - gas"))
		random.Shuffle(len(keys), func(a, b int) { keys[a], keys[b] = keys[b], keys[a] })
		lead := pick(random, "- ", "-\n"+indent+"  ", "- &case\n"+indent+"  ")
		for _, key := range keys {
			if key != "" {
				text, lead = text+indent+lead+strings.ReplaceAll(key, "\n", "\n  "+indent)+"\n", "  "
			}
		}
		text += pick(random, "", "\n", "#\n")
	}
	for ; strings.Contains(text, "#\n"); comments++ {
		text = strings.Replace(text, "#\n", fmt.Sprintf("# comment %d.\n", comments), 1)
	}
	return strings.ReplaceAll(strings.TrimSuffix(text, pick(random, "", "\n")), "\n", pick(random, "\n", "\r\n")), comments
}

func load(data []byte) ([]spec.Case, error) {
	return spec.LoadCases(fstest.MapFS{"c.yaml": {Data: data}})
}

// updateAndReload gives the cases random answers. If the file is written, the
// loader must find the same requests, every case must hold, and a second update must change nothing.
func updateAndReload(t *testing.T, data []byte, cases []spec.Case, random *rand.Rand, text string) ([]byte, error) {
	t.Helper()
	answers := map[string]Answered{}
	for _, c := range cases {
		answers[c.Name] = Answered{c, randomOutcome(random, text)}
	}
	file, err := rewrite("c.yaml", data, answers)
	if err != nil {
		return nil, err
	}
	if file.Cases == 0 {
		file.Data = data
	}
	reloaded, err := load(file.Data)
	if err != nil || len(reloaded) != len(cases) {
		t.Fatalf("%v, after\n%s\nbecame\n%s", err, data, file.Data)
	}
	alone := spec.Suite{Targets: []spec.Target{{Name: "baseline"}}}
	for i, c := range reloaded {
		result := alone.Judge(c, map[string]spec.Outcome{"baseline": answers[c.Name].Outcome}, "")
		if result.Status != spec.StatusPass || c.Note != cases[i].Note || !reflect.DeepEqual(c.Request, cases[i].Request) {
			t.Fatalf("case %s changed or fails (%v), after\n%s\nbecame\n%s", c.Name, result.Failures, data, file.Data)
		}
	}
	if again, err := rewrite("c.yaml", file.Data, answers); err != nil || again.Cases > 0 {
		t.Fatalf("%v; a second update turns\n%s\ninto\n%s", err, file.Data, again.Data)
	}
	if json.Valid(data) && !json.Valid(file.Data) {
		t.Fatalf("no longer JSON:\n%s", file.Data)
	}
	return file.Data, nil
}

func TestAnyStyleIsUpdatedAndKeepsItsComments(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		text, comments := randomFile(random)
		cases, err := load([]byte(text))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		after, err := updateAndReload(t, []byte(text), cases, random, pick(random, "yes", "a: b, #c", "<<", "\u2028\"\\\x00", "0777", " "))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		for i := range comments {
			if strings.Count(string(after), fmt.Sprintf("# comment %d.", i)) != 1 {
				t.Fatalf("seed %d: comment %d is lost or doubled, after\n%s\nbecame\n%s", seed, i, text, after)
			}
		}
		if strings.Contains(text, "\r") && strings.Count(string(after), "\r\n") != strings.Count(string(after), "\n") {
			t.Fatalf("seed %d: mixed line ends in %q", seed, after)
		}
	}
}

func FuzzUpdate(f *testing.F) {
	for seed := range uint64(12) {
		text, _ := randomFile(rand.New(rand.NewPCG(seed, 0)))
		f.Add([]byte(text), seed, "a: b")
	}
	f.Add([]byte(`{"base":{"apiVersion":"v1","kind":"K"},"cases":[{"name":"a","expect":"rejected","errors":[{"field":"x"}]}]}`), uint64(1), "é")
	f.Fuzz(func(t *testing.T, data []byte, seed uint64, text string) {
		cases, err := load(data)
		if err != nil {
			return
		}
		// Answers arrive as JSON, so their text is valid. A refusal loses nothing, and is allowed.
		_, _ = updateAndReload(t, data, cases, rand.New(rand.NewPCG(seed, 0)), strings.ToValidUTF8(text[:min(len(text), 1000)], "?"))
	})
}
