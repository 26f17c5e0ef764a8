package manifest

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest/kustomize"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// readPath returns what a file, a folder or a glob stands for, as entries that have Data.
// Wherever the path takes in a kustomization, what kustomize makes of it stands for
// its whole folder, so that what does not ship is never tested.
func readPath(path string) ([]spec.Manifest, error) {
	if k := kustomize.In(path); k != nil {
		return build(k)
	}

	files, kustomizations, err := listPath(path)
	contents, readErr := readFiles(path, files)
	built, buildErr := buildOutermost(path, kustomizations)

	contents = joinParts(path, contents, built)
	if slices.ContainsFunc(contents, isPassedOver) && !slices.ContainsFunc(contents, holdsManifests) {
		contents = nil // a list of what was passed over would hide that nothing is left
	}
	return contents, errors.Join(err, readErr, buildErr)
}

// holdsManifests is also true of a file with a mistake.
func holdsManifests(content spec.Manifest) bool {
	objects, err := parse(content)
	return !isPassedOver(content) && (len(objects) > 0 || err != nil)
}

// listPath returns the kustomizations that a path takes in, and the files that belong to none.
func listPath(path string) (files []string, kustomizations []*kustomize.Kustomization, err error) {
	candidates, err := source.Files{}.Expand(path)
	finder := newKustomizationFinder(path, candidates)

	for _, file := range candidates {
		if k := finder.over(file); k != nil {
			kustomizations = append(kustomizations, k)
		} else if file == path || !isKustomizeSetting(file) {
			files = append(files, file)
		}
	}
	return lists.Distinct(files), lists.Distinct(kustomizations), err
}

// readFiles reads the files that were found at a path.
func readFiles(path string, files []string) ([]spec.Manifest, error) {
	var contents []spec.Manifest
	var errs []error

	for _, file := range files {
		if file != path && IsStray(file) {
			contents = append(contents, passedOver(file))
			continue
		}

		data, err := source.ReadFile(file)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		contents = append(contents, spec.Manifest{Path: file, Data: data})
	}

	return contents, errors.Join(errs...)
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
	// matched has the folders whose kustomization file the path stands for, if they have one.
	matched map[string]bool
	// known is by folder, and has nil for a folder with none.
	known map[string]*kustomize.Kustomization
}

func newKustomizationFinder(path string, candidates []string) kustomizationFinder {
	matched := map[string]bool{}
	for _, file := range candidates {
		if folder := filepath.Dir(file); kustomize.HasName(file) || namesKustomizationIn(path, folder) {
			matched[folder] = true
		}
	}
	return kustomizationFinder{
		path: filepath.Clean(path), matched: matched, known: map[string]*kustomize.Kustomization{},
	}
}

// over returns the outermost kustomization whose folder has the file, or nil. It counts
// if the path names its folder, a folder above it, or the kustomization itself.
func (f kustomizationFinder) over(file string) *kustomize.Kustomization {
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

func (f kustomizationFinder) in(folder string) *kustomize.Kustomization {
	if _, read := f.known[folder]; !read {
		f.known[folder] = kustomize.In(folder)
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
