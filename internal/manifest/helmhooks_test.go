package manifest_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// asHelmHook gives a manifest a new name, and the events and the delete policy of a hook.
func asHelmHook(text, name, events, deletePolicy string) string {
	head, rest, _ := strings.Cut(text, "metadata: {")
	_, rest, _ = strings.Cut(rest, "}")

	return head + "metadata: {name: " + name + `, annotations: {helm.sh/hook: "` + events +
		`", helm.sh/hook-delete-policy: "` + deletePolicy + `"}}` + rest
}

func TestHelmHooksThatDoNotLastAreLeftOut(t *testing.T) {
	tool, err := filepath.Abs("../../hack/tool")
	if err != nil {
		t.Fatal(err)
	}

	const always = "Post-Install, pre-upgrade"
	inFolder(t, map[string]string{
		"chart/Chart.yaml":  "{apiVersion: v2, name: dye, version: 1.0.0}",
		"chart/crds/a.yaml": asHelmHook(strings.ReplaceAll(crd, "vat", "tub"), "tubs.dye.example.com", "test", ""),
		"registration.yaml": registration,
		"chart/templates/a.yaml": strings.Join([]string{
			withSpec(policy, "paramKind: {apiVersion: v1, kind: ConfigMap}"),
			asHelmHook(crd, "vats.dye.example.com", always, "hook-succeeded"),
			asHelmHook(binding, "always", always, "before-hook-creation,hook-failed"),
			asHelmHook(binding, "deleted", always, "before-hook-creation, hook-succeeded"),
			asHelmHook(binding, "install", "post-install", ""),
			asHelmHook(binding, "test", "test,pre-delete", ""),
			asHelmHook(binding, "upgrade", "post-upgrade", ""),
			asHelmHook(configMap("x"), "limits", "test", ""),
			asHelmHook(object("v1", "Pod", "x"), "probe", "test", ""),
		}, "---\n"),
	})
	helm := spec.Manifest{Command: []string{tool, "helm", "template", "chart", "--include-crds"}}

	for name, test := range map[string]struct {
		target    spec.Target
		installed []string
	}{
		"the release that removes the webhook": {spec.Target{Manifests: []spec.Manifest{helm}}, []string{"always"}},
		"a release with a webhook": {
			spec.Target{Manifests: []spec.Manifest{helm, {Path: "registration.yaml"}}, Webhook: &spec.Webhook{}},
			[]string{"always", "install", "upgrade"},
		},
		"files, which kubectl may apply": {
			spec.Target{Manifests: []spec.Manifest{{Path: "chart/crds"}, {Path: "chart/templates"}}},
			[]string{"always", "deleted", "install", "test", "upgrade", "limits"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			bundle := load(t, test.target)

			installed := lists.Map(bundle.AllBindings(), func(b manifest.Binding) string { return b.Name })
			installed = append(installed, lists.Map(bundle.Data, func(o manifest.Object) string { return o.Name })...)
			wantList(t, installed, test.installed)
			if len(bundle.CRDs) != 2 || !slices.Contains(bundle.Skipped, "Pod probe") {
				t.Errorf("got %d CRDs, and skipped %v", len(bundle.CRDs), bundle.Skipped)
			}

			named := lists.Map(bundle.Findings, func(f spec.Finding) string { return strings.Fields(f.Message)[1] })
			slices.Sort(named)
			wantList(t, named, []string{"deleted", "install", "limits", "test", "upgrade"})
		})
	}
}

func TestARegistrationThatOnlyAnInstallAppliesStillDangles(t *testing.T) {
	output := crd + "---\n" + asHelmHook(registration, "dye", "post-install", "")
	helm := spec.Manifest{Path: "output", Command: []string{"helm", "template", "chart"}, Data: []byte(output)}

	findings := load(t, spec.Target{Manifests: []spec.Manifest{helm}}).Findings
	if !slices.ContainsFunc(findings, func(f spec.Finding) bool { return f.Kind == spec.FindingDangling }) {
		t.Errorf("got %v", describe(findings))
	}
}
