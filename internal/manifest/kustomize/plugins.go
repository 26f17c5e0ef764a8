package kustomize

import (
	"errors"
	"os"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"
)

// loads has every key by which one of kustomize's built-in plugins is given a file.
type loads struct {
	Path           string                      `json:"path"`
	Paths          []types.PatchStrategicMerge `json:"paths"`
	Replacements   []types.ReplacementField    `json:"replacements"`
	TargetFilePath string                      `json:"targetFilePath"`
	types.KvPairSources
}

func (l loads) files() []string {
	files := append([]string{l.Path, l.TargetFilePath, l.EnvSource}, l.EnvSources...)

	for _, patch := range l.Paths {
		if _, err := objectsIn([]byte(patch)); err != nil { // or else it is written in place
			files = append(files, string(patch))
		}
	}
	for _, replacement := range l.Replacements {
		files = append(files, replacement.Path)
	}
	for _, entry := range l.FileSources {
		files = append(files, entry[strings.Index(entry, "=")+1:]) // FILE, or KEY=FILE
	}

	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// checkPlugins takes an entry of generators, transformers or validators.
func (k *Kustomization) checkPlugins(entry string, parents []string) error {
	plugins, err := k.pluginsOf(entry, parents)

	errs := []error{err}
	for _, plugin := range plugins {
		errs = append(errs, k.checkPlugin(entry, plugin))
	}
	return errors.Join(errs...)
}

// pluginsOf returns the plugins' settings, which are written in place, in a file, or as a kustomization of their own.
func (k *Kustomization) pluginsOf(entry string, parents []string) ([]*resource.Resource, error) {
	if inPlace, err := objectsIn([]byte(entry)); err == nil {
		return inPlace, nil
	}

	file, inner, err := k.followResource(entry, parents)
	if err != nil {
		return nil, err
	}
	if inner != nil {
		return inner.render()
	}

	content, err := os.ReadFile(file)
	if err != nil {
		return nil, k.at(entry).Errorf("%w", err)
	}
	plugins, err := objectsIn(content)
	if err != nil {
		return nil, k.at(entry).Errorf("kustomize cannot read %s: %w", entry, err)
	}
	return plugins, nil
}

func (k *Kustomization) checkPlugin(entry string, plugin *resource.Resource) error {
	switch kind := plugin.GetKind(); {
	case plugin.GetApiVersion() != konfig.BuiltinPluginApiVersion:
		return k.refuse(entry, kind+" is a plugin, and unhook runs no program that it finds in a manifest",
			"--enable-alpha-plugins")
	case kind == "HelmChartInflationGenerator":
		return k.refuse(entry, noHelm, "--enable-helm")
	}

	var named loads
	settings, err := plugin.AsYAML()
	if err == nil {
		err = yaml.Unmarshal(settings, &named)
	}
	if err != nil {
		return k.at(entry).Errorf("the settings of %s cannot be read: %w", plugin.GetKind(), err)
	}

	var errs []error
	for _, file := range named.files() {
		errs = append(errs, k.checkFile(file))
	}
	return errors.Join(errs...)
}

// objectsIn reads text as kustomize does.
func objectsIn(text []byte) (objects []*resource.Resource, err error) {
	err = withLibrary(func() error {
		objects, err = provider.NewDepProvider().GetResourceFactory().SliceFromBytes(text)
		return err
	})
	return objects, err
}
