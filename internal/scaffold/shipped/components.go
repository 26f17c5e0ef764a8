package shipped

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
)

// components returns those of the best standing that has any, or else one that is empty.
func (p *project) components(ctx context.Context) []*Component {
	wanted := holding(registrations)

	for _, s := range standings {
		var variants []*Component
		for _, r := range p.renderings(ctx, s, wanted, IsRegistration) {
			for _, each := range r.withDistinctNames() {
				variants = append(variants, p.split(each)...)
			}
		}

		chosen := p.choose(variants)
		chosen = append(chosen, p.unread(chosen, func(f *file) bool { return f.standing == s && wanted(f) })...)
		if len(chosen) > 0 {
			return chosen
		}

		// Beyond its sources a project keeps other people's webhooks too. Its own name its API groups.
		if s == asSource {
			groups := p.ownGroups(ctx)
			wanted = func(f *file) bool { return f.has(registrations) && p.mentions(f, groups) }
		}
	}
	return []*Component{{Folder: "."}}
}

// choose returns the best of each set of variants, and names the others.
func (p *project) choose(variants []*Component) []*Component {
	// What lies beside a kustomization, and is not on its list, is not installed.
	isInstalled := func(c *Component) bool {
		isThere := func(k *kustomization) bool { return k.name == c.Folder }
		return c.origin().tool != byKubectl || !slices.ContainsFunc(p.kustomizations, isThere)
	}

	slices.SortStableFunc(variants, func(a, b *Component) int {
		return cmp.Or(
			first(isInstalled(a), isInstalled(b)),
			first(a.has(isWorkload), b.has(isWorkload)),
			len(hooksOf(b.Objects))-len(hooksOf(a.Objects)),
			cmp.Compare(a.origin().tool, b.origin().tool),
			first(a.has(IsCRD), b.has(IsCRD)),
		)
	})

	var chosen []*Component
	passedOver := map[*Component][]string{}

	for _, variant := range variants {
		from := variant.origin()
		at := slices.IndexFunc(chosen, variant.isVariantOf)
		if at < 0 {
			chosen, passedOver[variant] = append(chosen, variant), slices.Clone(from.alternatives)
			continue
		}

		best := chosen[at]
		if extra := missingFrom(hooksOf(best.Objects), hooksOf(variant.Objects)); extra != nil {
			names := lists.Map(extra, func(h hook) string { return h.name })
			p.notes.LeaveOut("%s: a variant of %s, with webhooks that are not tested: %s",
				from.name, best.Folder, few(names))
		} else {
			passedOver[best] = append(passedOver[best], from.name)
		}
	}

	for _, c := range chosen {
		if names := passedOver[c]; len(names) > 0 {
			p.notes.LeaveOut("%s: the same webhooks as in %s", few(lists.Distinct(names)), c.Folder)
		}
	}
	return chosen
}

// isVariantOf holds if the one with fewer webhooks shares most of them. Two programs of one rendering are no variants.
func (c *Component) isVariantOf(other *Component) bool {
	own, others := hooksOf(c.Objects), hooksOf(other.Objects)
	shared := len(own) - len(missingFrom(others, own))

	return c.origin() != other.origin() && 2*shared > min(len(own), len(others))
}

// unread returns a component for each failure that hides registrations, unless they seem to be those of another.
// It marks a component whose own file was read only in part.
func (p *project) unread(chosen []*Component, wanted func(*file) bool) []*Component {
	var known, covered []string
	for _, c := range chosen {
		files := filesOf(lists.Filter(c.Objects, IsRegistration))
		c.Unread = slices.ContainsFunc(p.failures, func(f failure) bool { return slices.Contains(files, f.name) })

		covered = append(covered, files...)
		for _, h := range hooksOf(c.Objects) {
			known = append(known, h.name)
			for _, resource := range lists.Filter(h.resources, isCustom) {
				known = append(known, strings.Trim(resource.Resource, "*"))
			}
		}
	}

	isLost := func(f *file) bool { return wanted(f) && !slices.Contains(covered, f.name) }

	var unread []*Component
	for _, failure := range p.failures {
		lost := lists.Filter(failure.files, isLost)
		hidden := lists.Filter(lost, func(f *file) bool { return !p.mentions(f, known) })

		switch {
		case hidden != nil:
			unread = append(unread, &Component{Folder: p.folderOf(failure.name), Unread: true})
			covered = append(covered, namesOf(hidden)...)
		case lost != nil:
			p.notes.Guess("%s has only webhooks that were found elsewhere; a pass says nothing of any other",
				failure.name)
		}
	}
	return unread
}
