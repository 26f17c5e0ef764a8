package specginkgo_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture"
	_ "github.com/unhook/unhook/internal/fixture/quiet"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/specginkgo"
)

const project = "../../internal/fixture/project"

func TestSpecGinkgo(t *testing.T) {
	if fault, isChild := os.LookupEnv("KILN_FAULT"); isChild {
		t.Chdir(os.Getenv("KILN_FOLDER")) // Ginkgo's command runs a test binary in that binary's folder
		declareKilns(t, fault)
	}

	RegisterFailHandler(Fail)
	RunSpecs(t, "specginkgo")
}

// declareKilns declares, in a child process, the fixture's suite with a fault.
// Each call of the webhook leaves a file, named for its process, in the folder KILN_CALLS.
func declareKilns(t *testing.T, fault string) {
	suite, err := spec.Load(project)
	if err != nil {
		t.Fatal(err)
	}

	suite.Cases[2].Labels = []string{"too hot"}

	webhook := fixture.Webhook(1300)
	switch fault {
	case "lax webhook":
		webhook = fixture.Webhook(2000)
	case "stale gap":
		suite.Gaps = []spec.Gap{{Target: "cel", Kind: spec.KindStored, Field: "spec.door", Reason: "None."}}
	case "mistakes":
		declareMistakes()
	case "no file":
		specginkgo.DescribeSuiteFile("kilns from a file", "nowhere.yaml", inprocess.Engine{})
	}

	suite.Targets[0].Webhook = &spec.Webhook{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if file, err := os.CreateTemp(os.Getenv("KILN_CALLS"), fmt.Sprint(os.Getpid(), "-")); err == nil {
			_ = file.Close()
		}
		webhook.ServeHTTP(w, r)
	})}
	specginkgo.DescribeSuite("kilns", suite, inprocess.Engine{})
}

// child is how a child process ran.
type child struct {
	specs types.SpecReports
	// calls has the id of a process for each call of the webhook.
	calls []string
}

func (c child) failures() types.SpecReports { return c.specs.WithState(types.SpecStateFailureStates) }

// runChild runs a command that writes report.json in the folder, and that may fail.
func runChild(fault, folder string, command *exec.Cmd) child {
	here, err := os.Getwd()
	Expect(err).NotTo(HaveOccurred())

	calls := GinkgoT().TempDir()
	command.Env = append(os.Environ(), "KILN_FOLDER="+here, "KILN_FAULT="+fault, "KILN_CALLS="+calls)
	output, _ := command.CombinedOutput()

	content, err := os.ReadFile(filepath.Join(folder, "report.json"))
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	var reports []types.Report
	Expect(json.Unmarshal(content, &reports)).To(Succeed())

	ran := child{specs: reports[0].SpecReports}
	files, _ := os.ReadDir(calls)
	for _, file := range files {
		process, _, _ := strings.Cut(file.Name(), "-")
		ran.calls = append(ran.calls, process)
	}
	return ran
}

func runSerially(fault, focus string, flags ...string) child {
	folder := GinkgoT().TempDir()
	report := "-ginkgo.json-report=" + filepath.Join(folder, "report.json")

	return runChild(fault, folder, exec.Command(os.Args[0], append(flags, "-ginkgo.focus="+focus, report)...))
}

func runInParallel(fault, focus string) child {
	folder := GinkgoT().TempDir()
	command := exec.Command("go", "run", "github.com/onsi/ginkgo/v2/ginkgo",
		"--procs=2", "--focus="+focus, "--output-dir="+folder, "--json-report=report.json", os.Args[0])

	return runChild(fault, folder, command)
}

var _ = Describe("DescribeSuite", func() {
	const all = "^specginkgo kilns"
	staleGap := HaveField("Failure.Message", ContainSubstring("this stored gap matches no difference"))

	It("declares a spec at each case's line, and fails only those that do not hold", func() {
		ran := runSerially("lax webhook", all)

		Expect(ran.specs.CountWithState(types.SpecStatePassed)).To(Equal(5), "four cases, and the findings")
		Expect(ran.failures()).To(ConsistOf(And(
			HaveField("LeafNodeLocation.FileName", HaveSuffix("cases/kiln.yaml")),
			HaveField("LeafNodeLocation.LineNumber", 9),
			HaveField("Failure.Message", ContainSubstring("kiln.yaml:9: the heat may not be 1301")),
		)))
	})

	It("gives a spec its case's labels", func() {
		chosen := runSerially("lax webhook", all, "-ginkgo.label-filter=too hot")
		Expect(chosen.calls).To(HaveLen(1))
		Expect(chosen.failures()).To(ConsistOf(HaveField("LeafNodeLocation.LineNumber", 9)))

		others := runSerially("lax webhook", all, "-ginkgo.label-filter=!too hot")
		Expect(others.specs.CountWithState(types.SpecStatePassed)).To(Equal(5))
		Expect(others.failures()).To(BeEmpty())
	})

	It("fails one spec for a suite that cannot be loaded", func() {
		Expect(runSerially("no file", all).failures()).
			To(ConsistOf(HaveField("Failure.Message", ContainSubstring("nowhere.yaml"))))
	})

	It("fails for a stale gap when every case ran", func() {
		Expect(runSerially("stale gap", all).failures()).To(ConsistOf(staleGap))
	})

	It("asks only about the case in focus, and judges no gap by it", func() {
		ran := runSerially("stale gap", all+".*(may be 1300|no failing finding)")

		Expect(ran.calls).To(HaveLen(1))
		Expect(ran.specs.CountWithState(types.SpecStatePassed)).To(Equal(2))
		Expect(ran.failures()).To(BeEmpty())
	})

	Describe("under ginkgo -p", func() {
		It("asks about each case once, in parts, and judges the gaps by them all", func() {
			ran := runInParallel("stale gap", all)

			Expect(ran.calls).To(HaveLen(len(runSerially("", all).calls)))
			Expect(ran.specs.CountWithState(types.SpecStatePassed)).To(Equal(5))
			Expect(ran.failures()).To(ConsistOf(staleGap))
		})

		It("judges no gap by some of the cases", func() {
			ran := runInParallel("stale gap", all+".*(may be 1300|no failing finding)")

			Expect(ran.calls).To(HaveLen(1))
			Expect(ran.failures()).To(BeEmpty())
		})
	})
})
