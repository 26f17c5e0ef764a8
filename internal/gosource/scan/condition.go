package scan

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// condition is a guard, with what it looks at.
type condition struct {
	guard
	examined origins
	verdicts map[verdict]ssa.Instruction
}

func (f *flow) conditionsOf(s *site) []condition {
	var conditions []condition
	add := func(g guard, in *frame) {
		c := condition{guard: g}
		for _, value := range g.examined() {
			if f.carries(value.Type()) {
				found := f.originsOf(ref{value, in}, s.at).telling()
				c.examined.sites = append(c.examined.sites, found.sites...)
				c.examined.foreign = append(c.examined.foreign, found.foreign...)
			}
		}
		if !is[*ssa.BinOp](g.condition) {
			c.verdicts = f.originsOf(ref{g.condition, in}, s.at).verdicts
		}
		conditions = append(conditions, c)
	}

	if s.allowed.value != nil && !is[*ssa.Const](s.allowed.value) {
		add(newGuard(s.allowed.value, false, true), s.allowed.frame)
	}
	for _, g := range guardsOf(s.at.Block()) {
		add(g, nil)
	}

	// What a function is given may have been tested by its callers.
	for _, call := range f.reachedCallers(s.at.Parent()) {
		guards := guardsOf(call.Block())
		for _, g := range guardsOf(s.at.Block()) {
			if flag, ok := g.condition.(*ssa.Parameter); ok {
				guards = append(guards, newGuard(argumentFor(call, flag), g.truth, false))
			}
		}

		for _, g := range guards {
			if g.nearest = false; g.present() != nil && slices.Contains(argumentsOf(call), g.present()) {
				add(g, nil)
			}
		}
	}
	return conditions
}

// decides reports whether a condition is about these origins: it tests them, or a flag that is set with them.
func (c condition) decides(o origins) bool {
	return o.overlaps(c.examined) ||
		slices.ContainsFunc(o.sites, func(s *site) bool { return c.isSetBeside(s, c.truth) })
}

// excludes reports whether a text goes with the flag's other value, as "fine" does in return true, "fine".
func (c condition) excludes(s *site) bool {
	return s.isReason() && c.isSetBeside(s, !c.truth) && !c.isSetBeside(s, c.truth)
}

func (c condition) isSetBeside(s *site, truth bool) bool {
	return c.verdicts[verdict{s.at.Block(), truth}] != nil
}
