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
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

// installMailroom puts the example operator on PATH. It is slow to link, so it waits for a test that needs it.
var installMailroom = sync.OnceValue(func() error {
	dir := filepath.Join(binDir, "mailroom-source")
	if err := mailroomModule().writeTo(dir); err != nil {
		return err
	}

	return build("mailroom", filepath.Join(dir, "cmd"))
})

// build puts the main package in dir on PATH.
func build(name, dir string) error {
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(binDir, name))
	cmd.Dir = dir

	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", name, err, output)
	}
	return nil
}
