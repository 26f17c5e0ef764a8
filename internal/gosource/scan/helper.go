package scan

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource/scan/lang"
	"github.com/unhook/unhook/internal/lists"
)

// sitesOf returns the sites of a making, which was reached in a frame. If it is in a helper, they are the
// helper's calls. Those that it has been lifted through so far come innermost first.
func (f *flow) sitesOf(m making, through []ssa.CallInstruction, in *frame) []*site {
	here := f.siteOf(m, through)
	function := here.at.Parent()

	calls, up := f.reachedCallers(function), (*frame)(nil)
	if in != nil && in.callee == function {
		calls, up = []ssa.CallInstruction{in.call}, in.up
	}

	isHelper := here.isUnconditional(m) || here.isWordless() && here.dependsOnCaller()
	isTop := len(calls) == 0 || len(through) >= maxFrames-1 || slices.Contains(f.hooks, function)
	if isTop || !isHelper && !here.dependsOnCaller() {
		return []*site{here}
	}

	var sites []*site
	for _, call := range calls {
		if !f.standsFor(call, function) {
			sites = append(sites, here)
			continue
		}

		// A call that gives a check its reason, as require(ok, "…") does, is a rule of its own too.
		for _, outer := range f.sitesOf(m, append(slices.Clip(through), call), up) {
			if !isHelper && !outer.text.addsProseTo(here.text) {
				outer = here
			}
			sites = append(sites, outer)
		}
	}
	return lists.Distinct(sites)
}

// standsFor reports whether a call can be listed in the stead of a helper's inside.
func (f *flow) standsFor(call ssa.CallInstruction, helper *ssa.Function) bool {
	// A call through an interface or of a table's entry runs for other functions too.
	variable := addressOf(call.Common().Value)
	namesHelper := call.Common().StaticCallee() != nil || variable != nil && rootOf(variable) == variable
	if !namesHelper || call.Common().IsInvoke() || len(f.callees[call]) > 1 || call.Parent() == helper {
		return false
	}

	caller := call.Parent()
	return !f.reached[caller] || caller.Syntax() != nil && (f.counts(caller) || !f.counts(helper))
}

// isUnconditional reports whether every call of its function makes the site's error.
func (s *site) isUnconditional(m making) bool {
	results := s.at.Parent().Signature.Results().Len()
	switch {
	case s.madeAt != nil || s.wraps || !alwaysRuns(s.at.Block()):
		return false
	case s.kind == response:
		return !s.isUndecided() || s.dependsOnCaller()
	case is[*ssa.Const](m.value) && s.at == m.at:
		return is[*ssa.Return](s.at) && results == 1
	}
	return (s.kind != reason || results <= 1) && alwaysLeaves(s.at)
}

// dependsOnCaller reports whether a site's words or verdict are among its function's parameters.
func (s *site) dependsOnCaller() bool {
	return slices.ContainsFunc(append(s.text.holes(), s.allowed), func(r ref) bool {
		parameter, ok := r.value.(*ssa.Parameter)
		return ok && lang.IsBasic(parameter.Type(), types.IsString|types.IsBoolean)
	})
}

// isShared reports whether a site's block may run for requests that it does not refuse.
func (s *site) isShared() bool {
	if s.wraps || s.isUndecided() || alwaysRuns(s.at.Block()) {
		return true
	}

	call, ok := s.at.(*ssa.Call)
	switch {
	case !ok:
		return false
	case len(uses(call)) == 0: // a text is written as its argument
		return s.isReason() && mayDrop(call, nil)
	}
	return !slices.ContainsFunc(uses(call), func(use ssa.Instruction) bool {
		return is[*ssa.Phi](use) || use.Block() == call.Block() && !mayDrop(use, call)
	})
}

// alwaysRuns reports whether every call of its function that returns runs a block.
func alwaysRuns(block *ssa.BasicBlock) bool {
	returns := returnsOf(block.Parent())
	avoids := func(exit *ssa.Return) bool { return !block.Dominates(exit.Block()) }
	return len(returns) > 0 && !slices.ContainsFunc(returns, avoids)
}

// alwaysLeaves reports whether what an instruction makes is returned or kept by every call of its function.
// One that is made ahead of its condition is not.
func alwaysLeaves(instruction ssa.Instruction) bool {
	made, ok := instruction.(ssa.Value)
	if !ok {
		return true
	}

	holders, returned, isConditional := []ssa.Value{made}, map[ssa.Instruction]bool{}, false
	for next := 0; next < len(holders); next++ {
		for _, use := range uses(holders[next]) {
			if is[*ssa.Return](use) {
				returned[use] = true
			}
			if is[*ssa.Phi](use) || !alwaysRuns(use.Block()) || mayDrop(use, holders[next]) {
				isConditional = true
			} else if holder := holderAfter(use); holder != nil && !slices.Contains(holders, holder) {
				holders = append(holders, holder)
			}
		}
	}
	return !isConditional || len(returned) == len(returnsOf(made.Parent()))
}

// mayDrop reports whether a use passes a value to a function that decides what becomes of it.
func mayDrop(use ssa.Instruction, value ssa.Value) bool {
	call, ok := use.(*ssa.Call)
	if !ok {
		return false
	}
	callee := call.Call.StaticCallee()
	return callee != nil && len(callee.Blocks) > 1 && (callee.Signature.Recv() == nil || call.Call.Args[0] != value)
}

// holderAfter returns the value that holds a use's operand afterwards, or nil.
func holderAfter(use ssa.Instruction) ssa.Value {
	store, ok := use.(*ssa.Store)
	if !ok {
		value, _ := use.(ssa.Value)
		return value
	}

	if variable, ok := rootOf(store.Addr).(*ssa.Alloc); ok {
		return variable
	}
	return nil
}
