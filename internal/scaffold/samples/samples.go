// Package samples finds the objects with which a project shows its API: in manifests, and in the code blocks of
// its pages. It says which of them is the best base for cases. Whether a CRD accepts them is for the caller to ask.
package samples

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/shipped"
	"github.com/unhook/unhook/internal/source"
)

// Sample is an object as a user would create it, with no status and none of a server's metadata.
type Sample struct {
	jsonval.Head
	JSON   json.RawMessage
	At     source.Position
	Origin Origin
	// Flaw says why it is no sample after all, as a clause. It is empty for most.
	Flaw string
}

// ByKind holds samples in the order of their origins, and then of their places.
type ByKind map[schema.GroupKind][]Sample

// Find returns the samples of some kinds in a project. It passes over what cannot be read.
func Find(project fs.FS, kinds []schema.GroupKind) ByKind {
	found := ByKind{}
	files := source.Files{FS: project}

	_ = fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && isForeign(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && (source.IsData(name) || isPage(name)):
			content, _ := files.ReadFile(name)
			found.addFile(name, content, kinds)
		}
		return nil
	})

	for _, samples := range found {
		slices.SortStableFunc(samples, func(a, b Sample) int { return cmp.Compare(a.Origin, b.Origin) })
	}
	return found
}

// isForeign reports whether a folder is another project's, or a tool's.
func isForeign(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"vendor", "node_modules", "third_party"}, name)
}

func (found ByKind) addFile(name string, content []byte, kinds []schema.GroupKind) {
	if !isPage(name) {
		found.addText(name, block{line: 1, text: content}, kinds)
		return
	}

	for _, code := range codeBlocks(string(content), path.Ext(name)) {
		found.addText(name, code, kinds)
	}
}

// kindLine matches the kind of an object in YAML or JSON, and that of a reference too.
var kindLine = regexp.MustCompile(`kind"?: *["']?(\w+)`)

func (found ByKind) addText(file string, code block, kinds []schema.GroupKind) {
	// Most of a project's YAML has no sample, and some of it is large.
	mentioned := lists.Filter(kinds, func(kind schema.GroupKind) bool {
		return bytes.Contains(code.text, []byte(kind.Group+"/")) && bytes.Contains(code.text, []byte(kind.Kind))
	})
	if mentioned == nil {
		return
	}

	// The line breaks put each object on the line that it has in its file.
	objects, err := shipped.Parse(file, append(bytes.Repeat([]byte("\n"), code.line-1), code.text...))
	for _, object := range objects {
		if kind := object.GroupKind(); slices.Contains(mentioned, kind) {
			found[kind] = append(found[kind], newSample(object, originOf(file, code.text)))
		}
	}

	if first := kindLine.FindSubmatch(code.text); err != nil && objects == nil && first != nil {
		for _, kind := range mentioned {
			if kind.Kind == string(first[1]) {
				found[kind] = append(found[kind], Sample{
					At: source.Position{File: file, Line: code.line}, Origin: originOf(file, code.text),
					Flaw: "it is a template, or no valid YAML",
				})
			}
		}
	}
}

func newSample(object manifest.Object, origin Origin) Sample {
	fields := jsonval.Object(object.JSON)
	delete(fields, "status")

	if metadata, ok := fields["metadata"].(jsonval.Map); ok {
		for _, key := range slices.Concat(jsonval.GeneratedMetadata, deletionMetadata) {
			delete(metadata, key)
		}

		// An update needs a name.
		if object.Name == "" && object.GenerateName != "" {
			delete(metadata, "generateName")
			metadata["name"] = object.GenerateName + "example"
		}
	}

	raw := jsonval.Encode(fields)
	return Sample{
		Head: jsonval.HeadOf(raw), JSON: raw, At: object.Node.Position(), Origin: origin,
		Flaw: flawOf(object.Node.File, fields),
	}
}

var deletionMetadata = []string{"deletionTimestamp", "deletionGracePeriodSeconds"}

// In returns the sample with another apiVersion, and nothing converted.
func (s Sample) In(apiVersion string) Sample {
	s.APIVersion = apiVersion
	s.JSON = jsonval.Encode(jsonval.Set(jsonval.Object(s.JSON), jsonval.Keys("apiVersion"), apiVersion))

	return s
}
