package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	openapi "k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
)

const root = "../.."

func published(t *testing.T, file schemaFile) []byte {
	t.Helper()

	content, err := os.ReadFile(filepath.Join(root, folder, file.name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// check holds each document of a file to a published schema.
func check(t *testing.T, file schemaFile, text []byte) error {
	t.Helper()

	var rules openapi.Schema
	if err := json.Unmarshal(published(t, file), &rules); err != nil {
		t.Fatal(err)
	}
	documents, err := source.Parse("file", text)
	if err != nil {
		t.Fatal(err)
	}

	var errs []error
	for _, document := range documents {
		raw, err := document.JSON()
		if err != nil {
			t.Fatal(err)
		}

		var value any
		errs = append(errs, json.Unmarshal(raw, &value), validate.AgainstSchema(&rules, value, strfmt.Default))
	}
	return errors.Join(errs...)
}

func TestSchemasAreCurrent(t *testing.T) {
	for _, file := range schemaFiles {
		if content, err := file.generate(); err != nil || !bytes.Equal(content, published(t, file)) {
			t.Errorf("%s is stale (%v); run go run ./hack/genschemas", file.name, err)
		}
	}
}

func TestSchemasAcceptTheCorpus(t *testing.T) {
	for part, file := range map[string]schemaFile{
		"unhook.yaml": suiteSchema, "nodepool": casesSchema, "nodeclaim": casesSchema, "ec2nodeclass": casesSchema,
	} {
		paths, err := source.Files{}.Expand(filepath.Join(root, "corpus", part))
		paths = lists.Filter(paths, func(path string) bool { return !strings.HasPrefix(filepath.Base(path), "_") })
		if err != nil || len(paths) == 0 {
			t.Fatalf("%s has no file to check: %v", part, err)
		}

		for _, path := range paths {
			text, err := source.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if err := check(t, file, text); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestSchemasRefuseTypos(t *testing.T) {
	for _, test := range []struct {
		name          string
		file          schemaFile
		text, culprit string
	}{
		{"a case's key", casesSchema, "cases: [{name: a, expect: accepted, pacth: {}}]", "pacth"},
		{"a verdict", casesSchema, "cases: [{name: a, expect: accept}]", "expect"},
		{"no verdict", casesSchema, "cases: [{name: a}]", "expect"},
		{"text for a patch", casesSchema, "cases: [{name: a, expect: accepted, patch: text}]", "patch"},
		{"an error's key", casesSchema, "cases: [{name: a, expect: rejected, errors: [{feild: x}]}]", "feild"},
		{"text for a list", casesSchema, "cases: [{name: a, expect: accepted, warnings: one}]", "warnings"},
		{"a target's key", suiteSchema, "targets: [{name: a, stripCel: true}]", "stripCel"},
		{"a manifest's key", suiteSchema, "targets: [{name: a, manifests: [{comand: [helm]}]}]", "comand"},
		{"text for a number", suiteSchema, "targets: [{name: a, webhook: {port: many}}]", "port"},
		{"a list for text", suiteSchema, "targets: [{name: a, webhook: {env: {A: [b]}}}]", "env"},
		{"no reason", suiteSchema, "{targets: [{name: a}], gaps: [{target: a, kind: crash}]}", "reason"},
	} {
		if err := check(t, test.file, []byte(test.text)); err == nil || !strings.Contains(err.Error(), test.culprit) {
			t.Errorf("%s: got %v, want a complaint of %s", test.name, err, test.culprit)
		}
	}
}
