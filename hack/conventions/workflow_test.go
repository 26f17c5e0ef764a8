package conventions_test

import (
	"go/version"
	"io/fs"
	"os"
	"regexp"
	"testing"
)

// matchesIn returns the first group of each match in a file of the repository.
func matchesIn(t *testing.T, file, pattern string) []string {
	t.Helper()

	text, err := fs.ReadFile(os.DirFS(root), file)
	if err != nil {
		t.Fatal(err)
	}

	var groups []string
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
		groups = append(groups, string(match[1]))
	}
	if len(groups) == 0 {
		t.Fatalf("%s has nothing like %s", file, pattern)
	}
	return groups
}

// setup-go installs exactly the version that a go.mod names, and forbids the download of another.
func TestTheWorkflowsGoBuildsEveryModule(t *testing.T) {
	goOf := func(module string) string { return "go" + matchesIn(t, module, `(?m)^go (\S+)`)[0] }

	modules := []string{"go.mod"}
	for _, pattern := range []string{"*/*/go.mod", "*/*/testdata/*/go.mod"} {
		found, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("got no module at %s, and %v", pattern, err)
		}
		modules = append(modules, found...)
	}

	for _, named := range matchesIn(t, ".github/workflows/ci.yaml", `go-version-file: (\S+)`) {
		for _, module := range modules {
			if version.Compare(goOf(named), goOf(module)) < 0 {
				t.Errorf("the workflow installs %s, from %s, and %s needs %s", goOf(named), named, module, goOf(module))
			}
		}
	}
}
