package corpus_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	karpenter "github.com/unhook/unhook/apis/karpenter/v1beta1"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/specginkgo"
	"github.com/unhook/unhook/spec/typed"
)

// describeGoClients shows what no case file can: that the rules take the objects as our Go types encode them.
func describeGoClients(suite *spec.Suite, engine spec.Engine) {
	scheme := runtime.NewScheme()
	utilruntime.Must(karpenter.AddToScheme(scheme))

	pool := func(change func(*karpenter.NodePoolSpec)) *karpenter.NodePool {
		pool := &karpenter.NodePool{}
		pool.Name, pool.Spec.Template.Spec.NodeClassRef.Name = "general", "standard"
		pool.Spec.Template.Spec.Requirements = karpenter.Requirements{}

		change(&pool.Spec)
		return pool
	}
	plain := pool(func(*karpenter.NodePoolSpec) {})
	unbudgeted := pool(func(s *karpenter.NodePoolSpec) { s.Disruption.Budgets = []karpenter.Budget{} })
	faulty := pool(func(s *karpenter.NodePoolSpec) {
		gpu := karpenter.Taint{Key: "gpu", Effect: "NoSchedule"}
		s.Template.Spec.Taints, s.Disruption.ConsolidationPolicy = karpenter.Taints{gpu, gpu}, "WhenEmpty"
	})

	specginkgo.DescribeTargets("from a Go client", suite, engine, func(targets *specginkgo.Targets) {
		DescribeTable("a NodePool",
			func(ctx SpecContext, r spec.Request, want OmegaMatcher) { Expect(targets.Ask(ctx, r)).To(want) },

			Entry("gets the default budget", typed.Create(scheme, plain), And(
				specginkgo.HaveStored(`{spec: {disruption: {budgets: [{nodes: "10%"}]}}}`), specginkgo.HaveWarnings())),
			Entry("keeps an empty list of budgets", typed.Create(scheme, unbudgeted),
				specginkgo.HaveStored(`{spec: {disruption: {budgets: []}}}`)),
			Entry("can be sent again", typed.Update(scheme, plain, plain),
				And(specginkgo.HaveParity(), specginkgo.BeAccepted())),
			Entry("is told of a taint beside another fault", typed.Update(scheme, plain, faulty),
				specginkgo.ContainErrors(spec.ExpectedError{Field: "spec.template.spec.taints"})),
		)
	})
}
