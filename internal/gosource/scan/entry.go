package scan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// rejections makes one entry of the sites that have the same place and words, as those of a generic function do.
// It also returns the sites of each entry.
func (f *flow) rejections(sites []*site) ([]gosource.Rejection, [][]*site) {
	entries := f.entries(sites)
	rejections := lists.Map(sites, func(s *site) gosource.Rejection { return entries[s] })

	order := func(a, b gosource.Rejection) int {
		return cmp.Or(comparePlaces(a.Place, b.Place), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(rejections, order)
	rejections = slices.CompactFunc(rejections, func(a, b gosource.Rejection) bool { return order(a, b) == 0 })

	alike := make([][]*site, len(rejections))
	for _, s := range sites {
		at, _ := slices.BinarySearchFunc(rejections, entries[s], order)
		alike[at] = append(alike[at], s)

		follows := rejections[at].Follows
		for _, cause := range nearestCauses(s, entries, map[*site]bool{s: true}) {
			if earlier, _ := slices.BinarySearchFunc(rejections, entries[cause], order); earlier != at {
				follows = append(follows, earlier)
			}
		}
		slices.Sort(follows)
		rejections[at].Follows = slices.Compact(follows)
	}
	return rejections, alike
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
			isShared := mine.MadeAt != nil && theirs.MadeAt != nil && *mine.MadeAt == *theirs.MadeAt
			if isShared && slices.Equal(mine.Says, theirs.Says) && comparePlaces(theirs.Place, mine.Place) < 0 {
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

// describe names what a call calls, such as "time.ParseDuration" or "Client.Get".
func describe(call ssa.CallInstruction) string {
	target := targetOf(call)
	if target == nil || target.Pkg() == nil {
		return "a call"
	}
	if call.Common().Signature().Recv() != nil && named(argumentsOf(call)[0].Type()) != nil {
		return named(argumentsOf(call)[0].Type()).Obj().Name() + "." + target.Name()
	}
	return target.Pkg().Name() + "." + target.Name()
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
