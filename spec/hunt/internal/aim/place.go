package aim

import (
	"path"
	"strings"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/text"
)

// plansOf returns a plan for each route to a rejection, in each place at which it may apply.
func plansOf(index int, rejection gosource.Rejection, kinds []*shape.Kind) []*plan {
	var plans []*plan
	for _, route := range rejection.Routes {
		meant, spared := usersOf(route)

		for _, kind := range kindsOf(route, rejection.Package, kinds) {
			for _, guards := range placings(route, kind) {
				plans = append(plans, &plan{
					rejection: index, kind: kind, operation: route.Operation, guards: guards,
					meant: meant, spared: spared, words: text.Words(rejection.Message),
					progress: progress{tried: map[use]bool{}},
				})
			}
		}
	}
	return plans
}

// kindsOf narrows the kinds to those that have the name of the route's type, and the version of its package.
func kindsOf(route gosource.Route, goPackage string, kinds []*shape.Kind) []*shape.Kind {
	kinds = preferring(kinds, func(kind *shape.Kind) bool { return kind.Name == route.Kind })

	return preferring(kinds, func(kind *shape.Kind) bool {
		return kind.Version() == path.Base(goPackage) || strings.Contains(goPackage, "/"+kind.Version()+"/")
	})
}

// preferring returns the items that are liked, or all of them if none is.
func preferring[T any](items []T, isLiked func(T) bool) []T {
	if liked := lists.Filter(items, isLiked); len(liked) > 0 {
		return liked
	}
	return items
}

// placings returns the route's guards, as they are beneath each of the nodes under which most of its fields are found.
// That is the root, unless its paths lack their start.
func placings(route gosource.Route, kind *shape.Kind) [][]guard {
	const maxPlacings = 3

	tops := []*shape.Node{kind.Root}
	if route.Kind != kind.Name {
		tops = kind.Root.All()
	}

	var best [][]guard
	mostFound := 1
	for _, top := range tops {
		switch found := countFound(route, top); {
		case found > mostFound:
			best, mostFound = [][]guard{guardsUnder(route, top)}, found
		case found == mostFound && len(best) < maxPlacings:
			best = append(best, guardsUnder(route, top))
		}
	}
	return best
}

func countFound(route gosource.Route, top *shape.Node) int {
	found := 0
	for _, g := range route.Guards {
		for _, t := range g.Tests {
			if fieldUnder(top, &t.Field) != nil {
				found++
			}
		}
	}
	return found
}

func guardsUnder(route gosource.Route, top *shape.Node) []guard {
	return lists.Map(route.Guards, func(g gosource.Guard) guard {
		placed := guard{block: g.Block}
		for _, t := range g.Tests {
			if at := fieldUnder(top, &t.Field); at != nil {
				placed.tests = append(placed.tests, test{
					field: *at, want: t.Want, ofLength: t.OfLength, other: fieldUnder(top, t.Other), forms: t.Forms,
					Clues: shape.Clues{Strings: t.Strings, Numbers: t.Numbers, Patterns: t.Patterns, Calls: t.Calls},
				})
			}
		}
		return placed
	})
}

// fieldUnder returns nil if there is no such field.
func fieldUnder(top *shape.Node, f *gosource.Field) *field {
	if f == nil || f.Request {
		return nil
	}

	switch n := nodeAt(top, f.Path); {
	case n == nil:
		return nil
	case f.Sibling:
		return &field{n, f.Keys, sibling}
	case f.Old:
		return &field{n, f.Keys, oldObject}
	default:
		return &field{n, f.Keys, newObject}
	}
}

// nodeAt returns the node at a path beneath another, or nil.
func nodeAt(n *shape.Node, path string) *shape.Node {
	if path == "" {
		return nil
	}

	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' || r == '[' }) {
		switch step {
		case "*]":
			n = n.Item
		case "key]":
			n = n.Key
		default:
			n = n.Field(step)
		}
		if n == nil {
			return nil
		}
	}
	return n
}
