package shipped

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/draft"
)

// Component is one webhook, and all that is installed with it.
type Component struct {
	// Name is short, unique, and fit for a file's name: core, or bootstrap-kubeadm.
	Name string
	// Folder is where its registrations are rendered from, within the project.
	Folder string
	// Objects are all that is installed with the webhook on. Their files are named within the project.
	Objects []manifest.Object
	// Unread says that registrations are shipped which could not be rendered, or that the program writes
	// its own, so the suite must not pass.
	Unread bool

	// parts are Objects again, by where they are from.
	parts []part
	// candidate has the entries for all parts.
	candidate []entry
}

// part is what a component takes from one rendering.
type part struct {
	from    *rendering
	objects []manifest.Object
}

// origin returns the rendering that the component began with. It is empty if there is none.
func (c *Component) origin() *rendering {
	if len(c.parts) == 0 {
		return &rendering{}
	}
	return c.parts[0].from
}

func (c *Component) has(is func(manifest.Object) bool) bool {
	return slices.ContainsFunc(c.Objects, is)
}

// take adds those objects whose names the component does not have yet.
func (c *Component) take(from *rendering, objects []manifest.Object) {
	taken := part{from: from}
	for _, object := range objects {
		if !c.has(isNamedAs(object)) {
			c.Objects, taken.objects = append(c.Objects, object), append(taken.objects, object)
		}
	}

	if len(taken.objects) > 0 {
		c.parts = append(c.parts, taken)
	}
}

// Find returns the components of the project in dir, and errs only if it has no CRD. The component with the most
// webhooks on its own CRDs comes first. A project with no registration has one component, which has none.
func Find(ctx context.Context, dir string, notes *draft.Notes) ([]Component, error) {
	p, err := survey(dir, notes)
	if err != nil {
		return nil, err
	}

	components := p.components(ctx)
	for _, c := range components {
		p.addCRDs(ctx, c)
		p.addPolicies(c)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(components, func(c *Component) bool { return c.has(IsCRD) }) {
		return nil, p.noCRD(dir)
	}

	slices.SortStableFunc(components, func(a, b *Component) int { return b.hooksOnCRDs() - a.hooksOnCRDs() })
	giveNames(components)

	var found []Component
	for _, c := range components {
		p.chooseCandidate(ctx, c)
		p.tellFound(c, len(components) > 1)
		p.checkForDeclarations(c)
		p.checkForSelfRegistration(c)
		found = append(found, *c)
	}
	p.tellLeftOut(components)

	return found, ctx.Err()
}

func (p *project) noCRD(dir string) error {
	lines := []string{"no CRD was found in " + dir}
	for _, failure := range p.failures {
		lines = append(lines, failure.String())
	}

	const advice = "Run init in a kubebuilder project (after `make manifests`), a Helm chart, or a folder of manifests"
	return errors.New(strings.Join(append(lines, advice), "\n"))
}
