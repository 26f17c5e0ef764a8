package main_test

import (
	"maps"
	"os"
	"path/filepath"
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
	switched := maps.Clone(templated)
	switched[registrations] = "{{ if .Values.webhook.enabled }}\n" + switched[registrations] + "{{ end }}\n"
	switched["chart/values.yaml"] = "webhook: {enabled: false}\n"
	switched["chart/templates/secret.yaml"] =
		"{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: swordfish}}\n"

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
			unhook(t, dir, "init").want(t, 0, "2 webhooks in chart/templates", "Fill in the webhook's command")

			suite := read(t, dir, "unhook.yaml")
			wantIn(t, suite, test.inSuite)
			if strings.Contains(read(t, dir, "test/admission/baseline.yaml"), "swordfish") {
				t.Error("the baseline holds a Secret's contents")
			}
			unhook(t, dir, "check").want(t, 2, "the webhook's command is empty")

			// The made-up base has no quota, so the first run with the webhook shows its default.
			must(t, installMailroom())
			filledIn := strings.Replace(suite, "command: []", "command: ["+mailroomCommand+"]", 1)
			must(t, files{"unhook.yaml": filledIn}.writeTo(dir))
			unhook(t, dir, "check").want(t, 1, "cel stores less at spec.quotaMiB than webhook")
		})
	}
}

func TestInitOverwritesNothing(t *testing.T) {
	t.Parallel()

	for _, name := range []string{
		"unhook.yaml", "unhook.yml", "test/admission/baseline.yaml", "test/admission/left-out.txt",
	} {
		t.Run(name, func(t *testing.T) {
			const refused = "{apiVersion: mail.example.com/v1, kind: Mailbox}\n"
			before := checkedIn("mailroom").with(files{name: "mine\n", "refused.yaml": refused})
			dir := layOut(t, before)
			unhook(t, dir, "init").want(t, 2, name+" exists")

			after, err := readFiles(dir)
			must(t, err)
			if diff := cmp.Diff(before, after); diff != "" {
				t.Errorf("init changed the project (-before +after):\n%s", diff)
			}
			if _, err := os.Stat(filepath.Join(dir, "test/admission/cases")); err == nil {
				t.Error("init left an empty folder")
			}
		})
	}
}
