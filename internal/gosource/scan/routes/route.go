package routes

import (
	"reflect"
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// maxRoutes is how many routes a rejection gets, and maxVariants how many of them one chain of calls does.
const maxRoutes, maxVariants = 8, 4

// choose makes routes of the shortest draft for each subject.
func (f *Finder) choose(drafts []draft) []gosource.Route {
	for i := range drafts {
		drafts[i].steps = rooted(withoutUniqueness(f.simplify(drafts[i].steps)))
	}

	// If none can be taken, the fault is more likely ours than the program's.
	drafts = preferring(drafts, func(d draft) bool { return !d.isDead() })
	drafts = preferring(drafts, func(d draft) bool { return !d.isBlind })

	// A check that runs on both objects is easier to meet in the new one.
	slices.SortStableFunc(drafts, func(a, b draft) int { return a.oldness() - b.oldness() })

	subjects := lists.Map(drafts, draft.subject)
	var variants [][]gosource.Route
	for _, subject := range lists.First(lists.Distinct(subjects), maxRoutes) {
		var alike []draft
		for i, d := range drafts {
			if subjects[i] == subject {
				alike = append(alike, d)
			}
		}

		shortest := slices.MinFunc(alike, func(a, b draft) int { return len(a.steps) - len(b.steps) })
		operations := lists.Distinct(lists.Map(alike, draft.operation))
		variants = append(variants, lists.Map(f.variants(shortest), func(d draft) gosource.Route {
			route := f.route(d)
			if len(operations) > 1 && d.operation() != gosource.Delete && !readsOld(route) {
				route.Operation = ""
			}
			return route
		}))
	}

	var routes []gosource.Route
	for _, route := range lists.Interleave(variants...) {
		isSame := func(other gosource.Route) bool { return reflect.DeepEqual(route, other) }
		if !slices.ContainsFunc(routes, isSame) && (len(route.Guards) > 0 || route.Operation != "") {
			routes = append(routes, route)
		}
	}
	return lists.First(routes, maxRoutes)
}

// preferring returns the drafts that are liked, or all if none is.
func preferring(drafts []draft, isLiked func(draft) bool) []draft {
	if liked := lists.Filter(drafts, isLiked); len(liked) > 0 {
		return liked
	}
	return drafts
}

// variants returns a draft for each way to meet the last of the choices that one guard cannot tell well.
func (f *Finder) variants(d draft) []draft {
	const maxChoices = 3

	drafts := []draft{d}
	for range maxChoices {
		var next [][]draft
		for _, d := range drafts {
			next = append(next, f.branch(d))
		}
		drafts = lists.First(lists.Interleave(next...), maxVariants)
	}
	return drafts
}

func (f *Finder) branch(d draft) []draft {
	const nearest = 3

	for i := len(d.steps) - 1; i >= max(0, len(d.steps)-nearest); i-- {
		isCompound := func(part *formula) bool { return len(essential(part)) > 1 }
		if !slices.ContainsFunc(d.steps[i].parts, isCompound) {
			continue
		}

		// A value that is invalid most likely breaks another rule too.
		var drafts []draft
		for _, part := range slices.SortedStableFunc(slices.Values(d.steps[i].parts), byInvalids) {
			steps := slices.Clone(d.steps)
			steps[i].formula = part
			if variant := (draft{hook: d.hook, steps: f.simplify(steps)}); !variant.isDead() {
				drafts = append(drafts, variant)
			}
		}
		if len(drafts) > 0 {
			return drafts
		}
	}
	return []draft{d}
}

func byInvalids(a, b *formula) int {
	isInvalid := func(leaf *formula) bool { return leaf.test.Want == gosource.Invalid }
	return len(lists.Filter(a.leaves(), isInvalid)) - len(lists.Filter(b.leaves(), isInvalid))
}

func (f *Finder) route(d draft) gosource.Route {
	route := gosource.Route{Kind: d.kind(), Operation: d.operation()}

	for _, s := range d.steps {
		// The route itself says what the request does, and to which kind.
		tests := lists.Filter(f.tests(s.formula), func(t gosource.Test) bool {
			return !t.Request || startsWith(t.Path, "userInfo", "subResource", "dryRun")
		})
		if len(tests) == 0 {
			continue
		}

		guard := gosource.Guard{Tests: tests, Block: gosource.NoBlock}
		if s.block != nil {
			guard.Block = f.Counter(s.block)
		}
		route.Guards = add(route.Guards, guard)
	}

	if route.Operation == "" && readsOld(route) {
		route.Operation = gosource.Update
	}

	// A delete has one object, though a review calls it the old one.
	for _, guard := range route.Guards {
		for i := range guard.Tests {
			guard.Tests[i].Old = guard.Tests[i].Old && route.Operation != gosource.Delete
		}
	}
	return route
}

// add appends a guard, and takes into it the last one if that is about the same field and no counter lies between.
func add(guards []gosource.Guard, guard gosource.Guard) []gosource.Guard {
	last := len(guards) - 1
	if last < 0 || len(guards[last].Tests) > 1 || len(guard.Tests) > 1 {
		return append(guards, guard)
	}

	a, b := guards[last].Tests[0], guard.Tests[0]
	isSameField := reflect.DeepEqual(a.Field, b.Field) && a.Other == nil && b.Other == nil && a.OfLength == b.OfLength
	switch {
	case (a.Want == gosource.Unequal || a.Want == gosource.Mismatch) && areAlike(a, b):
		guard.Tests[0] = merged(a, b)
	case reflect.DeepEqual(a, b):
	case isSameField && b.Want == gosource.Equal && (a.Want == gosource.Unequal || a.Want == gosource.Set):
	default:
		return append(guards, guard)
	}
	return add(guards[:last], guard)
}

func readsOld(route gosource.Route) bool {
	isOld := func(t gosource.Test) bool { return t.Old || t.Other != nil && t.Other.Old }
	return slices.ContainsFunc(route.Guards, func(g gosource.Guard) bool { return slices.ContainsFunc(g.Tests, isOld) })
}
