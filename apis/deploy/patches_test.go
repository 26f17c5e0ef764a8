package deploy_test

import (
	"os"
	"path/filepath"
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
		var kustomization types.Kustomization
		content, err := os.ReadFile(file)
		check(t, err)
		check(t, kustomization.Unmarshal(content))

		for _, patch := range kustomization.Patches {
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
