package specginkgo_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/specginkgo"
)

func TestSpecGinkgo(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "specginkgo")
}

// In a child process, this declares the suite whose report is examined below.
var _ = os.Getenv("LAX_WEBHOOK") != "" && func() bool {
	suite, err := spec.Load("../../internal/fixture/project")
	if err != nil {
		panic(err)
	}
	suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(2000)}
	return specginkgo.DescribeSuite("child", suite, inprocess.Engine{}) && specginkgo.DescribeSuiteFile("child with no file", "nowhere.yaml", inprocess.Engine{})
}()

var _ = It("declares a spec at each case's line, and fails only those that do not hold", func() {
	file := filepath.Join(GinkgoT().TempDir(), "report.json")
	child := exec.Command(os.Args[0], "-ginkgo.focus=child", "-ginkgo.json-report="+file)
	child.Env = append(os.Environ(), "LAX_WEBHOOK=1")
	Expect(child.Run()).To(MatchError("exit status 1"))
	content, err := os.ReadFile(file)
	Expect(err).NotTo(HaveOccurred())
	var reports []types.Report
	Expect(json.Unmarshal(content, &reports)).To(Succeed())

	Expect(reports[0].SpecReports.CountWithState(types.SpecStatePassed)).To(Equal(5))
	Expect(reports[0].SpecReports.WithState(types.SpecStateFailed)).To(ConsistOf(
		And(
			HaveField("LeafNodeLocation.FileName", HaveSuffix("cases/kiln.yaml")), HaveField("LeafNodeLocation.LineNumber", 9),
			HaveField("Failure.Message", ContainSubstring("kiln.yaml:9: the heat may not be 1301")),
		),
		HaveField("Failure.Message", ContainSubstring("nowhere.yaml")),
	))
})

var _ = Describe("matchers", func() {
	hot := spec.Outcome{Verdict: spec.Rejected, Layer: spec.LayerCEL, Errors: []spec.Cause{{Field: "spec.heat", Message: "too hot"}, {Field: "spec.fuel", Message: "wet"}}}
	heat, fuel := spec.ExpectedError{Field: "spec.heat"}, spec.ExpectedError{Message: "wet"}

	It("tell verdicts, layers and errors apart", func() {
		Expect(spec.Outcome{Verdict: spec.Accepted}).To(And(specginkgo.BeAccepted(), Not(specginkgo.BeRejected())))
		Expect(hot).To(And(specginkgo.BeRejected(), specginkgo.BeRejected(heat, fuel), specginkgo.BeRejectedBy(spec.LayerCEL)))
		Expect(hot).NotTo(Or(specginkgo.BeAccepted(), specginkgo.BeRejected(heat), specginkgo.BeRejected(heat, fuel, spec.ExpectedError{Field: "status"}), specginkgo.BeRejectedBy(spec.LayerPolicy)))
	})

	It("say what happened", func() {
		Expect(specginkgo.BeAccepted().FailureMessage(hot)).To(Equal("Expected the request to be accepted, and it was rejected by the cel: [spec.heat: too hot spec.fuel: wet]"))
	})

	DescribeTable("fail either way", func(outcome spec.Outcome) {
		Expect(InterceptGomegaFailure(func() { Expect(outcome).NotTo(specginkgo.BeAccepted()) })).To(HaveOccurred())
		Expect(InterceptGomegaFailure(func() { Expect(outcome).To(specginkgo.BeRejected()) })).To(HaveOccurred())
	},
		Entry("on an error", spec.Outcome{Verdict: spec.Errored}),
		Entry("on a crash", spec.Outcome{Verdict: spec.Rejected, Crashed: true}),
	)
})
