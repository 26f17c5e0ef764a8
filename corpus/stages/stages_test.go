// Package stages_test runs the corpus on the manifests that users install.
package stages_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/go-logr/logr"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/unhook/unhook/apis/webhook"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/spectest"
)

func TestTheCorpusHoldsOnEachStageOfTheChart(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command does
	log.SetLogger(logr.Discard())

	// The program's handler stands in for four copies of it. apis/deploy runs the program itself.
	suite := load(t, "helm.yaml")
	for i, target := range suite.Targets {
		if target.Webhook != nil {
			suite.Targets[i].Webhook = &spec.Webhook{Handler: webhook.Handler()}
		}
	}

	spectest.Run(t, suite, inprocess.Engine{})
}

// The same suite on the same objects gives the same answers, so the corpus need not run again.
func TestKustomizeInstallsWhatTheChartDoes(t *testing.T) {
	helm, kustomize := load(t, "helm.yaml"), load(t, "kustomize.yaml")

	apartFromTheirSource := cmp.Options{
		cmpopts.IgnoreTypes(spec.Position{}),
		cmp.Comparer(func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }), // far quicker than cmp's own
		cmpopts.IgnoreFields(spec.Suite{}, "File"),
		cmpopts.IgnoreFields(spec.Target{}, "Manifests"),
	}
	if diff := cmp.Diff(helm, kustomize, apartFromTheirSource); diff != "" {
		t.Fatalf("the suites differ; -helm.yaml +kustomize.yaml:\n%s", diff)
	}

	for i, target := range helm.Targets {
		t.Run(target.Name, func(t *testing.T) {
			want, got := admissionObjects(t, target), admissionObjects(t, kustomize.Targets[i])
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-helm +kustomize:\n%s", diff)
			}
		})
	}
}

func load(t *testing.T, path string) *spec.Suite {
	t.Helper()

	// Only child processes read these files, so the test cache would miss a change to them.
	err := filepath.WalkDir("../../apis/deploy", func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = os.Stat(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	suite, err := spec.Load(path)
	if err != nil {
		t.Fatal(err)
	}

	return suite
}

// admissionObjects returns a target's CRDs, registrations, policies and bindings, by kind and name.
func admissionObjects(t *testing.T, target spec.Target) map[string]map[string]any {
	t.Helper()

	objects, err := manifest.Read(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}

	found := map[string]map[string]any{}
	for _, each := range objects {
		object := unstructured.Unstructured{Object: jsonval.Object(each.JSON)}
		switch object.GroupVersionKind().Group {
		case "apiextensions.k8s.io", "admissionregistration.k8s.io":
			// This annotation tells Helm to keep a CRD when the chart is uninstalled.
			unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "helm.sh/resource-policy")
			found[object.GetKind()+" "+object.GetName()] = object.Object
		}
	}
	if len(found) == 0 {
		t.Fatal("the manifests have nothing that takes part in admission")
	}

	return found
}
