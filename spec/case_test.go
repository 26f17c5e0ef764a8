package spec_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
)

func TestAnOperationThatYAMLWouldRefuse(t *testing.T) {
	suite := only(kilns(t), "the fuel cannot change")
	suite.Cases[0].Request.Operation = "CONNECT"

	NewWithT(t).Expect(run(t, suite).Cases[0].Outcomes["cel"].Message).To(HavePrefix(`operation cannot be "CONNECT"`))
}

func TestACaseMayNameItsLayer(t *testing.T) {
	for layer, want := range map[string]spec.Status{"webhook": spec.StatusPass, "cel": spec.StatusFail} {
		suite := kilns(t)
		suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(1300)}
		suite.Cases = casesOn(t, "{fuel: gas, heat: 1301}", `[{name: hot, expect: rejected, layer: `+layer+`}]`)

		NewWithT(t).Expect(run(t, suite).Status()).To(Equal(want), layer)
	}
}
