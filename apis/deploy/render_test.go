package deploy_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// namespace is not the default of any manifest, so a name that fails to follow it shows.
const namespace = "infra"

// manifests is what helm or kustomize printed.
type manifests []*unstructured.Unstructured

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// prepare installs the tools, which say so on first use, and shows the test cache
// the files that only child processes read.
var prepare = sync.OnceValue(func() error {
	for _, tool := range []string{"helm", "kustomize"} {
		if output, err := exec.Command("../../hack/tool", tool, "version").CombinedOutput(); err != nil {
			return fmt.Errorf("installing %s: %w: %s", tool, err, output)
		}
	}
	return filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = os.Stat(path)
		}
		return err
	})
})

// printed remembers what each command line printed, since several tests ask for the same.
var printed sync.Map

// render runs a pinned tool. A warning is an error.
func render(args ...string) (manifests, error) {
	if err := prepare(); err != nil {
		return nil, err
	}

	key := strings.Join(args, " ")
	if output, ok := printed.Load(key); ok {
		return decode(output.([]byte))
	}

	var complaints bytes.Buffer
	command := exec.Command("../../hack/tool", args...)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil || complaints.Len() > 0 {
		return nil, errors.Join(err, fmt.Errorf("%s says: %s", args[0], &complaints))
	}

	printed.Store(key, output)

	return decode(output)
}

func decode(stream []byte) (manifests, error) {
	var objects manifests
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(stream))
	for {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(object)
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return nil, err
		}

		if object.GetKind() != "" {
			objects = append(objects, object)
		}
	}
}

func tryHelm(kubernetes, values string) (manifests, error) {
	return render("helm", "template", "acme", "chart",
		"--namespace", namespace, "--kube-version", kubernetes, "--set", values)
}

func helm(t *testing.T, kubernetes, values string) manifests {
	t.Helper()
	objects, err := tryHelm(kubernetes, values)
	check(t, err)
	return objects
}

// kustomize builds an overlay, as a user would write it, that renames everything.
func kustomize(t *testing.T, components ...string) manifests {
	t.Helper()

	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	root, err := filepath.Abs("kustomize")
	check(t, err)
	root, err = filepath.Rel(dir, root)
	check(t, err)

	paths := []string{}
	for _, component := range components {
		paths = append(paths, filepath.Join(root, "components", component))
	}

	overlay := map[string]any{
		"namespace": namespace, "namePrefix": "acme-",
		"resources": []string{filepath.Join(root, "base")}, "components": paths,
	}
	if slices.Contains(components, "cert-manager") {
		overlay["transformers"] = []string{filepath.Join(root, "transformers", "cert-manager")}
	}

	text, err := json.Marshal(overlay)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), text, 0o600))

	objects, err := render("kustomize", "build", dir)
	check(t, err)
	return objects
}

func (m manifests) ofKind(kinds ...string) manifests {
	var found manifests
	for _, object := range m {
		if slices.Contains(kinds, object.GetKind()) {
			found = append(found, object)
		}
	}
	return found
}

func (m manifests) registrations() manifests {
	return m.ofKind("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
}

// named returns the object that a reference means, and fails if there is none.
func (m manifests) named(t *testing.T, kind, name string) *unstructured.Unstructured {
	t.Helper()

	for _, object := range m.ofKind(kind) {
		if object.GetName() == name {
			return object
		}
	}

	t.Fatalf("something refers to %s %q, which is not among the manifests", kind, name)
	return nil
}

func (m manifests) pod(t *testing.T) corev1.PodTemplateSpec {
	t.Helper()
	deployments := m.ofKind("Deployment")
	if len(deployments) != 1 {
		t.Fatalf("got %d Deployments, want 1", len(deployments))
	}
	return typed[appsv1.Deployment](t, deployments[0]).Spec.Template
}

// args returns the webhook's arguments, with variables filled in as the kubelet would.
func (m manifests) args(t *testing.T) []string {
	t.Helper()

	pod := m.pod(t).Spec
	fields := map[string]string{"metadata.namespace": namespace, "spec.serviceAccountName": pod.ServiceAccountName}
	args := pod.Containers[0].Args
	for _, variable := range pod.Containers[0].Env {
		value := fields[variable.ValueFrom.FieldRef.FieldPath]
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "$("+variable.Name+")", value)
		}
	}

	return args
}

func typed[T any](t *testing.T, object *unstructured.Unstructured) *T {
	t.Helper()
	result := new(T)
	check(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, result))
	return result
}

// hooks reads either kind of registration, since they share the fields that matter here.
func hooks(t *testing.T, registration *unstructured.Unstructured) []admissionv1.ValidatingWebhook {
	t.Helper()
	return typed[admissionv1.ValidatingWebhookConfiguration](t, registration).Webhooks
}

func text(object *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...)
	return fmt.Sprint(value)
}
