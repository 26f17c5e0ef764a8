package shipped

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
)

// isTemplate reports whether only helm can read a file.
func (p *project) isTemplate(f *file) bool {
	return p.chartOf(f.name) != "" && isInTemplates(f.name)
}

// isLoose reports whether a file is a manifest that is not a part of any chart or kustomization.
func (p *project) isLoose(f *file) bool {
	listsIt := func(k *kustomization) bool { return slices.Contains(k.files, f) }
	return !f.isPatch && p.chartOf(f.name) == "" && !slices.ContainsFunc(p.kustomizations, listsIt)
}

// readPlain returns the manifests in a file's folder, as they are written. A bundle that has it all stands alone.
func (p *project) readPlain(f *file) *rendering {
	o := origin{byKubectl, path.Dir(f.name), f.standing}
	files := lists.Filter(p.files, func(other *file) bool {
		return path.Dir(other.name) == o.name && other.standing == o.standing && !other.isPatch
	})
	if f.holds.isAllInOne() {
		o.name, files = f.name, []*file{f}
	}

	return p.once(o, func(r *rendering) bool {
		for _, each := range files {
			r.objects = append(r.objects, p.objectsIn(each)...)
		}

		definitions := lists.Filter(r.objects, IsCRD)
		for _, crd := range definitions {
			if all := filesOf(lists.Filter(definitions, isNamedAs(crd))); len(all) > 1 {
				r.guesses = append(r.guesses, fmt.Sprintf("%s is the CRD to test, and not %s", all[0], few(all[1:])))
			}
		}
		return true
	})
}

// withDistinctNames is for a folder in which several files have a registration of one name. They cannot be
// installed together, so it returns a rendering for each of them.
func (r *rendering) withDistinctNames() []*rendering {
	all := lists.Filter(r.objects, IsRegistration)
	rivals := filesOf(lists.Filter(all, func(object manifest.Object) bool {
		return len(filesOf(lists.Filter(all, isNamedAs(object)))) > 1
	}))
	if rivals == nil || r.tool != byKubectl {
		return []*rendering{r}
	}

	return lists.Map(rivals, func(name string) *rendering {
		each := *r
		each.name = name
		each.objects = lists.Filter(r.objects, func(object manifest.Object) bool {
			return object.Node.File == name || !IsRegistration(object) || !slices.Contains(rivals, object.Node.File)
		})
		return &each
	})
}

// objectsIn is lenient, since much of a project's YAML is not manifests. It speaks up only if admission needs the file.
func (p *project) objectsIn(f *file) []manifest.Object {
	objects, err := Parse(f.name, []byte(p.text(f.name)))

	var kept []manifest.Object
	for _, object := range objects {
		isWhole := IsCRD(object) || IsRegistration(object)
		isPatch := !isWhole && (object.Kind == crdKind || hasRegistrationKind(object))

		if fault := faultOf(object); fault != nil {
			err = fault
		} else if !isPatch {
			kept = append(kept, object)
		}
	}

	if err != nil && f.has(crds|registrations|policies) {
		p.fail(f.name, []*file{f}, err)
	}
	return kept
}

// faultOf is for a CRD or a registration that is no patch, and that no server would take.
func faultOf(object manifest.Object) error {
	isWhole := func(webhook source.Node) bool {
		return webhook.Get("rules").Exists() && webhook.Get("clientConfig").Exists()
	}
	registers := hasRegistrationKind(object) && slices.ContainsFunc(object.Node.Get("webhooks").Items(), isWhole)
	defines := object.Kind == crdKind && object.Node.Get("spec", "names").Exists()

	switch {
	case (registers || defines) && strings.HasSuffix(object.APIVersion, "/v1beta1"):
		return fmt.Errorf("its %s is v1beta1, which Kubernetes 1.22 removed", object.Kind)
	case registers && !IsRegistration(object):
		return errors.New("its webhooks lack sideEffects, which a server requires")
	}
	return nil
}

// addNeighbours is for plain registrations whose Service is in another folder, as in config/webhooks and
// config/deployments. It adds what lies beneath the folder that has both, less what admission is configured by.
func (p *project) addNeighbours(c *Component) {
	from := c.origin()
	names := lists.Map(hooksOf(c.Objects), func(h hook) string { return h.service.name })
	isTheService := func(object manifest.Object) bool {
		return object.Kind == "Service" && slices.Contains(names, object.Name)
	}
	if from.tool != byKubectl || (from.has(isTheService) && from.has(isWorkload)) {
		return
	}

	loose := lists.Filter(p.files, func(f *file) bool { return f.standing <= from.standing && p.isLoose(f) })
	slices.SortStableFunc(loose, func(a, b *file) int {
		return nearness(b.name, c.Folder) - nearness(a.name, c.Folder)
	})

	at := slices.IndexFunc(loose, func(f *file) bool {
		return f.has(services) && p.mentions(f, names) && p.readPlain(f).has(isTheService)
	})
	if at < 0 {
		return
	}

	beside := path.Dir(loose[at].name)
	tree := commonFolder(c.Folder, beside)
	if !p.readPlain(loose[at]).has(isWorkload) && tree == beside {
		tree = path.Dir(tree)
	}

	for _, f := range loose {
		isNear := path.Dir(f.name) == beside || (tree != "." && isWithin(f.name, tree))
		if isNear && !f.has(crds|registrations|policies) {
			r := p.readPlain(f)
			c.take(r, lists.Filter(r.objects, func(o manifest.Object) bool { return o.Node.File == f.name }))
		}
	}
}
