package aim

import (
	"slices"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
)

// opposites holds, for each want, the one that leads away from the rejection.
var opposites = map[gosource.Want]gosource.Want{
	gosource.Set: gosource.Unset, gosource.Unset: gosource.Set,
	gosource.Equal: gosource.Unequal, gosource.Unequal: gosource.Equal,
	gosource.Above: gosource.Below, gosource.Below: gosource.Above,
	gosource.Match: gosource.Mismatch, gosource.Mismatch: gosource.Match,
	gosource.Valid: gosource.Invalid, gosource.Invalid: gosource.Valid,
	gosource.Unknown: gosource.Valid,
}

// mend tries to take the other faults out of a request, by failing a guard on the way to each.
func (d *draft) mend(from start, plansTo map[int][]*plan) {
	hasMended := false
	for _, fault := range from.faults {
		plans := lists.Filter(plansTo[fault], func(p *plan) bool { return p.kind == d.plan.kind })
		if len(plans) > 0 && (!hasMended || d.oneIn(2)) {
			hasMended = d.avoid(plans[d.random.IntN(len(plans))]) || hasMended
		}
	}

	if !hasMended || d.isBold() {
		d.stray()
	}
}

// avoid fails one of another plan's guards, mostly a late one, and reports whether it had one that the draft can spare.
func (d *draft) avoid(other *plan) bool {
	needed := d.plan.tests()
	isNeeded := func(t test) bool {
		return slices.ContainsFunc(needed, func(own test) bool {
			return own.is(t.field) && own.want == t.want && slices.Equal(own.Strings, t.Strings)
		})
	}

	spare := lists.Filter(other.guards, func(g guard) bool { return slices.ContainsFunc(g.tests, not(isNeeded)) })
	if len(spare) == 0 {
		return false
	}
	slices.Reverse(spare)

	// All the tests of `a || b` must fail. Where they are counted, one may be enough.
	tests := lists.Filter(pick(d.chooser, spare).tests, not(isNeeded))
	if d.oneIn(3) {
		tests = tests[d.random.IntN(len(tests)):][:1]
	}

	// The plan's own tests stand as met, so that values which keep them are preferred.
	d.met = needed
	for _, t := range tests {
		d.fail(t)
	}
	d.met = nil

	return true
}

// fail edits the draft so that a test is unlikely to hold, unless it is of an object that the draft lacks.
func (d *draft) fail(t test) {
	if !d.has(t.field) || (t.other != nil && !d.has(*t.other)) {
		return
	}

	// A further key would leave the one at fault in place.
	if isKey(t.node) && t.other == nil && isSet(d.get(t.field)) {
		d.replace(t.field, pick(d.chooser, d.values(t.wanting(opposites[t.want]))))
		return
	}
	d.meet(t.wanting(opposites[t.want]))
}

func not(is func(test) bool) func(test) bool { return func(t test) bool { return !is(t) } }
