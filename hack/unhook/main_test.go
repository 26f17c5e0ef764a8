// These tests run the command as a process, with real webhooks and real API servers.
//
// A test that is only files, commands, exit statuses and output is a script in
// testdata/script; see script_test.go. One that needs a table, a signal, a server of
// its own or a parsed report is written in Go, with the helpers of harness_test.go.
//
// A real API server costs seconds of CPU, and each target has its own. So a test
// with --engine envtest has as few targets as it can.
package main_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	command "github.com/unhook/unhook/hack/unhook"
)

const repoRoot = "../.."

var otherUnhook = flag.String("unhook", "", "the absolute `path` of a binary to test in place of this tree's command")

// binDir is first on PATH, and holds the programs that suites run.
var binDir string

func TestMain(m *testing.M) {
	testscript.Main(withPrograms{m}, map[string]func(){"unhook": command.Main})
}

// withPrograms runs the tests with kilnhook, helm and kustomize on PATH.
type withPrograms struct{ tests *testing.M }

func (w withPrograms) Run() int {
	flag.Parse()

	var err error
	binDir, err = os.MkdirTemp("", "unhook-test-")
	if err == nil {
		defer func() { _ = os.RemoveAll(binDir) }()
		err = installPrograms()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}

	return w.tests.Run()
}

func installPrograms() error {
	tool, err := filepath.Abs("../tool")
	if err != nil {
		return err
	}

	errs := []error{
		build("kilnhook", filepath.Join(repoRoot, "internal/fixture/kilnhook")),
		os.Setenv("PATH", binDir+string(os.PathListSeparator)+os.Getenv("PATH")),
	}
	for _, name := range []string{"helm", "kustomize"} {
		script := fmt.Sprintf("#!/bin/sh\nexec '%s' %s \"$@\"\n", tool, name)
		errs = append(errs, os.WriteFile(filepath.Join(binDir, name), []byte(script), 0o755))
	}
	if *otherUnhook != "" {
		_, missing := os.Stat(*otherUnhook)
		errs = append(errs, missing, os.Symlink(*otherUnhook, filepath.Join(binDir, "unhook")))
	}

	return errors.Join(errs...)
}

// installMailroom puts the example operator on PATH, for the tests that need it.
//
// The operator is slow to link. Go keeps a linked tool in its build cache, as long as
// the source stays in one place, so it is built in testdata, with go.mod in an overlay.
var installMailroom = sync.OnceValue(func() error {
	source, err := filepath.Abs("testdata/mailroom")
	if err != nil {
		return err
	}

	module := mailroomModule()
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(source, "go.mod"): filepath.Join(binDir, "mailroom.mod"),
		filepath.Join(source, "go.sum"): filepath.Join(binDir, "mailroom.sum"),
	}})
	if err != nil {
		return err
	}

	err = files{
		"mailroom.mod": module["go.mod"] + "\ntool example.com/mailroom/cmd\n",
		"mailroom.sum": module["go.sum"],
		"overlay.json": string(overlay),
	}.writeTo(binDir)
	if err != nil {
		return err
	}

	linked, err := runGo(source, "tool", "-overlay", filepath.Join(binDir, "overlay.json"), "-n", "cmd")
	if err != nil {
		return err
	}
	return os.Symlink(linked, filepath.Join(binDir, "mailroom"))
})

// build puts the main package in dir on PATH.
func build(name, dir string) error {
	_, err := runGo(dir, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(binDir, name))
	return err
}

// runGo returns what the go command prints.
func runGo(dir string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr

	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s in %s: %w\n%s", args[0], dir, err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}
