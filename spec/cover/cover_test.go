package cover_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	_ "github.com/unhook/unhook/internal/fixture/quiet"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/report"
)

var shelfFates = fates{
	"spec.wood: make wood optional":                           {cover.Noticed},
	"spec.label: make label optional":                         {cover.Survived},
	"spec.wood: remove enum":                                  {cover.Noticed},
	"spec.wood: drop `\"elm\"` from enum":                     {cover.Noticed},
	"spec.label: remove pattern":                              {cover.Survived},
	"spec.label: remove minLength":                            {cover.Noticed}, // the pattern gives another error
	"spec.label: move maxLength to 5":                         {cover.Noticed},
	"spec.label: move maxLength to 3":                         {cover.Noticed},
	"spec.low: move minimum to 1":                             {cover.Noticed},
	"spec.low: move minimum to -1":                            {cover.Survived},
	"spec.high: remove exclusiveMaximum":                      {cover.Noticed},
	"spec.built: remove format":                               {cover.Noticed},
	"spec.note: remove nullable":                              {cover.Survived},
	"spec.door: remove oneOf":                                 {cover.Noticed},
	"spec.pegs: remove x-kubernetes-list-type":                {cover.Noticed},
	"spec.books: remove x-kubernetes-list-type":               {cover.Refused}, // a transition rule needs the keys
	"spec.extra: remove x-kubernetes-preserve-unknown-fields": {cover.Noticed},
	"spec.finish: remove default":                             {cover.Noticed},
	"spec.finish: drop `\"oil\"` from enum":                   {cover.Refused},

	"spec: remove the rule":                         {cover.Noticed, cover.Survived},
	"spec: drop `!has(self.high)` from ||":          {cover.Noticed},
	"spec: use < for <= in `self.low <= self.high`": {cover.Survived},
	"spec.wood: drop `oldSelf == \"ash\"` from ||":  {cover.Survived},
	"spec.books[*].pages: remove the rule":          {cover.Noticed},
	"spec.pegs: use exists for all over `self`":     {cover.Survived},
	"spec.pegs: drop `2` from the list":             {cover.Noticed},
	"spec.pegs: drop `3` from the list":             {cover.Survived},

	"validations[0]: remove the validation":                  {cover.Noticed}, // only after the mutation
	"validations[1]: remove the validation":                  {cover.Noticed},
	"variables.rare: drop `\"elm\"` from the list":           {cover.Noticed},
	"variables.rare: drop `\"yew\"` from the list":           {cover.Survived},
	"variables.isRare: remove the variable":                  {cover.Noticed},
	"variables.unused: remove the variable":                  {cover.Survived},
	"mutations[0]: remove the mutation":                      {cover.Noticed},
	"mutations[1]: remove the mutation":                      {cover.Survived},
	"matchConditions.unowned: remove the match condition":    {cover.Noticed},
	"matchConditions.not-a-test: remove the match condition": {cover.Survived},

	"validations[1]: drop `request.userInfo.username == \"joiner\"` from ||": {cover.Survived},
}

func TestEveryKindOfRule(t *testing.T) {
	suite := load(t, "testdata/shelf")
	covered := run(t, suite, cover.Options{})

	wantFates(t, covered, shelfFates)

	t.Run("a refusal is no evidence, and has the server's reason alone", func(t *testing.T) {
		rule := find(t, covered, "schema", "spec.books[*].title")
		reason := rule.Weakenings[0].Reason
		if rule.Pinned || rule.Status != cover.Untried || !strings.HasPrefix(reason, "spec.validation.") {
			t.Errorf("got %+v", rule)
		}
	})

	t.Run("a rule has its line and its costs", func(t *testing.T) {
		rule := find(t, covered, "cel", "spec.pegs")
		if got := fmt.Sprint(rule); got != "testdata/shelf/crd.yaml:47" {
			t.Errorf("the rule is at %s", got)
		}
		if cost := rule.Cost; cost.Estimated < 1e6 || cost.Highest == 0 || cost.Highest > 100 || cost.Case == nil {
			t.Errorf("got %+v", cost)
		}
	})

	t.Run("a rule and a case print whole", func(t *testing.T) {
		got := fmt.Sprintf("%+v", find(t, covered, "cel", "spec.pegs"))
		for _, want := range []string{"Line:47", "self.all(p", "remove the rule", "a bad peg alone"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q", got, want)
			}
		}
	})

	t.Run("screens and batches change no fate, and no witness", func(t *testing.T) {
		exhaustive := run(t, suite, cover.Exhaustive)

		// Only the exhaustive way asks the cases that a change cannot alter, which may end in errors.
		withoutReasons := cmpopts.IgnoreFields(cover.Weakening{}, "Reason")
		if diff := cmp.Diff(exhaustive.Rules, covered.Rules, withoutReasons); diff != "" {
			t.Errorf("-exhaustive +screened:\n%s", diff)
		}
	})
}

func TestAnErrorIsNoEvidence(t *testing.T) {
	suite := kilns(t, edit{"cases/kiln.yaml", "cases:\n", `cases:
  - {name: an old kiln for wood, oldPatch: {spec: {fuel: wood}}, operation: DELETE, expect: accepted}
`})
	suite = suite.Filter(func(c spec.Case) bool { return c.Name == "an old kiln for wood" })
	suite.Targets = suite.Targets[1:2]

	covered := run(t, suite, cover.Options{})

	wantFates(t, covered, fates{"spec.fuel: drop `\"wood\"` from enum": {cover.Survived}})
	if got := render(t, report.Text, covered); !strings.Contains(got, "the old object is refused") {
		t.Errorf("the report lacks the error:\n%s", got)
	}
}

func TestAChangeThatRefusesAParameterIsNoEvidence(t *testing.T) {
	const parameter = `{apiVersion: pottery.example.com/v1, kind: Kiln, metadata: {name: model}, spec: {fuel: wood}}`

	suite := kilns(t,
		edit{"policy.yaml", "spec:\n", "spec:\n  paramKind: {apiVersion: pottery.example.com/v1, kind: Kiln}\n"},
		edit{"policy.yaml", "  validationActions:", "  paramRef: {name: model, parameterNotFoundAction: Deny}\n" +
			"  validationActions:"},
		edit{"policy.yaml", "---\n", "---\n" + parameter + "\n---\n"})
	suite.Targets = suite.Targets[2:]

	covered := run(t, suite, cover.Options{})

	wantFates(t, covered, fates{
		"spec.fuel: drop `\"wood\"` from enum": {cover.Survived},
		"spec.fuel: drop `\"gas\"` from enum":  {cover.Noticed},
	})
	if got := render(t, report.Text, covered); !strings.Contains(got, "Kiln model cannot be stored") {
		t.Errorf("the report lacks the error:\n%s", got)
	}
}

func TestWaivers(t *testing.T) {
	suite := kilns(t)
	for i, waiver := range []spec.Waiver{
		{Path: "Kiln spec", Rule: "required"},
		{Target: "cel", Path: "spec.f*", Change: "drop `\"wood\"`"},
		{Path: "spec.heat"},
		{Path: "spec.glaze"},
		{Target: "cel", Rule: "oldObject"},
	} {
		waiver.Line, waiver.Reason = i+1, "why not"
		suite.Waivers = append(suite.Waivers, waiver)
	}

	covered := run(t, suite, cover.Options{})

	rule := find(t, covered, "schema", "spec")
	if rule.Pinned || rule.Status != cover.Excused || rule.Weakenings[0].Reason != "why not" {
		t.Errorf("a rule that is only waived is not pinned: %+v", rule)
	}
	if got := covered.Summary.Weakenings[cover.Waived]; got != 1 {
		t.Errorf("%d changes are waived, want 1", got)
	}

	var got []string
	for _, finding := range covered.Findings {
		got = append(got, fmt.Sprintf("%d %s", finding.Line, strings.Join(strings.Fields(finding.Message)[2:5], " ")))
	}
	want := []string{"2 is not needed,", "3 is not needed,", "4 matches no weakening;", "5 matches no weakening;"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAWaiverMayBeAboutATargetThatWasLeftOut(t *testing.T) {
	suite := kilns(t)
	suite.Waivers = []spec.Waiver{{Rule: "oldObject", Reason: "only the policy has this"}}
	suite, err := suite.Select("webhook", "cel")
	if err != nil {
		t.Fatal(err)
	}

	if covered := run(t, suite, cover.Options{}); len(covered.Findings) > 0 {
		t.Errorf("got %+v", covered.Findings)
	}
}

func TestARefusalForCostNamesTheBound(t *testing.T) {
	const pots = `pots:
                  type: array
                  x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a.name == b.name))"}]
                  items: {type: object, properties: {name: {type: string}}}
                shelves: {`
	const want = "add maxItems on spec.pots (line 30) and maxLength on spec.pots[*].name (line 33); " +
		"it fits with each at 250"

	suite := kilns(t, edit{"crd.yaml", "shelves: {", pots})
	covered, err := cover.Run(t.Context(), suite, inprocess.Engine{}, cover.Options{})
	if err != nil {
		t.Fatal(err)
	}

	if covered.Status() != spec.StatusError || covered.Summary.Rules[cover.Pinned] > 0 {
		t.Errorf("the status is %s, with %+v", covered.Status(), covered.Summary)
	}
	for _, format := range []report.Format{report.Text, report.JSON, report.JUnit, report.Markdown, report.GitHub} {
		if got := render(t, format, covered); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", format, want, got)
		}
	}
}

func TestAManifestCommandRunsOnce(t *testing.T) {
	suite := kilns(t)
	suite.Targets = suite.Targets[1:2]
	suite.Targets[0].Manifests = []spec.Manifest{{Command: []string{"sh", "-c", "echo >>runs; cat crd.yaml"}}}

	run(t, suite, cover.Options{})

	if runs, err := os.ReadFile(filepath.Join(suite.Targets[0].Dir, "runs")); len(runs) != 1 {
		t.Errorf("it ran %d times: %v", len(runs), err)
	}
}

func TestProgressCountsUpToEveryRule(t *testing.T) {
	var counts []int
	covered := run(t, kilns(t), cover.Options{Progress: func(done, _ int) { counts = append(counts, done) }})

	if !slices.IsSorted(counts) || len(counts) == 0 || counts[len(counts)-1] != len(covered.Rules) {
		t.Errorf("got %v for %d rules", counts, len(covered.Rules))
	}
}

func TestAStoppedRunIsNoReport(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()

	covered, err := cover.Run(ctx, kilns(t), inprocess.Engine{}, cover.Options{Progress: func(int, int) { stop() }})

	if covered != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v and the error %v", covered, err)
	}
}

// counting counts the targets that an engine starts.
type counting struct {
	spec.Engine
	starts atomic.Int64
}

func (c *counting) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	c.starts.Add(1)
	return c.Engine.Start(ctx, target)
}

// BenchmarkRun shows what screening and batching save.
func BenchmarkRun(b *testing.B) {
	suite := load(b, "testdata/shelf")

	for name, options := range map[string]cover.Options{"screened": {}, "exhaustive": cover.Exhaustive} {
		b.Run(name, func(b *testing.B) {
			engine := &counting{Engine: inprocess.Engine{}}
			for b.Loop() {
				if _, err := cover.Run(b.Context(), suite, engine, options); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(engine.starts.Load())/float64(b.N), "starts/op")
		})
	}
}
