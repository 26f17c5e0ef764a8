package envtest

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// features is what a version of Kubernetes needs in order to run a bundle.
type features struct {
	// validating and mutating are the API versions in which policies are served, if they are needed.
	validating, mutating string
	gates, apis          []string
	// serial is for 1.25, whose CEL rejects valid objects under concurrency.
	serial bool
}

func featuresOf(release *version.Version, bundle *manifest.Bundle) (features, error) {
	minor := release.Minor()
	f := features{serial: minor == 25}
	// A policy is accepted and never applied if only its API is on, so both go together.
	enable := func(gate, api string) string {
		f.gates, f.apis = append(f.gates, gate+"=true"), append(f.apis, admissionv1.GroupName+"/"+api+"=true")
		return api
	}
	lacking := func(object manifest.Object, first string) error {
		return object.Node.Errorf("%s is %w by Kubernetes %s; it needs %s or later", object.Kind, spec.ErrNotServed, release, first)
	}
	if minor < 16 {
		return f, fmt.Errorf("v1 CRDs are %w by Kubernetes %s", spec.ErrNotServed, release)
	}
	switch {
	case len(bundle.MutatingPolicies) == 0:
	case minor >= 36:
		f.mutating = "v1"
	case minor >= 34:
		f.mutating = enable("MutatingAdmissionPolicy", "v1beta1")
	case minor >= 32:
		f.mutating = enable("MutatingAdmissionPolicy", "v1alpha1")
	default:
		return f, lacking(bundle.MutatingPolicies[0].Object, "1.32")
	}
	switch {
	case len(bundle.Policies)+len(bundle.MutatingPolicies) == 0:
	case minor >= 30:
		f.validating = "v1"
	case minor >= 28:
		f.validating = enable("ValidatingAdmissionPolicy", "v1beta1")
	default:
		return f, lacking(bundle.Policies[0].Object, "1.28")
	}
	return f, nil
}
