package manifest_test

import (
	"os"
	"testing"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// places returns where each object of the target is written.
func places(t *testing.T, target spec.Target) ([]string, error) {
	t.Helper()

	objects, err := manifest.Read(t.Context(), target)
	return lists.Map(objects, func(o manifest.Object) string { return o.Position().String() }), err
}

// wantPlaces holds what a target reads to the places, or to the error if one is given.
func wantPlaces(t *testing.T, target spec.Target, want []string, wantErr string) {
	t.Helper()

	got, err := places(t, target)
	if wantErr != "" {
		wantError(t, err, wantErr)
		return
	}

	if err != nil {
		t.Fatal(err)
	}
	wantList(t, got, want)
}

func at(path string) spec.Target { return spec.Target{Manifests: []spec.Manifest{{Path: path}}} }

func running(script string) spec.Target {
	return spec.Target{Manifests: []spec.Manifest{{Command: []string{"sh", "-c", script}}}}
}

func TestRead(t *testing.T) {
	t.Setenv("KUBECONFIG", "the-users-own")
	inFolder(t, map[string]string{
		"ok/a.yaml":               configMap("a") + "---\n" + configMap("b"),
		"ok/deep/c.yml":           "# a comment\n" + configMap("c"),
		"ok/empty.yaml":           "# nothing\n",
		"ok/kustomizeconfig.yaml": "nameReference: []\n",
		"ok/README":               "no manifest",
		"list.json":               `{"kind":"List","items":[` + "\n" + `{"apiVersion":"v1","kind":"Pod"}]}`,
		"values.yaml":             "replicas: 1\n",
		"twice.yaml":              withSpec(binding, "policyName: other"),
	})

	for name, test := range map[string]struct {
		target  spec.Target
		want    []string
		wantErr string
	}{
		"a folder": {target: at("ok"), want: []string{"ok/a.yaml:1", "ok/a.yaml:3", "ok/deep/c.yml:2"}},
		"a glob":   {target: at("ok/*/c.*"), want: []string{"ok/deep/c.yml:2"}},
		"a List":   {target: at("list.json"), want: []string{"list.json:2"}},
		"a command": {
			target: running("cat ok/deep/*"), want: []string{"the output of `sh -c cat ok/deep/*`:2"},
		},
		"a missing file": {target: at("list.jsn"), wantErr: `no such file or folder; did you mean "list.json"?`},
		"an empty file":  {target: at("ok/empty.yaml"), wantErr: "ok/empty.yaml holds no manifests"},
		"no object":      {target: at("values.yaml"), wantErr: "values.yaml:1: this is not a Kubernetes object"},
		"a repeated key": {target: at("twice.yaml"), wantErr: `twice.yaml:6: duplicate key "policyName"`},
		"no output":      {target: running("true"), wantErr: "the output of `sh -c true` holds no manifests"},
		"a command that fails, and gets no cluster": {
			target:  running("echo $KUBECONFIG >&2; exit 3"),
			wantErr: "failed: exit status 3; its output ends:\n    " + os.DevNull,
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantPlaces(t, test.target, test.want, test.wantErr)
		})
	}
}

func TestASnapshotKeepsBytesAndPositions(t *testing.T) {
	inFolder(t, map[string]string{
		"a.yaml":                       "\n" + configMap("a"),
		"folder/b.yaml":                configMap("b"),
		"folder/empty.yaml":            "",
		"folder/in/kustomization.yaml": "resources: [c.yaml]",
		"folder/in/c.yaml":             "\n\n" + configMap("c"),
		"folder/in/unlisted.yaml":      configMap("unlisted"),
	})
	target := spec.Target{Manifests: []spec.Manifest{
		{Path: "a.yaml"}, {Path: "folder"}, {Command: []string{"cat", "a.yaml"}},
		{Path: "given", Data: []byte(configMap("d"))},
	}}
	suite := &spec.Suite{Targets: []spec.Target{target}}

	snapshot := manifest.Snapshot(t.Context(), suite)
	write(t, "a.yaml", "broken: [")
	write(t, "folder/b.yaml", "broken: [")
	write(t, "folder/later.yaml", configMap("later"))

	for _, frozen := range []*spec.Suite{snapshot, manifest.Snapshot(t.Context(), snapshot)} {
		got, err := places(t, frozen.Targets[0])
		if err != nil {
			t.Fatal(err)
		}
		wantList(t, got, []string{
			"a.yaml:2", "folder/b.yaml:1", "folder/in/c.yaml:3", "the output of `cat a.yaml`:2", "given:1",
		})
	}

	if entries := suite.Targets[0].Manifests; len(entries) != 4 || entries[0].Data != nil {
		t.Errorf("the suite itself became %+v", entries)
	}
}

func TestASnapshotRunsASharedCommandOnce(t *testing.T) {
	inFolder(t, map[string]string{"a.yaml": configMap("a")})
	target := running("echo run >> runs; cat a.yaml")

	for _, frozen := range manifest.Snapshot(t.Context(), &spec.Suite{Targets: []spec.Target{target, target}}).Targets {
		wantList(t, names(load(t, frozen).Data), []string{"ConfigMap a"})
	}

	if runs, err := os.ReadFile("runs"); err != nil || string(runs) != "run\n" {
		t.Errorf("got the runs %q, and %v", runs, err)
	}
}

func TestASnapshotKeepsMistakes(t *testing.T) {
	inFolder(t, map[string]string{
		"empty/a.yaml": "", "empty/b.yaml": "",
		"broken/a.yaml": configMap("a"), "broken/b.yaml": "\nkey: [",
		"values/a.yaml": configMap("a"), "values/b.yaml": "{kind: Vat, spec: {}}",
		"patched/a.yaml": configMap("a"), "patched/kustomization.yaml": "patches: [{path: b.yaml}]",
	})

	for name, target := range map[string]spec.Target{
		"a missing file": at("missing.yaml"), "only empty files": at("empty"), "bad YAML": at("broken"),
		"no object": at("values"), "a patch": at("patched"), "a command that fails": running("exit 1"),
	} {
		t.Run(name, func(t *testing.T) {
			_, want := places(t, target)
			if want == nil {
				t.Fatal("the target has no mistake")
			}

			snapshot := manifest.Snapshot(t.Context(), &spec.Suite{Targets: []spec.Target{target}})
			_, err := places(t, snapshot.Targets[0])
			wantError(t, err, want.Error())
		})
	}
}
