package main_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

// The scripts named wiring_* try further ways to run a webhook.

const (
	mailroomManifests = "[config/crd/bases, config/webhook/manifests.yaml]"
	mailroomCommand   = `mailroom, "--webhook-port=$(PORT)", "--webhook-cert-path=$(CERT_DIR)"`
)

// mailroomWith returns the example operator with a suite of these targets.
func mailroomWith(t *testing.T, targets ...string) files {
	t.Helper()

	project, err := wiredMailroom()
	must(t, err)
	project["unhook.yaml"] = "cases: [cases.yaml]\ncompare: errors\ntargets:\n  - " + strings.Join(targets, "\n  - ")

	return project
}

// mailroomTarget returns a target whose webhook is the example operator.
func mailroomTarget(name, manifests string) string {
	return fmt.Sprintf("{name: %s, manifests: %s, webhook: {command: [%s]}}", name, manifests, mailroomCommand)
}

func TestWiringTwoTargetsTakeTurnsAtAFixedPort(t *testing.T) {
	t.Parallel()

	listener, port := listenOnAFixedPort(t)

	// With no flag for them, the program looks for its certificates beneath TMPDIR.
	target := func(name string) string {
		return fmt.Sprintf("{name: %s, manifests: %s, webhook: {command: [mailroom, --webhook-port=%d], port: %[3]d}}",
			name, mailroomManifests, port)
	}
	dir := layOut(t, mailroomWith(t, target("first"), target("second")))

	unhook(t, dir, "check").want(t, 2, "port is not free")

	must(t, listener.Close())
	unhook(t, dir, "check").want(t, 0, "3 pass")
}

// listenOnAFixedPort takes a port below those that the system hands out, so that no
// other test is given it once it is free again.
func listenOnAFixedPort(t *testing.T) (net.Listener, int) {
	t.Helper()

	for attempt := 1; ; attempt++ {
		port := 20000 + rand.IntN(10000)

		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		if err == nil {
			return listener, port
		}
		if attempt == 20 {
			t.Fatal(err)
		}
	}
}

func TestWiringReducedWebhookWithCEL(t *testing.T) {
	t.Parallel()

	project := mailroomWith(t, mailroomTarget("webhook", mailroomManifests), mailroomTarget("reduced", "[reduced]"))
	project["reduced/crd.yaml"] = project[mailroomCRD]
	project["reduced/webhook.yaml"] = strings.Split(project["config/webhook/manifests.yaml"], "---\n")[2]

	// The CRD takes over the default and the rule of updates. The validating webhook keeps creations.
	const rule = "x-kubernetes-validations: [{rule: self == oldSelf, message: the address cannot change}]"
	dir := layOut(t, project,
		edit{"reduced/crd.yaml", "minimum: 1\n", "minimum: 1\n                default: 512\n"},
		edit{"reduced/crd.yaml", "maxLength: 254\n", "maxLength: 254\n                " + rule + "\n"},
		edit{"reduced/webhook.yaml", "[CREATE, UPDATE]", "[CREATE]"},
	)

	report := decode[spec.Report](t, unhook(t, dir, "check", "-o", "json").want(t, 0).stdout)
	layers := lists.Map(report.Cases, func(c spec.Result) spec.Layer { return c.Outcomes["reduced"].Layer })
	if want := []spec.Layer{"", spec.LayerWebhook, spec.LayerCEL}; !slices.Equal(layers, want) {
		t.Errorf("the reduced target rejects in the layers %q, want %q", layers, want)
	}
}

func TestWiringFailureShowsTheOutput(t *testing.T) {
	t.Parallel()

	project := mailroomWith(t, mailroomTarget("webhook", mailroomManifests))
	dir := layOut(t, project, edit{"unhook.yaml", "[mailroom,", "[mailroom, --leader-elect,"})

	unhook(t, dir, "check").want(t, 2, "before it served", "flag provided but not defined: -leader-elect")
}
