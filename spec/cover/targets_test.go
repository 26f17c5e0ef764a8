package cover_test

import (
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/inprocess"
)

// withoutStored leaves only the targets' agreement to notice the loss of the default.
var withoutStored = edit{"cases/kiln.yaml", "    stored: {spec: {shelves: 3}}\n", ""}

func TestASharedSchemaIsOneRule(t *testing.T) {
	report := run(t, kilns(t), cover.Options{})

	rule := find(t, report, "default", "spec.shelves")
	if !rule.Pinned || rule.Target != "webhook" || !slices.Equal(rule.SharedWith, []string{"cel", "policy"}) {
		t.Errorf("got %+v", rule)
	}
	if len(report.Rules) != 8 {
		t.Errorf("got %d rules, want 4 of the schema, 2 in CEL and 2 of the policy", len(report.Rules))
	}
}

func TestASharedRuleIsLostEverywhereAtOnce(t *testing.T) {
	report := run(t, kilns(t, withoutStored), cover.Options{})

	// Were one target weakened alone, it would differ from the others.
	wantFates(t, report, fates{"spec.shelves: remove default": {cover.Survived}})
}

const threeShelves = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: shelves}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [kilns]}]
  mutations:
    - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{shelves: 3}}"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: shelves}
spec: {policyName: shelves}
`

// setShelves gives a target a policy that does what the schema's default does.
func setShelves(target *spec.Target) {
	policy := spec.Manifest{Path: "shelves.yaml", Data: []byte(threeShelves)}
	target.Manifests = append(slices.Clone(target.Manifests), policy)
}

func TestASharedRuleMayShowBetweenAnyTwoTargets(t *testing.T) {
	for i, name := range []string{"webhook", "cel", "policy"} {
		t.Run("only "+name+" keeps the default", func(t *testing.T) {
			suite := kilns(t, withoutStored)
			setShelves(&suite.Targets[i])

			wantFates(t, run(t, suite, cover.Options{}), fates{"spec.shelves: remove default": {cover.Noticed}})
		})
	}
}

func TestTwoWebhooksOnOneFixedPortTakeTurns(t *testing.T) {
	program := filepath.Join(t.TempDir(), "kilnhook")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../internal/fixture/kilnhook")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	command := []string{program, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"}

	suite := kilns(t, withoutStored)
	first := suite.Targets[0]
	first.Webhook = &spec.Webhook{Command: command, Port: freePort(t)}
	second := first
	second.Name = "next"
	setShelves(&second)
	suite.Targets = []spec.Target{first, second}

	// The default's loss shows only when both targets have been asked about one case.
	wantFates(t, run(t, suite, cover.Options{}), fates{
		"spec.shelves: remove default":  {cover.Noticed},
		"spec.fuel: remove enum":        {cover.Noticed},
		"spec.fuel: make fuel optional": {cover.Survived},
	})
}

func freePort(t *testing.T) int {
	t.Helper()

	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	port := listener.Addr().(*net.TCPAddr).Port

	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	return port
}

func TestTheWebhookStillJudgesWhatTheSchemaLetsThrough(t *testing.T) {
	suite := kilns(t,
		edit{"crd.yaml", "type: integer\n", "type: integer\n                  maximum: 1300\n"},
		edit{"cases/kiln.yaml", "    errors: [{field: spec.heat, message: at most 1300}]\n", ""})
	suite.Targets = suite.Targets[:1]

	wantFates(t, run(t, suite, cover.Options{}), fates{
		"spec.heat: remove maximum":       {cover.Survived},
		"spec.heat: move maximum to 1299": {cover.Noticed},
	})
}

func TestABaselineThatWasNeverCalledPinsNothing(t *testing.T) {
	// The check of a few cases holds, since it need not reach every webhook.
	suite := kilns(t, edit{"webhook.yaml", "resources: [kilns]", "resources: [klins]"})
	suite = suite.Filter(func(c spec.Case) bool { return c.Name == "the heat may be 1300" })

	_, err := cover.Run(t.Context(), suite, inprocess.Engine{}, cover.Options{})

	if err == nil || !strings.Contains(err.Error(), "no case reached the webhook") {
		t.Errorf("got the error %v", err)
	}
}
