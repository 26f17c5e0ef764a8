package main_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

const (
	gateHeatCase   = "cases/kiln.yaml:9: the heat may not be 1301"
	gateCRDRule    = "x-kubernetes-validations: [{rule: self <= 1300, message: must be at most 1300}]"
	gatePolicyRule = `    - {expression: "object.spec.?heat.orValue(0) <= 1300", message: "spec.heat: must be at most 1300"}` + "\n"
)

func gateGap(gap string) []string {
	return []string{"unhook.yaml", "targets:", "gaps:\n  - " + gap + "\ntargets:"}
}

func gateFlag(flag string) []string {
	return []string{"unhook.yaml", "[kilnhook,", "[kilnhook, " + flag + ","}
}

func TestTheGateCanFail(t *testing.T) {
	t.Parallel()
	noCRDRule := []string{"crd.yaml", gateCRDRule, ""}
	heatGap := gateGap("{target: cel, kind: verdict, field: spec.heat, message: at most, reason: Not yet.}")
	for name, test := range map[string]struct {
		edits []string
		args  []string
		code  int
		want  string
	}{
		"untouched":                        {want: "5 pass"},
		"a rule gone from the webhook":     {edits: gateFlag("--max-heat=9999"), code: 1, want: gateHeatCase},
		"a rule gone from the CRD":         {edits: noCRDRule, code: 1, want: gateHeatCase},
		"a rule gone from a policy":        {edits: []string{"policy.yaml", gatePolicyRule, ""}, code: 1, want: gateHeatCase},
		"a default changed":                {edits: []string{"crd.yaml", "default: 3", "default: 4"}, code: 1, want: "cases/kiln.yaml:3"},
		"a declared gap":                   {edits: slices.Concat(noCRDRule, heatGap), want: "Not yet."},
		"a stale gap":                      {edits: heatGap, code: 1, want: "unhook.yaml:4"},
		"a stale gap in a partial run":     {edits: heatGap, args: []string{"--run", "shelves"}},
		"a webhook that no case reaches":   {edits: []string{"webhook.yaml", "resources: [kilns]", "resources: [kiln]"}, code: 2, want: "no case reached the webhook"},
		"policies that no case reaches":    {edits: []string{"policy.yaml", "policyName: kilns", "policyName: kiln"}, code: 2, want: "has no binding"},
		"a corpus that the schema decides": {edits: []string{"cases/_base.yaml", "gas", "peat", "cases/kiln.yaml", "    oldPatch: {}\n    patch: {spec: {fuel: wood}}\n", "    patch: {}\n"}, code: 2, want: "no case reached the policies"},
		"a webhook with no registration":   {edits: []string{"unhook.yaml", ", webhook.yaml]", "]"}, code: 2, want: "never be called"},
		"a registration left behind":       {edits: []string{"unhook.yaml", "[crd.yaml]", "[crd.yaml, webhook.yaml]"}, code: 1, want: "has none behind it"},
		"a delete that only the webhook sees": {
			edits: []string{"webhook.yaml", "[CREATE, UPDATE]", "[CREATE, UPDATE, DELETE]"},
			want:  "matches DELETE pottery.example.com/v1 kilns, where policy enforces nothing",
		},
		"a status that no case writes": {
			edits: []string{"policy.yaml", "resources: [kilns]", `resources: ["kilns/*"]`},
			want:  "UPDATE pottery.example.com/v1 kilns/status, which no case exercises",
		},
		"a mutating webhook that neither changes nor refuses": {
			edits: []string{"webhook.yaml", "kind: Validating", "kind: Mutating", "cases/kiln.yaml", "    patch: {spec: {fuel: wood}}\n    expect: rejected\n    errors: [{field: spec.fuel, message: cannot be changed}]", "    expect: accepted"},
			want:  "called for UPDATE pottery.example.com/v1 kilns and never changed anything",
		},
		"a wildcard that only the webhook has": {edits: []string{"webhook.yaml", "[pottery.example.com]", `["*"]`}, want: "CREATE */v1 kilns"},
		"a policy that only audits":            {edits: []string{"policy.yaml", "[Deny]", "[Audit]"}, code: 1, want: "where policy enforces nothing"},
		"a registration of no webhook":         {edits: []string{"webhook.yaml", fixture.Files()["webhook.yaml"][strings.Index(fixture.Files()["webhook.yaml"], "webhooks:"):], ""}, code: 2, want: "never be called"},
		"faults in what is passed over": {
			edits: []string{"webhook.yaml", "apiVersion:", strings.Repeat("{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, labels: {b: c, b: d}}}\n---\n", 2) + "apiVersion:"},
		},
		"against other manifests":        {edits: noCRDRule, args: []string{"--against", "crd.yaml"}, code: 1, want: "against accepts what webhook rejects"},
		"a pattern that matches nothing": {args: []string{"--run", "zebra"}, code: 2, want: "matches no case"},
		"an empty shard":                 {args: []string{"--shard", "6/6"}, code: 2, want: "holds no case"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			unhook(t, kilns(t, test.edits...), append([]string{"check"}, test.args...)...).want(t, test.code, test.want)
		})
	}
}

// One run spoils each target in its own way, since a real server is slow to start.
func TestTheGateCanFailOnARealServer(t *testing.T) {
	t.Parallel()
	files := fixture.Files()
	files["lax-crd.yaml"] = strings.Replace(strings.Replace(files["crd.yaml"], gateCRDRule, "", 1), "default: 3", "default: 4", 1)
	files["policy.yaml"] = strings.Replace(files["policy.yaml"], gatePolicyRule, "", 1)
	files["unhook.yaml"] = strings.Replace(files["unhook.yaml"], "[crd.yaml]", "[lax-crd.yaml]", 1) + `
  - name: lax
    manifests: [crd.yaml, webhook.yaml]
    stripCEL: true
    webhook: {command: [kilnhook, --max-heat=9999, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]}
gaps: [{target: policy, kind: stored, field: spec, reason: Stale.}]
`
	unhook(t, project(t, files), "check", "--engine", "envtest").want(t, 1, gateHeatCase, "cases/kiln.yaml:3", "matches no difference",
		"cel accepts what webhook rejects", "policy accepts what webhook rejects", "lax accepts what webhook rejects", "spec.shelves")
}

func TestAFolderThatKustomizeWouldPatch(t *testing.T) {
	t.Parallel()
	files := fixture.Files()
	files["crds/crd.yaml"], files["crds/kustomization.yaml"] = files["crd.yaml"], "resources: [crd.yaml]\n"
	unhook(t, project(t, files), "check", "--against", "crds").want(t, 0)
	files["crds/kustomization.yaml"] += "patches: [{patch: x}]\n"
	unhook(t, project(t, files), "check", "--against", "crds").want(t, 2, "crds/kustomization.yaml:2", "kustomize, build")
}

func TestShardsMakeUpTheCorpus(t *testing.T) {
	t.Parallel()
	dir, lines := kilns(t), []int{}
	for _, shard := range []string{"1/2", "2/2"} {
		var report struct{ Cases []struct{ Line int } }
		if err := json.Unmarshal([]byte(unhook(t, dir, "check", ".", "--shard", shard, "--output", "json").want(t, 0).stdout), &report); err != nil {
			t.Fatal(err)
		}
		for _, c := range report.Cases {
			lines = append(lines, c.Line)
		}
	}
	if slices.Sort(lines); !slices.Equal(lines, []int{3, 6, 9, 13, 18}) {
		t.Errorf("the shards ran the cases on lines %v", lines)
	}
}
