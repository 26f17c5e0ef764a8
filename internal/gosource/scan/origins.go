package scan

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// origins are what a value may have come from.
type origins struct {
	sites   []*site
	foreign []foreign
	// verdicts are where it is set to a constant bool.
	verdicts map[verdict]ssa.Instruction
	// opaque says that it may be something else too, such as a part of the request.
	opaque bool
	// optional says that it may be nil or empty.
	optional bool
	// indirect says that it has been in memory or behind an interface, so that origins may have been missed.
	indirect bool
}

// foreign is an error that code outside the source makes.
type foreign struct {
	call ssa.CallInstruction
	to   string
	// checked is the first use of it in a block that runs only if there is one, or nil.
	checked ssa.Instruction
	// gathered says that it is put in a list with others.
	gathered bool
}

// toldBy forgets a check that only hands the error down to a site, or is made by a function that is given any error.
func (f foreign) toldBy(s *site) foreign {
	if f.checked == nil {
		return f
	}

	call, ok := f.checked.(*ssa.Call)
	checker := f.checked.Parent()
	if ok && call.Call.StaticCallee() == s.at.Parent() ||
		checker != f.call.Parent() && slices.ContainsFunc(typesOf(checker.Signature.Params()), isError) {
		f.checked = nil
	}
	return f
}

type verdict struct {
	block *ssa.BasicBlock
	truth bool
}

// originsOf returns the origins of a value that is part of what a site makes.
func (f *flow) originsOf(r ref, user ssa.Instruction) origins {
	w := f.newWalk()
	w.expand(step{ref: r, user: user})
	return w.origins
}

// telling returns the origins without texts that are mere names or values, and so no reasons.
func (o origins) telling() origins {
	isProse := func(s *site) bool { return s.isReason() && s.text.isProse() }
	if !slices.ContainsFunc(o.sites, isProse) {
		return o.without((*site).isReason)
	}

	// A word among reasons is one too, unless it only labels another, as a field's name does.
	o.sites = lists.Filter(o.sites, func(s *site) bool {
		isLabelled := func(other *site) bool { return isProse(other) && other.at.Block() == s.at.Block() }
		return !s.isReason() || isProse(s) || !slices.ContainsFunc(o.sites, isLabelled)
	})
	return o
}

func (o origins) isEmpty() bool { return len(o.sites)+len(o.foreign) == 0 }

// add takes in other origins, unless they hold no error or reason at all.
func (o *origins) add(other origins) {
	if !other.isEmpty() {
		o.sites, o.foreign = append(o.sites, other.sites...), append(o.foreign, other.foreign...)
		o.opaque = o.opaque || other.opaque
	}
}

func (o origins) without(drop func(*site) bool) origins {
	o.opaque = o.opaque || slices.ContainsFunc(o.sites, drop)
	o.sites = slices.DeleteFunc(slices.Clone(o.sites), drop)
	return o
}

func (o origins) overlaps(other origins) bool {
	return slices.ContainsFunc(o.sites, func(s *site) bool { return slices.Contains(other.sites, s) }) ||
		slices.ContainsFunc(o.foreign, func(a foreign) bool {
			return slices.ContainsFunc(other.foreign, func(b foreign) bool { return a.call == b.call })
		})
}
