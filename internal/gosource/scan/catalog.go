package scan

import (
	"cmp"
	"context"
	"os"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// catalog lists all that the program's answers can be traced to.
func (f *flow) catalog(ctx context.Context) *gosource.Catalog {
	sites, handoffs := f.answers()
	for next := 0; next < len(sites); next++ {
		s := sites[next]
		f.explain(s)

		handoffs = append(handoffs, s.handoffs...)
		for _, inner := range slices.Concat(s.causes, s.others) {
			if !slices.Contains(sites, inner) {
				sites = append(sites, inner)
			}
		}
	}

	sites = lists.Filter(sites, func(s *site) bool { return f.counts(s.at.Parent()) })
	own := lists.Filter(sites, func(s *site) bool { return !s.passes })
	own = lists.Filter(own, func(s *site) bool { return !s.isSpokenFor(own) })

	rejections, alike := f.rejections(own)
	catalog := &gosource.Catalog{Rejections: rejections, Branches: f.branches(sites), Handoffs: f.handoffs(handoffs)}
	f.addRoutes(ctx, catalog, alike)
	catalog.Files = f.texts(catalog)
	return catalog
}

// answers returns what the hooks return and the responses that refuse, from which all else is found.
func (f *flow) answers() (sites []*site, handoffs []foreign) {
	for _, hook := range f.hooks {
		w := f.newWalk()
		for i, t := range typesOf(hook.Signature.Results()) {
			if holdsErrors(t) {
				w.returned(step{}, hook, nil, i)
			}
		}

		found, unchecked := f.withBare(w.telling())
		sites, handoffs = append(sites, found...), append(handoffs, unchecked...)
	}

	for _, method := range f.decoders {
		w := f.newWalk()
		w.unmarshaled(method)
		sites = append(sites, w.sites...)
	}

	for _, d := range f.denials {
		for _, s := range f.sitesOf(making{denial: d, at: d.Instruction}, nil, nil) {
			if !isBool(s.allowed.value, true) && (s.madeAt == nil || s.text.String() != "") {
				sites = append(sites, f.usesOfPrepared(s)...)
			}
		}
	}
	return lists.Distinct(sites), handoffs
}

// usesOfPrepared returns the uses of a response that is a package's variable, or else the site itself.
func (f *flow) usesOfPrepared(s *site) []*site {
	made, _ := s.at.(ssa.Value)
	if w, ok := writeOf(s.at); ok {
		made = rootOf(w.holder)
	}
	if made == nil {
		return []*site{s}
	}

	for _, use := range uses(made) {
		if store, ok := use.(*ssa.Store); ok {
			made = store.Addr
		}
	}

	global, ok := made.(*ssa.Global)
	if !ok || f.reached[s.at.Parent()] {
		return []*site{s}
	}
	asked := lists.Filter(f.globals[global], func(use ssa.Instruction) bool { return f.reached[use.Parent()] })
	return lists.Map(asked, func(use ssa.Instruction) *site { return f.moved(s, use) })
}

func comparePlaces(a, b gosource.Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// texts returns the files that a catalog points into.
func (f *flow) texts(catalog *gosource.Catalog) map[string]string {
	parsed := map[string]string{}
	for name, file := range f.files {
		parsed[name.Name()] = file.text
	}

	texts := map[string]string{}
	for _, name := range slices.Concat(
		lists.Map(catalog.Rejections, func(r gosource.Rejection) string { return r.File }),
		lists.Map(catalog.Branches, func(b gosource.Branch) string { return b.File }),
		lists.Map(catalog.Handoffs, func(h gosource.Handoff) string { return h.File }),
	) {
		if text, ok := parsed[name]; ok {
			texts[name] = text
		} else if text, err := os.ReadFile(name); err == nil { // cgo's translation was parsed in its stead
			texts[name] = string(text)
		}
	}
	return texts
}
