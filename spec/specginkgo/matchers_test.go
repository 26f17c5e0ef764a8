package specginkgo_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/specginkgo"
)

var _ = Describe("matchers", func() {
	hot := spec.Outcome{
		Verdict: spec.Rejected, Layer: spec.LayerCEL,
		Errors: []spec.Cause{{Field: "spec.heat", Message: "too hot"}, {Field: "spec.fuel", Message: "wet"}},
	}
	typo := spec.Outcome{
		Verdict: spec.Rejected, Layer: spec.LayerDecode,
		Errors: []spec.Cause{{Field: "spec.haet", Message: "unknown field"}},
	}
	heat, fuel := spec.ExpectedError{Field: "spec.heat"}, spec.ExpectedError{Message: "wet"}

	It("tell verdicts apart", func() {
		Expect(spec.Outcome{Verdict: spec.Accepted}).To(And(specginkgo.BeAccepted(), Not(specginkgo.BeRejected())))
		Expect(hot).To(And(specginkgo.BeRejected(), Not(specginkgo.BeAccepted())))
	})

	It("tell layers apart", func() {
		Expect(hot).To(specginkgo.BeRejectedBy(spec.LayerCEL))
		Expect(hot).NotTo(specginkgo.BeRejectedBy(spec.LayerPolicy))
	})

	It("want all the errors, and no others", func() {
		Expect(hot).To(specginkgo.BeRejected(heat, fuel))
		Expect(hot).NotTo(specginkgo.BeRejected(heat))
		Expect(hot).NotTo(specginkgo.BeRejected(heat, fuel, spec.ExpectedError{Field: "status"}))
	})

	It("say what happened", func() {
		Expect(specginkgo.BeAccepted().FailureMessage(hot)).To(Equal(
			"Expected the request to be accepted, and it was rejected by the cel: [spec.heat: too hot spec.fuel: wet]"))
	})

	DescribeTable("fail either way", func(outcome spec.Outcome) {
		Expect(InterceptGomegaFailure(func() { Expect(outcome).NotTo(specginkgo.BeAccepted()) })).To(HaveOccurred())
		Expect(InterceptGomegaFailure(func() { Expect(outcome).To(specginkgo.BeRejected()) })).To(HaveOccurred())
	},
		Entry("on an error", spec.Outcome{Verdict: spec.Errored}),
		Entry("on a crash", spec.Outcome{Verdict: spec.Rejected, Crashed: true}),
		Entry("on a typo", typo),
	)

	It("match a typo that is meant", func() {
		Expect(typo).To(specginkgo.BeRejected(spec.ExpectedError{Field: "spec.haet"}))
		Expect(typo).To(specginkgo.BeRejectedBy(spec.LayerDecode))
		Expect(InterceptGomegaFailure(func() {
			Expect(typo).To(specginkgo.BeRejected(spec.ExpectedError{Field: "spec"}))
		})).To(MatchError(ContainSubstring("typo")))
	})
})
