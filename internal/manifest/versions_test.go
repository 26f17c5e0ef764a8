package manifest_test

import (
	"fmt"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

func TestTypesThatNoKubernetesServes(t *testing.T) {
	const asV1 = "; write it as admissionregistration.k8s.io/v1"

	for name, test := range map[string]struct{ manifest, want string }{
		"a policy": {
			inVersion("v9", policy),
			"all.yaml:1: a ValidatingAdmissionPolicy cannot have apiVersion admissionregistration.k8s.io/v9" + asV1,
		},
		"a binding":          {inVersion("v1beta2", binding), "/v1beta2" + asV1},
		"a mutating policy":  {inVersion("v2", mutatingPolicy), "/v2" + asV1},
		"a mutating binding": {inVersion("V1", mutatingBinding), "/V1" + asV1},
		"a registration":     {inVersion("v1beta1", registration), "/v1beta1" + asV1},
		"a CRD":              {inVersion("v1beta1", crd), "/v1beta1; write it as apiextensions.k8s.io/v1"},
		"another group":      {edit(policy, "admissionregistration", "admission"), "admission.k8s.io/v1" + asV1},
		"a misspelt kind":    {edit(policy, "Policy", "Polcy"), `did you mean "ValidatingAdmissionPolicy"?`},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := manifest.Load(t.Context(), targetOf(test.manifest))
			wantError(t, err, test.want)
		})
	}
}

func TestTranslations(t *testing.T) {
	finding := func(status, object, written, problem, tested string) []string {
		return []string{fmt.Sprintf("%s translated-version all.yaml:1: %s is admissionregistration.k8s.io/%s, "+
			"which Kubernetes %s; for that release, write it as admissionregistration.k8s.io/%s, as it was tested",
			status, object, written, problem, tested)}
	}

	for name, test := range map[string]struct {
		manifest string
		minor    uint
		want     []string
	}{
		"the newest version":             {policy, 30, nil},
		"a beta, while it is the newest": {inVersion("v1beta1", mutatingPolicy), 35, nil},
		"a release with no such kind":    {mutatingBinding, 31, nil},
		"a version that is gone": {
			inVersion("v1beta1", binding), 34,
			finding("fail", "ValidatingAdmissionPolicyBinding depth", "v1beta1", "1.34 no longer serves", "v1"),
		},
		"a version that is yet to come": {
			mutatingPolicy, 34,
			finding("pass", "MutatingAdmissionPolicy tint", "v1", "1.34 does not serve yet", "v1beta1"),
		},
		"a version that can be turned on": {
			inVersion("v1beta1", policy), 33,
			finding("pass", "ValidatingAdmissionPolicy depth",
				"v1beta1", "1.33 serves only with --runtime-config", "v1"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			bundle := load(t, targetOf(test.manifest))
			wantList(t, describe(bundle.Translations(version.MajorMinor(1, test.minor))), test.want)
		})
	}
}

// The generated types of k8s.io/api say when each alpha and beta comes and goes.
func TestVersionsAreThoseOfKubernetes(t *testing.T) {
	type prerelease interface {
		APILifecycleIntroduced() (major, minor int)
		APILifecycleRemoved() (major, minor int)
	}

	for kind, text := range map[string]string{
		"ValidatingAdmissionPolicy": policy, "ValidatingAdmissionPolicyBinding": binding,
		"MutatingAdmissionPolicy": mutatingPolicy, "MutatingAdmissionPolicyBinding": mutatingBinding,
	} {
		for _, written := range []string{"v1alpha1", "v1beta1"} {
			typed, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(admissionv1.GroupName+"/"+written, kind))
			if err != nil {
				t.Fatal(err)
			}
			_, introduced := typed.(prerelease).APILifecycleIntroduced()
			_, removed := typed.(prerelease).APILifecycleRemoved()

			bundle := load(t, targetOf(inVersion(written, text)))
			status := func(minor int) spec.Status {
				for _, finding := range bundle.Translations(version.MajorMinor(1, uint(minor))) {
					return finding.Status
				}
				return "none"
			}
			got := fmt.Sprint(status(introduced), " ", status(removed-1), " ", status(removed))
			if got != "none pass fail" {
				t.Errorf("%s %s in its first release, its last and the next: got %s", written, kind, got)
			}
		}
	}
}
