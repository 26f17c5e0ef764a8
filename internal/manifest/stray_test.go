package manifest_test

import (
	"testing"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

func TestStrayFilesArePassedOverAndListed(t *testing.T) {
	inFolder(t, map[string]string{
		"chart/Chart.yaml":               "apiVersion: v2\nname: dye\nversion: 1.0.0\n",
		"chart/crds/vat.yaml":            crd,
		"chart/patch.json":               `[{"op": "remove", "path": "/spec"}]`,
		"chart/spare/kustomization.yaml": "kind: Component\nresources: [policy.yaml]",
		"chart/spare/policy.yaml":        policy,
		"chart/values.yaml":              "kind: DaemonSet\nwebhooks: {enabled: true}\n",
	})
	suite := &spec.Suite{Targets: []spec.Target{at("chart")}}

	for _, target := range []spec.Target{suite.Targets[0], manifest.Snapshot(t.Context(), suite).Targets[0]} {
		bundle := load(t, target)

		if len(bundle.CRDs) != 1 || len(bundle.Policies) != 0 {
			t.Errorf("got %d CRDs and %d policies, want the CRD alone", len(bundle.CRDs), len(bundle.Policies))
		}
		wantList(t, bundle.Skipped, []string{
			"File chart/Chart.yaml", "File chart/patch.json",
			"File chart/spare/kustomization.yaml", "File chart/values.yaml",
		})
		wantList(t, describe(bundle.Findings), []string{"pass stray-file : passed over 4 files with nothing " +
			"to install: chart/Chart.yaml, chart/patch.json, chart/values.yaml, chart/spare/kustomization.yaml"})
	}
}

func TestABrokenManifestIsNoStrayFile(t *testing.T) {
	const notAnObject = "this is not a Kubernetes object"

	for name, test := range map[string]struct{ content, want string }{
		"no kind":             {edit(binding, "kind:", "#"), notAnObject},
		"no apiVersion":       {edit(binding, "apiVersion:", "#"), notAnObject},
		"neither":             {edit(binding, "apiVersion:", "#", "kind:", "#"), notAnObject},
		"keys in capitals":    {"ApiVersion: v1\nKind: ConfigMap\n", notAnObject},
		"cut short":           {"apiVersion: admissionregistration.k8s.io/v1\n", notAnObject},
		"split by a marker":   {edit(binding, "spec:", "---\nspec:"), notAnObject},
		"a link that is text": {"../policies/binding.yaml", notAnObject},
		"an item of a list":   {"- {metadata: {name: a}, spec: {}}", notAnObject},
		"no YAML":             {"replicas: [", "not valid YAML"},
		"a template":          {"name: {{ .Values.name }}", "unrendered Helm template"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{"config/crd.yaml": crd, "config/other.yaml": test.content})

			_, err := places(t, at("config"))
			wantError(t, err, "config/other.yaml:")
			wantError(t, err, test.want)
		})
	}
}

func TestStrayFilesAloneAreNoManifests(t *testing.T) {
	inFolder(t, map[string]string{"chart/values.yaml": "replicas: 1", "chart/empty.yaml": "# nothing"})

	_, err := places(t, at("chart"))
	wantError(t, err, "chart holds no manifests")
}
