package manifest_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

func TestHelmsOutputLandsInItsNamespace(t *testing.T) {
	tool, err := filepath.Abs("../../hack/tool")
	if err != nil {
		t.Fatal(err)
	}

	inFolder(t, map[string]string{
		"crds.yaml": crd + "---\n" +
			strings.NewReplacer("vat", "well", "Vat", "Well", "Namespaced", "Cluster").Replace(crd),
		"own.yaml":         configMap("own"),
		"chart/Chart.yaml": "{apiVersion: v2, name: dye, version: 1.0.0}",
		"chart/templates/all.yaml": strings.Join([]string{
			object("v1", "Namespace", "far"), configMap("bare"), configMap("placed, namespace: far"),
			object("rbac.authorization.k8s.io/v1", "ClusterRole", "r"), policy,
			object("dye.example.com/v1", "Vat", "v"), object("dye.example.com/v1", "Well", "w"),
		}, "---\n"),
	})

	for _, test := range []struct{ args, environment, want string }{
		{args: "template chart"},
		{args: "template chart --namespace dye", want: "dye/"},
		{args: "template --namespace=dye chart", want: "dye/"},
		{args: "-n dye template chart", want: "dye/"},
		{args: "template chart -ndye", want: "dye/"},
		{args: "template chart -n other -n=dye --no-hooks", environment: "other", want: "dye/"},
		{args: "template chart", environment: "dye", want: "dye/"},
		{args: `template chart -n "dye" | head -n 999`, want: "dye/"},
	} {
		t.Run(test.args, func(t *testing.T) {
			t.Setenv("HELM_NAMESPACE", test.environment)
			helm := spec.Manifest{Command: append([]string{tool, "helm"}, strings.Fields(test.args)...)}
			if strings.Contains(test.args, "|") {
				helm.Command = []string{"sh", "-c", strings.Join(helm.Command, " ")}
			}
			target := spec.Target{Manifests: []spec.Manifest{{Path: "own.yaml"}, helm, {Path: "crds.yaml"}}}

			frozen := manifest.Snapshot(t.Context(), &spec.Suite{Targets: []spec.Target{target}})
			objects, err := manifest.Read(t.Context(), frozen.Targets[0])
			if err != nil {
				t.Fatal(err)
			}

			var got []string
			for _, object := range objects[:len(objects)-2] {
				got = append(got, object.String())
				if sent := jsonval.HeadOf(object.JSON); sent != object.Head {
					t.Errorf("%s would be sent as %v", object, sent)
				}
			}
			wantList(t, got, []string{
				"ConfigMap own", "Namespace far", "ConfigMap " + test.want + "bare", "ConfigMap far/placed",
				"ClusterRole r", "ValidatingAdmissionPolicy depth", "Vat " + test.want + "v", "Well w",
			})
		})
	}
}

func TestRulesThatHelmDoesNotUpgradeAreNamed(t *testing.T) {
	tool, err := filepath.Abs("../../hack/tool")
	if err != nil {
		t.Fatal(err)
	}

	named := func(name string) string { return strings.ReplaceAll(crd, "vat", name) }
	withRule := func(name string) string { return named(name) + `          x-kubernetes-validations: [{rule: "true"}]` }
	inFolder(t, map[string]string{
		"chart/Chart.yaml":             "{apiVersion: v2, name: dye, version: 1.0.0}",
		"chart/crds/a.yaml":            named("bare") + "---\n" + withRule("vat"),
		"chart/charts/sub/Chart.yaml":  "{apiVersion: v2, name: sub, version: 1.0.0}",
		"chart/charts/sub/crds/b.yaml": withRule("tub"),
		"chart/templates/crds/c.yaml":  withRule("jar"),
		"crds/d.yaml":                  withRule("pot"),
	})

	for name, entry := range map[string]spec.Manifest{
		"helm's output": {Command: []string{tool, "helm", "template", "chart", "--include-crds"}},
		"the files":     {Path: "chart"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, finding := range load(t, spec.Target{Manifests: []spec.Manifest{entry, {Path: "crds"}}}).Findings {
				if finding.Kind == spec.FindingUpgrade {
					got = append(got, strings.Fields(finding.Message)[1])
				}
			}
			wantList(t, got, []string{"tubs.dye.example.com", "vats.dye.example.com"})
		})
	}
}
