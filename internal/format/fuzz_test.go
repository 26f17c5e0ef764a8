package format_test

// The loaders are fuzzed from here since spec's own tests import the API server,
// which takes many minutes to instrument.

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

const caseSeed = `base: _base.yaml
cases:
- &a
  name: a
  expect: accepted
  legacy: true
  oldPatch: [{op: copy, from: /metadata, path: /m}, {op: test, path: /x, value: null}]
- {<<: *a, name: b, operation: DELETE, user: {name: u}, given: [{apiVersion: v1, kind: K, metadata: {name: k}}]}
`

// FuzzLoadCases holds that a file is refused with its name, or gives cases that can be sent.
func FuzzLoadCases(f *testing.F) {
	f.Add(fixture.Files()["cases/kiln.yaml"])
	f.Add(caseSeed)
	base := []byte(fixture.Files()["cases/_base.yaml"])

	f.Fuzz(func(t *testing.T, text string) {
		cases, err := spec.LoadCases(fstest.MapFS{"c.yaml": {Data: []byte(text)}, "_base.yaml": {Data: base}})

		for _, mistake := range source.Flatten(err) {
			if source.PositionOf(mistake).File == "" && !strings.Contains(mistake.Error(), "the corpus is empty") {
				t.Fatalf("%v names no file", mistake)
			}
		}

		for _, c := range cases {
			_, err := json.Marshal(c)
			hasObject := c.Request.Object != nil || c.Request.OldObject != nil
			if err != nil || c.Line < 1 || c.Expect == "" || !hasObject {
				t.Fatalf("%+v was loaded; %v", c, err)
			}
		}
	})
}

const suiteSeed = `targets:
- {name: a, recording: r}
- {name: b, manifests: [{command: [x]}], webhook: {url: 'https://h', caFile: crd.yaml, cacheLag: 1s}}
gaps: [{target: b, kind: crash, cases: ['*'], kubernetes: '>=1.30 <1.33', reason: r}]
waivers: [{path: p, reason: r}]
cases: [cases]
`

// FuzzLoadSuite holds that a suite is refused, or has cases and targets.
func FuzzLoadSuite(f *testing.F) {
	f.Add(fixture.Files()["unhook.yaml"])
	f.Add(suiteSeed)

	dir := f.TempDir()
	save := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644) }

	err := os.Mkdir(filepath.Join(dir, "cases"), 0o755)
	for name, text := range fixture.Files() {
		err = errors.Join(err, save(name, text))
	}
	if err != nil {
		f.Fatal(err)
	}

	f.Fuzz(func(t *testing.T, text string) {
		// A path that leaves the folder would have the loader walk the machine.
		local := strings.NewReplacer("/", "_", "..", "_", `\`, "_", "\x00", "_").Replace(text)
		if err := save("unhook.yaml", local); err != nil {
			t.Fatal(err)
		}

		if suite, err := spec.Load(dir); err == nil && (len(suite.Cases) == 0 || len(suite.Targets) == 0) {
			t.Fatalf("%+v was loaded", suite)
		}
	})
}
