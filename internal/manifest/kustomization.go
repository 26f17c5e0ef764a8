package manifest

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest/kustomize"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// build returns an entry for each object that a kustomization installs.
func build(k *kustomize.Kustomization) ([]spec.Manifest, error) {
	objects, err := k.Build()
	return lists.Map(objects, func(o kustomize.Object) spec.Manifest {
		return spec.Manifest{Path: o.File, Data: o.JSON}
	}), err
}

// buildOutermost builds those of a path's kustomizations that no other one lists: in kubebuilder's
// config, default and not crd. A component that none lists installs nothing, unless the path names it.
func buildOutermost(path string, found []*kustomize.Kustomization) ([]part, error) {
	var parts []part
	var errs []error
	overlays := overlays{}

	for _, k := range found {
		isListedBy := func(other *kustomize.Kustomization) bool { return other.Uses(k) && !k.Uses(other) }

		switch {
		case slices.ContainsFunc(found, isListedBy):
		case k.IsComponent() && !namesKustomizationIn(path, k.Folder()):
			parts = append(parts, part{k.File, []spec.Manifest{passedOver(k.File)}})
		default:
			built, err := build(k)
			parts, errs = append(parts, part{k.Folder(), built}), append(errs, err, overlays.add(k, built))
		}
	}

	return parts, errors.Join(errs...)
}

// namesKustomizationIn reports whether a path or a glob matches a folder's kustomization, by any name that it may have.
func namesKustomizationIn(path, folder string) bool {
	return slices.ContainsFunc(konfig.RecognizedKustomizationFileNames(), func(name string) bool {
		file := filepath.Join(folder, name)
		matches, _ := filepath.Match(filepath.Clean(path), file) // a path need not be a valid pattern
		return matches || filepath.Clean(path) == file
	})
}

// overlays has what each kustomization made of the admission configuration that is written at a place.
type overlays map[spec.Position]overlay

type overlay struct {
	by   *kustomize.Kustomization
	json []byte
}

// add refuses two kustomizations that make different things of one policy or the like. They
// are alternatives, such as staging and production, and together would enforce more than either.
func (o overlays) add(k *kustomize.Kustomization, built []spec.Manifest) error {
	objects, _ := parse(built...) // Read reports their mistakes

	for _, object := range lists.Filter(objects, Object.isAdmission) {
		made := overlay{by: k, json: jsonval.Canonical(object.JSON)}

		earlier, seen := o[object.Position()]
		if seen && earlier.by != k && !bytes.Equal(earlier.json, made.json) {
			return source.Position{File: k.File}.Errorf(
				"this and %s make different things of the %s at %s; list only the folder that you install",
				earlier.by.File, object.Kind, object.Position())
		}
		o[object.Position()] = made
	}
	return nil
}
