package cover_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/report"
)

func load(t testing.TB, path string) *spec.Suite {
	t.Helper()

	suite, err := spec.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

// edit replaces the first occurrence of a text in one of the fixture's files.
type edit struct{ file, old, new string }

// kilns returns the fixture's suite after the edits, with its webhook in this process.
func kilns(t *testing.T, edits ...edit) *spec.Suite {
	t.Helper()

	files := fixture.Files()
	for _, e := range edits {
		if !strings.Contains(files[e.file], e.old) {
			t.Fatalf("%s lacks %q", e.file, e.old)
		}
		files[e.file] = strings.Replace(files[e.file], e.old, e.new, 1)
	}

	dir := t.TempDir()
	for name, content := range files {
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}

	suite := load(t, dir)
	suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(1300)}
	return suite
}

// run covers a suite that must hold, in process.
func run(t *testing.T, suite *spec.Suite, options cover.Options) *cover.Report {
	t.Helper()

	covered, err := cover.Run(t.Context(), suite, inprocess.Engine{}, options)
	if err != nil {
		t.Fatal(err)
	}
	if covered.Check != nil {
		t.Fatalf("the suite does not hold:\n%s", render(t, report.Text, covered))
	}
	return covered
}

func render(t *testing.T, format report.Format, covered *cover.Report) string {
	t.Helper()

	var out strings.Builder
	if err := cover.Write(&out, format, covered, report.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// fates holds what came of changes, by "path: change". Several rules at one path
// may have the same change, so each has a list, in the order of the rules.
type fates map[string][]cover.Fate

func wantFates(t *testing.T, covered *cover.Report, want fates) {
	t.Helper()

	got := fates{}
	for _, rule := range covered.Rules {
		for _, weakening := range rule.Weakenings {
			key := rule.Path + ": " + weakening.Change
			got[key] = append(got[key], weakening.Fate)
		}
	}

	for change := range want {
		if !slices.Equal(got[change], want[change]) {
			t.Errorf("%s: got %q, want %q", change, got[change], want[change])
		}
	}
}

// find returns the first rule of a kind at a path.
func find(t *testing.T, covered *cover.Report, kind, path string) cover.Rule {
	t.Helper()

	i := slices.IndexFunc(covered.Rules, func(rule cover.Rule) bool { return rule.Kind == kind && rule.Path == path })
	if i < 0 {
		t.Fatalf("no %s rule is at %s", kind, path)
	}
	return covered.Rules[i]
}
