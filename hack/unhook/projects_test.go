package main_test

import (
	"encoding/pem"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

// files holds the contents of a project's files, by path.
type files map[string]string

// readFiles returns the files beneath dir.
func readFiles(dir string) (files, error) {
	found, root := files{}, os.DirFS(dir)

	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}

		content, err := fs.ReadFile(root, path)
		found[path] = string(content)
		return err
	})
	return found, err
}

func (f files) writeTo(dir string) error {
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// with returns the files of both; those of more win.
func (f files) with(more files) files {
	both := maps.Clone(f)
	maps.Copy(both, more)

	return both
}

// edit replaces the first of a text that must be in a file.
type edit struct{ file, old, new string }

func (e edit) apply(content string) (string, error) {
	if !strings.Contains(content, e.old) {
		return "", fmt.Errorf("there is no %q in %s:\n%s", e.old, e.file, content)
	}
	return strings.Replace(content, e.old, e.new, 1), nil
}

// layOut writes the files, after the edits, into a new folder.
func layOut(t *testing.T, project files, edits ...edit) string {
	t.Helper()

	project = maps.Clone(project)
	for _, e := range edits {
		content, err := e.apply(project[e.file])
		must(t, err)
		project[e.file] = content
	}

	dir := t.TempDir()
	must(t, project.writeTo(dir))

	return dir
}

// kilns lays out the project of package fixture.
func kilns(t *testing.T, edits ...edit) string {
	t.Helper()
	return layOut(t, fixture.Files(), edits...)
}

const kilnCases = "cases/kiln.yaml"

// Edits of the kilns that several tests make.
var (
	looserRule = edit{"crd.yaml", "self <= 1300", "self <= 1400"}
	dangling   = edit{"unhook.yaml", "[crd.yaml]", "[crd.yaml, webhook.yaml]"}

	withoutCEL    = edit{"unhook.yaml", "  - name: cel\n    manifests: [crd.yaml]\n", ""}
	withoutPolicy = edit{
		"unhook.yaml", "  - name: policy\n    manifests: [crd.yaml, policy.yaml]\n    stripCEL: true\n", "",
	}
)

// webhookFlags passes kilnhook more flags.
func webhookFlags(flags ...string) edit {
	return edit{"unhook.yaml", "[kilnhook,", "[kilnhook, " + strings.Join(flags, ", ") + ","}
}

func webhookTimeout(seconds int) edit {
	return edit{"webhook.yaml", "timeoutSeconds: 10", fmt.Sprint("timeoutSeconds: ", seconds)}
}

func withGaps(gaps ...string) edit {
	return edit{"unhook.yaml", "targets:", "gaps:\n  - " + strings.Join(gaps, "\n  - ") + "\ntargets:"}
}

// kilnsServedBy lays out the kilns with a handler, served by the test, in place of kilnhook.
func kilnsServedBy(t *testing.T, handler http.HandlerFunc, edits ...edit) string {
	t.Helper()

	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)

	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	byURL := edit{
		file: "unhook.yaml",
		old:  `command: [kilnhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]`,
		new:  "url: " + server.URL + "\n      caFile: ca.pem",
	}

	return layOut(t, files{"ca.pem": string(authority)}.with(fixture.Files()), append(edits, byURL)...)
}

const mailroomCRD = "config/crd/bases/mail.example.com_mailboxes.yaml"

// checkedIn returns the files of a folder of testdata.
func checkedIn(folder string) files {
	found, err := readFiles(filepath.Join("testdata", folder))
	if err != nil {
		panic(err)
	}
	return found
}

// mailroomModule returns the example operator as a module. It requires what this
// module does, and so shares its build cache.
func mailroomModule() files {
	module := checkedIn("mailroom")
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(repoRoot, name))
		if err != nil {
			panic(err)
		}
		module[name] = string(content)
	}

	module["go.mod"] = regexp.MustCompile(`(?m)^module .*`).
		ReplaceAllString(module["go.mod"], "module example.com/mailroom")

	return module
}

// mailroomChart returns the example operator as a chart that relies on cert-manager.
func mailroomChart() files {
	mailroom := checkedIn("mailroom")
	template := strings.NewReplacer(
		"namespace: system", "namespace: {{ .Release.Namespace | quote }} ",
		"-webhook-configuration\n", "-webhook-configuration\n"+
			"  annotations: {cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/serving-cert}\n",
	).Replace

	return files{
		"chart/Chart.yaml":                 "apiVersion: v2\nname: mailroom\nversion: 0.1.0\n",
		"chart/crds/mailboxes.yaml":        mailroom[mailroomCRD],
		"chart/templates/certificate.yaml": template(mailroom["config/certmanager/certificate.yaml"]),
		"chart/templates/manager.yaml":     template(mailroom["config/manager/manager.yaml"]),
		"chart/templates/service.yaml":     template(mailroom["config/webhook/service.yaml"]),
		"chart/templates/webhook.yaml":     template(mailroom["config/webhook/manifests.yaml"]),
	}
}

// mailroomCases pass only if both of the operator's webhooks are called.
const mailroomCases = `base: config/samples/mail_v1_mailbox.yaml
cases:
  - name: the default
    patch: {spec: {quotaMiB: null}}
    expect: accepted
    stored: {spec: {quotaMiB: 512}}
  - name: a loop
    patch: {spec: {forwardTo: [sales@example.com]}}
    expect: rejected
    errors: [{message: forward to itself}]
  - name: a new address
    oldPatch: {}
    patch: {spec: {address: other@example.com}}
    expect: rejected
    errors: [{message: cannot change}]
`

// wiredMailroom returns the example operator with cases.yaml, and puts its program on PATH.
func wiredMailroom() (files, error) {
	return checkedIn("mailroom").with(files{"cases.yaml": mailroomCases}), installMailroom()
}
