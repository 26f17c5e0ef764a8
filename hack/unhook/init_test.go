package main_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The walk of docs/migrating.md starts with init on a kubebuilder project, and scripts try other layouts.

func TestInitOnAChart(t *testing.T) {
	t.Parallel()

	templated := mailroomChart()
	templated["chart/templates/crd.yaml"] = templated["chart/crds/mailboxes.yaml"]
	delete(templated, "chart/crds/mailboxes.yaml")

	const registrations = "chart/templates/webhook.yaml"
	switched := mailroomChart()
	switched[registrations] = "{{ if .Values.webhook.enabled }}\n" + switched[registrations] + "{{ end }}\n"
	switched["chart/values.yaml"] = "webhook: {enabled: false}\n"
	switched["chart/templates/secret.yaml"] =
		"{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: swordfish}}\n"

	// This is what init asks for when it finds no program.
	uncomment := strings.NewReplacer(
		"  # - name: webhook", "  - name: webhook",
		"\n  #   ", "\n    ",
		`your-webhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"`, mailroomCommand,
	)

	for _, test := range []struct {
		name    string
		chart   files
		inSuite string
	}{
		{"a CRD in the crds folder", mailroomChart(), "- chart/crds"},
		{"a CRD among the templates", templated, "--show-only=templates/crd.yaml"},
		{"a webhook that a value turns on", switched, "--set=webhook.enabled=false"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()

			dir := layOut(t, test.chart)
			unhook(t, dir, "init").want(t, 0, "a Helm chart", "ValidatingWebhookConfiguration", "program was not found")

			suite := read(t, dir, "unhook.yaml")
			wantIn(t, suite, test.inSuite)
			if strings.Contains(read(t, dir, "test/admission/baseline.yaml"), "swordfish") {
				t.Error("the baseline holds a Secret's contents")
			}
			unhook(t, dir, "check").want(t, 0, "4 pass")

			// The made-up base has no quota, so the first run with the webhook shows its default.
			must(t, installMailroom())
			must(t, files{"unhook.yaml": uncomment.Replace(suite)}.writeTo(dir))
			unhook(t, dir, "check").want(t, 1, "cel stores less at spec.quotaMiB than webhook")
		})
	}
}

func TestInitOverwritesNothing(t *testing.T) {
	t.Parallel()

	for _, name := range []string{
		"unhook.yaml", "unhook.yml", "test/admission/baseline.yaml", "test/admission/cases/mailbox.yaml",
	} {
		t.Run(name, func(t *testing.T) {
			before := mailroomModule().with(files{name: "mine\n"})
			dir := layOut(t, before)
			unhook(t, dir, "init").want(t, 2, name+" exists")

			after, err := readFiles(dir)
			must(t, err)
			if diff := cmp.Diff(before, after); diff != "" {
				t.Errorf("init changed the project (-before +after):\n%s", diff)
			}
		})
	}
}
