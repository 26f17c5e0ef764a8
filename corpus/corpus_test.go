package corpus_test

import (
	"context"
	"runtime/debug"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	aws "github.com/unhook/unhook/apis/aws/v1beta1"
	karpenter "github.com/unhook/unhook/apis/karpenter/v1beta1"
	"github.com/unhook/unhook/apis/webhook"
	"github.com/unhook/unhook/corpus"
	"github.com/unhook/unhook/envtest"
	_ "github.com/unhook/unhook/internal/fixture/quiet"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/specginkgo"
	"github.com/unhook/unhook/spec/typed"
)

func TestCorpus(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command does

	RegisterFailHandler(Fail)
	RunSpecs(t, "corpus")
}

var _ = Describe("the corpus", func() {
	server, library := remember(envtest.Engine{}), remember(inprocess.Engine{})
	suite := typed.Must(spec.Load("."))

	// The real server calls the webhook's program. In process, its handler will do.
	served := typed.Must(typed.WithBaseline(suite, hooks()...))

	specginkgo.DescribeSuite("on a real server", suite, server)
	specginkgo.DescribeSuite("in process", served, library)
	describeGoClients(typed.Must(served.Select("webhook", "cel")), library)

	// These start targets of their own making, so they get an engine that remembers nothing.
	specginkgo.DescribeHunt("hides no difference", suite, inprocess.Engine{}, hunt.Options{Seed: 1, Tries: 2000})
	specginkgo.DescribeCover("pins every rule", served, inprocess.Engine{}, cover.Options{Min: 100})

	It("gets the same answers from both engines", func(ctx SpecContext) {
		Expect(differences(run(ctx, suite, server), run(ctx, served, library))).To(BeEmpty())
	})

	It("can be filled in again from its requests alone", func(ctx SpecContext) {
		expectRefill(ctx, library, server)
	})

	It("has all its cases in its file system", func() {
		embedded, err := spec.LoadCases(corpus.FS())
		Expect(err).NotTo(HaveOccurred())

		// HaveLen would print every case.
		got, want := len(embedded), len(suite.Cases)
		Expect(got).To(Equal(want))
	})

	It("says why each rejected case is rejected", func() {
		for _, c := range suite.Cases {
			if c.Expect != spec.Accepted {
				Expect(c.Errors).NotTo(BeEmpty(), "%s lists no errors", c.Position)
			}
		}
	})
})

func run(ctx context.Context, suite *spec.Suite, engine spec.Engine) *spec.Report {
	report, err := spec.Run(ctx, suite, engine)
	Expect(err).NotTo(HaveOccurred())
	Expect(report.Targets).To(HaveEach(HaveField("Err", Succeed())))

	return report
}

func hooks() []typed.Hook {
	handler := webhook.Handler()

	return []typed.Hook{
		{Kind: karpenter.GroupVersion.WithKind("NodePool"), Handler: handler, Mutating: true},
		{Kind: karpenter.GroupVersion.WithKind("NodePool"), Handler: handler},
		{Kind: karpenter.GroupVersion.WithKind("NodeClaim"), Handler: handler},
		{Kind: aws.GroupVersion.WithKind("EC2NodeClass"), Handler: handler},
	}
}
