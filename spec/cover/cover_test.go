package cover_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/inprocess"
)

func load(t *testing.T, path string) *spec.Suite {
	t.Helper()
	suite, err := spec.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func run(t *testing.T, suite *spec.Suite, engine spec.Engine, options cover.Options) *cover.Report {
	t.Helper()
	report, err := cover.Run(t.Context(), suite, engine, options)
	if err != nil {
		t.Fatal(err)
	}
	if report.Check != nil {
		t.Fatalf("the suite does not hold:\n%s", render(t, "text", report))
	}
	return report
}

// kilns returns the fixture's suite, after edits: triples of a file, a text in it, and what replaces that.
func kilns(t *testing.T, edits ...string) *spec.Suite {
	t.Helper()
	dir, files := t.TempDir(), fixture.Files()
	for ; len(edits) > 0; edits = edits[3:] {
		if !strings.Contains(files[edits[0]], edits[1]) {
			t.Fatalf("%s lacks %q", edits[0], edits[1])
		}
		files[edits[0]] = strings.Replace(files[edits[0]], edits[1], edits[2], 1)
	}
	for name, content := range files {
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	suite := load(t, dir)
	suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(1300)}
	return suite
}

// fates returns each weakening's fate, by "path: change".
func fates(report *cover.Report) map[string]cover.Fate {
	all := map[string]cover.Fate{}
	for _, rule := range report.Rules {
		for _, weakening := range rule.Weakenings {
			all[rule.Path+": "+weakening.Change] = weakening.Fate
		}
	}
	return all
}

func wantFates(t *testing.T, report *cover.Report, want map[string]cover.Fate) {
	t.Helper()
	got := fates(report)
	for change, fate := range want {
		if got[change] != fate {
			t.Errorf("%s: %q, want %s", change, got[change], fate)
		}
	}
}

func find(t *testing.T, report *cover.Report, kind, path string) cover.Rule {
	t.Helper()
	i := slices.IndexFunc(report.Rules, func(rule cover.Rule) bool { return rule.Kind == kind && rule.Path == path })
	if i < 0 {
		t.Fatalf("no %s rule is at %s", kind, path)
	}
	return report.Rules[i]
}

func TestEveryKindOfRule(t *testing.T) {
	suite := load(t, "testdata/shelf")
	report := run(t, suite, inprocess.Engine{}, cover.Options{})
	wantFates(t, report, map[string]cover.Fate{
		"spec.wood: make wood optional":                           cover.Noticed,
		"spec.label: make label optional":                         cover.Survived,
		"spec.wood: remove enum":                                  cover.Noticed,
		"spec.wood: drop `\"elm\"` from enum":                     cover.Noticed,
		"spec.label: remove pattern":                              cover.Survived,
		"spec.label: remove minLength":                            cover.Noticed, // the pattern then gives another error
		"spec.label: move maxLength to 5":                         cover.Noticed,
		"spec.label: move maxLength to 3":                         cover.Noticed,
		"spec.low: move minimum to 1":                             cover.Noticed,
		"spec.low: move minimum to -1":                            cover.Survived,
		"spec.high: remove exclusiveMaximum":                      cover.Noticed,
		"spec.built: remove format":                               cover.Noticed,
		"spec.note: remove nullable":                              cover.Survived,
		"spec.door: remove oneOf":                                 cover.Noticed,
		"spec.pegs: remove x-kubernetes-list-type":                cover.Noticed,
		"spec.books: remove x-kubernetes-list-type":               cover.Refused, // a transition rule needs the keys
		"spec.extra: remove x-kubernetes-preserve-unknown-fields": cover.Noticed,
		"spec.finish: remove default":                             cover.Noticed,
		"spec.finish: drop `\"oil\"` from enum":                   cover.Refused,

		"spec: remove the rule":                                                  cover.Noticed,
		"spec: drop `!has(self.high)` from ||":                                   cover.Noticed,
		"spec: use < for <= in `self.low <= self.high`":                          cover.Survived,
		"spec.wood: drop `oldSelf == \"ash\"` from ||":                           cover.Survived,
		"spec.books[*].pages: remove the rule":                                   cover.Noticed,
		"spec.pegs: use exists for all over `self`":                              cover.Survived,
		"spec.pegs: drop `2` from the list":                                      cover.Noticed,
		"spec.pegs: drop `3` from the list":                                      cover.Survived,
		"validations[0]: remove the validation":                                  cover.Noticed, // only after the mutation
		"variables.rare: drop `\"elm\"` from the list":                           cover.Noticed,
		"variables.rare: drop `\"yew\"` from the list":                           cover.Survived,
		"variables.isRare: remove the variable":                                  cover.Noticed,
		"variables.unused: remove the variable":                                  cover.Survived,
		"mutations[0]: remove the mutation":                                      cover.Noticed,
		"mutations[1]: remove the mutation":                                      cover.Survived,
		"validations[1]: remove the validation":                                  cover.Noticed,
		"matchConditions.unowned: remove the match condition":                    cover.Noticed,
		"matchConditions.not-a-test: remove the match condition":                 cover.Survived,
		"validations[1]: drop `request.userInfo.username == \"joiner\"` from ||": cover.Survived,
	})

	t.Run("an error is no evidence", func(t *testing.T) {
		// Without ash, the old object of the delete is refused.
		wood := slices.IndexFunc(report.Rules, func(rule cover.Rule) bool { return strings.HasPrefix(rule.Rule, `enum: ["oak"`) })
		ash := run(t, suite.Filter(func(c spec.Case) bool { return c.Name == "an old shelf of ash" }), inprocess.Engine{}, cover.Options{}).Rules[wood].Weakenings[2]
		if ash.Fate != cover.Survived || !strings.Contains(ash.Reason, "the old object is refused") {
			t.Errorf("got %+v", ash)
		}
	})
	t.Run("a refusal is no evidence", func(t *testing.T) {
		if rule := find(t, report, "schema", "spec.books[*].title"); rule.Pinned || rule.Status != cover.Untried || rule.Weakenings[0].Reason == "" {
			t.Errorf("got %+v", rule)
		}
	})
	t.Run("a rule has its line and its costs", func(t *testing.T) {
		rule := find(t, report, "cel", "spec.pegs")
		if cost := rule.Cost; rule.String() != "testdata/shelf/crd.yaml:46" || cost.Estimated < 1e6 || cost.Highest == 0 || cost.Highest > 100 || cost.Case == nil {
			t.Errorf("got %s and %+v", rule.Position, cost)
		}
	})
	t.Run("screens and batches change nothing", func(t *testing.T) {
		got, want := fates(report), fates(run(t, suite, inprocess.Engine{}, cover.Exhaustive))
		for change := range want {
			if got[change] != want[change] {
				t.Errorf("%s: %s, and %s when every case is asked", change, got[change], want[change])
			}
		}
	})
}

func TestASharedSchemaIsOneRule(t *testing.T) {
	report := run(t, kilns(t), inprocess.Engine{}, cover.Options{})
	if rule := find(t, report, "default", "spec.shelves"); !rule.Pinned || rule.Target != "webhook" || !slices.Equal(rule.SharedWith, []string{"cel", "policy"}) {
		t.Errorf("got %+v", rule)
	}
	if len(report.Rules) != 8 {
		t.Errorf("got %d rules, want 4 of the schema, 2 in CEL and 2 of the policy", len(report.Rules))
	}
}

func TestASharedRuleIsLostEverywhereAtOnce(t *testing.T) {
	// Were one target weakened alone, it would differ from the others.
	report := run(t, kilns(t, "cases/kiln.yaml", "    stored: {spec: {shelves: 3}}\n", ""), inprocess.Engine{}, cover.Options{})
	wantFates(t, report, map[string]cover.Fate{"spec.shelves: remove default": cover.Survived})
}

func TestASharedRuleMayShowInALaterTarget(t *testing.T) {
	suite := kilns(t, "cases/kiln.yaml", "    stored: {spec: {shelves: 3}}\n", "")
	suite.Targets[0].Manifests = append(suite.Targets[0].Manifests, spec.Manifest{Path: "shelves.yaml", Data: []byte(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: shelves}
spec:
  reinvocationPolicy: Never
  matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [kilns]}]}
  mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{shelves: 3}}"}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: shelves}
spec: {policyName: shelves}
`)})
	wantFates(t, run(t, suite, inprocess.Engine{}, cover.Options{}), map[string]cover.Fate{"spec.shelves: remove default": cover.Noticed})
}

func TestTheWebhookStillJudgesWhatTheSchemaLetsThrough(t *testing.T) {
	suite := kilns(t,
		"crd.yaml", "type: integer\n", "type: integer\n                  maximum: 1300\n",
		"cases/kiln.yaml", "    errors: [{field: spec.heat, message: at most 1300}]\n", "")
	suite.Targets = suite.Targets[:1]
	wantFates(t, run(t, suite, inprocess.Engine{}, cover.Options{}), map[string]cover.Fate{
		"spec.heat: remove maximum": cover.Survived, "spec.heat: move maximum to 1299": cover.Noticed,
	})
}

func TestWaivers(t *testing.T) {
	suite := kilns(t)
	for i, waiver := range []spec.Waiver{
		{Path: "Kiln spec", Rule: "required"},
		{Target: "cel", Path: "spec.f*", Change: "drop `\"wood\"`"},
		{Path: "spec.heat"},
		{Path: "spec.colour"},
		{Target: "cel", Rule: "oldObject"},
	} {
		waiver.Line, waiver.Reason = i+1, "why not"
		suite.Waivers = append(suite.Waivers, waiver)
	}
	report := run(t, suite, inprocess.Engine{}, cover.Options{})
	if rule := find(t, report, "schema", "spec"); rule.Pinned || rule.Status != cover.Excused || rule.Weakenings[0].Reason != "why not" {
		t.Errorf("a rule that is only waived is not pinned: %+v", rule)
	}
	if got := report.Summary.Weakenings[cover.Waived]; got != 1 {
		t.Errorf("%d changes are waived, want 1", got)
	}
	var got []string
	for _, finding := range report.Findings {
		got = append(got, fmt.Sprintf("%d %s", finding.Line, strings.Join(strings.Fields(finding.Message)[2:5], " ")))
	}
	if want := []string{"2 is not needed,", "3 is not needed,", "4 matches no weakening;", "5 matches no weakening;"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// counting counts the targets that an engine starts.
type counting struct {
	spec.Engine
	mutex  sync.Mutex
	starts int
}

func (c *counting) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	c.mutex.Lock()
	c.starts++
	c.mutex.Unlock()
	return c.Engine.Start(ctx, target)
}

func TestAStoppedRunIsNoReport(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if report, err := cover.Run(ctx, kilns(t), inprocess.Engine{}, cover.Options{Progress: func(int, int) { stop() }}); err == nil {
		t.Errorf("got %+v", report.Summary)
	}
}

// BenchmarkRun shows what screening and batching save.
func BenchmarkRun(b *testing.B) {
	suite, err := spec.Load("testdata/shelf")
	if err != nil {
		b.Fatal(err)
	}
	for name, options := range map[string]cover.Options{"screened": {}, "exhaustive": cover.Exhaustive} {
		b.Run(name, func(b *testing.B) {
			engine := &counting{Engine: inprocess.Engine{}}
			for b.Loop() {
				if _, err := cover.Run(b.Context(), suite, engine, options); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(engine.starts)/float64(b.N), "starts/op")
		})
	}
}
