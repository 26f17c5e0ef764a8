package routes

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// maxRoutes is how many routes a rejection gets, and maxVariants how many of them one chain of calls does.
const maxRoutes, maxVariants = 8, 4

// draft is the conditions on one chain of calls.
type draft struct {
	hook  *frame
	steps []step
	// isBlind says that the request has no known bearing on the condition that is nearest to the target.
	isBlind bool
}

func (d draft) isDead() bool {
	return slices.ContainsFunc(d.steps, func(s step) bool { return s.formula == never })
}

// subject tells apart the drafts of a helper that is called for several fields.
func (d draft) subject() string {
	var fields []string
	for _, s := range d.steps[max(0, len(d.steps)-1):] {
		for _, leaf := range s.leaves() {
			fields = append(fields, fmt.Sprint(leaf.test.Field, leaf.test.Other))
		}
	}
	return fmt.Sprint(d.kind(), fields)
}

// oldness is 1 if the last condition reads the old object alone, and else 0.
func (d draft) oldness() int {
	isNew := func(leaf *formula) bool { return !leaf.test.Old }
	if last := len(d.steps) - 1; last < 0 || slices.ContainsFunc(d.steps[last].leaves(), isNew) {
		return 0
	}
	return 1
}

// kind returns that of the fields that are read last, or else the one that a condition or the hook asks for.
func (d draft) kind() (kind string) {
	for _, s := range d.steps {
		for _, leaf := range s.leaves() {
			if leaf.test.origin == somewhere {
				return ""
			}
			kind = cmp.Or(leaf.test.kind, kind)
		}
	}

	kind = cmp.Or(d.asks("kind.kind"), kind, d.asks("kind"))
	for i := range d.hook.function.Params {
		if objects := only[read](hookParameter(d.hook.function, i)); d.hook.isHook && len(objects) > 0 {
			kind = cmp.Or(kind, objects[0].kind)
		}
	}
	return kind
}

// asks returns the one value that a field must have, or "".
func (d draft) asks(path string) string {
	for _, s := range d.steps {
		if t := s.test; t != nil && t.Path == path && t.Want == gosource.Equal && len(t.Strings) == 1 {
			return t.Strings[0]
		}
	}
	return ""
}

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
		isKnown := slices.ContainsFunc(routes, func(other gosource.Route) bool { return reflect.DeepEqual(route, other) })
		if !isKnown && (len(route.Guards) > 0 || route.Operation != "") {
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

// withoutUniqueness leaves out the steps that only ask for no duplicate, unless the last one is about the same field.
func withoutUniqueness(steps []step) []step {
	if len(steps) == 0 {
		return nil
	}

	last := steps[len(steps)-1]
	return lists.Filter(steps, func(s step) bool {
		return !slices.ContainsFunc(s.disjuncts(), func(x *formula) bool {
			isAlike := func(leaf *formula) bool { return leaf.test.Other != nil && leaf.test.Path == x.test.Path }
			return x.test != nil && x.test.Want == gosource.Unequal && x.test.Other != nil && !x.test.Other.Old &&
				x.test.Other.Path == x.test.Path && s != last && !slices.ContainsFunc(last.leaves(), isAlike)
		})
	})
}

// rooted leaves out the steps whose paths lack their start, unless the last one does. They would cost the route its kind.
func rooted(steps []step) []step {
	isLoose := func(s step) bool {
		return slices.ContainsFunc(s.leaves(), func(leaf *formula) bool { return leaf.test.origin == somewhere })
	}
	if len(steps) == 0 || isLoose(steps[len(steps)-1]) {
		return steps
	}
	return slices.DeleteFunc(steps, isLoose)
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

// operation returns the one that the hook or a condition asks for, or "".
func (d draft) operation() gosource.Operation {
	if asked := d.asks(operation.path); asked != "" || !d.hook.isHook {
		return gosource.Operation(asked)
	}
	return operationOf(d.hook.function)
}

func (f *Finder) route(d draft) gosource.Route {
	route := gosource.Route{Kind: d.kind(), Operation: d.operation()}

	for _, s := range d.steps {
		// The route itself says what the request does, and to which kind.
		guard := gosource.Guard{Block: gosource.NoBlock, Tests: lists.Filter(f.tests(s.formula), func(t gosource.Test) bool {
			return !t.Request || startsWith(t.Path, "userInfo", "subResource", "dryRun")
		})}
		if len(guard.Tests) == 0 {
			continue
		}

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
	return slices.ContainsFunc(route.Guards, func(guard gosource.Guard) bool {
		return slices.ContainsFunc(guard.Tests, func(t gosource.Test) bool { return t.Old || t.Other != nil && t.Other.Old })
	})
}
