package scaffold

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// kubebuilder keeps its manifests in configFolder, and controller-gen writes the CRDs to generatedCRDs.
const (
	configFolder  = "config"
	generatedCRDs = "config/crd/bases"
)

// walk returns the objects in the project's files, and the folders of its charts.
func (p *project) walk() (objects []manifest.Object, charts []string, err error) {
	files := source.Files{FS: os.DirFS(p.dir)}

	// A folder is walked in order, so Chart.yaml comes before the chart's own folders.
	err = fs.WalkDir(files.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil:
			p.advise("%s could not be read, and was passed over.", name)
		case entry.IsDir():
			if isSkipped(name, charts) {
				return fs.SkipDir
			}
		case entry.Name() == "Chart.yaml":
			charts = append(charts, path.Dir(name))
		case source.IsData(name):
			objects = append(objects, p.objectsIn(files, name)...)
		}
		return nil
	})

	return objects, charts, err
}

// isSkipped reports whether a folder holds nothing that the project ships, or only what helm must render.
func isSkipped(folder string, charts []string) bool {
	name := path.Base(folder)
	if name == "templates" || name == "charts" {
		return slices.Contains(charts, path.Dir(folder))
	}
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"vendor", "node_modules", "testdata", "bin"}, name)
}

// objectsIn is lenient, since most of a project's YAML is not manifests. It
// speaks up only for a broken file that looks as if admission needs it.
func (p *project) objectsIn(files source.Files, name string) []manifest.Object {
	// Reading a pipe could wait for ever.
	if info, err := fs.Stat(files.FS, name); err != nil || !info.Mode().IsRegular() {
		return nil
	}

	content, _ := files.ReadFile(name)
	objects, err := parse(name, content)

	mentions := func(words string) bool { return strings.Contains(string(content), words) }
	if err != nil && (mentions("kind: CustomResourceDefinition") || mentions(admissionGroup+"/")) {
		p.advise("This file was passed over: %v", err)
	}
	return objects
}

// discover finds what the project ships, and its webhook's program.
func (p *project) discover(ctx context.Context, inFiles []manifest.Object, charts []string) error {
	// The config folder comes before a chart, which is often made from it.
	if inConfig := lists.Filter(inFiles, isInFolder(configFolder)); slices.ContainsFunc(inConfig, isCRD) {
		p.found("a kubebuilder project")
		p.addFiles(inConfig)
	} else {
		p.addCharts(ctx, charts, inFiles)
	}

	if !p.has(isCRD) {
		p.addFiles(inFiles)
	}
	if !p.has(isCRD) {
		const advice = "Run init in a kubebuilder project (after `make manifests`), " +
			"a Helm chart, or a folder of manifests"
		lines := slices.Concat([]string{"no CRD was found in " + p.dir}, p.summary.Next, []string{advice})
		return errors.New(strings.Join(lines, "\n"))
	}

	registrations := p.having(isRegistration)
	for _, object := range slices.Concat(p.having(isCRD), registrations, p.having(isPolicy)) {
		p.found("%s, in %s", object, object.Node.File)
	}
	if len(registrations) > 0 {
		p.program = findProgram(p.dir, registrations[0])
	}

	return nil
}

// add keeps the first of the objects that share a name, and returns those that are new.
func (p *project) add(objects []manifest.Object) []manifest.Object {
	seen := map[jsonval.Head]bool{}
	for _, object := range p.objects {
		seen[object.Head] = true
	}

	var added []manifest.Object
	for _, object := range objects {
		if !seen[object.Head] && !isPatch(object) {
			seen[object.Head] = true
			added = append(added, object)
		}
	}

	p.objects = append(p.objects, added...)
	return added
}

// addFiles adds objects that are written in files, which the candidate can then name.
func (p *project) addFiles(objects []manifest.Object) {
	p.add(objects)

	for _, object := range p.having(p.outlivesWebhook) {
		name := object.Node.File
		if path.Dir(name) == generatedCRDs {
			name = generatedCRDs // so that the suite has the CRDs of later kinds too
		}
		p.addCandidate(spec.Manifest{Path: name})
	}
}

func (p *project) addCandidate(entry spec.Manifest) {
	isSame := func(other spec.Manifest) bool {
		return other.Path == entry.Path && slices.Equal(other.Command, entry.Command)
	}
	if !slices.ContainsFunc(p.candidate, isSame) {
		p.candidate = append(p.candidate, entry)
	}
}
