package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/unhook/unhook/internal/source"
)

// Object is one that a kustomization installs.
type Object struct {
	// File is the one that it came from.
	File string
	// JSON has each field on the line where File has it.
	JSON []byte
}

// Build returns what the kustomization installs, in the order in which it is listed.
func (k *Kustomization) Build() ([]Object, error) {
	if k.err != nil {
		return nil, k.err
	}

	written := sources{}
	if err := written.read(k); err != nil {
		return nil, err
	}
	rendered, err := k.render()
	if err != nil {
		return nil, err
	}

	var objects []Object
	for _, each := range rendered {
		object, err := k.place(each, written)
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// place takes kustomize's note of an object's origin off it, and lays it out as it is written there.
func (k *Kustomization) place(rendered *resource.Resource, written sources) (Object, error) {
	file := k.File
	if origin, _ := rendered.GetOrigin(); origin != nil { // a patch may have changed the note
		file = k.resolve(cmp.Or(origin.Path, origin.ConfiguredIn))
	}

	var err error
	if !slices.Contains(k.settings.BuildMetadata, types.OriginAnnotations) {
		err = rendered.SetOrigin(nil)
	}
	raw, marshalErr := rendered.MarshalJSON()

	original := written.find(file, rendered)
	if err := errors.Join(err, marshalErr); err != nil {
		return Object{}, original.Errorf("kustomize cannot print this %s: %w", rendered.GetKind(), err)
	}

	laidOut, err := layOut(raw, original)
	return Object{File: original.File, JSON: laidOut}, err
}

// render returns what kustomize makes of a kustomization that has no err. Each object has a note of its origin.
func (k *Kustomization) render() ([]*resource.Resource, error) {
	settings := k.settings
	settings.BuildMetadata = append(slices.Clip(settings.BuildMetadata), types.OriginAnnotations)
	edited, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	files := withEdit{FileSystem: filesys.MakeFsOnDisk(), file: realPath(k.File), content: edited}

	var objects []*resource.Resource
	err = withLibrary(func() error {
		rendered, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, realPath(k.Folder()))
		if err == nil {
			objects = rendered.Resources()
		}
		return err
	})
	if err != nil {
		return nil, k.blame(err)
	}
	return objects, nil
}

// blame returns the error of the innermost kustomization that fails by itself, which is far shorter.
func (k *Kustomization) blame(err error) error {
	for _, inner := range k.inner {
		if inner.IsComponent() {
			continue
		}
		if _, err := inner.render(); err != nil {
			return err
		}
	}

	complaint := strings.Join(strings.Fields(err.Error()), " ")
	if here, err := os.Getwd(); err == nil && filepath.Dir(here) != here {
		complaint = strings.ReplaceAll(complaint, realPath(here)+string(filepath.Separator), "")
	}
	return source.Position{File: k.File}.Errorf("kustomize cannot build this: %s", complaint)
}

// withEdit is the disk, with other content for one file.
type withEdit struct {
	filesys.FileSystem
	file    string
	content []byte
}

func (w withEdit) ReadFile(name string) ([]byte, error) {
	if name == w.file {
		return w.content, nil
	}
	return w.FileSystem.ReadFile(name)
}

// library guards kustomize's schema, which is global, and which a kustomization's `openapi` replaces.
var library sync.Mutex

// withLibrary makes one use of kustomize at a time, and turns its panics on odd input into errors.
func withLibrary(use func() error) (err error) {
	library.Lock()
	defer library.Unlock()

	before := openapi.GetSchemaVersion()
	defer func() {
		if openapi.GetSchemaVersion() != before {
			openapi.ResetOpenAPI()
		}
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it crashed: %v", cause)
		}
	}()

	return use()
}

// IsClusterScoped reports whether kustomize knows a built-in kind to have no namespace.
func IsClusterScoped(apiVersion, kind string) bool {
	library.Lock()
	defer library.Unlock()

	return openapi.IsCertainlyClusterScoped(yaml.TypeMeta{APIVersion: apiVersion, Kind: kind})
}
