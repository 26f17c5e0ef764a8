package shipped

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/wording"
)

// tellFound has a line for each rendering that a component is made from.
func (p *project) tellFound(c *Component, isOneOfMany bool) {
	if c.Unread {
		p.notes.Advise("Registrations in %s could not be read. Mend that, and run init again.", c.Folder)
	}

	for _, taken := range c.parts {
		r := taken.from

		var things []string
		add := func(n int, noun string, is func(manifest.Object) bool) {
			if n > 0 {
				folders := lists.Distinct(lists.Map(filesOf(lists.Filter(taken.objects, is)), path.Dir))
				things = append(things, wording.Count(n, noun)+" in "+few(folders))
			}
		}
		add(len(hooksOf(taken.objects)), "webhook", IsRegistration)
		add(len(lists.Filter(taken.objects, IsCRD)), "CRD", IsCRD)
		add(len(lists.Filter(taken.objects, IsPolicy)), "policy object", IsPolicy)
		if things == nil {
			continue
		}

		how := map[tool]string{byKustomize: ", which " + r.name + " renders", byHelm: ", by helm"}[r.tool]
		if isOneOfMany {
			how += " (" + c.Name + ")"
		}
		p.notes.Find("%s%s", strings.Join(things, " and "), how)

		if r.standing != asSource {
			p.notes.Guess("%s is what ships: it is among the %s, but nothing better was found", r.name, r.standing)
		}
		for _, guess := range r.guesses {
			p.notes.Guess("%s", guess)
		}
		for _, lack := range r.lacks {
			p.notes.LeaveOut("%s", lack)
		}
	}
}

// tellLeftOut accounts for the CRDs, registrations and policies that no component has.
func (p *project) tellLeftOut(components []*Component) {
	var used, crdNames []string
	for _, c := range components {
		used = append(used, filesOf(c.Objects)...)
		for _, crd := range lists.Filter(c.Objects, IsCRD) {
			crdNames = append(crdNames, crd.Name)
		}
	}

	p.tellFailures()
	for _, failure := range p.failures {
		used = append(used, namesOf(failure.files)...)
	}

	unused := lists.Filter(p.files, func(f *file) bool { return !f.isPatch && !slices.Contains(used, f.name) })
	tell := func(format string, is func(*file) bool) {
		if places := lists.Distinct(lists.Map(lists.Filter(unused, is), (*file).place)); len(places) > 0 {
			p.notes.LeaveOut(format, few(places))
		}
	}

	tell("the CRDs in %s: not installed with a webhook", func(f *file) bool {
		return f.standing == asSource && f.has(crds) && !p.mentions(f, crdNames)
	})
	tell("the policies in %s: not installed with the rest", func(f *file) bool {
		return f.standing == asSource && f.has(policies)
	})
	for _, s := range standings[1:] {
		tell("the manifests in %s: "+s.String(), func(f *file) bool {
			return f.standing == s && f.has(crds|registrations|policies)
		})
	}
}

// tellFailures has a line for each reason, since many overlays fail for one base.
func (p *project) tellFailures() {
	names := map[string][]string{}
	for _, failure := range p.failures {
		names[failure.reason] = append(names[failure.reason], failure.name)
	}

	for _, failure := range p.failures {
		p.notes.LeaveOut("%s, which could not be read: %s", few(names[failure.reason]), failure.reason)
	}
}

// few names the first items, and counts the rest.
func few(items []string) string {
	const named = 3
	if len(items) > named+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:named], ", "), len(items)-named)
	}
	return strings.Join(items, ", ")
}
