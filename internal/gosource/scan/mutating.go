package scan

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// mutating returns the functions that have a say in a patch, each with the blocks of it that do.
func (a *admission) mutating() map[*ssa.Function][]*ssa.BasicBlock {
	blocks := map[*ssa.Function][]*ssa.BasicBlock{}
	roots := slices.Clone(a.defaulters)
	for _, function := range a.live {
		for instruction := range instructions(function) {
			if patch := a.patchOf(instruction); patch != nil && a.reached[function] {
				roots = a.leadTo(instruction, patch, blocks, roots)
			}
		}
	}

	reached := a.below(roots, func(call ssa.CallInstruction, callee *ssa.Function) bool {
		leading, isPartial := blocks[call.Parent()]
		return (!isPartial || slices.Contains(leading, call.Block())) && !a.onlyJudges(callee, map[*ssa.Function]bool{})
	})
	for function := range reached {
		if blocks[function] == nil {
			blocks[function] = function.Blocks
		}
	}
	return blocks
}

// patchOf returns the patch, or the changed object, that an instruction puts in a response. It may be nil.
func (a *admission) patchOf(instruction ssa.Instruction) ssa.Value {
	if w, ok := writeOf(instruction); ok {
		t := w.holder.Type()
		isPatch := (w.key == "patch" || w.key == "patches") && (isReview(t) || is[*ssa.MapUpdate](instruction))
		if isPatch || w.key == "mutatedobject" {
			return w.value
		}
	}

	if whole, ok := instruction.(ssa.Value); ok {
		if _, patch := rawMember(whole, rawPatch); patch != nil {
			return patch
		}
	}

	call, ok := instruction.(*ssa.Call)
	if !ok || len(a.callees[call]) > 0 || !isReview(call.Type()) {
		return nil
	}
	if _, name := calledName(call); name == "Patched" || name == "PatchResponseFromRaw" {
		return call.Call.Args[1]
	}
	return nil
}

// leadTo adds the blocks that lead to a patch, since one handler may validate too. If the
// patch is made of a parameter, as in a helper that writes responses, the callers' are added.
func (a *admission) leadTo(
	at ssa.Instruction, patch ssa.Value, blocks map[*ssa.Function][]*ssa.BasicBlock, roots []*ssa.Function,
) []*ssa.Function {
	function := at.Parent()
	if isBlank(patch) || slices.Contains(blocks[function], at.Block()) {
		return roots
	}

	leading := append(blocks[function], at.Block())
	for next := 0; next < len(leading); next++ {
		for _, before := range leading[next].Preds {
			if !slices.Contains(leading, before) {
				leading = append(leading, before)
			}
		}
	}
	blocks[function], roots = leading, append(roots, function)

	for _, parameter := range parametersIn(patch, map[ssa.Value]bool{}) {
		for _, call := range a.reachedCallers(function) {
			if call.Common().StaticCallee() != nil {
				roots = a.leadTo(call, argumentFor(call, parameter), blocks, roots)
			}
		}
	}
	return roots
}

// parametersIn returns the parameters that a value is an encoding of.
func parametersIn(value ssa.Value, seen map[ssa.Value]bool) []*ssa.Parameter {
	if seen[value] {
		return nil
	}
	seen[value] = true

	switch v := value.(type) {
	case *ssa.Parameter:
		if !isReview(v.Type()) && nameOf(v.Type()) != "http.Request" {
			return []*ssa.Parameter{v}
		}
	case *ssa.Call, *ssa.Extract, *ssa.MakeInterface, *ssa.Convert, *ssa.ChangeType, *ssa.Phi:
		if call, ok := v.(*ssa.Call); ok && call.Call.StaticCallee() != nil && call.Call.StaticCallee().Blocks != nil {
			return nil
		}

		var parameters []*ssa.Parameter
		for _, operand := range v.(ssa.Instruction).Operands(nil) {
			parameters = append(parameters, parametersIn(*operand, seen)...)
		}
		return parameters
	}
	return nil
}

// onlyJudges reports whether a function returns nothing but errors, and changes nothing that it is given.
func (a *admission) onlyJudges(function *ssa.Function, seen map[*ssa.Function]bool) bool {
	results := typesOf(function.Signature.Results())
	for i, t := range results {
		isSet := func(exit *ssa.Return) bool { return !isBlank(exit.Results[i]) }
		if !holdsErrors(t) && slices.ContainsFunc(returnsOf(function), isSet) {
			return false
		}
	}
	return len(results) > 0 && !a.changes(function, seen)
}

// changes reports whether a function may write to what is not its own.
func (a *admission) changes(function *ssa.Function, seen map[*ssa.Function]bool) bool {
	if seen[function] {
		return false
	}
	seen[function] = true

	for instruction := range instructions(function) {
		switch i := instruction.(type) {
		case *ssa.Store:
			if !is[*ssa.Alloc](rootOf(i.Addr)) && !holdsErrors(i.Val.Type()) {
				return true
			}
		case *ssa.MapUpdate:
			if !is[*ssa.MakeMap](i.Map) {
				return true
			}
		case ssa.CallInstruction:
			changes := func(callee *ssa.Function) bool { return a.changes(callee, seen) }
			if isSetter(i) || slices.ContainsFunc(a.callees[i], changes) {
				return true
			}
		}
	}
	return false
}

// isSetter reports whether a call is one such as SetLabels, AddFinalizer, Merge or delete.
func isSetter(call ssa.CallInstruction) bool {
	_, name := calledName(call)
	verbs := []string{"Set", "Add", "Remove", "Merge", "Default", "Copy", "Insert", "Delete"}
	return slices.Contains([]string{"delete", "clear", "copy"}, call.Common().Value.Name()) ||
		slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasPrefix(name, verb) })
}
