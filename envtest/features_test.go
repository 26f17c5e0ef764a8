package envtest

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

const (
	validatingPolicy = `{apiVersion: admissionregistration.k8s.io/%s, kind: ValidatingAdmissionPolicy,
  metadata: {name: p}, spec: {matchConstraints: %s, validations: [{expression: "true"}]}}`
	mutatingPolicy = `{apiVersion: admissionregistration.k8s.io/%s, kind: MutatingAdmissionPolicy,
  metadata: {name: p}, spec: {matchConstraints: %s, reinvocationPolicy: Never,
  mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[]"}}]}}`
	onPods = `{resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}`
)

func bundleOf(t *testing.T, policy, apiVersion string) *manifest.Bundle {
	written := spec.Manifest{Path: "policy.yaml", Data: fmt.Appendf(nil, policy, apiVersion, onPods)}
	bundle, err := manifest.Load(t.Context(), spec.Target{Manifests: []spec.Manifest{written}})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return bundle
}

// The findings come from another table than the versions at which policies are posted.
func TestAPolicyIsReportedExactlyWhenItIsPostedAtAnotherVersion(t *testing.T) {
	for _, kind := range []struct {
		name, policy string
		firstMinor   uint
		postedAt     func(features) string
	}{
		{"validating", validatingPolicy, 28, func(f features) string { return f.policies.Validating }},
		{"mutating", mutatingPolicy, 32, func(f features) string { return f.policies.Mutating }},
	} {
		for _, written := range []string{"v1alpha1", "v1beta1", "v1"} {
			t.Run(kind.name+" "+written, func(t *testing.T) {
				g, bundle := NewWithT(t), bundleOf(t, kind.policy, written)

				_, err := featuresOf(version.MajorMinor(1, kind.firstMinor-1), bundle)
				g.Expect(err).To(MatchError(spec.ErrNotServed))

				for minor := kind.firstMinor; minor <= 40; minor++ {
					release := version.MajorMinor(1, minor)
					needed, err := featuresOf(release, bundle)
					g.Expect(err).NotTo(HaveOccurred())

					isReported := len(bundle.Translations(release)) > 0
					g.Expect(isReported).To(Equal(kind.postedAt(needed) != written), "on %s", release)
				}
			})
		}
	}
}

func TestAGateGoesWithItsAPI(t *testing.T) {
	g := NewWithT(t)

	needed, err := featuresOf(version.MajorMinor(1, 33), bundleOf(t, mutatingPolicy, "v1"))

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(needed.options.FeatureGates).To(ConsistOf("MutatingAdmissionPolicy=true"))
	g.Expect(needed.options.RuntimeConfig).To(ConsistOf("admissionregistration.k8s.io/v1alpha1=true"))
}
