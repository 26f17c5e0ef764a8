package casefile_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomKeys returns the keys of one case, each in one of many styles, in any order.
func randomKeys(random *rand.Rand, name rune) []string {
	keys := []string{
		fmt.Sprintf(pick(random, "name: %c", "\"name\": '%c' #", "name: >- #\n  %c"), name),
		pick(random, "", "note: two\n  lines", "note: |+\n  kept\n", "note: 'it''s }'", "note: &n !!str é"),
		pick(random, "", "patch: {a: [b: c], d, e: }", "patch:\n  a: |\n    x\n  b:",
			"patch:\n- {op: add, path: /a, value: \"]\\\"\"} #"),
		pick(random, "", "warnings: []", "warnings:\n  - gone #\n  - costly #\n  - gas"),
	}

	stored := pick(random, "", "stored: {}", "stored: #\n  spec:\n    shelves: 2 #\n    door:",
		"stored: {spec: {shelves: [a, b, {door: x}, []]}}")
	errors := pick(random, "", "errors: *list", "errors: &own #\n- *hot #\n#\n- field: x\n  message: >\n    y",
		"errors: [ #\n  {field: x}, #\n  {message: wet}, #\n  ]")
	keys = append(keys, pick(random,
		[]string{"expect: accepted #", stored},
		[]string{"expect:\n  \"rejected\"", errors},
		[]string{"<<: *no"},
	)...)

	random.Shuffle(len(keys), func(a, b int) { keys[a], keys[b] = keys[b], keys[a] })
	return lists.Filter(keys, func(key string) bool { return key != "" })
}

// randomFile writes cases in many styles, with a numbered comment wherever # stands.
func randomFile(random *rand.Rand) (text string, comments int) {
	text = "base: {apiVersion: v1, kind: Kiln, metadata: {name: north}}\n" +
		"anchors: [&hot {message: hot}, &list [*hot], &no {expect: rejected, errors: *list}]\n" +
		"cases: #\n"

	indent := pick(random, "", "  ", "    ")
	for _, name := range "abcd"[:1+random.IntN(4)] {
		dash := pick(random, "- ", "-\n", "- &case\n")
		lines := dash + strings.Join(randomKeys(random, name), "\n")
		text += indent + strings.ReplaceAll(lines, "\n", "\n  "+indent) + "\n" + pick(random, "", "\n", "#\n")
	}

	for ; strings.Contains(text, "#\n"); comments++ {
		text = strings.Replace(text, "#\n", fmt.Sprintf("# comment %d.\n", comments), 1)
	}

	text = strings.TrimSuffix(text, pick(random, "", "\n"))
	return strings.ReplaceAll(text, "\n", pick(random, "\n", "\r\n")), comments
}

// randomGoal keeps some of what a case expects, and adds values that hold the given text.
func randomGoal(random *rand.Rand, c spec.Case, text string) casefile.Expectation {
	keptErrors := lists.Filter(c.Errors, func(spec.ExpectedError) bool { return pick(random, true, false) })
	keptWarnings := lists.Filter(c.Warnings, func(string) bool { return pick(random, true, false) })

	newErrors := pick(random, []spec.ExpectedError{hot}, []spec.ExpectedError{wet, {Message: text + "!"}, hot})
	if len(keptErrors) > 0 {
		newErrors = pick(random, nil, newErrors)
	}

	shelves := pick[jsonval.Value](random, jsonval.Int(3), jsonval.List{
		text, nil, jsonval.Map{"door": strings.Repeat("wide ", 20), text: json.Number("1.5")}, jsonval.List{},
	})
	stored := jsonval.Set(jsonval.Object(c.Stored), jsonval.Keys("spec", "shelves"), shelves)

	goal := pick(random, valid, defaulted,
		casefile.Expectation{Verdict: spec.Accepted, Stored: stored},
		rejectedFor(append(keptErrors, newErrors...)...),
	)
	goal.Warnings = append(keptWarnings, pick(random, nil, []string{text, "gas is costly"})...)
	return goal
}

func load(data []byte) ([]spec.Case, error) {
	return spec.LoadCases(fstest.MapFS{"c.yaml": {Data: data}})
}

// expects reports whether a case expects a goal. An empty key stands for none, since one that is merged in must stay.
func expects(c spec.Case, goal casefile.Expectation) bool {
	return c.Expect == goal.Verdict && slices.Equal(c.Errors, goal.Errors) && slices.Equal(c.Warnings, goal.Warnings) &&
		jsonval.Equivalent(jsonval.Object(c.Stored), goal.Stored)
}

// checkUpdate holds that the loader finds the same requests in an updated file, and the goals.
func checkUpdate(t *testing.T, before, after []byte, cases []spec.Case, want goals) {
	t.Helper()

	reloaded, err := load(after)
	if err != nil || len(reloaded) != len(cases) {
		t.Fatalf("%v, after\n%s\nbecame\n%s", err, before, after)
	}

	for i, c := range reloaded {
		if !expects(c, want[c.Name]) || c.Note != cases[i].Note || !reflect.DeepEqual(c.Request, cases[i].Request) {
			t.Fatalf("case %s changed, or lacks %v, after\n%s\nbecame\n%s", c.Name, want[c.Name], before, after)
		}
	}

	if json.Valid(before) && !json.Valid(after) {
		t.Fatalf("no longer JSON:\n%s", after)
	}
}

// updateAtRandom gives the cases of a file random goals, and checks the new content unless the update is refused.
func updateAtRandom(t *testing.T, path string, cases []spec.Case, random *rand.Rand, text string) ([]byte, error) {
	t.Helper()

	before, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := goals{}
	for _, c := range cases {
		want[c.Name] = randomGoal(random, c, text)
	}

	after, changed, err := casefile.Update(path, want.of)
	if err != nil {
		return nil, err
	}
	if changed == 0 {
		after = before
	}

	checkUpdate(t, before, after, cases, want)
	return after, nil
}

func TestAnyStyleIsUpdatedAndKeepsItsComments(t *testing.T) {
	dir := t.TempDir()

	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		before, comments := randomFile(random)
		cases, err := load([]byte(before))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, before)
		}

		awkward := pick(random, "yes", "a: b, #c", "<<", "\u2028\"\\\x00", "0777", " ")
		data, err := updateAtRandom(t, save(t, dir, before), cases, random, awkward)
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, before)
		}

		after := string(data)
		for i := range comments {
			if strings.Count(after, fmt.Sprintf("# comment %d.", i)) != 1 {
				t.Fatalf("seed %d: comment %d is lost or doubled, after\n%s\nbecame\n%s", seed, i, before, after)
			}
		}
		if strings.Contains(before, "\r") && strings.Count(after, "\r\n") != strings.Count(after, "\n") {
			t.Fatalf("seed %d: mixed line ends in %q", seed, after)
		}
	}
}

func FuzzUpdate(f *testing.F) {
	for seed := range uint64(12) {
		text, _ := randomFile(rand.New(rand.NewPCG(seed, 0)))
		f.Add(text, seed, "a: b")
	}
	f.Add(`{"base":{"apiVersion":"v1","kind":"K"},`+
		`"cases":[{"name":"a","expect":"rejected","errors":[{"field":"x"}]}]}`, uint64(1), "é")

	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string, seed uint64, text string) {
		cases, err := load([]byte(content))
		if err != nil || slices.ContainsFunc(cases, func(c spec.Case) bool { return c.Request.Object == nil }) {
			return // a DELETE cannot expect the stored fields of a random goal
		}

		// Answers arrive as JSON, so their text is valid. A refusal loses nothing, and is allowed.
		text = strings.ToValidUTF8(text[:min(len(text), 1000)], "?")
		_, _ = updateAtRandom(t, save(t, dir, content), cases, rand.New(rand.NewPCG(seed, 0)), text)
	})
}
