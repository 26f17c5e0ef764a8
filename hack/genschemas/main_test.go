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

	"github.com/unhook/unhook/internal/source"
)

const root = "../.."

func published(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(root, folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// check holds each document of a file to a published schema.
func check(t *testing.T, name string, text []byte) error {
	t.Helper()
	var rules openapi.Schema
	documents, err := source.Parse("file", text)
	if err = errors.Join(err, json.Unmarshal(published(t, name), &rules)); err != nil {
		t.Fatal(err)
	}
	for _, document := range documents {
		var value any
		raw, rawErr := document.JSON()
		err = errors.Join(err, rawErr, json.Unmarshal(raw, &value), validate.AgainstSchema(&rules, value, strfmt.Default))
	}
	return err
}

func TestSchemasAreCurrent(t *testing.T) {
	for name := range files {
		if content, err := generate(name); err != nil || !bytes.Equal(content, published(t, name)) {
			t.Errorf("%s is stale (%v); run go run ./hack/genschemas", name, err)
		}
	}
}

func TestSchemasAcceptTheCorpus(t *testing.T) {
	checked := map[string]int{}
	for _, part := range []string{"unhook.yaml", "nodepool", "nodeclaim", "ec2nodeclass"} {
		paths, err := source.Files{}.Expand(filepath.Join(root, "corpus", part))
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			name := "cases.schema.json"
			if part == "unhook.yaml" {
				name = "suite.schema.json"
			} else if strings.HasPrefix(filepath.Base(path), "_") {
				continue
			}
			text, err := os.ReadFile(path)
			if err = errors.Join(err, check(t, name, text)); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			checked[name]++
		}
	}
	if len(checked) != len(files) {
		t.Errorf("checked only %v", checked)
	}
}

func TestSchemasRefuseTypos(t *testing.T) {
	for name, examples := range map[string]map[string]string{
		"cases.schema.json": {
			"cases: [{name: a, expect: accepted, pacth: {}}]":            "pacth",
			"cases: [{name: a, expect: accept}]":                         "expect",
			"cases: [{name: a}]":                                         "expect",
			"cases: [{name: a, expect: accepted, patch: text}]":          "patch",
			"cases: [{name: a, expect: rejected, errors: [{feild: x}]}]": "feild",
			"cases: [{name: a, expect: accepted, warnings: one}]":        "warnings",
		},
		"suite.schema.json": {
			"targets: [{name: a, stripCel: true}]":                     "stripCel",
			"targets: [{name: a, manifests: [{comand: [helm]}]}]":      "comand",
			"targets: [{name: a, webhook: {port: many}}]":              "port",
			"targets: [{name: a, webhook: {env: {A: [b]}}}]":           "env",
			"{targets: [{name: a}], gaps: [{target: a, kind: crash}]}": "reason",
		},
	} {
		for text, culprit := range examples {
			if err := check(t, name, []byte(text)); err == nil || !strings.Contains(err.Error(), culprit) {
				t.Errorf("%s: got %v, want a complaint of %s", text, err, culprit)
			}
		}
	}
}
