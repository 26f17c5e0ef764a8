package kustomize

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/unhook/unhook/internal/source"
)

const noHelm = "this needs helm, and unhook runs no program that it finds in a manifest"

// follow checks every name that kustomize would load. parents are the folders that led here, and this one.
//
//nolint:staticcheck // Kustomize still follows the deprecated keys.
func (k *Kustomization) follow(parents []string) error {
	s := k.settings
	var errs []error

	for _, name := range slices.Concat(s.Resources, s.Bases, s.Components) {
		file, _, err := k.followResource(name, parents)
		if file != "" {
			k.files = append(k.files, file)
		}
		errs = append(errs, err)
	}

	for _, name := range filesOf(s) {
		errs = append(errs, k.checkFile(name))
	}
	for _, entry := range slices.Concat(s.Generators, s.Transformers, s.Validators) {
		errs = append(errs, k.checkPlugins(entry, parents))
	}

	if len(s.HelmCharts) > 0 {
		errs = append(errs, k.refuse("helmCharts", noHelm, "--enable-helm"))
	}
	if len(s.HelmChartInflationGenerator) > 0 {
		errs = append(errs, k.refuse("helmChartInflationGenerator", noHelm, "--enable-helm"))
	}

	return errors.Join(errs...)
}

// followResource returns the file, or the folder's kustomization, that a listed name stands for.
func (k *Kustomization) followResource(name string, parents []string) (string, *Kustomization, error) {
	path := k.resolve(name)
	if info, err := os.Stat(path); err != nil || !info.IsDir() || isRemote(name) || name == "" {
		return path, nil, k.checkFile(name)
	}

	if slices.ContainsFunc(parents, func(parent string) bool { return isSameFile(parent, path) }) {
		return "", nil, k.at(name).Errorf("this leads back to %s; remove the loop", path)
	}

	inner := open(path, parents)
	if inner == nil {
		return "", nil, k.at(name).Errorf("%s has no kustomization.yaml; add one, or list its files", path)
	}
	k.inner = append(k.inner, inner)
	return "", inner, inner.err
}

// checkFile refuses a name that is not that of a file within the folder.
func (k *Kustomization) checkFile(name string) error {
	path := k.resolve(name)

	switch {
	case name == "":
		return k.at(name).Errorf("an entry is empty; name a file or a folder, or remove it")
	case isRemote(name):
		return k.refuse(name, name+" is remote, and unhook calls no address that it finds in a manifest")
	case !isFile(path):
		_, err := source.ReadFile(path) // for its words, which suggest a neighbour
		return k.at(name).Errorf("%w", err)
	case !isWithin(k.Folder(), path):
		return k.refuse(name, name+" is outside this folder, which kustomize refuses unless it is told otherwise",
			"--load-restrictor=LoadRestrictionsNone")
	}
	return nil
}

// refuse is for what only the kustomize command may do, given these flags. It is placed where text is written.
func (k *Kustomization) refuse(text, reason string, flags ...string) error {
	command := slices.Concat([]string{"kustomize", "build"}, flags, []string{"FOLDER"})
	return k.at(text).Errorf("%s; list `{command: [%s]}` under manifests instead", reason, strings.Join(command, ", "))
}

// isRemote reports whether kustomize would download a name, or clone it.
func isRemote(name string) bool {
	address, err := url.Parse(name)
	if err == nil && (address.Scheme == "http" || address.Scheme == "https" || address.Scheme == "git") {
		return true
	}

	// This is the only way to ask kustomize's own parser of git addresses.
	return new(resource.Origin).Append(name).Repo != ""
}

// isWithin goes by where links lead.
func isWithin(folder, file string) bool {
	relative, err := filepath.Rel(realPath(folder), realPath(file))
	return err == nil && filepath.IsLocal(relative)
}

// realPath returns the absolute path with no links, by which kustomize knows a file that exists.
func realPath(name string) string {
	absolute, _ := filepath.Abs(name) // with no working folder, no file is found
	resolved, _ := filepath.EvalSymlinks(absolute)
	return resolved
}

// filesOf returns the files that a kustomization loads, beside its resources and its plugins.
//
//nolint:staticcheck // Kustomize still loads what the deprecated keys name.
func filesOf(s types.Kustomization) []string {
	named := []loads{{Path: s.OpenAPI["path"], Paths: s.PatchesStrategicMerge, Replacements: s.Replacements}}
	for _, patch := range slices.Concat(s.Patches, s.PatchesJson6902) {
		named = append(named, loads{Path: patch.Path})
	}
	for _, generator := range s.ConfigMapGenerator {
		named = append(named, loads{KvPairSources: generator.KvPairSources})
	}
	for _, generator := range s.SecretGenerator {
		named = append(named, loads{KvPairSources: generator.KvPairSources})
	}

	files := slices.Concat(s.Configurations, s.Crds)
	for _, each := range named {
		files = append(files, each.files()...)
	}
	return files
}
