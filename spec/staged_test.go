package spec_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
)

func TestABindingThatOnlyAuditsReplacesNothing(t *testing.T) {
	g := NewWithT(t)
	const staged = `validationActions: [Audit]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: new-kilns}
spec:
  policyName: kilns
  validationActions: [Deny]
  matchResources:
    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE], resources: [kilns]}]`

	suite := kilns(t)
	suite.Targets[2].Manifests[1] = edited("policy.yaml", "validationActions: [Deny]", staged)
	g.Expect(notShown(run(t, suite), spec.FindingUncovered)).To(ConsistOf(
		MatchRegexp(`^policy: .* matches UPDATE \S+ kilns, where`)))

	// A baseline that only audited there has nothing more to lose.
	suite.Targets[0] = suite.Targets[2]
	suite.Targets[0].Name = "released"
	g.Expect(notShown(run(t, suite), spec.FindingUncovered)).To(BeEmpty())
}
