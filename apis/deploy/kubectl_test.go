package deploy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/types"
)

// The kustomize in kubectl 1.30 refuses a file with several patches, and that
// in 1.31 to 1.33 crashes on one with several deletions. Ours takes both.
func TestEachPatchHasItsOwnFile(t *testing.T) {
	kustomizations, err := filepath.Glob("kustomize/*/*/kustomization.yaml")
	check(t, err)

	patches := 0
	for _, file := range kustomizations {
		for _, patch := range readKustomization(t, file).Patches {
			if patch.Target != nil {
				continue // kustomize has always refused several patches for one target
			}

			content := []byte(patch.Patch)
			if patch.Path != "" {
				content, err = os.ReadFile(filepath.Join(filepath.Dir(file), patch.Path))
				check(t, err)
			}
			objects, err := decode(content)
			check(t, err)

			patches++
			if len(objects) != 1 {
				t.Errorf("%s: %q holds %d patches; give each its own file", file, patch.Path, len(objects))
			}
		}
	}

	if patches == 0 {
		t.Error("no patch was found")
	}
}

// The kustomize in kubectl 1.30 and 1.31 knows neither kind of policy, and ours knows only one.
// Without being told, it renames a policy and not the binding's policyName, and nothing is enforced.
func TestEachPolicyComponentDeclaresItsReference(t *testing.T) {
	for component, binding := range map[string]string{
		"policies": "ValidatingAdmissionPolicyBinding", "mutating-policy": "MutatingAdmissionPolicyBinding",
	} {
		folder := filepath.Join("kustomize", "components", component)

		var declared string
		for _, name := range readKustomization(t, filepath.Join(folder, "kustomization.yaml")).Configurations {
			content, err := os.ReadFile(filepath.Join(folder, name))
			check(t, err)
			declared += string(content)
		}

		if !strings.Contains(declared, "kind: "+binding+", path: spec/policyName") {
			t.Errorf("%s does not declare that a %s names its policy", component, binding)
		}
	}
}

func readKustomization(t *testing.T, file string) types.Kustomization {
	t.Helper()

	content, err := os.ReadFile(file)
	check(t, err)

	var kustomization types.Kustomization
	check(t, kustomization.Unmarshal(content))
	return kustomization
}
