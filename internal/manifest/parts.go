package manifest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// This file tells of a folder whose admission configuration is not all of one kustomization.
// In kubebuilder's config only default is installed, and a policy's folder may be left off its list.

// part is what an outermost kustomization installs, or a file that lies beside those.
type part struct {
	name     string
	contents []spec.Manifest
}

func (p part) matters() bool {
	objects, _ := parse(p.contents...) // Read reports their mistakes
	return filepath.Base(p.name) == "default" || slices.ContainsFunc(objects, Object.isAdmission)
}

// partsKind is that of the object which names the parts. As an object it lasts through a [Snapshot].
const partsKind = "Parts"

// joinParts returns the contents of the files and of what was built, and names them if they may not ship together.
func joinParts(path string, files []spec.Manifest, built []part) []spec.Manifest {
	if len(built) == 0 {
		return files
	}

	contents, parts := slices.Clone(files), slices.Clone(built)
	for _, each := range built {
		contents = append(contents, each.contents...)
	}
	for _, file := range files {
		parts = append(parts, part{file.Path, []spec.Manifest{file}})
	}

	if parts = lists.Filter(parts, part.matters); len(parts) > 1 {
		names := lists.Map(parts, func(p part) string { return p.name })
		note := fmt.Appendf(nil, `{"apiVersion":"unhook/v1","kind":%q,"names":%s}`, partsKind, jsonval.Encode(names))
		contents = append(contents, spec.Manifest{Path: path, Data: note})
	}
	return contents
}

func (o Object) namesParts() bool { return o.APIVersion == "unhook/v1" && o.Kind == partsKind }

func (b *Bundle) addParts(note Object) {
	b.Findings = append(b.Findings, spec.Finding{
		Kind: spec.FindingStrayFile, Status: spec.StatusPass, Position: spec.Position{File: note.Position().File},
		Message: fmt.Sprintf("no kustomization joins %s, yet all were taken as installed; "+
			"name in the target only what you install",
			strings.Join(lists.Map(note.Node.Get("names").Items(), source.Node.Text), ", ")),
	})
}
