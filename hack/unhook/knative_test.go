//go:build slow

// knative's dependencies take minutes to compile, so only `make test-slow` runs this file. It picks
// the tests by "Knative" in their names.

package main_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
)

func TestWiringKnativeBesideControllerRuntime(t *testing.T) {
	t.Parallel()

	must(t, build("knative-mailroom", "testdata/knative"))

	const knative = `name: knative
    manifests: [config/crd/bases, {command: [helm, template, chart, --namespace=mail, --set=webhook.enabled=true]}]
    webhook:
      command: [knative-mailroom]
      env: {SYSTEM_NAMESPACE: mail, WEBHOOK_SERVICE: mailroom, WEBHOOK_PORT: $(PORT)}`
	project := mailroomWith(t, knative, mailroomTarget("controller-runtime", mailroomManifests))

	// knative widens its registrations to the status and to deletion, which the chart does not show.
	project["cases.yaml"] +=
		"  - {name: a status, oldPatch: {}, patch: {status: {usedMiB: 1}}, subresource: status, expect: accepted}\n"
	dir := layOut(t, project.with(checkedIn("knative")))

	run := unhook(t, dir, "check", "--engine", "envtest", "-o", "json").want(t, 0)
	report := decode[spec.Report](t, run.stdout)

	isStatusWrite := func(c spec.CallCount) bool { return c.Resource == "mailboxes/status" && c.Calls == 1 }
	if !slices.ContainsFunc(report.Targets[0].Calls, isStatusWrite) {
		t.Errorf("the status write did not reach knative: %+v", report.Targets[0].Calls)
	}

	isLostStatus := func(f spec.Finding) bool {
		return f.Kind == spec.FindingUncovered && strings.Contains(f.Message, "mailboxes/status")
	}
	if !slices.ContainsFunc(report.Findings, isLostStatus) {
		t.Errorf("no finding says that the rewrite no longer sees the status: %+v", report.Findings)
	}

	unhook(t, dir, "check").want(t, 2, "use --engine envtest")
}

func TestInitOnKnative(t *testing.T) {
	t.Parallel()

	mailroom := checkedIn("mailroom")
	dir := layOut(t, checkedIn("knative").with(files{
		"chart/crds/mailboxes.yaml": mailroom[mailroomCRD],
		"samples/mailbox.yaml":      mailroom["config/samples/mail_v1_mailbox.yaml"],
		"test/admission/cases/rules.yaml": "base: _mailbox.yaml\n" +
			"cases: [{name: a loop, patch: {spec: {forwardTo: [sales@example.com]}}, expect: rejected}]\n",
	}))

	unhook(t, dir, "init").want(t, 0, "serves them alone", "engine: envtest")
	wantIn(t, read(t, dir, "test/admission/webhook/main.go"), `"127.0.0.1:"`)

	unhook(t, dir, "check").want(t, 1, "forward to itself", "cel accepts what webhook rejects")
}
