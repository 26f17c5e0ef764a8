package spec_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// notShown returns what a report does not show of one kind, as "target: message".
func notShown(report *spec.Report, kind spec.FindingKind) []string {
	var lines []string
	for _, finding := range report.NotShown {
		if finding.Kind == kind {
			lines = append(lines, finding.Target+": "+finding.Message)
		}
	}
	return lines
}

// casesOn returns the cases of a file whose base is a kiln with that spec.
func casesOn(t *testing.T, kilnSpec, cases string) []spec.Case {
	t.Helper()

	folder := t.TempDir()
	text := "base: {apiVersion: pottery.example.com/v1, kind: Kiln, metadata: {name: south}, spec: " + kilnSpec + "}\n"
	NewWithT(t).Expect(os.WriteFile(filepath.Join(folder, "a.yaml"), []byte(text+"cases: "+cases), 0o600)).To(Succeed())

	loaded, err := spec.LoadCases(os.DirFS(folder))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return loaded
}

// answering returns a webhook that gives every request the same response.
func answering(response string) *spec.Webhook {
	return &spec.Webhook{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review struct{ Request struct{ UID string } }
		_ = json.NewDecoder(r.Body).Decode(&review)

		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
			"response": {"uid": %q, %s}}`, review.Request.UID, response)
	})}
}

func TestASoundSuiteLeavesOnlyItsUnreachedRejectionsNotShown(t *testing.T) {
	NewWithT(t).Expect(run(t, strict(t, valid, overheated, changedFuel)).NotShown).To(
		ConsistOf(HaveField("Kind", spec.FindingRejections)))
}

func TestARunOfSomeCasesSaysSo(t *testing.T) {
	report := run(t, only(kilns(t), "the heat may be 1300"))
	NewWithT(t).Expect(notShown(report, spec.FindingPartial)).To(ConsistOf(ContainSubstring("only some cases ran")))
}

func TestATargetWithNoAnswersSaysSo(t *testing.T) {
	suite := kilns(t)
	suite.Targets[1].Manifests[0].Path = "nowhere.yaml"

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingPartial)).To(ConsistOf(
		HavePrefix("cel: it gave no answer to 5 cases")))
}

func TestAWebhookThatIsToldOfDryRuns(t *testing.T) {
	suite := kilns(t)
	suite.Targets[0].Webhook.DryRun = new(true)

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingDryRun)).To(ConsistOf(HavePrefix("webhook: ")))
}

func TestTheBaselinesOwnRulesAreNotTheWebhooks(t *testing.T) {
	suite := kilns(t)
	suite.Targets[0].StripCEL = false

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingBaselineCEL)).To(ConsistOf(MatchRegexp(
		`^webhook: .* "the heat may not be 1301" and 1 more case before .* set stripCEL`)))
}

func TestAnInvalidBase(t *testing.T) {
	const twoCases = `[{name: no shelves, patch: {spec: {shelves: 0}}, expect: rejected},
  {name: cooler, patch: {spec: {heat: 900}}, expect: accepted}]`

	for _, test := range []struct {
		name, base, cases string
		isTold            bool
	}{
		{"makes a rejection of a case with no fault", "{fuel: gas, heat: 1500}", twoCases, true},
		{"is no matter if the case mends it", "{fuel: gas, heat: 1500}",
			`[{name: coal, patch: {spec: {heat: 900, fuel: coal}}, expect: rejected}]`, false},
		{"is no matter if it is the case", "{fuel: gas, heat: 1500}", `[{name: hot, expect: rejected}]`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			suite := kilns(t)
			suite.Cases = append(suite.Cases, casesOn(t, test.base, test.cases)...)

			session, err := spec.Open(t.Context(), suite, inprocess.Engine{})
			g.Expect(err).NotTo(HaveOccurred())
			results := session.TryAll(t.Context(), suite.Cases)
			g.Expect(session.Close()).To(Succeed())

			for _, report := range []*spec.Report{run(t, suite), session.Report(results)} {
				g.Expect(report.Status()).To(Equal(spec.StatusPass))

				if told := notShown(report, spec.FindingInvalidBase); test.isTold {
					g.Expect(told).To(ConsistOf(
						MatchRegexp(`base itself, for .spec.heat.* "no shelves" with no other`)))
				} else {
					g.Expect(told).To(BeEmpty())
				}
			}
		})
	}
}

func TestTheQuestionAboutABaseReachesNothing(t *testing.T) {
	suite := kilns(t)
	suite.Cases = casesOn(t, "{fuel: gas}", `[{name: coal, patch: {spec: {fuel: coal}}, expect: rejected}]`)

	NewWithT(t).Expect(run(t, suite).Trust("webhook")).To(MatchError(ContainSubstring("no case reached")))
}

func TestRejectionsForUnrelatedReasons(t *testing.T) {
	const hot = "spec.heat: must be at most 1300" // what the candidate says

	for _, test := range []struct {
		name, denial string
		isTold       bool
	}{
		{"another field", "spec.shelves: must be even", true},
		{"no field, and other words", "potters are away on Sundays", true},
		{"the same words", hot, false},
		{"the same field", "spec.heat: too much", false},
		{"a path from the spec down", "heat: too much", false},
		{"no field, and its name", "that heat would melt the pots", false},
		{"another field that names it", "spec.fuel: gas cannot give that heat", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			suite, _ := kilns(t).Select("webhook", "cel")
			suite.Targets[0].Webhook = answering(
				fmt.Sprintf(`"allowed": false, "status": {"message": %q}`, test.denial))
			suite.Cases = casesOn(t, "{fuel: gas, heat: 1301}", `[{name: hot, expect: rejected}]`)

			report := run(t, suite)
			g.Expect(report.Status()).To(Equal(spec.StatusPass))

			if told := notShown(report, spec.FindingUnrelated); test.isTold {
				g.Expect(told).To(ConsistOf(
					And(HavePrefix("cel: "), ContainSubstring("spec.heat"), ContainSubstring(test.denial))))
			} else {
				g.Expect(told).To(BeEmpty())
			}
		})
	}
}

func TestALinkBetweenRejectionsThatIsNone(t *testing.T) {
	for _, test := range []struct{ name, denial, oldRule, newRule string }{
		{"a schema's bound on a field that is mentioned", "spec.shelves: too many for that heat",
			"x-kubernetes-validations: [{rule: self <= 1300, message: must be at most 1300}]", "maximum: 1300"},
		{"the name of the kind", "no kiln fires on a Sunday", "must be at most 1300", "is too much for a kiln"},
	} {
		suite, _ := kilns(t).Select("webhook", "cel")
		suite.Targets[0].Webhook = answering(fmt.Sprintf(`"allowed": false, "status": {"message": %q}`, test.denial))
		suite.Targets[1].Manifests[0] = edited("crd.yaml", test.oldRule, test.newRule)
		suite.Cases = casesOn(t, "{fuel: gas, heat: 1301}", `[{name: hot, expect: rejected}]`)

		NewWithT(t).Expect(notShown(run(t, suite), spec.FindingUnrelated)).To(HaveLen(1), test.name)
	}
}

func TestLostAuditAnnotations(t *testing.T) {
	suite := kilns(t)
	suite.Targets[0].Webhook = answering(`"allowed": true, "auditAnnotations": {"potter": "a", "shift": "b"}`)
	suite.Targets[2].Manifests[1] = edited("policy.yaml",
		"  validations:", `  auditAnnotations: [{key: potter, valueExpression: "'a'"}]`+"\n  validations:")

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingAuditAnnotations)).To(ConsistOf(
		MatchRegexp(`^cel: .* gives: kilns.*/potter, kilns.*/shift;`),
		MatchRegexp(`^policy: .* gives: kilns.pottery.example.com/shift;`)))
}

func TestASelectorThatNoCaseFallsOutsideOf(t *testing.T) {
	g := NewWithT(t)
	const selector = "objectSelector: {matchExpressions: [{key: trial, operator: DoesNotExist}]}"

	suite := kilns(t)
	suite.Targets[2].Manifests[1] = edited("policy.yaml",
		"policyName: kilns", "policyName: kilns\n  matchResources: {"+selector+"}")
	g.Expect(notShown(run(t, suite), spec.FindingSelector)).To(ConsistOf(
		MatchRegexp(`^policy: .* objectSelector !trial$`)))

	// A defaulter's selector excuses no validator's.
	mixed := kilns(t)
	mixed.Targets[2] = suite.Targets[2]
	addManifest(&mixed.Targets[0], edited("webhook.yaml", "Validating", "Mutating", "/validate", "/default",
		"timeoutSeconds: 10", selector))
	g.Expect(notShown(run(t, mixed), spec.FindingSelector)).To(ContainElement(HavePrefix("policy: ")))

	// The policy now has it in common with the webhook, which the CRD's rules do not.
	suite.Targets[0].Manifests[1] = edited("webhook.yaml", "timeoutSeconds: 10", selector)
	g.Expect(notShown(run(t, suite), spec.FindingSelector)).To(ConsistOf(HavePrefix("webhook: ")))

	// A valid object is accepted on either side of it.
	const trial = `[{name: a trial, patch: {metadata: {labels: {trial: a}}}, expect: accepted}]`
	suite.Cases = append(suite.Cases, casesOn(t, "{fuel: gas}", trial)...)
	g.Expect(notShown(run(t, suite), spec.FindingSelector)).To(HaveLen(1))

	suite.Cases[len(suite.Cases)-1] = casesOn(t, "{fuel: gas, heat: 1301}", trial)[0]
	g.Expect(notShown(run(t, suite), spec.FindingSelector)).To(BeEmpty())
}

func TestTheBaselinesOwnPolicyIsNotTheWebhook(t *testing.T) {
	suite := kilns(t)
	addManifest(&suite.Targets[0], edited("policy.yaml"))

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingBaselineCEL)).To(ConsistOf(
		ContainSubstring("a policy of its own rejected")))
}

func TestABaselineThatEnforcesNothing(t *testing.T) {
	suite := kilns(t)
	suite.Targets[0].Manifests, suite.Targets[0].Webhook = suite.Targets[0].Manifests[:1], nil

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingPartial)).To(ConsistOf(
		ContainSubstring("only with its schemas")))
}

func TestOneExemptionOfTwoWebhooks(t *testing.T) {
	suite := kilns(t)
	addManifest(&suite.Targets[0], edited("webhook.yaml", "Validating", "Mutating", "/validate", "/default"))
	suite.OutOfScope = []spec.Exemption{{Webhook: "kilns.pottery.example.com", Reason: "It stays."}}

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingOutOfScope)).To(ConsistOf(
		ContainSubstring("mutating webhook and validating webhook kilns.")))
}

func TestAScopeInWhichTheWebhookRefusedNothing(t *testing.T) {
	suite := kilns(t)
	suite.Cases[3] = casesOn(t, "{fuel: gas}", `[{name: no change, oldPatch: {}, expect: accepted}]`)[0]

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingNeverObjected)).To(ConsistOf(
		MatchRegexp(`^webhook: .* refused no UPDATE pottery.example.com/v1 kilns;`)))
}

func TestRulesThatDoNotRun(t *testing.T) {
	g := NewWithT(t)
	stricter := edited("crd.yaml", "default: 3", "default: 3, x-kubernetes-validations: [{rule: self < 9}]")

	suite := kilns(t)
	suite.Targets[2].Manifests[0] = stricter
	g.Expect(notShown(run(t, suite), spec.FindingRulesNotRun)).To(ConsistOf(
		HavePrefix("policy: stripCEL took the rule `Kiln.spec.shelves: self < 9`")))

	suite = kilns(t)
	suite.Targets[0] = spec.Target{Name: "before", Manifests: []spec.Manifest{stricter}}
	suite.Targets = suite.Targets[:2]
	g.Expect(notShown(run(t, suite), spec.FindingRulesNotRun)).To(ConsistOf(
		ContainSubstring("lacks or has changed the baseline's CEL rule `Kiln.spec.shelves: self < 9`")))

	suite = kilns(t)
	addManifest(&suite.Targets[0], spec.Manifest{Data: []byte(glazes("[" + storedV1 + "]"))})
	g.Expect(notShown(run(t, suite), spec.FindingRulesNotRun)).To(HaveEach(ContainSubstring("CRD `glazes.pottery")))
}

func TestARuleThatNewlyGuardsTheStatus(t *testing.T) {
	suite := kilns(t)
	suite.Targets[1].Manifests[0] = edited("crd.yaml",
		"firing: {type: boolean", "firing: {type: boolean, x-kubernetes-validations: [{rule: self}]")

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingUncovered)).To(ConsistOf(ContainSubstring("kilns/status")))
}

func TestADefaultThatOnlyAnOldObjectShows(t *testing.T) {
	g := NewWithT(t)
	suite, _ := kilns(t).Select("webhook", "cel")
	suite.Targets[1].Manifests[0] = edited("crd.yaml", "default: 3", "default: 4")
	suite.Cases = casesOn(t, "{fuel: gas}",
		`[{name: a shelf, oldPatch: {}, patch: {spec: {shelves: 1}}, expect: accepted}]`)

	report := run(t, suite)
	g.Expect(report.Status()).To(Equal(spec.StatusPass))
	g.Expect(notShown(report, spec.FindingOldObject)).To(ConsistOf(ContainSubstring("cel stores another spec.shelves")))

	suite.Gaps = []spec.Gap{{Target: "cel", Kind: spec.KindStored, Field: "spec.shelves", Reason: "It is meant."}}
	g.Expect(notShown(run(t, suite), spec.FindingOldObject)).To(BeEmpty())
}

func TestEachCaseIsTimed(t *testing.T) {
	suite := kilns(t)
	NewWithT(t).Expect(run(t, suite).Times).To(And(HaveLen(len(suite.Cases)), HaveEach(BeNumerically(">", 0))))
}

func TestACandidateThatStillHasTheWebhook(t *testing.T) {
	suite := kilns(t)
	suite.Targets[1] = suite.Targets[0]
	suite.Targets[1].Name = "copy"

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingCandidateWebhook)).To(ConsistOf(
		MatchRegexp(`^copy: .* "the heat may not be 1301" and 1 more case`)))
}

func TestARecordingKeepsWhatItsRunDidNotShow(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)
	suite.Targets[0].Manifests[1] = edited("webhook.yaml", "[CREATE, UPDATE]", "[CREATE, UPDATE, DELETE]")

	path := filepath.Join(t.TempDir(), "webhook.json")
	_, err := spec.RecordFile(t.Context(), suite, inprocess.Engine{}, "webhook", path)
	g.Expect(err).NotTo(HaveOccurred())

	suite.Targets[0] = spec.Target{Name: "webhook", Recording: path}
	g.Expect(notShown(run(t, suite), spec.FindingUnexercised)).To(ConsistOf(
		MatchRegexp(`^webhook: when it was recorded, .* DELETE `)))
	g.Expect(notShown(run(t, suite), spec.FindingPartial)).To(BeEmpty())

	suite.Cases = suite.Cases[:3]
	g.Expect(notShown(run(t, suite), spec.FindingPartial)).To(ConsistOf(
		ContainSubstring(`answers to "the fuel cannot change" and 1 more case, which the suite no longer has`)))

	suite.Targets[2].Manifests[1] = edited("policy.yaml", "  validations:",
		"  matchConditions: [{name: north, expression: object.metadata.name == 'north'}]\n  validations:")
	g.Expect(notShown(run(t, suite), spec.FindingSelector)).To(HaveLen(1))
}

func TestWhatGapsAndOutOfScopeExcuse(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)
	suite.Targets[1].Manifests[0] = edited("crd.yaml", "self <= 1300", "self <= 1400")
	suite.Gaps = []spec.Gap{{Target: "cel", Kind: spec.KindVerdict, Cases: []string{"*1301"}, Reason: "Later."}}
	addPodWebhook(suite)
	suite.OutOfScope = []spec.Exemption{{Webhook: "pods.example.com", Reason: "It stays."}}

	report := run(t, suite)
	g.Expect(report.Status()).To(Equal(spec.StatusGap))
	g.Expect(notShown(report, spec.FindingExcused)).To(ConsistOf(
		"cel: gaps excuse 1 case; in 1 it accepts what webhook rejects"))
	g.Expect(notShown(report, spec.FindingOutOfScope)).To(ConsistOf(ContainSubstring("pods.example.com")))
}
