package manifest_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

const policyOnDryRuns = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: rehearsal}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
  variables: [{name: held, expression: %q}]
  validations: [{expression: %q}]
`

func TestAssumeRealRequests(t *testing.T) {
	const refused = "refused"

	for name, test := range map[string]struct{ held, rule, want string }{
		"the field":      {"1", `!request.dryRun || object.a`, `!false || object.a`},
		"its presence":   {"1", `has(request.dryRun) && request.dryRun`, `true && false`},
		"an optional":    {"1", `request.?dryRun.orValue(true)`, `optional.of(false).orValue(true)`},
		"inside a macro": {"1", `object.a.all(b, b || request.dryRun)`, `object.a.all(b, b || false)`},
		"another's field": {
			"request.name", `object.dryRun  ==  'request.dryRun'`, `object.dryRun  ==  'request.dryRun'`,
		},
		"the options":          {"1", `has(request.options.dryRun)`, refused},
		"a key of the options": {"1", `'dryRun' in request.options`, refused},
		"through a variable":   {"request", `variables.held.dryRun`, refused},
		"a namesake":           {"1", `object.a.all(request, request.dryRun)`, refused},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			policy := spec.Manifest{Path: "policy.yaml", Data: fmt.Appendf(nil, policyOnDryRuns, test.held, test.rule)}
			bundle, err := manifest.Load(t.Context(), spec.Target{Manifests: []spec.Manifest{policy}})
			g.Expect(err).NotTo(HaveOccurred())

			err = bundle.AssumeRealRequests()

			if test.want == refused {
				g.Expect(err).To(MatchError(MatchRegexp(`^policy.yaml:2: .*rehearsal .* as request.dryRun`)))
				return
			}
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(bundle.AllPolicies()[0].RuleExpressions()).To(ConsistOf(test.want))
		})
	}
}
