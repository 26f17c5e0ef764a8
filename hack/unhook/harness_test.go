package main_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// result is how a run of the command ended.
type result struct {
	status         int
	stdout, stderr string
}

// unhookCommand returns the command, to be run in dir.
func unhookCommand(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("unhook", args...)
	cmd.Dir = dir

	return cmd
}

// unhook runs the command in dir.
func unhook(t *testing.T, dir string, args ...string) result {
	t.Helper()
	return finish(t, unhookCommand(dir, args...))
}

// finish runs cmd to its end.
func finish(t *testing.T, cmd *exec.Cmd) result {
	t.Helper()

	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr

	status, err := exitStatus(cmd.Run())
	must(t, err)

	return result{status, stdout.String(), stderr.String()}
}

// exitStatus turns what a process's run returned into its status, unless it did not start.
func exitStatus(err error) (int, error) {
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		return exited.ExitCode(), nil
	}
	return 0, err
}

// want fails the test unless the run ended with status, and printed each text on either stream.
func (r result) want(t *testing.T, status int, texts ...string) result {
	t.Helper()

	if r.status != status {
		t.Fatalf("exit status %d, want %d\n%s%s", r.status, status, r.stdout, r.stderr)
	}
	wantIn(t, r.stdout+r.stderr, texts...)

	return r
}

func wantIn(t *testing.T, output string, texts ...string) {
	t.Helper()

	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Fatalf("there is no %q in:\n%s", text, output)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()

	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()

	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)

	return string(content)
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()

	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	return value
}
