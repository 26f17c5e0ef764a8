package spec_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// The messages of the strict webhook's four rejections. The CRD has the first and the last.
const (
	heat    = "spec.heat: must be at most 1300"
	shelves = "spec.shelves: %d do not fit"
	peat    = "spec.fuel: peat is banned"
	fuel    = "spec.fuel: cannot be changed"
)

const (
	valid       = "{name: valid, expect: accepted}"
	overheated  = "{name: hot, patch: {spec: {heat: 1301}}, expect: rejected}"
	crowded     = "{name: crowded, patch: {spec: {shelves: 10}}, expect: rejected}"
	hotAndFull  = "{name: both, patch: {spec: {heat: 1301, shelves: 10}}, expect: rejected}"
	changedFuel = "{name: changed, oldPatch: {}, patch: {spec: {fuel: wood}}, expect: rejected}"
)

// strict returns a suite of the cases, whose baseline is `go run` of a webhook that is stricter than its candidates.
func strict(t *testing.T, cases ...string) *spec.Suite {
	t.Helper()
	t.Parallel()

	suite := kilns(t)
	suite.ReadSource, suite.CompareErrors = true, false
	suite.Cases = casesOn(t, "{fuel: gas}", "["+strings.Join(cases, ", ")+"]")
	suite.Targets[0].Webhook = &spec.Webhook{
		Command: []string{"go", "run", "../testdata/strict", "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"},
	}
	return suite
}

// statuses returns "status case" by each rejection's message.
func statuses(report *spec.Report) map[string]string {
	byMessage := map[string]string{}
	for _, r := range report.Rejections {
		byMessage[r.Message] = strings.TrimSpace(fmt.Sprint(r.Status, " ", r.Case))
	}
	return byMessage
}

func shelfGap(target string) spec.Gap {
	return spec.Gap{Target: target, Kind: spec.KindVerdict, Field: "spec.shelves", Message: "fit", Reason: "Stack."}
}

func TestEachRejectionHasItsPlaceAndTheFirstCaseThatShowsMost(t *testing.T) {
	g := NewWithT(t)
	report := run(t, strict(t, valid, hotAndFull, overheated, crowded))

	g.Expect(statuses(report)).To(Equal(map[string]string{
		heat: "matched hot", shelves: "lost crowded", peat: "unreached", fuel: "unreached",
	}))
	g.Expect(notShown(report, spec.FindingRejections)).To(ConsistOf(
		HavePrefix("webhook: no request reached 2 of the 4 rejections")))
	g.Expect(notShown(report, spec.FindingUnseenSource)).To(BeEmpty())

	last := report.Rejections[3]
	g.Expect(last).To(And(HaveField("Target", "webhook"), HaveField("Function", "validateUpdate")))
	g.Expect(last.File).To(Equal("../internal/fixture/testdata/strict/main.go"))
	g.Expect(strings.Split(report.Sources[last.File], "\n")[last.Line-1]).To(ContainSubstring(fuel))
}

func TestTwoFaultsInOneCaseShowNothingOfEither(t *testing.T) {
	report := run(t, strict(t, valid, hotAndFull))

	g := NewWithT(t)
	g.Expect(report.Status()).To(Equal(spec.StatusPass))
	g.Expect(statuses(report)).To(And(HaveKeyWithValue(heat, "masked both"), HaveKeyWithValue(shelves, "masked both")))
	g.Expect(notShown(report, spec.FindingRejections)).To(ContainElement(
		ContainSubstring("2 of the 4 rejections in its source ran")))
}

func TestAFaultThatTheWebhookDoesNotTellStillMasks(t *testing.T) {
	suite := strict(t, valid, hotAndFull)
	suite.Targets[0].Webhook.Command = append(suite.Targets[0].Webhook.Command, "--terse")

	NewWithT(t).Expect(run(t, suite).Rejections[:2]).To(HaveExactElements(
		isMasked("../internal/fixture/testdata/strict/main.go:28 ran too"),
		isMasked("Its error was not in the webhook's answer.")))
}

func has(status spec.RejectionStatus, reason string) OmegaMatcher {
	return And(HaveField("Status", status), HaveField("Reason", HavePrefix(reason)))
}

func isMasked(reason string) OmegaMatcher { return has(spec.RejectionMasked, reason) }

func TestAFieldThatIsMisnamedStillMatches(t *testing.T) {
	suite := strict(t, overheated)
	suite.Targets = []spec.Target{suite.Targets[0], suite.Targets[2]}
	suite.Targets[1].Manifests[1] = edited("policy.yaml", "spec.heat: must be", "spec.burner.heat.peak: must be")
	NewWithT(t).Expect(statuses(run(t, suite))).To(HaveKeyWithValue(heat, "matched hot"))
}

func TestARejectionThatIsLostAnywhereIsNotMatched(t *testing.T) {
	suite := strict(t, "{name: white, patch: {spec: {heat: 2000}}, expect: rejected}", overheated)
	suite.Targets[1].Manifests = []spec.Manifest{edited("crd.yaml", "self <= 1300", "self <= 1400")}

	NewWithT(t).Expect(statuses(run(t, suite))).To(HaveKeyWithValue(heat, "lost hot"))
}

func TestAGapMustExcuseTheLossInEveryCandidate(t *testing.T) {
	g := NewWithT(t)
	suite := strict(t, crowded)

	suite.Gaps = []spec.Gap{shelfGap("cel")}
	g.Expect(statuses(run(t, suite))).To(HaveKeyWithValue(shelves, "lost crowded"))

	suite.Gaps = append(suite.Gaps, shelfGap("policy"))
	g.Expect(run(t, suite).Rejections[1]).To(has(spec.RejectionGap, "Stack."))
}

func TestARefusalForAnotherFaultMatchesNothing(t *testing.T) {
	const cool = "{name: cool, patch: {spec: {shelves: 10, heat: 5}}, expect: rejected}"

	for reason, rule := range map[string]string{
		"cel refuses the case at another field": "rule: self >= 10, message: is too low",
		"cel refuses the case only by a crash":  `rule: "1 / (self - 5) < 9", message: x`,
	} {
		t.Run(reason, func(t *testing.T) {
			suite := strict(t, cool)
			suite.Targets = suite.Targets[:2]
			suite.Targets[1].Manifests = []spec.Manifest{
				edited("crd.yaml", "rule: self <= 1300, message: must be at most 1300", rule),
			}

			NewWithT(t).Expect(run(t, suite).Rejections[1]).To(isMasked(reason))
		})
	}
}

func TestARefusalOfTheBaseMatchesNothing(t *testing.T) {
	suite := strict(t, crowded)
	suite.Targets = suite.Targets[:2]
	suite.Targets[1].Manifests = []spec.Manifest{edited("crd.yaml",
		"required: [fuel]", "x-kubernetes-validations: [{rule: has(self.heat), message: say how hot}]")}

	NewWithT(t).Expect(run(t, suite).Rejections[1]).To(isMasked("cel refuses the case only for what it refuses in"))
}

func TestACandidateWithNoAnswerMatchesNothing(t *testing.T) {
	suite := strict(t, overheated)
	suite.Targets[1].Manifests[0].Path = "nowhere.yaml"

	NewWithT(t).Expect(statuses(run(t, suite))).To(HaveKeyWithValue(heat, "masked hot"))
}

func TestTheMinimumCountsMatchedExcusedAndWaived(t *testing.T) {
	g := NewWithT(t)
	suite := strict(t, valid, overheated, crowded, changedFuel)
	suite.Gaps = []spec.Gap{shelfGap("cel"), shelfGap("policy")}

	suite.MinAccounted = 75
	g.Expect(run(t, suite).Status()).To(Equal(spec.StatusGap))

	suite.MinAccounted = 75.1
	g.Expect(findings(run(t, suite), spec.FindingBelowMinimum)).To(ConsistOf(HavePrefix("fail : 3 of 4 rejections")))

	suite.MinAccounted = 100
	suite.Waivers = []spec.Waiver{{Source: "./strict/main.go", Message: "peat", Reason: "The schema has no peat."}}
	report := run(t, suite)
	g.Expect(report.Status()).To(Equal(spec.StatusGap))
	g.Expect(report.Rejections[2]).To(has(spec.RejectionWaived, "The schema has no peat."))
	g.Expect(notShown(report, spec.FindingRejections)).To(ConsistOf(ContainSubstring("waivers excuse 1 of the 4")))
}

func TestAMinimumThatCannotBeMeasuredIsAnError(t *testing.T) {
	for want, narrow := range map[string]func(*spec.Suite){
		"only some cases ran":          func(s *spec.Suite) { s.Partial = true },
		"no two targets were compared": func(s *spec.Suite) { s.Targets = s.Targets[:1] },
		"none is listed":               func(s *spec.Suite) { s.Targets[0].Webhook.Source = []string{} },
	} {
		t.Run(want, func(t *testing.T) {
			suite := strict(t, valid, overheated)
			suite.MinAccounted = 1
			narrow(suite)

			NewWithT(t).Expect(findings(run(t, suite), spec.FindingBelowMinimum)).To(ConsistOf(
				And(HavePrefix("error"), ContainSubstring(want))))
		})
	}
}

func TestAWaiverHidesNoLossAndMustBeNarrow(t *testing.T) {
	suite := strict(t, valid, crowded)
	suite.Waivers = []spec.Waiver{
		{Position: spec.Position{Line: 1}, Message: "do not fit", Reason: "x"},
		{Position: spec.Position{Line: 2}, Function: "validateDelete", Reason: "x"},
		{Position: spec.Position{Line: 3}, Function: "*Update", Reason: "x"},
		{Position: spec.Position{Line: 4}, Message: "spec", Reason: "x"},
	}
	report := run(t, suite)

	g := NewWithT(t)
	g.Expect(statuses(report)).To(And(HaveKeyWithValue(shelves, "lost crowded"), HaveKeyWithValue(fuel, "waived")))
	g.Expect(report.FindingsOf(spec.FindingBroadWaiver)).To(ConsistOf(HaveField("Line", 4)))
	g.Expect(findings(report, spec.FindingStaleWaiver)).To(ConsistOf(
		ContainSubstring(`excuses nothing, since "crowded" reaches`), ContainSubstring("matches no rejection")))
}

func TestADefaultIsComparedOnlyByAnAcceptedCase(t *testing.T) {
	g := NewWithT(t)
	suite := strict(t, valid, "{name: refused, patch: {spec: {fuel: wood, shelves: 10}}, expect: rejected}")
	suite.Targets[0].Manifests = append(suite.Targets[0].Manifests, defaulter())

	report := run(t, suite)
	g.Expect(report.Defaults).To(ConsistOf(
		And(HaveField("Function", "defaults"), HaveField("Condition", ContainSubstring(`"wood"`)))))
	g.Expect(notShown(report, spec.FindingDefaults)).To(HaveLen(1))

	suite.Cases = casesOn(t, "{fuel: wood}", "["+valid+"]")
	g.Expect(run(t, suite).Defaults).To(BeEmpty())
}

func TestCodeThatWasNotSeenIsNotShown(t *testing.T) {
	for want, change := range map[string]func(*spec.Suite){
		"`source: []`": func(s *spec.Suite) { s.Targets[0].Webhook.Source = []string{} },
		"ReadSource":   func(s *spec.Suite) { s.ReadSource = false },
		"`go run`":     func(s *spec.Suite) { s.Targets[0].Webhook = answering(`"allowed": true`) },
	} {
		t.Run(want, func(t *testing.T) {
			suite := strict(t, valid)
			change(suite)
			report := run(t, suite)

			g := NewWithT(t)
			g.Expect(report.Rejections).To(BeEmpty())
			g.Expect(report.Status()).To(Equal(spec.StatusPass))
			g.Expect(notShown(report, spec.FindingUnseenSource)).To(ConsistOf(
				And(HavePrefix("webhook: its code was not seen"), ContainSubstring(want))))
		})
	}
}

func TestASourceThatTheSuiteChoosesIsNamed(t *testing.T) {
	suite := strict(t, valid)
	suite.Targets[0].Webhook.Source = []string{"../testdata/strict"}
	report := run(t, suite)

	g := NewWithT(t)
	g.Expect(report.Rejections).To(HaveLen(4))
	g.Expect(notShown(report, spec.FindingUnseenSource)).To(ConsistOf(HaveSuffix("which is ../testdata/strict")))
}

func TestRulesThatTheListLacksAreNotShown(t *testing.T) {
	suite := strict(t, "{name: frozen, patch: {spec: {heat: -1}}, expect: rejected}")
	rewrite(t, suite, `"net/http"`, `"net/http"; "strconv"`,
		"if old != nil {", "_, err := strconv.ParseUint(fmt.Sprint(k.Spec.Heat), 10, 64)\n"+
			"errs = append(errs, err)\nif old != nil {")

	NewWithT(t).Expect(notShown(run(t, suite), spec.FindingUnlisted)).To(ConsistOf(
		ContainSubstring(`it refused "frozen" for a reason that no listed rejection gives`),
		HaveSuffix("errors of strconv, whose rejections are not listed; give what it refuses a case")))
}

func TestSourceSavedOnWindowsGivesTheSameList(t *testing.T) {
	suite := strict(t, valid, overheated, crowded)
	want := run(t, suite).Rejections

	rewrite(t, suite, "\n", "\r\n", "// Command strict", "\ufeff// Command strict")
	NewWithT(t).Expect(run(t, suite).Rejections).To(BeComparableTo(want, cmpopts.IgnoreFields(spec.Position{}, "File")))
}

// rewrite has a strict suite run a copy of its program, with each old text replaced by the new one that follows it.
func rewrite(t *testing.T, suite *spec.Suite, oldAndNew ...string) {
	t.Helper()

	g, folder := NewWithT(t), t.TempDir()
	text, err := os.ReadFile("../internal/fixture/testdata/strict/main.go")
	g.Expect(err).NotTo(HaveOccurred())

	text = []byte(strings.NewReplacer(oldAndNew...).Replace(string(text)))
	g.Expect(os.WriteFile(filepath.Join(folder, "main.go"), text, 0o600)).To(Succeed())
	suite.Targets[0].Dir, suite.Targets[0].Webhook.Command[2] = folder, "main.go"
}

func TestARecordingKeepsWhatItDoesNotReach(t *testing.T) {
	g := NewWithT(t)
	suite := strict(t, valid, overheated)
	path := filepath.Join(t.TempDir(), "webhook.json")

	_, err := spec.RecordFile(t.Context(), suite, inprocess.Engine{}, "webhook", path)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.ReadFile(path)).NotTo(ContainSubstring("main.go"))

	suite.Targets[0] = spec.Target{Name: "webhook", Recording: path}
	g.Expect(notShown(run(t, suite), spec.FindingRejections)).To(ConsistOf(
		HavePrefix("webhook: when it was recorded, no request reached 3 of the 4 rejections")))
}
