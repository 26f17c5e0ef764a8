package corpus_test

import (
	"context"
	"runtime/debug"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/corpus"
	"github.com/unhook/unhook/envtest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/specginkgo"
)

func TestCorpus(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command does

	RegisterFailHandler(Fail)
	RunSpecs(t, "corpus")
}

var _ = Describe("the corpus", func() {
	server, library := remember(envtest.Engine{}), remember(inprocess.Engine{})
	specginkgo.DescribeSuiteFile("on a real server", ".", server)
	specginkgo.DescribeSuiteFile("in process", ".", library)

	It("gets the same answers from both engines", func(ctx SpecContext) {
		Expect(differences(run(ctx, server), run(ctx, library))).To(BeEmpty())
	})

	It("has all its cases in its file system", func() {
		embedded, err := spec.LoadCases(corpus.FS())
		Expect(err).NotTo(HaveOccurred())

		// HaveLen would print every case.
		got, want := len(embedded), len(load().Cases)
		Expect(got).To(Equal(want))
	})

	It("says why each rejected case is rejected", func() {
		for _, c := range load().Cases {
			if c.Expect != spec.Accepted {
				Expect(c.Errors).NotTo(BeEmpty(), "%s lists no errors", c.Position)
			}
		}
	})
})

func run(ctx context.Context, engine spec.Engine) *spec.Report {
	report, err := spec.Run(ctx, load(), engine)
	Expect(err).NotTo(HaveOccurred())
	Expect(report.Targets).To(HaveEach(HaveField("Err", Succeed())))

	return report
}

func load() *spec.Suite {
	suite, err := spec.Load(".")
	Expect(err).NotTo(HaveOccurred())

	return suite
}
