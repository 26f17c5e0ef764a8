package manifest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
)

// listFiles returns the files that a path stands for: a file, a folder or a glob.
// Wherever the path takes in a kustomization, the files that it lists stand for
// its whole folder, so that a file which does not ship is never tested.
func listFiles(path string) ([]string, error) {
	if k := kustomizationIn(path); k != nil {
		return k.files(nil)
	}

	candidates, err := source.Files{}.Expand(path)
	if err != nil {
		return nil, err
	}

	var files []string
	var errs []error
	finder := newKustomizationFinder(path, candidates)
	followed := map[*kustomization]bool{}

	for _, file := range candidates {
		switch k := finder.over(file); {
		case k == nil && (file == path || !isKustomizeSetting(file)):
			files = append(files, file)
		case k != nil && !followed[k]:
			followed[k] = true
			listed, err := k.files(nil)
			files, errs = append(files, listed...), append(errs, err)
		}
	}

	return lists.Distinct(files), errors.Join(errs...)
}

// isKustomizeSetting knows the files that configure kustomize and hold no objects, such as
// kubebuilder's kustomizeconfig.yaml, or a spare prod-kustomization.yaml.
func isKustomizeSetting(file string) bool {
	name := strings.ToLower(filepath.Base(file))
	return slices.ContainsFunc([]string{"kustomizeconfig.yaml", "kustomization.yaml", "kustomization.yml"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// kustomizationFinder finds the kustomizations that a path takes in, and reads each once.
type kustomizationFinder struct {
	path string
	// matched has the folders of the kustomization files that the path stands for.
	matched map[string]bool
	// known is by folder, and has nil for a folder with none.
	known map[string]*kustomization
}

func newKustomizationFinder(path string, candidates []string) kustomizationFinder {
	matched := map[string]bool{}
	for _, file := range candidates {
		if slices.Contains(kustomizationNames, filepath.Base(file)) {
			matched[filepath.Dir(file)] = true
		}
	}
	return kustomizationFinder{path: filepath.Clean(path), matched: matched, known: map[string]*kustomization{}}
}

// over returns the outermost kustomization whose folder has the file, or nil. It counts
// if the path names its folder, a folder above it, or the kustomization itself.
func (f kustomizationFinder) over(file string) *kustomization {
	named := false
	for _, folder := range foldersAbove(file) {
		matches, _ := filepath.Match(f.path, folder)                    // a path need not be a valid pattern
		named = named || folder == f.path || (matches && folder != ".") // the glob * would match "."

		if named || f.matched[folder] {
			if k := f.in(folder); k != nil {
				return k
			}
		}
	}
	return nil
}

func (f kustomizationFinder) in(folder string) *kustomization {
	if _, read := f.known[folder]; !read {
		f.known[folder] = kustomizationIn(folder)
	}
	return f.known[folder]
}

// foldersAbove returns the folders in a file's name, the outermost first: ., a and a/b for a/b/c.yaml.
func foldersAbove(file string) []string {
	folder := filepath.Dir(file)
	if folder == filepath.Dir(folder) || filepath.Base(folder) == ".." {
		return []string{folder}
	}
	return append(foldersAbove(folder), folder)
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}
