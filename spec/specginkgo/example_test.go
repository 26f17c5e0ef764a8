package specginkgo_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/apis/karpenter/v1beta1"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/specginkgo"
	"github.com/unhook/unhook/spec/typed"
)

var _ = Describe("NodePool", func() {
	suite := typed.Must(typed.Suite("../../apis/crds", typed.Validator(scheme, &v1beta1.NodePool{}, validator{})))
	specginkgo.DescribeTargets("in CEL", suite, inprocess.Engine{}, func(targets *specginkgo.Targets) {
		DescribeTable("has the webhook's rules",
			func(ctx SpecContext, r spec.Request, want OmegaMatcher) { Expect(targets.Ask(ctx, r)).To(want) },
			Entry("a taint twice", typed.Create(scheme, tainted("gpu", "gpu")), specginkgo.BeRejected()),
			Entry("a new taint", typed.Update(scheme, tainted(), tainted("gpu")), specginkgo.BeAccepted()),
		)
	})
})
