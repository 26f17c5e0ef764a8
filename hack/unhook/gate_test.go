package main_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

// TestTheGateCanFail spoils the kilns in one way at a time.
func TestTheGateCanFail(t *testing.T) {
	t.Parallel()

	const (
		heatCase   = "cases/kiln.yaml:9: the heat may not be 1301"
		fuelChange = "    patch: {spec: {fuel: wood}}\n"
		fuelAnswer = "    expect: rejected\n    errors: [{field: spec.fuel, message: cannot be changed}]"
		oddAccount = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, labels: {b: c, b: d}}}\n---\n"
	)

	noCRDRule := edit{"crd.yaml", "x-kubernetes-validations: [{rule: self <= 1300, message: must be at most 1300}]", ""}
	noPolicyRule := edit{"policy.yaml", `- {expression: "object.spec.?heat`, "# "}
	heatGap := withGaps("{target: cel, kind: verdict, field: spec.heat, message: at most, reason: Not yet.}")
	_, webhooks, _ := strings.Cut(fixture.Files()["webhook.yaml"], "  name: kilns\n")

	for _, test := range []struct {
		name   string
		edits  []edit
		args   string
		status int
		want   string
	}{
		{name: "untouched", want: "5 pass"},
		{
			name:   "a rule gone from the webhook",
			edits:  []edit{webhookFlags("--max-heat=9999")},
			status: 1, want: heatCase,
		},
		{
			name:   "a rule gone from the CRD",
			edits:  []edit{noCRDRule},
			status: 1, want: heatCase,
		},
		{
			name:   "a rule gone from a policy",
			edits:  []edit{noPolicyRule},
			status: 1, want: heatCase,
		},
		{
			name:   "a default changed",
			edits:  []edit{{"crd.yaml", "default: 3", "default: 4"}},
			status: 1, want: "cases/kiln.yaml:3",
		},
		{
			name:  "a declared gap",
			edits: []edit{noCRDRule, heatGap},
			want:  "Not yet.",
		},
		{
			name:   "a stale gap",
			edits:  []edit{heatGap},
			status: 1, want: "unhook.yaml:4",
		},
		{
			name:  "a stale gap in a partial run",
			edits: []edit{heatGap}, args: "--run shelves",
			want: "1 pass",
		},
		{
			name:   "a webhook that no case reaches",
			edits:  []edit{{"webhook.yaml", "resources: [kilns]", "resources: [kiln]"}},
			status: 2, want: "no case reached the webhook",
		},
		{
			name:   "policies that no case reaches",
			edits:  []edit{{"policy.yaml", "policyName: kilns", "policyName: kiln"}},
			status: 2, want: "has no binding",
		},
		{
			name: "a corpus that the schema decides",
			edits: []edit{
				{"cases/_base.yaml", "gas", "peat"},
				{kilnCases, "    oldPatch: {}\n" + fuelChange, "    patch: {}\n"},
			},
			status: 2, want: "no case reached the policies",
		},
		{
			name:   "a webhook with no registration",
			edits:  []edit{{"unhook.yaml", ", webhook.yaml]", "]"}},
			status: 2, want: "never be called",
		},
		{
			name:   "a registration left behind",
			edits:  []edit{dangling},
			status: 1, want: "has none behind it",
		},
		{
			name:  "a delete that only the webhook sees",
			edits: []edit{{"webhook.yaml", "[CREATE, UPDATE]", "[CREATE, UPDATE, DELETE]"}},
			want:  "matches DELETE pottery.example.com/v1 kilns, where policy enforces nothing",
		},
		{
			name:  "a status that no case writes",
			edits: []edit{{"policy.yaml", "resources: [kilns]", `resources: ["kilns/*"]`}},
			want:  "UPDATE pottery.example.com/v1 kilns/status, which no case exercises",
		},
		{
			name: "a mutating webhook that neither changes nor refuses",
			edits: []edit{
				{"webhook.yaml", "kind: Validating", "kind: Mutating"},
				{kilnCases, fuelChange + fuelAnswer, "    expect: accepted"},
			},
			want: "called for UPDATE pottery.example.com/v1 kilns and never changed anything",
		},
		{
			name:  "a wildcard that only the webhook has",
			edits: []edit{{"webhook.yaml", "[pottery.example.com]", `["*"]`}},
			want:  "CREATE */v1 kilns",
		},
		{
			name:   "a policy that only audits",
			edits:  []edit{{"policy.yaml", "[Deny]", "[Audit]"}},
			status: 1, want: "where policy enforces nothing",
		},
		{
			name:   "a registration of no webhook",
			edits:  []edit{{"webhook.yaml", webhooks, ""}},
			status: 2, want: "never be called",
		},
		{
			name:  "faults in what is passed over",
			edits: []edit{{"webhook.yaml", "apiVersion:", oddAccount + oddAccount + "apiVersion:"}},
			want:  "5 pass",
		},
		{
			name:  "against other manifests",
			edits: []edit{noCRDRule}, args: "--against crd.yaml",
			status: 1, want: "against accepts what webhook rejects",
		},
		{name: "a pattern that matches nothing", args: "--run zebra", status: 2, want: "matches no case"},
		{name: "an empty shard", args: "--shard 6/6", status: 2, want: "holds no case"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()

			dir := kilns(t, test.edits...)
			unhook(t, dir, strings.Fields("check "+test.args)...).want(t, test.status, test.want)
		})
	}
}

func TestShardsMakeUpTheCorpus(t *testing.T) {
	t.Parallel()

	type report struct{ Cases []struct{ Line int } }
	dir := kilns(t)

	var lines []int
	for _, shard := range []string{"1/2", "2/2"} {
		run := unhook(t, dir, "check", ".", "--shard", shard, "--output", "json").want(t, 0)
		for _, c := range decode[report](t, run.stdout).Cases {
			lines = append(lines, c.Line)
		}
	}

	slices.Sort(lines)
	if !slices.Equal(lines, []int{3, 6, 9, 13, 18}) {
		t.Errorf("the shards ran the cases on lines %v", lines)
	}
}
