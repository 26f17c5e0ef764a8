package main_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
)

const (
	wiringBase = "base: config/samples/mail_v1_mailbox.yaml\ncases:\n"
	// wiringCases pass only if both of the webhook's paths are called.
	wiringCases = wiringBase + `
  - {name: the default, patch: {spec: {quotaMiB: null}}, expect: accepted, stored: {spec: {quotaMiB: 512}}}
  - {name: a loop, patch: {spec: {forwardTo: [sales@example.com]}}, expect: rejected, errors: [{message: forward to itself}]}
  - {name: a new address, oldPatch: {}, patch: {spec: {address: other@example.com}}, expect: rejected, errors: [{message: cannot change}]}
`
	wiringManifests = "manifests: [config/crd/bases, config/webhook/manifests.yaml]"
	wiringFlags     = `mailroom, "--webhook-port=$(PORT)", "--webhook-cert-path=$(CERT_DIR)"`
)

// wiringProject lays out the operator with a suite of these targets.
func wiringProject(t *testing.T, cases, targets string, more ...map[string]string) string {
	t.Helper()
	mailroomInstall(t, "mailroom")
	suite := map[string]string{"cases.yaml": cases, "unhook.yaml": "cases: [cases.yaml]\ncompare: errors\ntargets:" + targets}
	return project(t, append([]map[string]string{mailroomTree(t, "mailroom", ""), suite}, more...)...)
}

// wiringChart is the operator as a chart that relies on cert-manager.
func wiringChart(t *testing.T) map[string]string {
	t.Helper()
	files := mailroomTree(t, "mailroom", "")
	placed := strings.NewReplacer("namespace: system", "namespace: {{ .Release.Namespace | quote }} ",
		"-webhook-configuration\n", "-webhook-configuration\n  annotations: {cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/serving-cert}\n")
	return map[string]string{
		"chart/Chart.yaml":                 "apiVersion: v2\nname: mailroom\nversion: 0.1.0\n",
		"chart/crds/mailboxes.yaml":        files[mailroomCRD],
		"chart/templates/certificate.yaml": placed.Replace(files["config/certmanager/certificate.yaml"]),
		"chart/templates/manager.yaml":     placed.Replace(files["config/manager/manager.yaml"]),
		"chart/templates/service.yaml":     placed.Replace(files["config/webhook/service.yaml"]),
		"chart/templates/webhook.yaml":     placed.Replace(files["config/webhook/manifests.yaml"]),
	}
}

func TestWiringWholeRenderedOutput(t *testing.T) {
	mailroomInstall(t, "helm", "kustomize")
	dir := wiringProject(t, wiringCases, `
  - name: kustomize
    manifests: [{command: [kustomize, build, config/default]}]
    webhook: {command: [`+wiringFlags+`]}
  - name: helm
    manifests: [{command: [helm, template, chart, --include-crds, --namespace=mail]}]
    webhook: {command: [`+wiringFlags+`]}
`, wiringChart(t))
	if quiet := unhook(t, dir, "check").want(t, 0, "3 pass"); strings.Contains(quiet.stdout, "Deployment") {
		t.Errorf("what was passed over is listed without --verbose:\n%s", quiet.stdout)
	}
	for _, engine := range []string{"inprocess", "envtest"} {
		unhook(t, dir, "check", "--verbose", "--engine", engine).want(t, 0, "3 pass",
			"Deployment mailroom-system/mailroom-manager", "Issuer mailroom-system/mailroom-selfsigned", "Deployment mail/manager", "ServiceAccount mail/manager")
	}
}

func TestWiringTwoTargetsTakeTurnsAtAFixedPort(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	// With no flag for them, the program looks for its certificates beneath TMPDIR.
	target := fmt.Sprintf("%s, webhook: {command: [mailroom, --webhook-port=%d], port: %[2]d}", wiringManifests, listener.Addr().(*net.TCPAddr).Port)
	dir := wiringProject(t, wiringCases, "\n  - {name: first, "+target+"}\n  - {name: second, "+target+"}\n")
	unhook(t, dir, "check").want(t, 2, "port is not free")
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	unhook(t, dir, "check").want(t, 0, "3 pass")
}

func TestWiringSiblingsThroughACache(t *testing.T) {
	cases := wiringCases
	for i := range 4 {
		cases += fmt.Sprintf(`
  - name: taken %[1]d
    patch: {spec: {address: box%[1]d@example.com}}
    given: [{apiVersion: mail.example.com/v1, kind: Mailbox, metadata: {name: sibling, namespace: elsewhere}, spec: {address: box%[1]d@example.com}}]
    expect: rejected
    errors: [{field: spec.address, message: taken by sibling}]
  - {name: free again %[1]d, patch: {spec: {address: box%[1]d@example.com}}, expect: accepted}
  - {name: an old object %[1]d, oldPatch: {metadata: {name: old}, spec: {address: box%[1]d@example.com}}, expect: accepted}
`, i)
	}
	dir := wiringProject(t, cases, `
  - name: webhook
    `+wiringManifests+`
    webhook: {command: [`+wiringFlags+`, --unique-addresses, --reconcile], cacheLag: 300ms}
`)
	unhook(t, dir, "check", "--engine", "envtest").want(t, 0, "15 pass")
	unhook(t, dir, "check").want(t, 2, "use --engine envtest")
}

func TestWiringConversion(t *testing.T) {
	crd := mailroomRead(t, "testdata/mailroom", mailroomCRD)
	_, v1, _ := strings.Cut(crd, "  versions:\n")
	v2 := strings.NewReplacer("name: v1", "name: v2", "storage: true", "storage: false", "[address]", "[user, domain]",
		"              address:\n", "              domain: {type: string}\n              user:\n").Replace(v1)
	crd += v2 + `  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {name: webhook-service, namespace: system, path: /convert}}
`
	// The webhook is registered for v1 alone, so it sees these only as converted.
	dir := wiringProject(t, `
base: {apiVersion: mail.example.com/v2, kind: Mailbox, metadata: {name: sales}, spec: {user: sales, domain: example.com}}
cases:
  - {name: the default, expect: accepted, stored: {spec: {user: sales, domain: example.com, quotaMiB: 512}}}
  - {name: a loop, patch: {spec: {forwardTo: [sales@example.com]}}, expect: rejected, errors: [{message: forward to itself}]}
  - {name: a new user, oldPatch: {}, patch: {spec: {user: other}}, expect: rejected, errors: [{message: cannot change}]}
  - name: stored as v1
    oldObject: {apiVersion: mail.example.com/v1, kind: Mailbox, metadata: {name: sales}, spec: {address: sales@example.com}}
    object: {apiVersion: mail.example.com/v2, kind: Mailbox, metadata: {name: sales}, spec: {user: sales, domain: example.com, quotaMiB: 9}}
    expect: accepted
`, "\n  - {name: webhook, "+wiringManifests+", webhook: {command: ["+wiringFlags+"]}}\n", map[string]string{mailroomCRD: crd})
	unhook(t, dir, "check", "--engine", "envtest").want(t, 0, "4 pass")
	unhook(t, dir, "check").want(t, 2, "conversion webhooks", "use --engine envtest")
}

func TestWiringReducedWebhookWithCEL(t *testing.T) {
	crd := mailroomEdit(t, mailroomRead(t, "testdata/mailroom", mailroomCRD), "minimum: 1\n", "minimum: 1\n                default: 512\n")
	crd = mailroomEdit(t, crd, "maxLength: 254\n", "maxLength: 254\n                x-kubernetes-validations: [{rule: self == oldSelf, message: the address cannot change}]\n")
	validating := strings.Split(mailroomRead(t, "testdata/mailroom/config/webhook/manifests.yaml"), "---\n")[2]
	dir := wiringProject(t, wiringCases, `
  - {name: webhook, `+wiringManifests+`, webhook: {command: [`+wiringFlags+`]}}
  - {name: reduced, manifests: [reduced], webhook: {command: [`+wiringFlags+`]}}
`, map[string]string{"reduced/crd.yaml": crd, "reduced/webhook.yaml": mailroomEdit(t, validating, "[CREATE, UPDATE]", "[CREATE]")})
	var layers []spec.Layer
	for _, result := range mailroomReport(t, unhook(t, dir, "check", "-o", "json").want(t, 0)).Cases {
		layers = append(layers, result.Outcomes["reduced"].Layer)
	}
	if want := []spec.Layer{"", spec.LayerWebhook, spec.LayerCEL}; !slices.Equal(layers, want) {
		t.Errorf("the reduced target rejects in the layers %q, want %q", layers, want)
	}
}

func TestWiringFailureShowsTheOutput(t *testing.T) {
	dir := wiringProject(t, wiringCases, "\n  - {name: webhook, "+wiringManifests+", webhook: {command: ["+wiringFlags+", --leader-elect]}}\n")
	unhook(t, dir, "check").want(t, 2, "before it served", "flag provided but not defined: -leader-elect")
}

func TestWiringKnativeBesideControllerRuntime(t *testing.T) {
	mailroomInstall(t, "helm", "knative-mailroom")
	// knative widens its registrations to the status and to deletion, which the chart does not show.
	cases := wiringCases + `  - {name: a status, oldPatch: {}, patch: {status: {usedMiB: 1}}, subresource: status, expect: accepted}` + "\n"
	dir := wiringProject(t, cases, `
  - name: knative
    manifests: [config/crd/bases, {command: [helm, template, chart, --namespace=mail, --set=webhook.enabled=true]}]
    webhook:
      command: [knative-mailroom]
      env: {SYSTEM_NAMESPACE: mail, WEBHOOK_SERVICE: mailroom, WEBHOOK_PORT: $(PORT)}
  - {name: controller-runtime, `+wiringManifests+`, webhook: {command: [`+wiringFlags+`]}}
`, mailroomTree(t, "knative/chart", "chart/"))
	report := mailroomReport(t, unhook(t, dir, "check", "--engine", "envtest", "-o", "json").want(t, 0))
	if !slices.ContainsFunc(report.Targets[0].Calls, func(c spec.CallCount) bool { return c.Resource == "mailboxes/status" && c.Calls == 1 }) {
		t.Errorf("the status write did not reach knative: %+v", report.Targets[0].Calls)
	}
	if !slices.ContainsFunc(report.Findings, func(f spec.Finding) bool {
		return f.Kind == spec.FindingUncovered && strings.Contains(f.Message, "mailboxes/status")
	}) {
		t.Errorf("no finding says that the rewrite no longer sees the status: %+v", report.Findings)
	}
	unhook(t, dir, "check").want(t, 2, "use --engine envtest")
}
