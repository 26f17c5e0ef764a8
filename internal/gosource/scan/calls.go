package scan

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

func (g *graph) findCalls() {
	traced := map[ssa.CallInstruction][]*ssa.Function{}
	for _, node := range vta.CallGraph(g.isLive, nil).Nodes {
		for _, edge := range node.Out {
			traced[edge.Site] = append(traced[edge.Site], edge.Callee.Func)
		}
	}

	for _, function := range g.live {
		for instruction := range instructions(function) {
			call, ok := instruction.(ssa.CallInstruction)
			if !ok {
				continue
			}

			callees := traced[call]
			if len(callees) == 0 || isAsserted(call.Common().Value) {
				callees = append(callees, g.guess(call.Common())...)
			}
			slices.SortFunc(callees, func(a, b *ssa.Function) int { return strings.Compare(a.String(), b.String()) })
			for _, callee := range callees {
				if g.isLive[callee] && !slices.Contains(g.callees[call], callee) {
					g.callees[call] = append(g.callees[call], callee)
					g.callers[callee] = append(g.callers[callee], call)
				}
			}
		}
	}
}

func isAsserted(value ssa.Value) bool {
	if part, ok := value.(*ssa.Extract); ok {
		value = part.Tuple
	}
	_, ok := value.(*ssa.TypeAssert)
	return ok
}

// guess returns what a call may run if its target has been through a library, where no value can be traced.
// It goes by type, and only by the program's own: all that fit func() error would be half of the controllers.
func (g *graph) guess(call *ssa.CallCommon) []*ssa.Function {
	var callees []*ssa.Function
	switch call.Value.(type) {
	case *ssa.Function, *ssa.Builtin, *ssa.MakeClosure:
		return nil
	}

	if call.IsInvoke() {
		if !g.declares(call.Method) {
			return nil
		}
		for _, box := range g.boxes {
			if types.Implements(box.X.Type(), call.Value.Type().Underlying().(*types.Interface)) {
				callees = append(callees, g.LookupMethod(box.X.Type(), call.Method.Pkg(), call.Method.Name()))
			}
		}
		return callees
	}

	if !slices.ContainsFunc(typesOf(call.Signature().Params()), g.isOwn) {
		return nil
	}
	for _, function := range g.live {
		if function.Signature.Recv() == nil && types.Identical(function.Signature, call.Signature()) {
			callees = append(callees, function)
		}
	}
	return callees
}

// below returns the roots and all that they may call, at the calls that pass a test.
func (g *graph) below(
	roots []*ssa.Function, follow func(ssa.CallInstruction, *ssa.Function) bool,
) map[*ssa.Function]bool {
	reached := map[*ssa.Function]bool{}

	var visit func(*ssa.Function)
	visit = func(function *ssa.Function) {
		if reached[function] {
			return
		}
		reached[function] = true

		for instruction := range instructions(function) {
			if call, ok := instruction.(ssa.CallInstruction); ok {
				for _, callee := range g.runs(call, slices.Contains(roots, function)) {
					if follow(call, callee) {
						visit(callee)
					}
				}
			}
		}
	}

	for _, root := range roots {
		visit(root)
	}
	return reached
}

// runs returns the functions that a call may run. A function that is written as an argument runs on behalf
// of the call that passes it: a helper such as retry(func() error) does not lead to what others pass to it.
func (g *graph) runs(call ssa.CallInstruction, inRoot bool) []*ssa.Function {
	functions := g.unmarshalers(g.decodedBy(call))
	for _, argument := range call.Common().Args {
		written, _ := functionsIn(argument)
		functions = append(functions, lists.Filter(written, func(f *ssa.Function) bool { return g.isLive[f] })...)

		// So does one that is made for it, as in group.Go(check(object)).
		if made, ok := unboxed(argument).(*ssa.Call); ok && isFailing(made.Type()) {
			for _, factory := range g.callees[made] {
				functions = append(functions, factory.AnonFuncs...)
			}
		}
	}

	parameter, isPassed := calledFrom(call).(*ssa.Parameter)
	if isPassed && !inRoot && !call.Common().IsInvoke() && g.isAlwaysWritten(parameter) {
		return functions
	}
	return append(functions, g.callees[call]...)
}

func (g *graph) isAlwaysWritten(parameter *ssa.Parameter) bool {
	callers := g.callers[parameter.Parent()]
	return len(callers) > 0 && !slices.ContainsFunc(callers, func(call ssa.CallInstruction) bool {
		_, isWritten := functionsIn(argumentFor(call, parameter))
		return !isWritten
	})
}

// calledFrom returns the value that a call calls, or the list of which that is an item.
func calledFrom(call ssa.CallInstruction) ssa.Value {
	if item, ok := addressOf(call.Common().Value).(*ssa.IndexAddr); ok {
		return item.X
	}
	return call.Common().Value
}

// functionsIn returns the function that a value is written as, or those of a list, and whether that is all it holds.
func functionsIn(value ssa.Value) (functions []*ssa.Function, ok bool) {
	items, isList := itemsOf(value)
	isFilledLater := slices.ContainsFunc(uses(value), func(use ssa.Instruction) bool { return is[*ssa.IndexAddr](use) })
	if !isList || isFilledLater {
		items = []ssa.Value{value}
	}

	functions = lists.Map(items, functionOf)
	return functions, !slices.Contains(functions, nil)
}
