package scaffold

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/spec"
)

// isCRD and isRegistration pass over kustomize's patches, which have the kind and little else.
func isCRD(object manifest.Object) bool {
	return object.Kind == "CustomResourceDefinition" && object.Node.Get("spec", "names").Exists() && object.Node.Get("spec", "versions").Exists()
}

func isRegistration(object manifest.Object) bool {
	return strings.HasSuffix(object.Kind, "WebhookConfiguration") &&
		slices.ContainsFunc(object.Node.Get("webhooks").Items(), func(hook source.Node) bool { return hook.Get("sideEffects").Exists() })
}

// isPolicy holds for bindings too.
func isPolicy(object manifest.Object) bool {
	return object.GroupKind().Group == "admissionregistration.k8s.io" && strings.Contains(object.Kind, "AdmissionPolicy")
}

func converts(crd manifest.Object) bool {
	return crd.Node.Get("spec", "conversion", "strategy").Text() == "Webhook"
}

// outlivesWebhook reports whether admission needs an object once the webhook is gone.
func (p *project) outlivesWebhook(object manifest.Object) bool {
	return isCRD(object) || isPolicy(object) || slices.ContainsFunc(p.objects, func(policy manifest.Object) bool {
		name := policy.Node.Get("spec", "paramRef", "name").Text()
		return isPolicy(policy) && name != "" && name == object.Name && slices.ContainsFunc(p.objects, func(other manifest.Object) bool {
			return other.Node.Get("spec", "paramKind", "kind").Text() == object.Kind
		})
	})
}

// walk returns the objects in the project's files, and the folders of its charts.
func (p *project) walk() (objects []manifest.Object, charts []string, err error) {
	files := source.Files{FS: os.DirFS(p.dir)}
	err = fs.WalkDir(files.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		inChart := func(chart string) bool {
			return name == path.Join(chart, "templates") || name == path.Join(chart, "charts")
		}
		switch {
		case name == ".":
			return err
		case err != nil:
			p.Next = append(p.Next, fmt.Sprintf("%s could not be read, and was passed over.", name))
		case entry.IsDir():
			if strings.HasPrefix(entry.Name(), ".") || slices.Contains([]string{"vendor", "node_modules", "testdata", "bin"}, entry.Name()) || slices.ContainsFunc(charts, inChart) {
				return fs.SkipDir
			}
		case entry.Name() == "Chart.yaml":
			charts = append(charts, path.Dir(name))
		case source.IsData(name):
			if info, err := fs.Stat(files.FS, name); err == nil && info.Mode().IsRegular() {
				objects = append(objects, p.objectsIn(files, name)...)
			}
		}
		return nil
	})
	return objects, charts, err
}

// objectsIn is lenient, since most of a project's YAML is not manifests. It
// speaks up only for a broken file that looks as if admission needs it.
func (p *project) objectsIn(files source.Files, name string) []manifest.Object {
	content, _ := files.ReadFile(name)
	objects, err := parse(name, content)
	if text := string(content); err != nil && (strings.Contains(text, "kind: CustomResourceDefinition") || strings.Contains(text, "admissionregistration.k8s.io/")) {
		p.Next = append(p.Next, "This file was passed over: "+err.Error())
	}
	return objects
}

func parse(name string, content []byte) (objects []manifest.Object, err error) {
	documents, err := source.Parse(name, content)
	nodes, _ := source.Objects(documents) // the rest are no manifests
	for _, node := range nodes {
		raw, mistake := node.JSON()
		if mistake != nil {
			err = mistake
			continue
		}
		objects = append(objects, manifest.Object{Head: jsonval.HeadOf(raw), Node: node, JSON: raw})
	}
	return objects, err
}

// discover prefers kubebuilder's config folder to a chart, which is often made from it.
func (p *project) discover(ctx context.Context, written []manifest.Object, charts []string) error {
	inConfig := slices.DeleteFunc(slices.Clone(written), func(object manifest.Object) bool { return !strings.HasPrefix(object.Node.File, "config/") })
	switch {
	case slices.ContainsFunc(inConfig, isCRD):
		p.Found = append(p.Found, "a kubebuilder project")
		p.fromFiles(inConfig)
	case len(charts) > 0 && p.fromCharts(ctx, charts, written):
	default:
		p.fromFiles(written)
	}
	if len(p.having(isCRD)) == 0 {
		return fmt.Errorf("%s\nRun init in a kubebuilder project (after `make manifests`), a Helm chart, or a folder of manifests",
			strings.Join(append([]string{"no CRD was found in " + p.dir}, p.Next...), "\n"))
	}
	return nil
}

// add keeps the first of the objects that share a name.
func (p *project) add(objects []manifest.Object) {
	seen := map[jsonval.Head]bool{}
	for _, object := range p.objects {
		seen[object.Head] = true
	}
	for _, object := range objects {
		patch := (object.Kind == "CustomResourceDefinition" && !isCRD(object)) || (strings.HasSuffix(object.Kind, "WebhookConfiguration") && !isRegistration(object))
		if !seen[object.Head] && !patch {
			seen[object.Head], p.objects = true, append(p.objects, object)
		}
	}
}

func (p *project) fromFiles(objects []manifest.Object) {
	p.add(objects)
	for _, object := range p.having(p.outlivesWebhook) {
		name := object.Node.File
		if path.Dir(name) == "config/crd/bases" {
			name = path.Dir(name) // so that the suite follows controller-gen
		}
		p.addCandidate(spec.Manifest{Path: name})
	}
}

func (p *project) addCandidate(entry spec.Manifest) {
	if !slices.ContainsFunc(p.candidate, func(other spec.Manifest) bool {
		return other.Path == entry.Path && slices.Equal(other.Command, entry.Command)
	}) {
		p.candidate = append(p.candidate, entry)
	}
}
