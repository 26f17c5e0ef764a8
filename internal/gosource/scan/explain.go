package scan

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// explain works out what leads to a site, and so whether it is a rejection.
func (f *flow) explain(s *site) {
	if s.explained {
		return
	}
	s.explained = true

	conditions := f.conditionsOf(s)
	var causes origins
	for _, hole := range s.text.holes() {
		if !f.carries(hole.value.Type()) {
			continue
		}

		found := f.originsOf(hole, s.at)
		for _, c := range conditions {
			found.sites = slices.DeleteFunc(found.sites, c.excludes)
		}
		// What is all of a response's message is its reason, however terse.
		if s.kind != response || len(s.text) > 1 || found.opaque {
			found = found.telling()
		}

		isCause := s.wraps || s.kind != fieldError && !s.text.hasWords() ||
			slices.ContainsFunc(conditions, func(c condition) bool { return c.decides(found) })
		if !isCause {
			found = found.without((*site).isReason)
			isCause = is[*ssa.Parameter](hole.value) || !found.optional
		}

		switch {
		case len(found.sites)+len(found.foreign) == 0:
		case isCause:
			causes.sites, causes.foreign = append(causes.sites, found.sites...), append(causes.foreign, found.foreign...)
			causes.opaque = causes.opaque || found.opaque
		default:
			s.others = append(s.others, found.sites...)
		}
	}

	if len(s.text) == 0 && s.allowed.value != nil && !is[*ssa.Const](s.allowed.value) {
		causes = f.refusals(s)
	}

	isOwnRule := f.settle(s, causes)
	s.passes = !isOwnRule && s.kind != fieldError

	// An error that is replaced by the site's leads to it as much as one that is wrapped.
	for _, c := range conditions {
		if c.nearest && c.present() != nil && !s.passes && !c.examined.overlaps(causes) {
			f.settle(s, c.examined)
		}
	}
}

// refusals returns the places that make a response with no message refuse, such as each return false.
func (f *flow) refusals(s *site) origins {
	g := newGuard(s.allowed.value, false, true)
	found := f.originsOf(s.allowed.to(g.condition), s.at)

	for v, at := range found.verdicts {
		if v.truth == g.truth {
			found.sites = append(found.sites, f.moved(&site{}, at))
		}
	}
	return found
}

// settle gives a site its causes, and reports whether it is the only place that stands for some fault.
func (f *flow) settle(s *site, causes origins) (isOwnRule bool) {
	sites, unchecked := f.withBare(causes)
	if len(causes.foreign) > 0 {
		s.failed = causes.foreign[0].call
	}

	// One failed call in a helper needs no place of its own beside a site that has words for it.
	if len(causes.sites) == 0 && (len(sites) == 0 || len(sites) == 1 && len(unchecked) == 0 && s.text.hasWords()) {
		return true
	}

	s.causes = append(s.causes, sites...)
	for _, failure := range unchecked {
		if s.kind == fieldError || !failure.gathered && failure.call.Parent() == s.at.Parent() {
			isOwnRule = true
		} else {
			s.handoffs = append(s.handoffs, failure)
		}
	}
	return isOwnRule || causes.opaque
}

// withBare returns the origins' sites, with one for each block that hands on a library's error, and the errors left over.
func (f *flow) withBare(o origins) (sites []*site, unchecked []foreign) {
	sites = slices.Clone(o.sites)
	for _, failure := range o.foreign {
		if failure.checked != nil && slices.ContainsFunc(o.sites, func(s *site) bool { return s.at.Block() == failure.checked.Block() }) {
			continue // the block has words of its own for it, as in errors.Join(err, errors.New("…"))
		}
		if failure.checked == nil || f.isMixed(failure.checked) {
			unchecked = append(unchecked, failure)
			continue
		}

		key := siteKey{bare: positionOf(failure.checked)}
		if f.known[key] == nil {
			f.known[key] = &site{at: failure.checked, failed: failure.call, explained: true}
		}
		sites = append(sites, f.known[key])
	}
	return lists.Distinct(sites), unchecked
}

// isMixed reports whether the block that hands on a library's error runs for the program's own errors too.
func (f *flow) isMixed(use ssa.Instruction) bool {
	for _, g := range guardsOf(use.Block()) {
		if value := g.present(); value != nil && f.carries(value.Type()) {
			return len(f.originsOf(ref{value: value}, use).telling().sites) > 0
		}
	}
	return false
}
