package main_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

// binDir holds unhook and kilnhook, built once, and is first on PATH.
var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "unhook-test-"); err != nil {
		panic(err)
	}
	code := 1
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binDir, ".", "../../internal/fixture/kilnhook").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %s", err, output)
	} else if os.Setenv("PATH", binDir+string(os.PathListSeparator)+os.Getenv("PATH")) == nil {
		code = m.Run()
	}
	_ = os.RemoveAll(binDir)
	os.Exit(code)
}

// ran is how a run of the command ended.
type ran struct {
	code           int
	stdout, stderr string
}

// unhookCommand returns the command, to be run in dir.
func unhookCommand(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(binDir, "unhook"), args...)
	cmd.Dir = dir
	return cmd
}

// unhook runs the command in dir.
func unhook(t *testing.T, dir string, args ...string) ran {
	t.Helper()
	return finish(t, unhookCommand(dir, args...))
}

// finish runs cmd to its end.
func finish(t *testing.T, cmd *exec.Cmd) ran {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			t.Fatal(err)
		}
	}
	return ran{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// want fails the test unless the run ended with code, and printed each text on either stream.
func (r ran) want(t *testing.T, code int, texts ...string) ran {
	t.Helper()
	if r.code != code {
		t.Fatalf("exit status %d, want %d\n%s%s", r.code, code, r.stdout, r.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			t.Fatalf("the output lacks %q:\n%s%s", text, r.stdout, r.stderr)
		}
	}
	return r
}

// project lays out files, by path, in a new folder. Later maps override earlier ones.
func project(t *testing.T, files ...map[string]string) string {
	t.Helper()
	dir, all := t.TempDir(), map[string]string{}
	for _, each := range files {
		maps.Copy(all, each)
	}
	for name, content := range all {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// kilns lays out the fixture's project, after edits: triples of a file, a text in it, and what replaces that.
func kilns(t *testing.T, edits ...string) string {
	t.Helper()
	files := fixture.Files()
	for ; len(edits) > 0; edits = edits[3:] {
		if !strings.Contains(files[edits[0]], edits[1]) {
			t.Fatalf("%s lacks %q", edits[0], edits[1])
		}
		files[edits[0]] = strings.Replace(files[edits[0]], edits[1], edits[2], 1)
	}
	return project(t, files)
}
