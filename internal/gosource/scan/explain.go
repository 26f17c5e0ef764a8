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
	if slices.ContainsFunc(conditions, condition.isNeverMet) {
		s.passes = true
		return
	}

	causes := f.causesOf(s, conditions)
	isOwnRule := f.settle(s, causes)
	if !isOwnRule && s.kind != fieldError {
		s.passes = true
		return
	}

	// An error that is replaced by the site's leads to it as much as one that is wrapped.
	for _, c := range conditions {
		if c.nearest && c.present() != nil && !c.examined.overlaps(causes) {
			f.settle(s, c.examined)
		}
	}

	// A text that is set and then added to, as in msg += " and more", is one fault with the addition.
	if s.extends != nil {
		for _, opening := range f.originsOf(ref{value: s.extends}, s.at).sites {
			if opening != s && opening.precedes(s) {
				opening.causes = append(opening.causes, s)
			}
		}
	}
}

// causesOf returns the origins of what fills a site's holes, if it is there because of them.
// An error that it mentions under a condition of its own is only carried along.
func (f *flow) causesOf(s *site, conditions []condition) origins {
	if len(s.text) == 0 && s.isUndecided() {
		return f.refusals(s)
	}

	var causes origins
	for _, hole := range s.text.holes() {
		found := f.fillersOf(s, hole, conditions)

		leads := s.wraps || s.isWordless() || s.isChosenFor(hole, found) ||
			slices.ContainsFunc(conditions, func(c condition) bool { return c.decides(found) })
		if !leads {
			found = found.without((*site).isReason)
			leads = is[*ssa.Parameter](hole.value) || !found.optional
		}

		if leads {
			causes.add(found)
		} else {
			s.others = append(s.others, found.sites...)
		}
	}

	// The site has the words, so it stays a rejection beside the names, but for rows: they are listed in its place.
	if causes.isEmpty() && !s.isWordless() {
		causes.sites = f.namesIn(s, conditions)
		causes.opaque = !slices.ContainsFunc(causes.sites, func(name *site) bool { return name.isRow })
	}

	// Among reasons that each come with the verdict, one place may set the verdict alone.
	if s.isUndecided() {
		reasons := slices.Clone(causes.sites)
		for _, mute := range f.refusals(s).sites {
			if isMuteAmong(mute, reasons) && !mute.precedes(s) {
				causes.sites = append(causes.sites, mute)
			}
		}
	}
	return causes
}

// namesIn returns the names in a site's message that each stand for a rule: those of a
// table's rows, or those whose presence is the fault, as in a list of what is missing.
func (f *flow) namesIn(s *site, conditions []condition) []*site {
	for _, hole := range s.text.holes() {
		if !f.carries(hole.value.Type()) {
			continue
		}

		var names []*site
		for _, name := range f.originsOf(hole, s.at).sites {
			isTested := func(c condition) bool { return c.finds(name) }
			isBeside := func(other *site) bool { return other.at.Block() == name.at.Block() }
			isFault := slices.ContainsFunc(conditions, isTested) && !slices.ContainsFunc(names, isBeside) &&
				!name.precedes(s) && !alwaysRuns(name.at.Block())

			if name.isReason() && (name.isRow || isFault) {
				names = append(names, name)
			}
		}
		if len(names) > 1 {
			return names
		}
	}
	return nil
}

// isChosenFor reports whether a site is only the common end of some rules, each of
// which has chosen the text for a hole: the cases of a switch, or the rows of a table.
func (s *site) isChosenFor(hole ref, texts origins) bool {
	choice, ok := hole.value.(*ssa.Phi)
	return ok && choice.Block() == s.at.Block() && !texts.opaque && !texts.optional ||
		slices.ContainsFunc(texts.sites, func(text *site) bool { return text.isRow })
}

// isMuteAmong reports whether a refusal surely comes with none of the reasons.
func isMuteAmong(mute *site, reasons []*site) bool {
	isTest := func(g guard) bool { return g.nearest && g.present() != nil }
	mayExplain := func(s *site) bool {
		return !s.isReason() || s.at.Parent() != mute.at.Parent() || s.precedes(mute) || mute.precedes(s)
	}
	return len(reasons) > 0 && !slices.ContainsFunc(reasons, mayExplain) &&
		!slices.ContainsFunc(guardsOf(mute.at.Block()), isTest)
}

// fillersOf returns the errors and reasons that may be in one of a site's holes.
func (f *flow) fillersOf(s *site, hole ref, conditions []condition) origins {
	if !f.carries(hole.value.Type()) {
		return origins{}
	}

	found := f.originsOf(hole, s.at)
	for _, c := range conditions {
		found.sites = slices.DeleteFunc(found.sites, c.excludes)
	}

	// Texts that are there for every request, as the names in a list are, only go into a message that has words.
	if !s.isWordless() {
		found = found.without(func(inner *site) bool { return inner.isReason() && inner.precedes(s) })
	}

	// A copy of another error's field makes nothing new, whatever else that error holds.
	if field, ok := addressOf(hole.value).(*ssa.FieldAddr); ok && isError(field.X.Type()) {
		found = found.without((*site).isReason)
		found.opaque = false
	}

	// What is all of a response's message is its reason, however terse.
	if s.kind == response && len(s.text) == 1 && !found.opaque {
		return found
	}
	return found.telling()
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
	if s.kind == fieldError {
		causes.foreign = lists.Map(causes.foreign, func(failure foreign) foreign { return failure.toldBy(s) })
	}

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

// withBare returns the origins' sites, with one more for each block that
// hands on a library's error. The errors that have no such block are left over.
func (f *flow) withBare(o origins) (sites []*site, unchecked []foreign) {
	sites = slices.Clone(o.sites)
	for _, failure := range o.foreign {
		isBeside := func(s *site) bool { return s.at.Block() == failure.checked.Block() }
		if failure.checked != nil && slices.ContainsFunc(o.sites, isBeside) {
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
