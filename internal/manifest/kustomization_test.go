package manifest_test

import (
	"cmp"
	"maps"
	"testing"
)

func TestKustomizations(t *testing.T) {
	type files = map[string]string
	const (
		top   = "config/kustomization.yaml"
		inner = "config/in/kustomization.yaml"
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
			entry: "config/in", files: files{top: "resources: [a.yaml]", inner: "bases: [..]"},
			want: []string{"config/a.yaml:1"},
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
		"keys that change nothing for admission": {
			files: files{top: "resources: [a.yaml]\nimages: [{name: x}]\nconfigurations: [k.yaml]\npatches:\nvars: []"},
			want:  []string{"config/a.yaml:1"},
		},
		"labels on what nothing selects": {
			files: files{top: "resources: [p.yaml]\ncommonLabels: {a: b}\nnamespace: c", "config/p.yaml": policy},
			want:  []string{"config/p.yaml:1"},
		},
		"a namespace and a prefix for a webhook, and what serves it": {
			files: files{
				top:             "resources: [r.yaml, s.yaml, t.yaml]\nnamespace: dye\nnamePrefix: a-",
				"config/r.yaml": registration,
				"config/s.yaml": object("v1", "Service", "s"),
				"config/t.yaml": object("cert-manager.io/v1", "Issuer", "t"),
			},
			want: []string{"config/r.yaml:1", "config/s.yaml:1", "config/t.yaml:1"},
		},
		"a prefix, which a CRD does not take": {
			files: files{top: "resources: [p.yaml]\nnamePrefix: a-", "config/p.yaml": crd},
			want:  []string{"config/p.yaml:1"},
		},

		"patches": {
			files: files{top: "resources: [a.yaml]\npatches: [{path: b.yaml}]"},
			wantErr: top + ":2: unhook does not apply `patches`, so the test would not be of what ships; " +
				"list `{command: [kustomize, build, FOLDER]}` under manifests instead",
		},
		"patches in a listed folder": {
			files:   files{top: "resources: [in]", inner: "resources: [c.yaml]\npatchesJson6902: [{}]"},
			wantErr: inner + ":2: unhook does not apply `patchesJson6902`",
		},
		"a generator": {
			files: files{top: "configMapGenerator: [{name: limits}]"}, wantErr: "does not apply `configMapGenerator`",
		},
		"a key that unhook does not know": {files: files{top: "resource: [a.yaml]"}, wantErr: "not apply `resource`"},
		"a namespace for a parameter": {
			files:   files{top: "resources: [in]\nnamespace: dye", inner: "resources: [c.yaml]"},
			wantErr: top + ":2: unhook does not apply `namespace`",
		},
		"a label for a custom resource": {
			files: files{
				top:             "resources: [v.yaml]\ncommonLabels: {a: b}",
				"config/v.yaml": object("dye.example.com/v1", "Vat", "v"),
			},
			wantErr: "does not apply `commonLabels`",
		},
		"a prefix for a policy": {
			files:   files{top: "resources: [p.yaml]\nnamePrefix: a-", "config/p.yaml": policy},
			wantErr: "does not apply `namePrefix`",
		},
		"a remote resource": {
			files:   files{top: "resources:\n- a.yaml\n- https://example.invalid/base"},
			wantErr: top + ":3: https://example.invalid/base is no file or folder here",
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
			files: files{top: "resources: a.yaml"}, wantErr: top + ":1: resources must be a list",
		},
		"a repeated key": {files: files{top: "resources: []\nresources: []"}, wantErr: "duplicate key"},
		"nothing listed": {files: files{top: "# resources: [a.yaml]"}, wantErr: "config holds no manifests"},
	} {
		t.Run(name, func(t *testing.T) {
			all := maps.Clone(tree)
			maps.Copy(all, test.files)
			inFolder(t, all)

			got, err := places(t, at(cmp.Or(test.entry, "config")))
			if test.wantErr != "" {
				wantError(t, err, test.wantErr)
				return
			}

			if err != nil {
				t.Fatal(err)
			}
			wantList(t, got, test.want)
		})
	}
}
