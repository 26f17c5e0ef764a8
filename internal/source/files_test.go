package source_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/source"
)

// layOut makes empty files, and links written as "name -> target", in a new working folder.
func layOut(t *testing.T, entries ...string) {
	t.Helper()
	t.Chdir(t.TempDir())

	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if isLink {
			err = errors.Join(err, os.Symlink(target, name))
		} else {
			err = errors.Join(err, os.WriteFile(name, nil, 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestExpand(t *testing.T) {
	layOut(t, "c/b.YML", "c/a.yaml", "c/déjà vu/d.json", "c/README.md", "c/.#a.yaml -> gone", "c/._a.yaml",
		"c/more -> ../other", "other/e.yaml", "odd [1]/f.yaml",
		"loop/inner/up -> ..", "self/a.yaml -> a.yaml", "lost/a.yaml -> gone")

	for _, test := range []struct{ name, path, want string }{
		{"a folder", "c", "[c/a.yaml c/b.YML c/déjà vu/d.json c/more/e.yaml]"},
		{"a file of any name", "c/README.md", "[c/README.md]"},
		{"a glob", "c/a*.yaml", "[c/a.yaml]"},
		{"a name like a glob", "odd [1]", "[odd [1]/f.yaml]"},
		{"a misspelt name", "othre", `othre: no such file or folder; did you mean "other"?`},
		{"a glob with no match", "c/z*.cue", "c/z*.cue: no such file or folder"},
		{"a loop", "loop", "loop/inner/up: this link leads back to a folder that holds it; remove the loop"},
		{"a link to itself", "self", "self/a.yaml: too many levels of symbolic links"},
		{"a broken link", "lost", "lost/a.yaml: no such file or directory"},
	} {
		files, err := source.Files{}.Expand(test.path)

		got := fmt.Sprint(files)
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestAFolderThatManyLinksReachIsReadOnce(t *testing.T) {
	entries := []string{"30/a.yaml"}
	for i := range 30 {
		entries = append(entries, fmt.Sprintf("%d/left -> ../%d", i, i+1), fmt.Sprintf("%d/right -> ../%d", i, i+1))
	}
	layOut(t, entries...)

	if files, err := (source.Files{}).Expand("0"); err != nil || len(files) != 1 {
		t.Errorf("got %d files, %v", len(files), err)
	}
}

func TestAnEndlessFileIsRefused(t *testing.T) {
	_, err := source.Files{}.Read("/dev/zero")
	if err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("got %v", err)
	}
}
