package main_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// coverMissing are the cases that the fixture lacks to pin every rule.
const coverMissing = `cases:
  - {name: a spec is required, patch: {spec: null}, expect: rejected, errors: [{field: spec, reason: FieldValueRequired}]}
  - {name: a fuel is required, patch: {spec: {fuel: null}}, expect: rejected, errors: [{field: spec.fuel, reason: FieldValueRequired}]}
  - {name: the heat may change, oldPatch: {}, patch: {spec: {heat: 900}}, expect: accepted}
`

func TestCoverShowsWhatIsUnpinned(t *testing.T) {
	dir := kilns(t)
	got := unhook(t, dir, "cover", "--report", "json=cover.json", "--report", "junit=cover.xml", "--report", "github=cover.log", "--min", "60").want(t, 0,
		"crd.yaml:21: unpinned in webhook, cel, policy: Kiln spec.fuel: required\n    survived  make fuel optional\n",
		"crd.yaml:29: spec.heat: self <= 1300", "PASS  5 of 8 rules pinned (62.5%)")
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	var report struct {
		Rules []struct {
			Target, Path, Rule, File string
			Line                     int
			Pinned                   bool
		}
	}
	if err := json.Unmarshal(read("cover.json"), &report); err != nil || len(report.Rules) != 8 {
		t.Fatalf("%v: %+v\n%s", err, report, got.stdout)
	}
	if r := report.Rules[4]; r.Target != "cel" || r.Path != "spec.heat" || r.Rule != "self <= 1300" || r.File != "crd.yaml" || r.Line != 29 || !r.Pinned {
		t.Errorf("got %+v", r)
	}
	if junit := string(read("cover.xml")); strings.Contains(junit, "<failure") || !strings.Contains(junit, "make fuel optional") {
		t.Errorf("a gate that passes has no failure, and still tells what survived:\n%s", junit)
	}
	if log := string(read("cover.log")); !strings.Contains(log, "::notice file=crd.yaml,line=21,") {
		t.Errorf("got %s", log)
	}
}

func TestCoverIsAGateOnlyWithMin(t *testing.T) {
	unhook(t, kilns(t), "cover").want(t, 0, "\n5 of 8 rules pinned")
	unhook(t, kilns(t), "cover", "--min", "100", "-o", "junit").want(t, 1, "<failure", "below the minimum of 100%")
	unhook(t, kilns(t, "cases/kiln.yaml", "cases:\n", coverMissing), "cover", "--min", "100").want(t, 0, "8 of 8 rules pinned (100%)")
}

func TestCoverStartsTheWebhookTwice(t *testing.T) {
	dir := kilns(t, "unhook.yaml", `[kilnhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]`,
		`[sh, -c, "echo >>starts; exec kilnhook --port=$(PORT) --cert-dir=$(CERT_DIR)"]`)
	unhook(t, dir, "cover").want(t, 0)
	if starts, err := os.ReadFile(filepath.Join(dir, "starts")); err != nil || len(starts) != 2 {
		t.Errorf("%d starts, want one for the check and one for all the weakenings: %v", len(starts), err)
	}
}

func TestCoverRefusesBadInput(t *testing.T) {
	for _, min := range []string{"101", "-1", "NaN"} {
		unhook(t, kilns(t), "cover", "--min", min).want(t, 2, "from 0 to 100")
	}
	broken := kilns(t, "crd.yaml", "self <= 1300", "self <= 1200")
	unhook(t, broken, "cover").want(t, 2, "the heat may be 1300", "nothing was weakened")
	if got := unhook(t, broken, "cover", "-o", "json").want(t, 2, "the heat may be 1300"); !json.Valid([]byte(got.stdout)) || strings.Contains(got.stdout, `"pinned": true`) {
		t.Errorf("got %s", got.stdout)
	}
}

func TestCoverOnARealServerWithABuiltInKind(t *testing.T) {
	dir := project(t, map[string]string{
		"unhook.yaml": "cases: [cases.yaml]\ntargets: [{name: policy, manifests: [policy.yaml]}]\n",
		"policy.yaml": `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: services}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [services]}]
  validations:
    - {expression: "object.spec.ports[0].protocol != 'TCP'", message: no TCP}
    - {expression: "object.spec.type != 'NodePort'", message: no node ports}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: services}
spec: {policyName: services, validationActions: [Deny]}
`,
		"cases.yaml": `base: {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: None, ports: [{port: 80}]}}
cases: [{name: the protocol defaults to TCP, expect: rejected}]
`,
	})
	unhook(t, dir, "cover", "--engine", "envtest").want(t, 0, "policy.yaml:9: unpinned", "1 of 2 rules pinned")
}
