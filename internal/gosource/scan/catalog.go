package scan

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// catalog lists all that the program's answers can be traced to.
func (f *flow) catalog() *gosource.Catalog {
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
	catalog := &gosource.Catalog{
		Rejections: f.rejections(lists.Filter(sites, func(s *site) bool { return !s.passes })),
		Branches:   f.branches(sites),
		Handoffs:   f.handoffs(handoffs),
	}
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
				sites = append(sites, s)
			}
		}
	}
	return lists.Distinct(sites), handoffs
}

// entries returns the rejection that each site stands for, without what it follows.
func (f *flow) entries(sites []*site) map[*site]gosource.Rejection {
	entries := map[*site]gosource.Rejection{}
	for _, s := range sites {
		entry := gosource.Rejection{Place: f.place(f.startOf(s)), Message: s.message(), Says: s.text.says()}
		isNeighbour := func(other *site) bool {
			return other.madeAt == s.at || other.at.Block() == s.at.Block() && other.text.String() != s.text.String()
		}

		switch {
		case len(entry.Says) == 0:
		case s.madeAt != nil && f.counts(s.madeAt.Parent()):
			entry.MadeAt = new(f.place(f.startOf(&site{maker: s.maker, at: s.madeAt})))
		case s.madeAt != nil || s.isShared() || slices.ContainsFunc(sites, isNeighbour):
			entry.MadeAt = new(entry.Place)
		}
		entries[s] = entry
	}

	// Nothing tells apart the calls of a helper that give it the same words, so the first stands for all.
	for _, s := range sites {
		for _, other := range sites {
			mine, theirs := entries[s], entries[other]
			isTwin := mine.MadeAt != nil && theirs.MadeAt != nil && *mine.MadeAt == *theirs.MadeAt && slices.Equal(mine.Says, theirs.Says)
			if isTwin && comparePlaces(theirs.Place, mine.Place) < 0 {
				entries[s] = theirs
			}
		}
	}
	return entries
}

func (s *site) message() string {
	message := strings.TrimSpace(s.text.String())
	switch {
	case strings.ContainsFunc(verb.ReplaceAllString(message, ""), unicode.IsLetter):
		return message
	case s.failed != nil:
		return "the error of " + describe(s.failed)
	case message != "":
		return "a message that is only known at run time"
	}
	return "denied, with no message"
}

// rejections makes one entry of the sites that have the same place and words, as those of a generic function do.
func (f *flow) rejections(sites []*site) []gosource.Rejection {
	entries := f.entries(sites)
	rejections := lists.Map(sites, func(s *site) gosource.Rejection { return entries[s] })

	order := func(a, b gosource.Rejection) int {
		return cmp.Or(comparePlaces(a.Place, b.Place), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(rejections, order)
	rejections = slices.CompactFunc(rejections, func(a, b gosource.Rejection) bool { return order(a, b) == 0 })

	for _, s := range sites {
		at, _ := slices.BinarySearchFunc(rejections, entries[s], order)
		follows := rejections[at].Follows
		for _, cause := range nearestCauses(s, entries, map[*site]bool{s: true}) {
			if earlier, _ := slices.BinarySearchFunc(rejections, entries[cause], order); earlier != at {
				follows = append(follows, earlier)
			}
		}
		slices.Sort(follows)
		rejections[at].Follows = slices.Compact(follows)
	}
	return rejections
}

// nearestCauses returns the listed sites that lead to one, by way of none that is listed.
func nearestCauses(s *site, listed map[*site]gosource.Rejection, seen map[*site]bool) []*site {
	var found []*site
	for _, cause := range s.causes {
		if seen[cause] {
			continue
		}
		seen[cause] = true

		if _, ok := listed[cause]; ok {
			found = append(found, cause)
		} else {
			found = append(found, nearestCauses(cause, listed, seen)...)
		}
	}
	return found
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
