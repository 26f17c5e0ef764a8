package scan

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// condition is a guard, with what it looks at.
type condition struct {
	guard
	examined origins
	// isNil says that it tests an error which can only be nil.
	isNil bool
	// verdicts are where it is set, if it is a flag.
	verdicts map[verdict]ssa.Instruction
	// texts are all the sites that it tests, mere names among them.
	texts []*site
}

// conditionsOf returns the conditions under which a site refuses.
func (f *flow) conditionsOf(s *site) []condition {
	var conditions []condition
	if s.isUndecided() {
		conditions = append(conditions, f.examine(newGuard(s.allowed.value, false, true), s.allowed.frame, s))
	}

	guards := guardsOf(s.at.Block())
	for _, g := range append(guards, f.callersGuards(s.at.Parent(), guards)...) {
		conditions = append(conditions, f.examine(g, nil, s))
	}
	return conditions
}

// callersGuards returns the tests that a function's callers make of what they pass it,
// around the call or for one of its own guards, as in reply(len(reasons) == 0, reasons).
func (f *flow) callersGuards(function *ssa.Function, own []guard) []guard {
	var found []guard
	for _, call := range f.reachedCallers(function) {
		guards := guardsOf(call.Block())
		for _, g := range own {
			if flag, ok := g.condition.(*ssa.Parameter); ok {
				guards = append(guards, newGuard(argumentFor(call, flag), g.truth, false))
			}
		}

		for _, g := range guards {
			if slices.Contains(argumentsOf(call), g.present()) {
				found = append(found, guard{condition: g.condition, truth: g.truth})
			}
		}
	}
	return found
}

func (f *flow) examine(g guard, in *frame, s *site) condition {
	c := condition{guard: g}
	for _, value := range g.subjects() {
		if f.carries(value.Type()) {
			found := f.originsOf(ref{value, in}, s.at)
			c.texts = append(c.texts, found.sites...)

			found = found.telling()
			c.examined.add(found)
			c.isNil = found.isEmpty() && found.optional && !found.opaque && !found.indirect && isError(value.Type())
		}
	}

	if !is[*ssa.BinOp](g.condition) {
		c.verdicts = f.originsOf(ref{g.condition, in}, s.at).verdicts
	}
	return c
}

// isNeverMet reports whether the one way into a block needs an error that nothing makes.
func (c condition) isNeverMet() bool { return c.isNil && c.sole && c.present() != nil }

// decides reports whether a condition is about these origins: it tests them, or a flag that is set with them.
func (c condition) decides(o origins) bool {
	return o.overlaps(c.examined) ||
		slices.ContainsFunc(o.sites, func(s *site) bool { return c.isSetBeside(s, c.truth) })
}

// finds reports whether the last thing that is asked on the way is whether there is a text such as this one.
func (c condition) finds(s *site) bool {
	return c.nearest && c.present() != nil && slices.Contains(c.texts, s)
}

// excludes reports whether a text goes with the flag's other value, as "fine" does in return true, "fine".
func (c condition) excludes(s *site) bool {
	return s.isReason() && c.isSetBeside(s, !c.truth) && !c.isSetBeside(s, c.truth)
}

func (c condition) isSetBeside(s *site, truth bool) bool {
	return c.verdicts[verdict{s.at.Block(), truth}] != nil
}
