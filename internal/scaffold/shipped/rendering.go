package shipped

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/wording"
)

// tool is what installs some manifests. The first is best, since a chart is often made from a kustomization.
type tool int

const (
	byKustomize tool = iota
	byHelm
	byKubectl
)

// origin is a kustomization, a chart, or plain manifests.
type origin struct {
	tool tool
	// name is that of a folder, or of a bundle's one file.
	name     string
	standing standing
}

// rendering is what an origin installs.
type rendering struct {
	origin
	objects []manifest.Object
	// guesses are told only if the rendering is used, as are lacks, which name webhooks that it leaves out.
	guesses, lacks []string

	// kustomizations are for byKustomize: its own, and then the webhook's if that had to be added to it.
	kustomizations []*kustomization
	// alternatives are overlays of the same files, which were not built.
	alternatives []string
	// chart is for byHelm.
	chart chart
}

func (r *rendering) has(is func(manifest.Object) bool) bool {
	return slices.ContainsFunc(r.objects, is)
}

// uses reports whether a kustomization went into the rendering.
func (r *rendering) uses(k *kustomization) bool {
	return slices.ContainsFunc(r.kustomizations, func(own *kustomization) bool {
		return own == k || own.Uses(k.Kustomization)
	})
}

// failure is something that could not be rendered.
type failure struct {
	name, reason string
	// files are those whose objects are lost by it.
	files []*file
}

func (f failure) String() string {
	return fmt.Sprintf("%s could not be read: %s", f.name, f.reason)
}

func (p *project) fail(name string, files []*file, err error) {
	if slices.ContainsFunc(p.failures, func(f failure) bool { return f.name == name }) {
		return
	}

	reason := strings.ReplaceAll(err.Error(), p.root+string(filepath.Separator), "")
	reason, _, _ = strings.Cut(reason, "; list `{command") // that advice is for a suite
	reason = wording.Opening(strings.Join(strings.Fields(reason), " "), 240)
	p.failures = append(p.failures, failure{name: name, reason: reason, files: files})
}

// once renders an origin the first time that it is asked for. It returns nil if render reports a failure.
func (p *project) once(o origin, render func(*rendering) bool) *rendering {
	if r, tried := p.rendered[o]; tried {
		return r
	}

	p.rendered[o] = nil
	if r := (&rendering{origin: o}); render(r) {
		r.fillPlaceholders()
		p.rendered[o] = r
	}
	return p.rendered[o]
}

// renderings returns those of one standing that take in a wanted file, and have objects that the test accepts.
func (p *project) renderings(
	ctx context.Context, s standing, wanted func(*file) bool, is func(manifest.Object) bool,
) []*rendering {
	files := lists.Filter(p.files, func(f *file) bool { return f.standing >= s && wanted(f) })
	found, listed := p.overlays(s, files, is)

	files = newest(lists.Filter(files, func(f *file) bool { return f.standing == s && !listed[f] && !f.isPatch }))
	for _, f := range files {
		var r *rendering
		if folder := p.chartOf(f.name); folder != "" {
			r = p.renderChart(ctx, origin{byHelm, folder, s})
		}
		if r == nil && !p.isTemplate(f) {
			r = p.readPlain(f)
		}

		if r != nil && r.has(is) {
			found = append(found, r)
		}
	}
	return lists.Distinct(found)
}

var versionInName = regexp.MustCompile(`\d+\.\d+(\.\d+)?`)

// newest leaves out the files of which there is a later release.
func newest(files []*file) []*file {
	series := func(f *file) string {
		before, _, _ := strings.Cut(versionInName.ReplaceAllString(f.name, "\x00"), "\x00")
		return before
	}
	versionOf := func(f *file) *version.Version {
		parsed, _ := version.ParseGeneric(versionInName.FindString(f.name)) // nil if it has none
		return parsed
	}

	latest := map[string]*version.Version{}
	for _, f := range files {
		if v, best := versionOf(f), latest[series(f)]; v != nil && (best == nil || best.LessThan(v)) {
			latest[series(f)] = v
		}
	}

	return lists.Filter(files, func(f *file) bool {
		v := versionOf(f)
		return f.standing != asBundle || v == nil || !v.LessThan(latest[series(f)])
	})
}

// first sorts what is true before what is false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
