package shipped

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// wayTo returns the first manifests of these renderings that give just the needed objects, or nil.
func (p *project) wayTo(
	ctx context.Context, renderings []*rendering, needed []manifest.Object, outlives func(manifest.Object) bool,
) []spec.Manifest {
	for _, r := range renderings {
		var own []manifest.Object
		for _, object := range needed {
			own = append(own, lists.First(lists.Filter(r.objects, isNamedAs(object)), 1)...)
		}
		if len(own) < len(needed) {
			continue
		}

		for _, way := range p.waysTo(r, own) {
			if p.gives(ctx, way, needed, outlives) {
				return way
			}
		}
	}
	return nil
}

// waysTo returns lists of manifests that may give just these objects of a rendering, the plainest first.
func (p *project) waysTo(r *rendering, needed []manifest.Object) [][]spec.Manifest {
	files := filesOf(needed)
	folders := lists.Distinct(lists.Map(files, path.Dir)) // a folder will have the CRDs of later kinds too

	switch r.tool {
	case byKustomize:
		return lists.Map(p.piecesWith(r, files), func(folder string) []spec.Manifest { return paths(folder) })
	case byHelm:
		return r.chart.waysTo(files)
	}

	// A folder of other manifests too may come to have a registration, or a template, so only its files are named.
	isOnlyNeeded := len(lists.Filter(r.objects, outlivingWebhook(r.objects))) == len(r.objects)
	if isOnlyNeeded && !slices.Contains(folders, ".") {
		return [][]spec.Manifest{paths(folders...), paths(files...)}
	}
	return [][]spec.Manifest{paths(files...)}
}

// piecesWith returns those of a rendering's kustomizations that list these files and no registration.
// The innermost is first, such as config/crd.
func (p *project) piecesWith(r *rendering, files []string) []string {
	pieces := lists.Filter(p.kustomizations, func(k *kustomization) bool {
		lacks := func(name string) bool { return !slices.Contains(namesOf(k.files), name) }
		return r.uses(k) && !k.lists(registrations) && !slices.ContainsFunc(files, lacks)
	})
	slices.SortStableFunc(pieces, func(a, b *kustomization) int { return len(a.files) - len(b.files) })

	return lists.Map(pieces, func(k *kustomization) string { return k.name })
}

func (c chart) waysTo(files []string) [][]spec.Manifest {
	var static, shown []string
	for _, name := range files {
		if inChart := strings.TrimPrefix(name, c.folder+"/"); isInTemplates(inChart) {
			shown = append(shown, "--show-only="+inChart)
		} else {
			static = append(static, name)
		}
	}
	byFolder, byFile := paths(lists.Distinct(lists.Map(static, path.Dir))...), paths(static...)

	// The flags that turned the webhook on make way for those that turn it off.
	off, switches := c, c.values.matching(webhookSwitch)
	off.flags = lists.Filter(c.flags, func(flag string) bool { return !slices.Contains(set(switches, true), flag) })
	turnedOff := []spec.Manifest{{Command: off.with(set(switches, false)...).command("--include-crds")}}

	if shown == nil {
		return [][]spec.Manifest{byFolder, byFile, turnedOff}
	}
	templates := spec.Manifest{Command: c.command(shown...)}
	return [][]spec.Manifest{turnedOff, append(byFolder, templates), append(byFile, templates)}
}

func paths(names ...string) []spec.Manifest {
	return lists.Map(names, func(name string) spec.Manifest { return spec.Manifest{Path: name} })
}

// gives reports whether manifests have no registration, and have just the needed of what outlives the webhook.
func (p *project) gives(
	ctx context.Context, way []spec.Manifest, needed []manifest.Object, outlives func(manifest.Object) bool,
) bool {
	target := spec.Target{Dir: p.root, Manifests: slices.Clone(way)}
	for i, each := range way {
		if each.Path != "" {
			target.Manifests[i].Path = p.path(each.Path)
		}
	}

	objects, err := manifest.Read(ctx, target)
	if err != nil || slices.ContainsFunc(objects, hasRegistrationKind) {
		return false
	}

	given := lists.Filter(objects, func(object manifest.Object) bool {
		return outlives(object) || object.Kind == crdKind
	})
	essences := func(objects []manifest.Object) []string {
		return slices.Compact(slices.Sorted(slices.Values(lists.Map(objects, essence))))
	}
	return slices.Equal(essences(given), essences(needed))
}

// essence is what admission sees of an object. Labels differ by the tool, and a chart may make a new CA each time.
func essence(object manifest.Object) string {
	value := jsonval.Object(object.JSON)
	for _, field := range []string{"metadata", "status", "spec.conversion.webhook.clientConfig.caBundle"} {
		if at := jsonval.ParsePath(field); jsonval.Get(value, at) != jsonval.Absent {
			value = jsonval.Remove(value, at)
		}
	}
	return object.String() + string(jsonval.Encode(value))
}
