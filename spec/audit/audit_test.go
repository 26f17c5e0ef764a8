package audit_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/audit"
	"github.com/unhook/unhook/spec/inprocess"
)

// kilns returns the fixture's suite, whose targets are webhook, cel and policy.
func kilns(t *testing.T) *spec.Suite {
	suite, err := spec.Load("../../internal/fixture/project")
	if err != nil {
		t.Fatal(err)
	}
	suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(1300)}

	return suite
}

func edited(name string, oldAndNew ...string) spec.Manifest {
	return spec.Manifest{Path: name, Data: []byte(strings.NewReplacer(oldAndNew...).Replace(fixture.Files()[name]))}
}

func kiln(metadata string, heat int) string {
	return fmt.Sprintf("---\napiVersion: pottery.example.com/v1\nkind: Kiln\nmetadata: {%s}\n"+
		"spec: {fuel: gas, shelves: 3, heat: %d}\n", metadata, heat)
}

func run(t *testing.T, suite *spec.Suite, input string) *audit.Result {
	t.Helper()

	options := audit.Options{Paths: []string{"-"}, Stdin: strings.NewReader(input), KeepFailed: true}
	result, err := audit.Run(t.Context(), suite, inprocess.Engine{}, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func statuses(report *spec.Report) []string {
	var lines []string
	for _, result := range report.Cases {
		_, trial, _ := strings.Cut(result.Name, ": ")
		lines = append(lines, trial+" "+string(result.Status))
	}
	return lines
}

func TestAStoredObjectIsTriedAsControllersUseIt(t *testing.T) {
	suite, _ := kilns(t).Select("cel")

	result := run(t, suite, kiln("name: north, uid: a1, finalizers: [pottery.example.com/cool]", 1400))

	// CRD rules spare a value that does not change.
	NewWithT(t).Expect(statuses(result.Report)).To(HaveExactElements(
		"create fail", "unchanged update pass", "finalizer removal pass", "status write pass", "deletion pass"))
}

func TestWhatFailsIsWrittenAsCasesThatHold(t *testing.T) {
	g := NewWithT(t)
	suite, path := kilns(t), filepath.Join(t.TempDir(), "audited.yaml")

	g.Expect(run(t, suite, kiln("name: north", 900)+kiln("name: south", 1400)).WriteCases(path)).To(Equal(1))

	cases, err := spec.LoadCases(os.DirFS(filepath.Dir(path)))
	g.Expect(err).To(Succeed())
	suite.Cases = cases

	report, err := spec.Run(t.Context(), suite, inprocess.Engine{})
	g.Expect(err).To(Succeed())
	g.Expect(report.Cases).To(ConsistOf(And(
		HaveField("Name", ContainSubstring("south")), HaveField("Status", spec.StatusPass))))
}

func TestNothingIsWrittenFromAnswersThatDoNotCount(t *testing.T) {
	suite, path := kilns(t), filepath.Join(t.TempDir(), "audited.yaml")
	suite.Targets[0].Manifests[1] = edited("webhook.yaml", "[kilns]", "[kilnz]")

	_, err := run(t, suite, kiln("name: south", 1400)).WriteCases(path)

	g := NewWithT(t)
	g.Expect(err).To(MatchError(ContainSubstring("the answers of webhook cannot be trusted")))
	g.Expect(path).NotTo(BeAnExistingFile())
}

func TestAKindThatARuleMatchesNeedsItsCRD(t *testing.T) {
	suite, _ := kilns(t).Select("policy")
	suite.Targets[0].Manifests[1] = edited("policy.yaml", "[kilns]", "[kilns, glazes]")
	other := func(kind string) string {
		return "---\n{apiVersion: pottery.example.com/v1, kind: " + kind + ", metadata: {name: a}}\n"
	}

	g := NewWithT(t)
	g.Expect(run(t, suite, kiln("name: north", 900)+other("Workshop")).Report.Status()).To(Equal(spec.StatusPass))
	g.Expect(run(t, suite, kiln("name: north", 900)+other("Glaze")).Report.Findings).To(ContainElement(And(
		HaveField("Status", spec.StatusError),
		HaveField("Message", ContainSubstring("matches Glaze.pottery.example.com, which was not judged")),
	)))
}

func TestCandidatesAreNotComparedWhenTheBaselineIsARecording(t *testing.T) {
	suite := kilns(t)
	suite.Targets[0] = spec.Target{Name: "webhook", Recording: "unread.json"}
	suite.Targets[2].Manifests[0] = edited("crd.yaml", "shelves: {", "door: {type: string, default: shut}\n"+
		strings.Repeat(" ", 16)+"shelves: {")

	report := run(t, suite, kiln("name: north", 900)).Report

	g := NewWithT(t)
	g.Expect(report.Status()).To(Equal(spec.StatusPass))
	g.Expect(report.Findings).To(ContainElements(
		HaveField("Message", HavePrefix("webhook was not asked")),
		HaveField("Message", HaveSuffix(`set spec.door to "shut"`)),
	))
}

func TestALongReportKeepsTheObjectsThatCameFirst(t *testing.T) {
	suite, _ := kilns(t).Select("cel")

	// Small objects are judged sooner than the large ones before them.
	var input strings.Builder
	for i := range 100 {
		size := 200_000 * (1 - i%2)
		input.WriteString(kiln(fmt.Sprintf("name: k%d, annotations: {a: a%s}", i, strings.Repeat("a", size)), 900))
	}

	var kept bytes.Buffer
	for _, result := range run(t, suite, input.String()).Report.Cases {
		kept.WriteString(map[bool]string{true: "y", false: "n"}[json.Valid(result.Outcomes["cel"].Stored)])
	}

	// The forty-second large object is the first past 8 MiB.
	NewWithT(t).Expect(kept.String()).To(Equal(strings.Repeat("y", 82) + strings.Repeat("n", 18)))
}
