package manifest_test

import (
	"maps"
	"testing"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

func TestPartsThatNothingJoinsAreNamed(t *testing.T) {
	type files = map[string]string
	const (
		top   = "config/default/kustomization.yaml"
		rules = "config/rules/kustomization.yaml"
		told  = "pass stray-file config: no kustomization joins "
		mend  = ", yet all were taken as installed; name in the target only what you install"
	)
	tree := files{
		"config/crd/kustomization.yaml": "resources: [a.yaml]", "config/crd/a.yaml": crd,
		"config/samples/kustomization.yaml": "resources: [a.yaml]", "config/samples/a.yaml": configMap("a"),
		"config/rules/a.yaml": policy + "---\n" + binding,
	}

	for name, test := range map[string]struct {
		files files
		want  []string
	}{
		"all is listed": {files: files{top: "resources: [../crd, ../rules]", rules: "resources: [a.yaml]"}},
		"an unlisted folder": {
			files{top: "resources: [../crd]", rules: "resources: [a.yaml]"},
			[]string{told + "config/default, config/rules" + mend},
		},
		"an unlisted file": {
			files{top: "resources: [../crd]"}, []string{told + "config/default, config/rules/a.yaml" + mend},
		},
		"a default with nothing of admission": {
			files{top: "resources: [../samples]", rules: "resources: [a.yaml, ../crd]"},
			[]string{told + "config/default, config/rules" + mend},
		},
	} {
		t.Run(name, func(t *testing.T) {
			all := maps.Clone(tree)
			maps.Copy(all, test.files)
			inFolder(t, all)

			frozen := manifest.Snapshot(t.Context(), &spec.Suite{Targets: []spec.Target{at("config")}})
			bundle := load(t, frozen.Targets[0])
			wantList(t, describe(bundle.Findings), test.want)
			wantList(t, bundle.Skipped, nil)
		})
	}
}
