package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
)

// Kustomization is the file that says what a folder installs.
type Kustomization struct {
	File string
	// document is the file as it is written, and settings is what kustomize reads in it.
	document source.Node
	settings types.Kustomization

	// files are the manifests that it lists, and inner the kustomizations of the folders that it lists.
	files []string
	inner []*Kustomization
	// err is why it must not be given to kustomize.
	err error
}

// HasName reports whether kustomize would take a file for its folder's kustomization.
func HasName(file string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(file))
}

// In returns the kustomization of a folder, or nil if it has none. Build reports its mistakes.
func In(folder string) *Kustomization { return open(folder, nil) }

// IsComponent reports whether it is meant to be a part of another.
func (k *Kustomization) IsComponent() bool { return k.settings.Kind == types.ComponentKind }

// Uses reports whether it lists the other, directly or not.
func (k *Kustomization) Uses(other *Kustomization) bool {
	return slices.ContainsFunc(k.inner, func(inner *Kustomization) bool {
		return isSameFile(inner.File, other.File) || inner.Uses(other)
	})
}

// Folder returns the folder that it is in.
func (k *Kustomization) Folder() string { return filepath.Dir(k.File) }

// Manifests returns the files of objects that it lists, directly or not.
func (k *Kustomization) Manifests() []string {
	files := slices.Clone(k.files)
	for _, inner := range k.inner {
		files = append(files, inner.Manifests()...)
	}
	return lists.Distinct(files)
}

// Settings returns the other files that it names itself, such as patches.
func (k *Kustomization) Settings() []string { return lists.Map(filesOf(k.settings), k.resolve) }

// With returns what it would be if it listed the other too, and these patches of its Deployments,
// which are files in its folder. No file is changed.
func (k *Kustomization) With(other *Kustomization, patches ...string) *Kustomization {
	name, err := filepath.Rel(realPath(k.Folder()), realPath(other.Folder()))
	joined := &Kustomization{File: k.File, document: k.document, settings: k.settings}

	list := &joined.settings.Resources
	if other.IsComponent() {
		list = &joined.settings.Components
	}
	*list = append(slices.Clip(*list), name)

	for _, patch := range patches {
		target := &types.Selector{ResId: resid.NewResIdKindOnly("Deployment", "")}
		joined.settings.Patches = append(slices.Clip(joined.settings.Patches), types.Patch{Path: patch, Target: target})
	}

	joined.err = cmp.Or(k.err, err, joined.follow([]string{k.Folder()}))
	return joined
}

// open is [In], for a folder that the folders in parents led to.
func open(folder string, parents []string) *Kustomization {
	inFolder := func(name string) string { return filepath.Join(folder, name) }
	files := lists.Filter(lists.Map(konfig.RecognizedKustomizationFileNames(), inFolder), isFile)
	if len(files) == 0 {
		return nil
	}

	k := &Kustomization{File: files[0]}
	if len(files) > 1 {
		k.err = source.Position{File: files[1]}.Errorf("its folder also has %s; keep one", filepath.Base(k.File))
		return k
	}

	k.err = k.read()
	if isOfAnotherTool(k.document) {
		return nil
	}
	if k.err == nil {
		k.err = k.follow(append(slices.Clip(parents), folder))
	}
	return k
}

// isOfAnotherTool knows a custom resource that is often saved under the same name, such as Flux's Kustomization.
func isOfAnotherTool(document source.Node) bool {
	group, _, hasGroup := strings.Cut(document.Get("apiVersion").Text(), "/")
	return hasGroup && group != "kustomize.config.k8s.io" && document.Get("spec").Exists()
}

func (k *Kustomization) read() error {
	k.document = source.Node{File: k.File}

	text, err := source.ReadFile(k.File)
	if err != nil {
		return err
	}
	documents, err := source.Parse(k.File, text)
	if err != nil || len(documents) == 0 {
		return err
	}

	k.document = documents[0]
	if len(documents) > 1 || !k.document.IsMap() {
		return k.document.Errorf("a kustomization must be one map, with a list of resources")
	}

	// kustomize takes the last of a repeated key, and so loses a list of resources in silence.
	entries, err := k.document.Entries()
	if err != nil {
		return err
	}
	if err := k.settings.Unmarshal(text); err != nil {
		return k.explain(entries, err)
	}
	return nil
}

// explain places kustomize's complaint of the whole file at the keys that cause it.
func (k *Kustomization) explain(entries []source.Entry, complaint error) error {
	var errs []error
	for _, entry := range entries {
		value, _ := entry.Value.JSON() // what has no JSON form fails below
		err := new(types.Kustomization).Unmarshal(fmt.Appendf(nil, "{%q: %s}", entry.Key, value))
		at := source.Position{File: k.File, Line: entry.Line}

		switch {
		case err == nil:
		case slices.Contains(knownKeys(), entry.Key):
			errs = append(errs, at.Errorf("kustomize cannot read %s: %w", entry.Key, err))
		default:
			errs = append(errs, at.Errorf("unknown key %q; %s", entry.Key, wording.Suggest(entry.Key, knownKeys())))
		}
	}

	return cmp.Or(errors.Join(errs...), k.document.Errorf("%w", complaint))
}

func knownKeys() []string {
	var keys []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[types.Kustomization]()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// at returns where a key or a value is first written, or else the whole file.
func (k *Kustomization) at(text string) source.Position {
	return source.Position{File: k.File, Line: lineOf(k.document.YAML, text)}
}

func lineOf(node *yaml.Node, text string) int {
	if node == nil {
		return 0
	}
	if node.Kind == yaml.ScalarNode && node.Value == text {
		return node.Line
	}

	for _, child := range node.Content {
		if line := lineOf(child, text); line > 0 {
			return line
		}
	}
	return 0
}

// resolve returns the path of a listed name. As in kustomize, ".." leads out of the
// real folder, and not out of a link to it.
func (k *Kustomization) resolve(name string) string {
	folder := k.Folder()
	if target, err := filepath.EvalSymlinks(folder); err == nil && !filepath.IsLocal(name) {
		folder = target
	}
	return source.Files{}.Resolve(folder, name)
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
