package shipped

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/manifest/kustomize"
)

// kustomization is one of the project's, with the files that it lists, directly or not.
type kustomization struct {
	*kustomize.Kustomization
	origin
	files []*file
}

func (p *project) addKustomization(folder string) {
	opened := kustomize.In(p.path(folder))
	if opened == nil {
		return
	}

	k := &kustomization{Kustomization: opened, origin: origin{byKustomize, folder, standingOfFolder(folder)}}
	listed, settings := lists.Map(opened.Manifests(), p.within), lists.Map(opened.Settings(), p.within)
	for _, f := range p.files {
		if slices.Contains(listed, f.name) {
			k.files = append(k.files, f)
		}
		f.isPatch = f.isPatch || slices.Contains(settings, f.name)
	}

	if len(k.files) == 1 && k.files[0].standing == asBundle {
		k.standing = max(k.standing, asBundle)
	}
	p.kustomizations = append(p.kustomizations, k)
}

func (k *kustomization) lists(wanted contents) bool {
	return slices.ContainsFunc(k.files, holding(wanted))
}

var usualOverlay = regexp.MustCompile(`default|standalone|release|prod|install`)

// compareOverlays puts first the one that is likeliest to be what people install: a whole one, with no extras.
func compareOverlays(a, b *kustomization) int {
	return cmp.Or(
		first(!a.IsComponent(), !b.IsComponent()),
		first(a.lists(workloads), b.lists(workloads)),
		first(a.lists(crds), b.lists(crds)),
		first(path.Base(a.name) == "default", path.Base(b.name) == "default"),
		first(usualOverlay.MatchString(a.name), usualOverlay.MatchString(b.name)),
		first(b.Uses(a.Kustomization), a.Uses(b.Kustomization)),
		len(a.files)-len(b.files),
	)
}

// overlays builds one kustomization for each set of these files that some list: the best that gives objects which
// the test accepts. A project may have hundreds, and each takes up to a second. It also returns the files that are
// spoken for by one that could be built.
func (p *project) overlays(s standing, files []*file, is func(manifest.Object) bool) ([]*rendering, map[*file]bool) {
	wantedOf := func(k *kustomization) []*file {
		return lists.Filter(k.files, func(f *file) bool { return slices.Contains(files, f) })
	}
	isWanted := func(k *kustomization) bool { return k.standing == s && wantedOf(k) != nil }

	waiting := lists.Filter(p.kustomizations, isWanted)
	slices.SortStableFunc(waiting, compareOverlays)

	var found []*rendering
	listed := map[*file]bool{}

	for _, k := range waiting {
		isNew := func(f *file) bool { return !listed[f] }
		if !slices.ContainsFunc(wantedOf(k), isNew) {
			addAlternative(found, k, wantedOf(k)[0])
			continue
		}

		if r := p.build(k); r != nil && r.has(is) {
			found = append(found, r)
			for _, f := range wantedOf(k) {
				listed[f] = true
			}
		}
	}
	return found, listed
}

// addAlternative notes k beside the rendering that has its file, unless k is only a piece of an installation.
func addAlternative(found []*rendering, k *kustomization, shared *file) {
	for _, r := range found {
		isPiece := !k.lists(workloads) || r.uses(k)
		if !isPiece && slices.Contains(filesOf(r.objects), shared.name) {
			r.alternatives = lists.Distinct(append(r.alternatives, k.name))
		}
	}
}

func (p *project) build(k *kustomization) *rendering {
	return p.once(k.origin, func(r *rendering) bool {
		if k.lists(registrations) && !k.lists(workloads) && p.addToDefault(r, k) {
			return true
		}

		var err error
		r.kustomizations = []*kustomization{k}
		r.objects, err = p.objectsOf(k.Kustomization)
		if err != nil {
			p.fail(k.name, k.files, err)
		}
		return err == nil
	})
}

// webhookPatch is where kubebuilder has the port and the certificates that the manager needs to serve a webhook.
const webhookPatch = "manager_webhook_patch.yaml"

// addToDefault is for a webhook that no overlay installs, since it is commented out or is an optional Component.
// It builds the nearest installation as if that listed the webhook, and reports whether it could.
func (p *project) addToDefault(r *rendering, webhook *kustomization) bool {
	bases := lists.Filter(p.kustomizations, func(k *kustomization) bool {
		isNear := nearness(k.name, webhook.name) > 0 || path.Dir(k.name) == path.Dir(webhook.name)
		isBase := !k.IsComponent() && k.lists(workloads) && !k.lists(registrations)
		return isNear && isBase && k.standing == webhook.standing
	})
	slices.SortStableFunc(bases, func(a, b *kustomization) int {
		return cmp.Or(nearness(b.name, webhook.name)-nearness(a.name, webhook.name), compareOverlays(a, b))
	})

	for _, base := range lists.First(bases, 2) {
		for _, patches := range [][]string{{webhookPatch}, nil} {
			objects, err := p.objectsOf(base.With(webhook.Kustomization, patches...))
			if err != nil {
				continue
			}

			r.name, r.objects, r.kustomizations = base.name, objects, []*kustomization{base, webhook}
			added := strings.Join(append([]string{webhook.name}, patches...), " and ")
			r.guesses = append(r.guesses, base.name+" is installed with "+added+", which it does not list")
			return true
		}
	}
	return false
}

func (p *project) objectsOf(k *kustomize.Kustomization) ([]manifest.Object, error) {
	built, err := k.Build()

	var objects []manifest.Object
	for _, each := range built {
		parsed, parseErr := Parse(p.within(each.File), each.JSON)
		objects, err = append(objects, parsed...), cmp.Or(err, parseErr)
	}
	return objects, err
}
