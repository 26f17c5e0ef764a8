package manifest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// Valid manifests, which the tests edit.
const (
	crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vats.dye.example.com}
spec:
  group: dye.example.com
  scope: Namespaced
  names: {kind: Vat, plural: vats}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties: {spec: {type: object}, status: {type: object}}
`
	vatRule = `{apiGroups: [dye.example.com], apiVersions: [v1], operations: [CREATE], resources: [vats]}`

	registration = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: dye}
webhooks:
  - name: vats.dye.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: hook, namespace: dye}}
    rules: [` + vatRule + `]
`
	policy = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: depth}
spec:
  matchConstraints: {resourceRules: [` + vatRule + `]}
  validations: [{expression: "true"}]
`
	binding = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: depth}
spec:
  policyName: depth
  validationActions: [Deny]
`
	mutatingPolicy = `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: tint}
spec:
  matchConstraints: {resourceRules: [` + vatRule + `]}
  reinvocationPolicy: Never
  mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[]"}}]
`
	mutatingBinding = `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: tint}
spec:
  policyName: tint
`
)

// object returns a manifest of one line, with any further members.
func object(apiVersion, kind, name string, members ...string) string {
	head := "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: " + name + "}"
	return strings.Join(append([]string{head}, members...), ", ") + "}\n"
}

func configMap(name string) string { return object("v1", "ConfigMap", name) }

// edit exchanges each pair of texts in a manifest, once.
func edit(text string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			panic("the manifest lacks " + pairs[i])
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}

// withSpec adds a line to a manifest's spec.
func withSpec(text, line string) string { return edit(text, "spec:\n", "spec:\n  "+line+"\n") }

// withHookField adds a line to the webhook of the registration.
func withHookField(line string) string { return registration + "    " + line + "\n" }

// inVersion rewrites admission configuration in another version.
func inVersion(version, text string) string { return edit(text, "k8s.io/v1\n", "k8s.io/"+version+"\n") }

// targetOf returns a target with one file of the documents. It has a webhook if they register one.
func targetOf(documents ...string) spec.Target {
	text := strings.Join(documents, "---\n")
	target := spec.Target{Name: "candidate", Manifests: []spec.Manifest{{Path: "all.yaml", Data: []byte(text)}}}
	if strings.Contains(text, "WebhookConfiguration") {
		target.Webhook = &spec.Webhook{Command: []string{"never-started"}}
	}
	return target
}

func load(t *testing.T, target spec.Target) *manifest.Bundle {
	t.Helper()

	bundle, err := manifest.Load(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	return bundle
}

// inFolder makes the files in a new working folder.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()

	t.Chdir(t.TempDir())
	for name, text := range files {
		write(t, name, text)
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()

	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func names(objects []manifest.Object) []string { return lists.Map(objects, manifest.Object.String) }

func describe(findings []spec.Finding) []string {
	return lists.Map(findings, func(f spec.Finding) string {
		return string(f.Status) + " " + string(f.Kind) + " " + f.Position.String() + ": " + f.Message
	})
}

func wantList(t *testing.T, got, want []string) {
	t.Helper()

	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()

	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}
