package hookmain_test

import (
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture/gomodule"
	"github.com/unhook/unhook/internal/scaffold/program/code"
	"github.com/unhook/unhook/internal/scaffold/program/hookmain"
)

func TestWrite(t *testing.T) {
	dir := gomodule.Extract(t, "testdata/operators.txtar")

	wants, _ := filepath.Glob(filepath.Join(dir, "cmd/*/want.txt"))
	var folders []string
	for _, want := range wants {
		folders = append(folders, filepath.Dir(want))
	}

	module, err := code.Load(t.Context(), dir, folders)
	if err != nil || len(module.Mains) < 5 {
		t.Fatalf("got %v, want the operators", err)
	}
	where := func(pos token.Pos) string {
		at := module.Fset.Position(pos)
		return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
	}

	for _, operator := range module.Mains {
		name := path.Base(operator.PkgPath)

		t.Run(name, func(t *testing.T) {
			if len(operator.Errors) > 0 {
				t.Fatalf("the operator does not compile: %v", operator.Errors)
			}

			main, err := hookmain.Write(module, operator, hookmain.Options{
				ImportPath: "example.com/pottery/written/" + name, Where: where,
			})
			if err != nil {
				main.Text = "error: " + err.Error()
			} else {
				writeFile(t, filepath.Join(dir, "written", name, "main.go"), main.Text)
			}

			want, err := os.ReadFile(filepath.Join(dir, "cmd", name, "want.txt"))
			if err != nil {
				t.Fatal(err)
			}
			wantLines(t, main.Text, string(want))
		})
	}

	// This compiles them, and saves the time of linking.
	compile := exec.CommandContext(t.Context(), "go", "list", "-export", "./written/...")
	compile.Dir = dir
	if output, err := compile.CombinedOutput(); err != nil || !strings.Contains(string(output), "scaffolded") {
		t.Errorf("the new mains do not compile: %v\n%s", err, output)
	}
}

func wantLines(t *testing.T, text, want string) {
	t.Helper()

	rest := text
	for line := range strings.Lines(want) {
		line = strings.TrimSpace(line)

		if never, ok := strings.CutPrefix(line, "!"); ok {
			if strings.Contains(text, never) {
				t.Errorf("it has %q", never)
			}
		} else if _, after, found := strings.Cut(rest, line); found {
			rest = after
		} else {
			t.Errorf("it lacks %q, or has it too early", line)
		}
	}

	if t.Failed() {
		t.Log(text)
	}
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()

	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
