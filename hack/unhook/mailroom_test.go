package main_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
)

const mailroomCRD = "config/crd/bases/mail.example.com_mailboxes.yaml"

// mailroomTree returns the files beneath a folder of testdata, with prefix before their paths.
func mailroomTree(t *testing.T, folder, prefix string) map[string]string {
	t.Helper()
	files, root := map[string]string{}, os.DirFS(filepath.Join("testdata", folder))
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[prefix+path] = mailroomRead(t, "testdata", folder, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func mailroomRead(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func mailroomWrite(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// mailroomFiles returns the operator as a module. It requires what this one does, and so shares its build cache.
func mailroomFiles(t *testing.T) map[string]string {
	t.Helper()
	files := mailroomTree(t, "mailroom", "")
	files["go.mod"] = regexp.MustCompile(`(?m)^module .*`).ReplaceAllString(mailroomRead(t, "../../go.mod"), "module example.com/mailroom")
	files["go.sum"] = mailroomRead(t, "../../go.sum")
	return files
}

// mailroomInstall puts programs on PATH, once: mailroom, knative-mailroom, helm or kustomize.
func mailroomInstall(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(binDir, name)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path)
		switch name {
		case "mailroom":
			build.Dir = filepath.Join(project(t, mailroomFiles(t)), "cmd")
		case "knative-mailroom":
			build.Dir = "testdata/knative"
		default:
			tool, err := filepath.Abs("../tool")
			if err == nil {
				err = os.WriteFile(path, []byte("#!/bin/sh\nexec '"+tool+"' "+name+` "$@"`+"\n"), 0o755)
			}
			if err != nil {
				t.Fatal(err)
			}
			continue
		}
		finish(t, build).want(t, 0)
	}
}

// mailroomEdit replaces a text that must be there.
func mailroomEdit(t *testing.T, text, from, to string) string {
	t.Helper()
	if !strings.Contains(text, from) {
		t.Fatalf("%q is not in:\n%s", from, text)
	}
	return strings.Replace(text, from, to, 1)
}

// mailroomReport reads the JSON that a run printed.
func mailroomReport(t *testing.T, r ran) spec.Report {
	t.Helper()
	var report spec.Report
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil {
		t.Fatalf("%v:\n%s%s", err, r.stdout, r.stderr)
	}
	return report
}
