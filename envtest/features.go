package envtest

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/envtest/internal/policytrace"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// features is what a release of Kubernetes needs in order to run a bundle.
type features struct {
	options  plane.Options
	policies policytrace.Versions
	// serial is for 1.25, whose CEL rejects valid objects under concurrency.
	serial bool
}

// featuresOf picks the newest version of each kind of policy that the release
// has, which is what [manifest.Bundle.Translations] reports.
func featuresOf(release *version.Version, bundle *manifest.Bundle) (features, error) {
	minor := release.Minor()
	if minor < 16 {
		return features{}, fmt.Errorf("v1 CRDs are %w by Kubernetes %s", spec.ErrNotServed, release)
	}

	f := features{serial: minor == 25}
	notServed := func(policy manifest.Policy, first string) error {
		return policy.Node.Errorf("%s is %w by Kubernetes %s; it needs %s or later",
			policy.Kind, spec.ErrNotServed, release, first)
	}

	switch mutating := bundle.PoliciesOf(spec.MutatingPolicy); {
	case len(mutating) == 0:
	case minor >= 36:
		f.policies.Mutating = "v1"
	case minor >= 34:
		f.policies.Mutating = f.enable("MutatingAdmissionPolicy", "v1beta1")
	case minor >= 32:
		f.policies.Mutating = f.enable("MutatingAdmissionPolicy", "v1alpha1")
	default:
		return features{}, notServed(mutating[0], "1.32")
	}

	// Tracing needs validating policies even if the target has only mutating ones.
	switch all := bundle.AllPolicies(); {
	case len(all) == 0:
	case minor >= 30:
		f.policies.Validating = "v1"
	case minor >= 28:
		f.policies.Validating = f.enable("ValidatingAdmissionPolicy", "v1beta1")
	default:
		return features{}, notServed(all[0], "1.28")
	}

	return f, nil
}

// enable turns on a gate and a version of the API, and returns the version.
// With the API alone, a server accepts a policy and never applies it.
func (f *features) enable(gate, apiVersion string) string {
	f.options.FeatureGates = append(f.options.FeatureGates, gate+"=true")
	f.options.RuntimeConfig = append(f.options.RuntimeConfig, admissionv1.GroupName+"/"+apiVersion+"=true")
	return apiVersion
}
