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
	layOut(t, "c/b.YML", "c/a.yaml", "c/déjà vu/d.json", "c/README.md", "c/.#a.yaml -> gone", "c/._a.yaml", "c/more -> ../other", "other/e.yaml",
		"odd [1]/f.yaml", "loop/inner/up -> ..", "self/a.yaml -> a.yaml", "lost/a.yaml -> gone")
	for path, want := range map[string]string{
		"c":           "[c/a.yaml c/b.YML c/déjà vu/d.json c/more/e.yaml]",
		"c/README.md": "[c/README.md]",
		"c/a*.yaml":   "[c/a.yaml]",
		"odd [1]":     "[odd [1]/f.yaml]",
		"othre":       `othre: no such file or folder; did you mean "other"?`,
		"c/z*.cue":    "c/z*.cue: no such file or folder",
		"loop":        "loop/inner/up: this link leads back to a folder that holds it; remove the loop",
		"self":        "self/a.yaml: too many levels of symbolic links",
		"lost":        "lost/a.yaml: no such file or directory",
	} {
		files, err := source.Files{}.Expand(path)
		if got := fmt.Sprint(files); got != want && fmt.Sprint(err) != want {
			t.Errorf("%s gives %s, %v; want %s", path, got, err, want)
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
	if _, err := (source.Files{}).Read("/dev/zero"); err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("got %v", err)
	}
}
