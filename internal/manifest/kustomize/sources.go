package kustomize

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
)

// sources has the objects of each listed file as they are written, by the file's real path.
type sources map[string][]source.Node

// read adds the files that a kustomization leads to. It finds their mistakes before kustomize does, with their lines.
func (s sources) read(k *Kustomization) error {
	var errs []error
	for _, file := range k.files {
		objects, err := readObjects(file)
		s[realPath(file)], errs = objects, append(errs, err)
	}

	for _, inner := range k.inner {
		errs = append(errs, s.read(inner))
	}
	return errors.Join(errs...)
}

func readObjects(file string) ([]source.Node, error) {
	saved, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	documents, err := source.Parse(file, saved)
	if err != nil {
		return nil, err
	}

	// kustomize splits a file's bytes at these marks, and drops in silence all but the first document of each part.
	if len(documents) > 1+bytes.Count(saved, []byte("\n---")) {
		return nil, source.Position{File: file}.Errorf("kustomize would miss some of this file's documents; " +
			"save it as UTF-8 with LF or CRLF line ends, and with a line of --- between them")
	}

	objects, err := source.Objects(documents)
	errs := []error{err}
	for _, object := range objects {
		_, err := object.JSON()
		if err == nil && object.Get("metadata", "name").Text() == "" {
			err = object.Errorf("kustomize needs a name for every object; add metadata.name")
		}
		errs = append(errs, err)
	}
	return objects, errors.Join(errs...)
}

// find returns the object of a file that kustomize made this one from. For one that was generated, it
// returns an absent value in that file.
func (s sources) find(file string, rendered *resource.Resource) source.Node {
	ofItsKind := lists.Filter(s[realPath(file)], func(written source.Node) bool {
		return written.Get("kind").Text() == rendered.GetKind()
	})
	if len(ofItsKind) == 0 {
		return source.Node{File: file}
	}

	// A prefix and a suffix leave the written name within the new one. The longest is the likeliest.
	likeness := func(written source.Node) int {
		name, namespace := written.Get("metadata", "name").Text(), written.Get("metadata", "namespace").Text()
		switch {
		case !strings.Contains(rendered.GetName(), name):
			return 0
		case namespace == rendered.GetNamespace():
			return 2*len(name) + 1
		}
		return 2 * len(name)
	}
	return slices.MaxFunc(ofItsKind, func(a, b source.Node) int { return likeness(a) - likeness(b) })
}
