package manifest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
)

// kustomizationNames are those that kustomize looks for in a folder.
var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

const useKustomize = "list `{command: [kustomize, build, FOLDER]}` under manifests instead"

// kustomization is the file that lists a folder's manifests. unhook follows the list
// and changes no object, so it refuses a key that would change what admission sees.
type kustomization struct {
	folder string
	keys   []source.Entry
	// err is why the file cannot be read.
	err error
}

// kustomizationIn returns the kustomization of a folder, or nil if it has none.
func kustomizationIn(folder string) *kustomization {
	paths := lists.Map(kustomizationNames, func(name string) string { return filepath.Join(folder, name) })
	paths = lists.Filter(paths, isFile)
	if len(paths) == 0 {
		return nil
	}

	documents, err := source.Files{}.Read(paths[0])
	switch {
	case len(paths) > 1:
		err = source.Position{File: paths[1]}.Errorf("its folder also has %s; keep one", filepath.Base(paths[0]))
	case len(documents) == 0: // it lists nothing, or cannot be read
	case isOfAnotherTool(documents[0]):
		return nil
	case len(documents) > 1 || !documents[0].IsMap():
		err = documents[0].Errorf("a kustomization must be one map, with a list of resources")
	default:
		keys, err := documents[0].Entries()
		return &kustomization{folder: folder, keys: keys, err: err}
	}
	return &kustomization{folder: folder, err: err}
}

// isOfAnotherTool knows a custom resource that is often saved under the same name, such as Flux's Kustomization.
func isOfAnotherTool(document source.Node) bool {
	group, _, hasGroup := strings.Cut(document.Get("apiVersion").Text(), "/")
	return hasGroup && group != "kustomize.config.k8s.io" && document.Get("spec").Exists()
}

// files returns the files that the kustomization lists, directly or through other
// folders. parents are the folders that led to it.
func (k *kustomization) files(parents []os.FileInfo) ([]string, error) {
	info, err := os.Stat(k.folder)
	if err := errors.Join(k.err, err); err != nil {
		return nil, err
	}
	parents = append(slices.Clip(parents), info)

	var files []string
	var errs []error
	for _, key := range k.keys {
		if key.Key != "resources" && key.Key != "bases" {
			continue
		}
		if !key.Value.IsList() && !key.Value.IsNull() {
			errs = append(errs, key.Value.Errorf("%s must be a list of files and folders", key.Key))
		}

		for _, resource := range key.Value.Items() {
			listed, err := k.filesOf(resource, parents)
			files, errs = append(files, listed...), append(errs, err)
		}
	}

	files = lists.Distinct(files)
	return files, errors.Join(append(errs, k.refuseChanges(files))...)
}

// filesOf returns the files that one listed resource stands for.
func (k *kustomization) filesOf(resource source.Node, parents []os.FileInfo) ([]string, error) {
	path := k.resolve(resource.Text())
	info, err := os.Stat(path)

	switch {
	case resource.Text() == "":
		return nil, resource.Errorf("a resource must be the name of a file or a folder")
	case err != nil:
		return nil, resource.Errorf("%s is no file or folder here; mend its name, or if it is remote, %s",
			resource.Text(), useKustomize)
	case !info.IsDir():
		return []string{path}, nil
	case slices.ContainsFunc(parents, func(parent os.FileInfo) bool { return os.SameFile(parent, info) }):
		return nil, resource.Errorf("this leads back to %s; remove the loop", path)
	}

	inner := kustomizationIn(path)
	if inner == nil {
		return nil, resource.Errorf("%s has no kustomization.yaml; add one, or list its files", path)
	}
	return inner.files(parents)
}

// resolve returns the path of a listed name. As in kustomize, ".." leads out of the
// real folder, and not out of a link to it.
func (k *kustomization) resolve(name string) string {
	folder := k.folder
	if target, err := filepath.EvalSymlinks(folder); err == nil && !filepath.IsLocal(name) {
		folder = target
	}
	return source.Files{}.Resolve(folder, name)
}

// refuseChanges refuses the keys that would change what admission sees of the files.
func (k *kustomization) refuseChanges(files []string) error {
	var errs []error
	for _, key := range k.keys {
		if !isEmpty(key.Value) && changesAdmission(key.Key, files) {
			errs = append(errs, key.Value.Errorf(
				"unhook does not apply `%s`, so the test would not be of what ships; %s", key.Key, useKustomize))
		}
	}
	return errors.Join(errs...)
}

// changesAdmission is true of a key that it does not know.
func changesAdmission(key string, files []string) bool {
	switch key {
	case "apiVersion", "kind", "metadata", "resources", "bases":
		return false

	case "images", "replicas": // these change only workloads
		return false

	case "buildMetadata", "configurations", "crds", "generatorOptions", "openapi", "sortOptions":
		return false // these only tune what other keys do, or how the result is printed

	case "namespace", "labels", "commonLabels", "commonAnnotations":
		// A binding finds its parameters by namespace and label. Nothing finds a policy or a CRD so.
		return hasObject(files, mayBeRead)

	case "namePrefix", "nameSuffix":
		// Names bind policies and parameters. Webhooks keep their order, and kustomize leaves a CRD's name alone.
		named := []string{validatingPolicyKind, validatingBindingKind, mutatingPolicyKind, mutatingBindingKind}
		return hasObject(files, func(o Object) bool { return mayBeRead(o) || slices.Contains(named, o.Kind) })
	}
	return true
}

// mayBeRead is false of admission configuration, and of what only serves a webhook: its workloads, roles and issuers.
func mayBeRead(object Object) bool {
	kind := object.GroupKind()
	if scheme.Scheme.IsGroupRegistered(kind.Group) {
		return slices.Contains([]string{"Namespace", "ConfigMap", "Secret"}, kind.Kind)
	}
	return !object.isAdmission() && kind.Group != certificateKind.Group
}

func hasObject(files []string, matches func(Object) bool) bool {
	// Read reports the mistakes in these files.
	contents, _ := readFiles(files)
	objects, _ := parse(contents...)
	return slices.ContainsFunc(objects, matches)
}

// isEmpty is true of a key such as kubebuilder's `patches:`, whose items are all comments.
func isEmpty(value source.Node) bool {
	members, _ := value.Entries() // a map with a repeated key still has members
	return value.IsNull() || (value.Text() == "" && len(value.Items()) == 0 && len(members) == 0)
}
