package shipped

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
)

// crdSets returns the renderings with CRDs, of the best standing that has any.
func (p *project) crdSets(ctx context.Context) []*rendering {
	for _, s := range standings {
		if sets := p.renderings(ctx, s, holding(crds), IsCRD); len(sets) > 0 {
			return sets
		}
	}
	return nil
}

func (p *project) ownGroups(ctx context.Context) []string {
	var groups []string
	for _, r := range p.crdSets(ctx) {
		for _, crd := range lists.Filter(r.objects, IsCRD) {
			groups = append(groups, crd.Node.Get("spec", "group").Text())
		}
	}
	return lists.Distinct(groups)
}

// addCRDs gives a component the CRDs that its webhooks are for. One that has none gets a whole set.
// A project with no webhook has one component, which gets them all.
func (p *project) addCRDs(ctx context.Context, c *Component) {
	p.preferSources(ctx, c)

	hooks := hooksOf(c.Objects)
	takesAll := hooks == nil && !c.Unread

	for _, r := range p.setsFor(ctx, c, hooks) {
		p.noteOtherSet(c, r)

		switch {
		case takesAll && len(c.parts) == 0: // with the workload, which may convert versions
			c.Folder = p.folderOf(r.name)
			c.take(r, slices.DeleteFunc(slices.Clone(r.objects), hasRegistrationKind))
		case !c.has(IsCRD) || (takesAll && !c.sharesCRDs(r)):
			c.take(r, lists.Filter(r.objects, outlivingWebhook(r.objects)))
		case takesAll:
			c.take(r, lists.Filter(r.objects, IsCRD))
		default:
			c.take(r, lists.Filter(r.objects, isFor(hooks)))
		}
	}
}

// setsFor returns the renderings that may have CRDs which a component lacks, the best first.
func (p *project) setsFor(ctx context.Context, c *Component, hooks []hook) []*rendering {
	hasNoRules := func(h hook) bool { return h.resources == nil }

	var sets []*rendering
	if !c.has(isFor(hooks)) || slices.ContainsFunc(hooks, hasNoRules) {
		sets = p.crdSets(ctx)
	} else if names := c.lackingCRDs(); names != nil {
		sets = p.renderings(ctx, asSource, func(f *file) bool { return f.has(crds) && p.mentions(f, names) }, IsCRD)
	}

	count := func(r *rendering, is func(manifest.Object) bool) int { return len(lists.Filter(r.objects, is)) }
	slices.SortStableFunc(sets, func(a, b *rendering) int {
		return cmp.Or(
			count(b, isFor(hooks))-count(a, isFor(hooks)),
			nearness(b.name, c.Folder)-nearness(a.name, c.Folder),
			first(a.tool == byKustomize, b.tool == byKustomize),
			count(b, IsCRD)-count(a, IsCRD),
		)
	})
	return sets
}

// preferSources takes from a bundle or a fixture only its webhook, if the project has better CRDs:
// those are the ones that people edit.
func (p *project) preferSources(ctx context.Context, c *Component) {
	if c.origin().standing == asSource {
		return
	}

	if sets := p.crdSets(ctx); len(sets) > 0 && sets[0].standing < c.origin().standing {
		outlives := outlivingWebhook(c.Objects)
		c.Objects = slices.DeleteFunc(c.Objects, outlives)
		for i := range c.parts {
			c.parts[i].objects = slices.DeleteFunc(c.parts[i].objects, outlives)
		}
	}
}

// lackingCRDs returns the names of those that a rule is for and that the component does not have.
// For a rule with all of a group's resources, the name is the group's.
func (c *Component) lackingCRDs() []string {
	own := lists.Filter(c.Objects, IsCRD)

	var names []string
	for _, h := range hooksOf(c.Objects) {
		for _, resource := range lists.Filter(h.resources, isCustom) {
			if resource.Resource == "*" {
				names = append(names, resource.Group)
			} else if !slices.ContainsFunc(own, hook{resources: []schema.GroupResource{resource}}.matches) {
				names = append(names, resource.String())
			}
		}
	}
	return lists.Distinct(names)
}

func (c *Component) sharesCRDs(r *rendering) bool {
	return r.has(func(object manifest.Object) bool { return IsCRD(object) && c.has(isNamedAs(object)) })
}

// noteOtherSet speaks up if a rendering has one of the component's CRDs in another form, as a release channel does.
func (p *project) noteOtherSet(c *Component, r *rendering) {
	for _, taken := range c.parts {
		for _, crd := range lists.Filter(taken.objects, IsCRD) {
			at := slices.IndexFunc(r.objects, isNamedAs(crd))
			if at >= 0 && r.objects[at].Node.File != crd.Node.File && essence(r.objects[at]) != essence(crd) {
				p.notes.Guess("the CRDs of %s are the ones to test; those of %s differ", taken.from.name, r.name)
				return
			}
		}
	}
}

// addPolicies is for a project of plain manifests, in which nothing says what is installed together.
func (p *project) addPolicies(c *Component) {
	if c.origin().tool != byKubectl {
		return
	}

	for _, f := range p.files {
		if f.has(policies) && f.standing == asSource && p.isLoose(f) {
			r := p.readPlain(f)
			c.take(r, lists.Filter(r.objects, func(object manifest.Object) bool {
				return !IsCRD(object) && outlivingWebhook(r.objects)(object)
			}))
		}
	}
}
