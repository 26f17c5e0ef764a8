package spec_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// loadFiles lays out the files in a new working folder, and loads the suite there.
func loadFiles(t *testing.T, files map[string]string) (*spec.Suite, error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mes poteries d'été [1]")
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}

	t.Chdir(dir)
	return spec.Load(".")
}

// meaningOf returns what cases say, less where and how they are written.
func meaningOf(cases []spec.Case) string {
	var lines []string
	for _, c := range cases {
		c.Position = spec.Position{}
		raw, _ := json.Marshal(c)
		lines = append(lines, string(jsonval.Canonical(raw)))
	}
	return strings.Join(lines, "\n")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean, err := loadFiles(t, fixture.Files())
	if err != nil {
		t.Fatal(err)
	}

	padded := func(text string) string { return "---\n# licence\n---\n" + text + "...\n---\n" }
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text))
			return saved
		}
	}

	for name, saving := range map[string]struct {
		extension string
		save      func(string) string
		sameLines bool
	}{
		"BOM":                    {".yaml", func(text string) string { return "\ufeff" + text }, true},
		"CRLF":                   {".yaml", crlf, true},
		"UTF-16 from PowerShell": {".yaml", utf16(unicode.LittleEndian), true},
		"UTF-16, big end first":  {".yaml", utf16(unicode.BigEndian), true},
		"no last line end":       {".yml", strings.TrimSpace, true},
		"empty documents":        {".yaml", padded, false},
		"JSON": {".json", func(text string) string {
			raw, _ := kubeyaml.YAMLToJSON([]byte(text))
			return "\ufeff" + string(raw)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			for path, text := range fixture.Files() {
				renamed := strings.NewReplacer(".yaml", saving.extension)
				files[renamed.Replace(path)] = saving.save(renamed.Replace(text))
			}

			suite, err := loadFiles(t, files)
			if err != nil {
				t.Fatal(err)
			}

			diff := cmp.Diff(meaningOf(clean.Cases), meaningOf(suite.Cases))
			if diff != "" || len(suite.Targets) != 3 || !suite.CompareErrors {
				t.Errorf("the suite differs: %+v\n%s", suite.Targets, diff)
			}
			if got, want := suite.Cases[4].Line, clean.Cases[4].Line; saving.sameLines && got != want {
				t.Errorf("the last case is on line %d, want %d", got, want)
			}
		})
	}
}

const inlineBase = "base: {apiVersion: v1, kind: Kiln, metadata: {name: north}}\n"

func loadCaseText(text string) ([]spec.Case, error) {
	const list = "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Kiln, metadata: {name: north}}]}"
	return spec.LoadCases(fstest.MapFS{"c.yaml": {Data: []byte(text)}, "_list.yaml": {Data: []byte(list)}})
}

func TestAnchorsMergeKeysAndListsMeanWhatTheySpell(t *testing.T) {
	want, wantErr := loadCaseText(inlineBase + `cases:
- {name: a, patch: {x: 1, z: 2}, expect: rejected}
- {name: b, patch: {x: 1, z: 3}, expect: rejected}`)
	got, gotErr := loadCaseText(`base: _list.yaml
cases:
- &a {name: a, patch: &p {x: 1, z: 2}, expect: rejected}
- {<<: *a, name: b, patch: {<<: *p, z: 3}}`)

	if err := errors.Join(wantErr, gotErr); err != nil || meaningOf(got) != meaningOf(want) {
		t.Errorf("got %s, %v", meaningOf(got), err)
	}
}

func TestEveryMistakeIsReportedInOneRun(t *testing.T) {
	files := fixture.Files()
	maps.Copy(files, map[string]string{
		"unhook.yaml": `cases: [cases, casses]
compare: error
targets:
  - name: cel
    manifests: [crds.yaml]
  - name: policy
    manifests: [crd.yaml]
    stripCel: true
gaps:
  - {target: polcy, kind: stored, field: spec, reason: r}
`,
		"cases/kiln.yaml": `base: _base.yaml
cases:
  - name: a
    expcet: accepted
  - name: a
    expect: reject
  - name: b
    patch: [{op: remove, path: /spec/door}]
    expect: accepted
  - name: c
  - name: d
    expect: accepted
    errors: [{field: spec}]
  - name: e
    operation: UPDATE
    expect: accepted
  - name: f
    expect: accepted
    expect: rejected
  - naem: g
    expect: accepted
`,
		"cases/object.yaml": files["cases/_base.yaml"],
		"cases/tabs.yaml":   "cases:\n\t- name: a\n",
		"cases/lost.yaml":   "base: _bsae.yaml\ncases: [{name: a, expect: accepted}]\n",
	})
	want := []string{
		`cases/kiln.yaml:4: unknown key "expcet"; did you mean "expect"?`,
		`cases/kiln.yaml:5: the case on line 3 is also named "a"`,
		`cases/kiln.yaml:6: expect cannot be "reject"; did you mean "rejected"?`,
		`cases/kiln.yaml:8: the patch does not apply`,
		`cases/kiln.yaml:10: "expect" is missing`,
		`cases/kiln.yaml:13: an accepted case has no errors`,
		`cases/kiln.yaml:14: an UPDATE or DELETE needs an old object`,
		`cases/kiln.yaml:19: duplicate key "expect", first on line 18`,
		`cases/kiln.yaml:20: unknown key "naem"; did you mean "name"?`,
		`cases/lost.yaml:1: cases/_bsae.yaml: no such file or folder; did you mean "_base.yaml"?`,
		`cases/object.yaml:1: this is an object, not a case file`,
		`cases/tabs.yaml:2: a tab indents this line`,
		`unhook.yaml:1: casses: no such file or folder; did you mean "cases"?`,
		`unhook.yaml:2: compare cannot be "error"; did you mean "errors"?`,
		`unhook.yaml:5: crds.yaml: no such file or folder; did you mean "crd.yaml"?`,
		`unhook.yaml:8: unknown key "stripCel"; did you mean "stripCEL"?`,
		`unhook.yaml:10: no target is named "polcy"; did you mean "policy"?`,
	}

	_, err := loadFiles(t, files)

	got := strings.Split(fmt.Sprint(err), "\n")
	for i := range min(len(got), len(want)) {
		got[i] = got[i][:min(len(got[i]), len(want[i]))]
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s\nin full:\n%v", diff, err)
	}
}

func TestNoCaseIsLostInSilence(t *testing.T) {
	const oneCase = inlineBase + "cases: [{name: a, expect: accepted}]\n"

	for name, example := range map[string]struct{ text, want string }{
		"only comments":           {"# none yet\n", "the corpus is empty"},
		"an empty list":           {"cases: []\n", "there is no case in c.yaml"},
		"a list with no key":      {"- {name: a, expect: accepted}\n", "c.yaml:1: this must be a map"},
		"a name in two documents": {oneCase + "---\n" + oneCase, "c.yaml:5: the case on line 2 is also named"},
		"a forgotten dash": {
			inlineBase + "cases:\n- name: a\n  expect: accepted\n  name: b\n", `c.yaml:5: duplicate key "name"`,
		},
		"a key indented too far": {
			inlineBase + "cases:\n- name: a\n  patch:\n    expect: accepted\n", `c.yaml:3: "expect" is missing`,
		},
	} {
		if _, err := loadCaseText(example.text); err == nil || !strings.Contains(err.Error(), example.want) {
			t.Errorf("%s: got %v, want %q", name, err, example.want)
		}
	}
}

func TestAPatchCannotExhaustMemory(t *testing.T) {
	doubling := func(times int) string {
		first := "{op: add, path: /a, value: [" + strings.Repeat("x", 1000) + "]}"
		return "[" + first + strings.Repeat(", {op: copy, from: /a, path: /a/-}", times) + "]"
	}
	patched := func(patch string) string {
		return inlineBase + "cases: [{name: a, expect: accepted, patch: " + patch + "}]"
	}
	deep := "[{op: copy, from: /a, path: " + strings.Repeat("/a", 256) + "}]"

	many := inlineBase + "anchors: &p " + doubling(12) + "\ncases:\n"
	for i := range 1000 {
		many += fmt.Sprintf("- {name: n%d, patch: *p, expect: accepted}\n", i)
	}

	for text, want := range map[string]string{
		patched(doubling(60)): "c.yaml:2: the patch does not apply: its copies add more than the limit of 8 MiB",
		patched(deep):         "c.yaml:2: this path is deeper than the limit",
		many:                  "the file's objects pass the limit of 128 MiB",
	} {
		if _, err := loadCaseText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want %q", err, want)
		}
	}
}
