package report_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/matrix"
	"github.com/unhook/unhook/spec/report"
)

// script says what the targets do on one version. Unless it says otherwise, each
// starts, and rejects the suite's one case as it should.
type script struct {
	version string
	// absent holds why a target does not start.
	absent map[string]error
	// accepts names a target that accepts the case.
	accepts string
	// gates and apis are what a target's server had turned on.
	gates, apis        map[string][]string
	findings, notShown []spec.Finding
}

var policiesNotServed = map[string]error{"policy": fmt.Errorf("policies are %w", spec.ErrNotServed)}

// tabulate has a target in the middle that old versions lack, so that a run's report may list cel second or third.
func tabulate(t *testing.T, scripts ...script) *matrix.Table {
	t.Helper()

	tooHot := spec.Case{Position: spec.Position{File: "heat.yaml", Line: 4}, Name: "too hot", Expect: spec.Rejected}
	suite := &spec.Suite{
		File:    "unhook.yaml",
		Targets: []spec.Target{{Name: "webhook"}, {Name: "policy"}, {Name: "cel"}},
		Cases:   []spec.Case{tooHot},
	}

	var runs []matrix.Run
	for _, s := range scripts {
		ran := &spec.Report{Suite: suite.File, Findings: s.findings, NotShown: s.notShown}
		outcomes := map[string]spec.Outcome{}

		for _, target := range suite.Targets {
			name := target.Name
			setup := spec.Setup{Engine: "envtest", Kubernetes: s.version, FeatureGates: s.gates[name]}
			setup.RuntimeConfig = s.apis[name]
			ran.Targets = append(ran.Targets, spec.TargetReport{Name: name, Setup: setup, Err: s.absent[name]})

			switch {
			case s.absent[name] != nil:
				outcomes[name] = spec.Outcome{Verdict: spec.Errored, Fault: spec.FaultTarget}
			case name == s.accepts:
				outcomes[name] = storing(`{}`)
			default:
				outcomes[name] = rejecting(spec.LayerCEL, "spec.heat", "at most 1300")
			}
		}

		ran.Cases = []spec.Result{suite.Judge(tooHot, outcomes, s.version)}
		runs = append(runs, matrix.Run{Kubernetes: s.version, Report: ran})
	}

	table, err := matrix.New(suite, runs)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func renderMatrix(t *testing.T, format report.Format, table *matrix.Table, options report.Options) string {
	t.Helper()

	var out strings.Builder
	if err := report.WriteMatrix(&out, format, table, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func adviceOn(target string, kind spec.FindingKind, message string) spec.Finding {
	at := spec.Position{File: target + ".yaml", Line: 1}
	return spec.Finding{Kind: kind, Target: target, Position: at, Status: spec.StatusPass, Message: message}
}

func TestMatrixInEveryFormat(t *testing.T) {
	table := tabulate(t, script{version: "1.25", absent: policiesNotServed}, script{version: "1.34", accepts: "policy"})

	const failedCase = `heat.yaml:4: too hot
    webhook  rejected  spec.heat: at most 1300
    policy   accepted
    cel      rejected  spec.heat: at most 1300
  policy accepts what webhook rejects. Add the rule, or declare a gap in unhook.yaml.
`
	const ending = `kubernetes  webhook  policy      cel
1.25        holds    not served  holds
1.34        holds    differs     holds

policy cannot replace webhook on 1.34, the newest version tried.
cel can replace webhook from Kubernetes 1.25.

FAIL  1 case on 2 versions
`
	absence := policiesNotServed["policy"].Error()

	for format, want := range map[report.Format]string{
		report.Text: "Kubernetes 1.25\n\nadvice: policy: " + absence + "\n\n" +
			"Kubernetes 1.34\n\n" + failedCase + "\n" + ending,

		report.Markdown: `## unhook: FAIL

1 case on 2 versions

| kubernetes | webhook | policy | cel |
|---|---|---|---|
| 1.25 | holds | not served | holds |
| 1.34 | holds | **differs** | holds |

- policy cannot replace webhook on 1.34, the newest version tried.
- cel can replace webhook from Kubernetes 1.25.

### Kubernetes 1.25

<pre>
advice: policy: ` + absence + `
</pre>

### Kubernetes 1.34

<pre>
` + failedCase + "</pre>\n",

		report.GitHub: "::error title=policy%3A oldest version::" +
			"fail: policy: policy cannot replace webhook on 1.34, the newest version tried.\n" +
			"::notice title=cel%3A oldest version::advice: cel: cel can replace webhook from Kubernetes 1.25.\n" +
			"::notice title=policy%3A not served::advice: policy: on 1.25: " + absence + "\n" +
			"::error file=heat.yaml,line=4,title=too hot (on 1.34)::" +
			strings.NewReplacer("too hot", "too hot (on 1.34)", "\n", "%0A").Replace(strings.TrimSpace(failedCase)) +
			"\n" + ending,
	} {
		t.Run(string(format), func(t *testing.T) {
			if diff := cmp.Diff(want, renderMatrix(t, format, table, report.Options{})); diff != "" {
				t.Error(diff)
			}
		})
	}

	t.Run("junit", func(t *testing.T) {
		want := []string{
			"4 tests, 2 failures, 0 errors",
			"1.25/heat: too hot: pass", "1.34/heat: too hot: failure",
			"versions: policy: failure", "versions: cel: pass",
		}
		if diff := cmp.Diff(want, junitTests(t, renderMatrix(t, report.JUnit, table, report.Options{}))); diff != "" {
			t.Error(diff)
		}
	})

	t.Run("json", func(t *testing.T) {
		type onVersion struct{ Kubernetes, Status string }
		type parsed struct {
			Status      string
			Matrix      []matrix.Target
			Runs, Cases []onVersion
			Findings    []onVersion
		}
		each := []onVersion{{"1.25", "pass"}, {"1.34", "fail"}}
		want := parsed{Status: "fail", Matrix: table.Targets, Runs: each, Cases: each, Findings: []onVersion{}}

		var got parsed
		if err := json.Unmarshal([]byte(renderMatrix(t, report.JSON, table, report.Options{})), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTheMatrixEndsWithWhatNoVersionShows(t *testing.T) {
	always := adviceOn("webhook", spec.FindingUnexercised, "add an update")
	ofPolicy := adviceOn("policy", spec.FindingUncovered, "it sees no delete")
	lines := []spec.Finding{always, ofPolicy}
	table := tabulate(t,
		script{version: "1.25", absent: policiesNotServed, notShown: lines},
		script{version: "1.30", findings: lines, notShown: lines},
		script{version: "1.34", findings: lines, notShown: lines},
	)

	const ending = `Not shown
  webhook.yaml:1: advice: webhook: add an update
  policy.yaml:1: advice: policy: on 1.30, 1.34: it sees no delete

PASS  1 case on 3 versions
`
	text := renderMatrix(t, report.Text, table, report.Options{Verbose: true})
	if !strings.HasSuffix(text, ending) || strings.Count(text, always.Message) != 1 {
		t.Errorf("got:\n%s\nwant it to end with:\n%s", text, ending)
	}

	type line struct {
		spec.Finding
		Versions []string
	}
	var got struct{ NotShown []line }
	if err := json.Unmarshal([]byte(renderMatrix(t, report.JSON, table, report.Options{})), &got); err != nil {
		t.Fatal(err)
	}
	want := []line{{always, []string{"1.25", "1.30", "1.34"}}, {ofPolicy, []string{"1.30", "1.34"}}}
	if diff := cmp.Diff(want, got.NotShown); diff != "" {
		t.Error(diff)
	}
}

func TestWhatTheMatrixTells(t *testing.T) {
	translated := func(target string) []spec.Finding {
		finding := adviceOn(target, spec.FindingTranslated, "it ran as v1beta1")
		finding.APIVersion = "a/v1beta1"
		return []spec.Finding{finding}
	}
	onPolicy := func(values ...string) map[string][]string { return map[string][]string{"policy": values} }
	unexercised := adviceOn("policy", spec.FindingUnexercised, "add an update")
	dropped := spec.Finding{Kind: spec.FindingDropped, Target: "cel", Status: spec.StatusFail, Message: "no rules"}

	for _, test := range []struct {
		name    string
		scripts []script
		verbose bool
		// says holds for every format but JSON. So does hides, but for JUnit, which has all of each run.
		says, hides []string
	}{
		{
			name: "a target's own feature gates, where an earlier target is absent",
			scripts: []script{
				{version: "1.23", absent: policiesNotServed, gates: map[string][]string{"cel": {"Rules=true"}}},
				{version: "1.28", gates: map[string][]string{"policy": {"VAP=true", "More=true"}}},
			},
			says: []string{
				"webhook from Kubernetes 1.23. On 1.23 kube-apiserver needs --feature-gates=Rules=true.",
				"from Kubernetes 1.28. On 1.28 kube-apiserver needs --feature-gates=VAP=true,More=true.",
			},
		},
		{
			name: "every flag, on each version that needs some",
			scripts: []script{
				{version: "1.33", gates: onPolicy("MAP=true"), apis: onPolicy("a/v1alpha1=true")},
				{version: "1.34", gates: onPolicy("MAP=true"), apis: onPolicy("a/v1beta1=true")},
				{version: "1.35", gates: onPolicy("MAP=true"), apis: onPolicy("a/v1beta1=true")},
				{version: "1.36"},
			},
			says: []string{
				"On 1.33 kube-apiserver needs --feature-gates=MAP=true --runtime-config=a/v1alpha1=true. " +
					"On 1.34, 1.35 kube-apiserver needs --feature-gates=MAP=true --runtime-config=a/v1beta1=true.",
			},
			hides: []string{"1.36 kube-apiserver"},
		},
		{
			name: "the versions on which a candidate ran at another apiVersion",
			scripts: []script{
				{version: "1.33", accepts: "policy", findings: translated("policy")},
				{version: "1.34", findings: translated("policy")},
				{version: "1.35", findings: translated("policy")},
				{version: "1.36"},
			},
			says: []string{
				"from Kubernetes 1.34. For 1.34, 1.35, policy.yaml:1 would have to be rewritten with a/v1beta1.",
				"it ran as v1beta1",
			},
			hides: []string{"For 1.33", "webhook holds"},
		},
		{
			name:    "a baseline that ran at another apiVersion",
			scripts: []script{{version: "1.34", findings: translated("webhook")}},
			says:    []string{"webhook holds from Kubernetes 1.34. For 1.34, webhook.yaml:1 would have to be"},
		},
		{
			name:    "another apiVersion in a candidate that fails",
			scripts: []script{{version: "1.34", accepts: "policy", findings: translated("policy")}},
			says:    []string{"the newest version tried. For 1.34, policy.yaml:1 would have to be rewritten"},
		},
		{
			name: "advice on what no case reached",
			scripts: []script{
				{version: "1.34", findings: []spec.Finding{adviceOn("policy", spec.FindingUnreached, "never reached")}},
			},
			says: []string{"never reached"},
		},
		{
			name:    "no other advice",
			scripts: []script{{version: "1.34", findings: []spec.Finding{unexercised}}},
			hides:   []string{"add an update"},
		},
		{
			name:    "no case that only shows again that rules were dropped",
			scripts: []script{{version: "1.23", accepts: "cel", findings: []spec.Finding{dropped}}},
			says:    []string{"no rules", "rules silently dropped"},
			hides:   []string{"too hot"},
		},
		{
			name:    "both, when verbose",
			scripts: []script{{version: "1.23", accepts: "cel", findings: []spec.Finding{dropped, unexercised}}},
			verbose: true,
			says:    []string{"add an update", "cel accepts what webhook rejects"},
		},
	} {
		for _, format := range []report.Format{report.Text, report.Markdown, report.GitHub, report.JUnit} {
			t.Run(test.name+"/"+string(format), func(t *testing.T) {
				got := renderMatrix(t, format, tabulate(t, test.scripts...), report.Options{Verbose: test.verbose})

				for _, text := range test.says {
					if !strings.Contains(got, text) {
						t.Errorf("%q is not in:\n%s", text, got)
					}
				}
				for _, text := range test.hides {
					if format != report.JUnit && strings.Contains(got, text) {
						t.Errorf("%q is in:\n%s", text, got)
					}
				}
			})
		}
	}
}
