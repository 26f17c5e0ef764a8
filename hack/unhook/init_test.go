package main_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

// The walk in migrating_test.go starts with init on a kubebuilder project.

func initWantIn(t *testing.T, dir, name string, texts ...string) {
	t.Helper()
	ran{stdout: mailroomRead(t, dir, name)}.want(t, 0, texts...)
}

// initUncomment does what init asks for when it finds no program.
func initUncomment(t *testing.T, dir string) {
	t.Helper()
	mailroomInstall(t, "mailroom")
	suite := strings.NewReplacer("  # - name: webhook", "  - name: webhook", "\n  #   ", "\n    ",
		`your-webhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"`, wiringFlags).Replace(mailroomRead(t, dir, "unhook.yaml"))
	mailroomWrite(t, dir, "unhook.yaml", suite)
}

func TestInitOnAChart(t *testing.T) {
	mailroomInstall(t, "helm")
	templated := wiringChart(t)
	templated["chart/templates/crd.yaml"] = templated["chart/crds/mailboxes.yaml"]
	delete(templated, "chart/crds/mailboxes.yaml")
	switched := wiringChart(t)
	switched["chart/values.yaml"] = "webhook: {enabled: false}\n"
	switched["chart/templates/webhook.yaml"] = "{{ if .Values.webhook.enabled }}\n" + switched["chart/templates/webhook.yaml"] + "{{ end }}\n"
	switched["chart/templates/secret.yaml"] = "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: swordfish}}\n"
	for want, files := range map[string]map[string]string{"- chart/crds": wiringChart(t), "--show-only=templates/crd.yaml": templated, "--set=webhook.enabled=false": switched} {
		dir := project(t, files)
		unhook(t, dir, "init").want(t, 0, "a Helm chart", "ValidatingWebhookConfiguration", "program was not found")
		initWantIn(t, dir, "unhook.yaml", want)
		if strings.Contains(mailroomRead(t, dir, "test/admission/baseline.yaml"), "swordfish") {
			t.Error("the baseline holds a Secret's contents")
		}
		unhook(t, dir, "check").want(t, 0, "4 pass")
		initUncomment(t, dir)
		// The made-up base has no quota, so the first run shows the webhook's default.
		unhook(t, dir, "check").want(t, 1, "cel stores less at spec.quotaMiB than webhook")
	}
}

func TestInitOnAKnativeProject(t *testing.T) {
	mailroomInstall(t, "helm")
	dir := project(t, mailroomTree(t, "knative", ""), map[string]string{"chart/crds/mailboxes.yaml": mailroomRead(t, "testdata/mailroom", mailroomCRD)})
	unhook(t, dir, "init").want(t, 0, "unhook check --engine envtest")
	initWantIn(t, dir, "unhook.yaml", "WEBHOOK_SERVICE: mailroom", "WEBHOOK_PORT: $(PORT)")
	initWantIn(t, dir, "test/admission/baseline.yaml", "name: mailroom-cert")
}

func TestInitOnAChartWithoutHelm(t *testing.T) {
	dir := project(t, wiringChart(t))
	cmd := unhookCommand(dir, "init")
	cmd.Env = append(cmd.Environ(), "PATH="+t.TempDir())
	finish(t, cmd).want(t, 0, "since helm failed")
	unhook(t, dir, "check").want(t, 0, "4 pass")
}

func TestInitOnPlainManifests(t *testing.T) {
	files := fixture.Files()
	dir := project(t, map[string]string{
		"deploy/crd.yaml": files["crd.yaml"], "deploy/policy.yaml": files["policy.yaml"], "notes.yaml": "not: [closed",
		"examples/kilns.yaml": auditKiln("bad", "heat: 9000") + "---\n" + auditKiln("first", "heat: 1") + "---\n" + auditKiln("second", "heat: 2"),
	})
	unhook(t, t.TempDir(), "init", dir).want(t, 0, "ValidatingAdmissionPolicy kilns", "examples/kilns.yaml:1 was passed over", "plain validation test")
	unhook(t, dir, "check").want(t, 0, "validating policy kilns", "5 pass")
}

func TestInitSaysWhenItHasNoValidObject(t *testing.T) {
	dir := project(t, map[string]string{"crd.yaml": mailroomEdit(t, fixture.Files()["crd.yaml"], "enum: [gas, wood]", "pattern: '^z{9}$'")})
	unhook(t, dir, "init").want(t, 0, "No valid Kiln")
	unhook(t, dir, "check").want(t, 2, "no case reached the CEL rules", "only the schema decided 1")
}

func TestInitFallsBackOnTheFixedPort(t *testing.T) {
	files := mailroomFiles(t)
	files["cmd/main.go"] = "package main\n\nfunc main() {\n\tflag.BoolVar(&on, \"enable-webhook\", false, \"\")\n\tflag.String(\"health-probe-bind-address\", \":8081\", \"\")\n\tr.SetupWithManager(m)\n}\n"
	dir := project(t, files)
	unhook(t, dir, "init").want(t, 0, "--engine envtest")
	initWantIn(t, dir, "unhook.yaml", "[go, run, ./cmd, --enable-webhook=true, --health-probe-bind-address=0]", "port: 9443")
}

func TestInitOverwritesNothing(t *testing.T) {
	for _, name := range []string{"unhook.yaml", "unhook.yml", "test/admission/baseline.yaml", "test/admission/cases/mailbox.yaml"} {
		before := mailroomFiles(t)
		before[name] = "mine\n"
		dir := project(t, before)
		unhook(t, dir, "init").want(t, 2, name+" exists")
		after := map[string]string{}
		err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				after[strings.TrimPrefix(path, dir+"/")] = mailroomRead(t, path)
			}
			return err
		})
		if err != nil || !maps.Equal(before, after) {
			t.Errorf("with %s in the way, init changed the project: %v", name, err)
		}
	}
	unhook(t, t.TempDir(), "init").want(t, 2, "no CRD was found")
}
