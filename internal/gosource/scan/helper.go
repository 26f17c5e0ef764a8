package scan

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// sitesOf returns the sites of a making, which was reached in a frame. If it is in a helper, they are the helper's calls.
// The calls that it has been lifted through come innermost first.
func (f *flow) sitesOf(m making, through []ssa.CallInstruction, in *frame) []*site {
	here := f.siteOf(m, through)
	function := here.at.Parent()
	isHelper := here.isUnconditional(m) || here.kind != fieldError && !here.text.hasWords() && here.dependsOnCaller()
	if !isHelper && !here.dependsOnCaller() || len(through) >= maxFrames-1 || slices.Contains(f.hooks, function) {
		return []*site{here}
	}

	calls, up := f.reachedCallers(function), (*frame)(nil)
	if in != nil && in.callee == function {
		calls, up = []ssa.CallInstruction{in.call}, in.up
	}

	var sites []*site
	for _, call := range calls {
		isDirect := !call.Common().IsInvoke() && len(f.callees[call]) == 1 && call.Parent() != function
		isWritten := call.Parent().Syntax() != nil || !f.reached[call.Parent()]
		staysIn := f.counts(call.Parent()) || !f.counts(function) || !f.reached[call.Parent()]

		if !isDirect || !isWritten || !staysIn || !f.namesCallee(call) {
			sites = append(sites, here)
			continue
		}

		// A call that gives a check its reason, as require(ok, "…") does, is a rule of its own.
		for _, outer := range f.sitesOf(m, append(slices.Clip(through), call), up) {
			if !isHelper && !outer.text.addsProseTo(here.text) {
				outer = here
			}
			sites = append(sites, outer)
		}
	}
	if len(calls) == 0 {
		return []*site{here}
	}
	return lists.Distinct(sites)
}

// namesCallee reports whether a call goes to a function or to a variable that holds one, and not to a table's entry.
func (f *flow) namesCallee(call ssa.CallInstruction) bool {
	address := addressOf(call.Common().Value)
	return call.Common().StaticCallee() != nil || address != nil && rootOf(address) == address
}

// isUnconditional reports whether every call of its function makes the site's error.
func (s *site) isUnconditional(m making) bool {
	results := s.at.Parent().Signature.Results().Len()
	switch {
	case s.madeAt != nil || s.wraps || !alwaysRuns(s.at.Block()):
		return false
	case s.kind == response:
		return s.allowed.value == nil || is[*ssa.Const](s.allowed.value) || s.dependsOnCaller()
	case is[*ssa.Const](m.value) && s.at == m.at:
		return is[*ssa.Return](s.at) && results == 1
	}
	return (s.kind != reason || results <= 1) && alwaysLeaves(s.at)
}

// dependsOnCaller reports whether a site's words or verdict are among its function's parameters.
func (s *site) dependsOnCaller() bool {
	return slices.ContainsFunc(append(s.text.holes(), s.allowed), func(r ref) bool {
		parameter, ok := r.value.(*ssa.Parameter)
		return ok && isBasic(parameter.Type(), types.IsString|types.IsBoolean)
	})
}

// isShared reports whether a site's block runs for requests that it does not refuse, as far as can be told.
func (s *site) isShared() bool {
	if s.wraps || s.allowed.value != nil && !is[*ssa.Const](s.allowed.value) || alwaysRuns(s.at.Block()) {
		return true
	}

	switch at := s.at.(type) {
	case *ssa.Call:
		isNear := func(use ssa.Instruction) bool {
			return is[*ssa.Phi](use) || use.Block() == at.Block() && !mayDrop(use, at)
		}
		return s.kind == reason && len(uses(at)) == 0 && mayDrop(at, nil) ||
			len(uses(at)) > 0 && !slices.ContainsFunc(uses(at), isNear)
	}
	return false
}

// alwaysRuns reports whether every call of its function that returns runs a block.
func alwaysRuns(block *ssa.BasicBlock) bool {
	returns := returnsOf(block.Parent())
	return len(returns) > 0 && !slices.ContainsFunc(returns, func(r *ssa.Return) bool { return !block.Dominates(r.Block()) })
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
