package manifest_test

import (
	"cmp"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

func TestKustomizations(t *testing.T) {
	type files = map[string]string
	const (
		top       = "config/kustomization.yaml"
		inner     = "config/in/kustomization.yaml"
		component = "kind: Component\n"
	)
	tree := files{
		"config/a.yaml": configMap("a"), "config/b.yaml": configMap("b"),
		"config/in/c.yaml": configMap("c"), "config/in/d.yaml": configMap("d"),
	}

	for name, test := range map[string]struct {
		// entry is "config" unless it is set.
		entry   string
		files   files
		want    []string
		wantErr string
	}{
		"an unlisted file is left out": {files: files{top: "resources: [b.yaml]"}, want: []string{"config/b.yaml:1"}},
		"an unlisted file is not read": {
			files: files{top: "resources: [b.yaml]", "config/a.yaml": "broken: [", inner: "patches: [{}]"},
			want:  []string{"config/b.yaml:1"},
		},
		"a listed folder": {
			files: files{top: "resources: [a.yaml, in]", inner: "resources: [d.yaml]"},
			want:  []string{"config/a.yaml:1", "config/in/d.yaml:1"},
		},
		"beneath a plain folder": {
			files: files{inner: "resources: [d.yaml]"},
			want:  []string{"config/a.yaml:1", "config/b.yaml:1", "config/in/d.yaml:1"},
		},
		"a base outside the folder": {
			entry: "config/in",
			files: files{
				inner: "resources: [../base]",

				"config/base/kustomization.yaml": "resources: [e.yaml]", "config/base/e.yaml": configMap("e"),
			},
			want: []string{"config/base/e.yaml:1"},
		},
		"a file with any name": {
			files: files{top: "resources: [e.txt]", "config/e.txt": configMap("e")}, want: []string{"config/e.txt:1"},
		},
		"the name with no extension": {
			files: files{"config/in/Kustomization": "resources: [c.yaml]"},
			want:  []string{"config/a.yaml:1", "config/b.yaml:1", "config/in/c.yaml:1"},
		},
		"a glob of folders": {
			entry: "c*g", files: files{"config/kustomization.yml": "resources: [a.yaml]"},
			want: []string{"config/a.yaml:1"},
		},
		"a glob that matches it": {
			entry: "config/*", files: files{top: "resources: [b.yaml]"}, want: []string{"config/b.yaml:1"},
		},
		"a glob that would match it by another name": {
			entry: "config/*.yaml", files: files{"config/Kustomization": "resources: [b.yaml]"},
			want: []string{"config/b.yaml:1"},
		},
		"the kustomization itself": {
			entry: top, files: files{top: "resources: [b.yaml]"}, want: []string{"config/b.yaml:1"},
		},
		"a file that the suite names": {
			entry: "config/a.yaml", files: files{top: "resources: [b.yaml]"}, want: []string{"config/a.yaml:1"},
		},
		"another tool's object of that name": {
			entry: "config/in",
			files: files{inner: object("delivery.example.com/v1", "Kustomization", "k", "spec: {}")},
			want:  []string{"config/in/c.yaml:1", "config/in/d.yaml:1"},
		},
		"an overlay stands for the base that it lists": {
			entry: "config/in",
			files: files{
				"config/in/base/kustomization.yaml": "resources: [e.yaml]", "config/in/base/e.yaml": configMap("e"),
				"config/in/prod/kustomization.yaml": "resources: [../base]\nnamePrefix: prod-",
			},
			want: []string{"config/in/c.yaml:1", "config/in/d.yaml:1", "config/in/base/e.yaml:1"},
		},
		"a component that is listed": {
			files: files{top: "resources: [a.yaml]\ncomponents: [in]", inner: component + "resources: [c.yaml]"},
			want:  []string{"config/a.yaml:1", "config/in/c.yaml:1"},
		},
		"a component that is named": {
			entry: inner, files: files{inner: component + "resources: [c.yaml]"}, want: []string{"config/in/c.yaml:1"},
		},
		"a component that a glob matches": {
			entry: "config/in/*.yaml", files: files{inner: component + "resources: [c.yaml]"},
			want: []string{"config/in/c.yaml:1"},
		},
		"several objects in a file, renamed": {
			files: files{
				top:             "resources: [e.yaml]\nnamePrefix: e-",
				"config/e.yaml": configMap("e") + "---\n" + configMap("e-long") + "---\n" + object("v1", "Secret", "e"),
			},
			want: []string{"config/e.yaml:1", "config/e.yaml:3", "config/e.yaml:5"},
		},
		"a generated object": {files: files{top: "configMapGenerator: [{name: limits}]"}, want: []string{top + ":1"}},
		"a byte-order mark and CRLF": {
			files: files{
				top:             "\ufeffresources:\r\n- e.yaml\r\n",
				"config/e.yaml": "\ufeff" + strings.ReplaceAll(configMap("e")+"---\n"+configMap("f"), "\n", "\r\n"),
			},
			want: []string{"config/e.yaml:1", "config/e.yaml:3"},
		},

		"two overlays of one policy": {
			files: files{
				"config/base/kustomization.yaml": "resources: [p.yaml]", "config/base/p.yaml": policy,
				"config/dev/kustomization.yaml":  "resources: [../base]\nnamePrefix: dev-",
				"config/prod/kustomization.yaml": "resources: [../base]\nnamePrefix: prod-",
			},
			wantErr: "config/prod/kustomization.yaml: this and config/dev/kustomization.yaml make different things " +
				"of the ValidatingAdmissionPolicy at config/base/p.yaml:1; list only the folder that you install",
		},
		"a misspelt key": {
			files:   files{top: "namespace: a\nresource: [a.yaml]"},
			wantErr: top + `:2: unknown key "resource"; did you mean "resources"?`,
		},
		"a misspelt file": {
			files:   files{top: "resources:\n- a.yaml\n- b.yml"},
			wantErr: top + `:3: config/b.yml: no such file or folder; did you mean "b.yaml"?`,
		},
		"a broken file": {
			files:   files{top: "resources: [a.yaml]", "config/a.yaml": "a: b\n\tc: d"},
			wantErr: "config/a.yaml:2: a tab indents this line",
		},
		"documents that kustomize would lose": {
			files: files{
				top:             "resources: [a.yaml]",
				"config/a.yaml": strings.ReplaceAll(configMap("a")+"---\n"+configMap("b"), "\n", "\r"),
			},
			wantErr: "config/a.yaml: kustomize would miss some of this file's documents",
		},
		"an object with no name": {
			files:   files{top: "resources: [a.yaml]", "config/a.yaml": "\n" + configMap("")},
			wantErr: "config/a.yaml:2: kustomize needs a name",
		},
		"a file outside the folder": {
			entry: "config/in", files: files{inner: "resources: [../a.yaml]"},
			wantErr: inner + ":1: ../a.yaml is outside this folder",
		},
		"a patch of nothing, in a listed folder": {
			files:   files{top: "resources: [in]", inner: "resources: [c.yaml]\npatches: [{path: d.yaml}]"},
			wantErr: inner + ": kustomize cannot build this: no resource matches strategic merge patch",
		},
		"a loop that nothing else lists": {
			files: files{
				"config/x/kustomization.yaml": "resources: [../y]", "config/y/kustomization.yaml": "resources: [../x]",
			},
			wantErr: "remove the loop",
		},
		"a listed folder with no kustomization": {
			files: files{top: "resources: [in]"}, wantErr: top + ":1: config/in has no kustomization.yaml",
		},
		"a loop": {
			files:   files{top: "resources: [in]", inner: "resources: [..]"},
			wantErr: inner + ":1: this leads back to config",
		},
		"two in one folder": {
			files:   files{top: "resources: [a.yaml]", "config/kustomization.yml": "resources: [b.yaml]"},
			wantErr: "config/kustomization.yml: its folder also has kustomization.yaml; keep one",
		},
		"resources that are no list": {
			files: files{top: "resources: a.yaml"}, wantErr: top + ":1: kustomize cannot read resources",
		},
		"a repeated key": {files: files{top: "resources: []\nresources: []"}, wantErr: "duplicate key"},
		"nothing listed": {files: files{top: "# resources: [a.yaml]"}, wantErr: "config holds no manifests"},
	} {
		t.Run(name, func(t *testing.T) {
			all := maps.Clone(tree)
			maps.Copy(all, test.files)
			inFolder(t, all)

			wantPlaces(t, at(cmp.Or(test.entry, "config")), test.want, test.wantErr)
		})
	}
}

func TestAKustomizationIsWhatIsJudged(t *testing.T) {
	inFolder(t, map[string]string{
		"base/kustomization.yaml": "resources: [all.yaml]",
		"base/all.yaml":           strings.Join([]string{crd, policy, binding, configMap("limits")}, "---\n"),
		"prod/kustomization.yaml": `resources: [../base]
namespace: dye
patches:
  - target: {kind: ValidatingAdmissionPolicyBinding}
    patch: '- {op: replace, path: /spec/validationActions, value: [Warn]}'
  - target: {kind: ConfigMap}
    patch: '- {op: add, path: /metadata/annotations, value: {owner: dyers}}'
`,
	})

	bundle := load(t, at("prod"))
	if got := bundle.Bindings[0].Value.Spec.ValidationActions; len(got) != 1 || got[0] != "Warn" {
		t.Errorf("the binding's actions are %v, want the patch's", got)
	}
	if got := bundle.Policies[0].Value.Annotations; got != nil {
		t.Errorf("the policy has the annotations %v, which nobody wrote", got)
	}

	const want = `{"apiVersion":"v1","kind":"ConfigMap",` +
		`"metadata":{"annotations":{"owner":"dyers"},"name":"limits","namespace":"dye"}}`
	if got := string(jsonval.Canonical(bundle.Data[0].JSON)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARenderedObjectKeepsItsLines(t *testing.T) {
	inFolder(t, map[string]string{
		"kustomization.yaml": `resources: [p.yaml]
namePrefix: a-
patches:
  - target: {name: depth}
    patch: '- {op: add, path: /spec/validations/0, value: {expression: added}}'
`,
		"p.yaml": "# The depth.\n" + edit(policy, ` [{expression: "true"}]`, `
    - expression: |
        first
    - message: too deep
      expression: second`),
	})
	suite := &spec.Suite{Targets: []spec.Target{at(".")}}

	for _, target := range []spec.Target{suite.Targets[0], manifest.Snapshot(t.Context(), suite).Targets[0]} {
		objects, err := manifest.Read(t.Context(), target)
		if err != nil {
			t.Fatal(err)
		}

		got := []string{objects[0].Name + " " + objects[0].Position().String()}
		for _, validation := range objects[0].Node.Get("spec", "validations").Items() {
			expression := validation.Get("expression")
			got = append(got, strings.TrimSpace(expression.Text())+" "+expression.Position().String())
		}
		wantList(t, got, []string{"a-depth p.yaml:2", "added p.yaml:8", "first p.yaml:8", "second p.yaml:11"})
	}
}

func TestAKustomizationCallsNoAddressAndRunsNoProgram(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s was fetched", r.URL)
	}))
	defer server.Close()

	const remote = "is remote, and unhook calls no address"
	builtIn := func(kind, settings string) string { return object("builtin", kind, "p", settings) }

	// ADDRESS is the server's, and plugin is the content of in/plugin.yaml.
	for name, test := range map[string]struct{ kustomization, plugin, want string }{
		"a resource":          {kustomization: "resources: [ADDRESS/a.yaml]", want: remote},
		"in capitals":         {kustomization: "Resources: [ADDRESS/a.yaml]", want: remote},
		"a repository":        {kustomization: "bases: ['ADDRESS/org/repo.git//config?ref=v1']", want: remote},
		"one that git forces": {kustomization: "components: ['git::ADDRESS/org/repo']", want: remote},
		"one on this disk":    {kustomization: "resources: ['file:///no/such/repo']", want: remote},
		"a patch":             {kustomization: "patches: [{path: ADDRESS}]", want: remote},
		"a merge patch":       {kustomization: "patchesStrategicMerge: [ADDRESS]", want: remote},
		"a JSON Patch":        {kustomization: "patchesJson6902: [{path: ADDRESS, target: {name: a}}]", want: remote},
		"a replacement":       {kustomization: "replacements: [{path: ADDRESS}]", want: remote},
		"a generator's file":  {kustomization: "configMapGenerator: [{name: a, files: [k=ADDRESS]}]", want: remote},
		"a generator's env":   {kustomization: "secretGenerator: [{name: a, env: ADDRESS}]", want: remote},
		"a schema":            {kustomization: "openapi: {path: ADDRESS}", want: remote},
		"a CRD's schema":      {kustomization: "crds: [ADDRESS]", want: remote},
		"a configuration":     {kustomization: "configurations: [ADDRESS]", want: remote},
		"a validator":         {kustomization: "validators: [ADDRESS]", want: remote},
		"a transformer's file": {
			kustomization: "transformers: [in/plugin.yaml]", plugin: builtIn("PatchTransformer", "path: ADDRESS"),
			want: remote,
		},
		"that of one in a folder": {
			kustomization: "transformers: [in]", plugin: builtIn("ValueAddTransformer", "targetFilePath: ADDRESS"),
			want: remote,
		},
		"that of one in place": {
			kustomization: "generators: ['" + builtIn("ConfigMapGenerator", "envs: [ADDRESS]") + "']", want: remote,
		},
		"a chart": {kustomization: "helmCharts: [{name: a, repo: ADDRESS}]", want: "--enable-helm"},
		"a chart by a generator": {
			kustomization: "generators: [in]", plugin: builtIn("HelmChartInflationGenerator", "repo: ADDRESS"),
			want: "--enable-helm",
		},
		"a plugin": {
			kustomization: "transformers: [in]", plugin: object("example.com/v1", "Stamp", "p"),
			want: "Stamp is a plugin",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{
				"top/kustomization.yaml":     "resources: [../base]",
				"base/kustomization.yaml":    strings.ReplaceAll(test.kustomization, "ADDRESS", server.URL),
				"base/in/kustomization.yaml": "resources: [plugin.yaml]",
				"base/in/plugin.yaml":        strings.ReplaceAll(test.plugin, "ADDRESS", server.URL),
			})

			_, err := places(t, at("top"))
			for _, want := range []string{"base/kustomization.yaml", test.want, "{command: [kustomize, build, "} {
				wantError(t, err, want)
			}
		})
	}
}
