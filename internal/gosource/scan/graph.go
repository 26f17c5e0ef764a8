package scan

import (
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// graph is the part of a program that main can get to, and what calls what in it.
type graph struct {
	*program
	live   []*ssa.Function
	isLive map[*ssa.Function]bool
	// boxes are the conversions of the program's own types to interfaces. Only so can a library call a method.
	boxes []*ssa.MakeInterface

	callees map[ssa.CallInstruction][]*ssa.Function
	callers map[*ssa.Function][]ssa.CallInstruction

	// These are the uses that package ssa does not index.
	globals   map[*ssa.Global][]ssa.Instruction
	fields    map[*types.Var][]*ssa.FieldAddr
	closures  map[*ssa.Function][]*ssa.MakeClosure
	constants map[*ssa.Const]*ssa.DebugRef
}

func newGraph(p *program) *graph {
	g := &graph{
		program:   p,
		isLive:    map[*ssa.Function]bool{},
		callees:   map[ssa.CallInstruction][]*ssa.Function{},
		callers:   map[*ssa.Function][]ssa.CallInstruction{},
		globals:   map[*ssa.Global][]ssa.Instruction{},
		fields:    map[*types.Var][]*ssa.FieldAddr{},
		closures:  map[*ssa.Function][]*ssa.MakeClosure{},
		constants: map[*ssa.Const]*ssa.DebugRef{},
	}
	g.findLive()
	g.findCalls()
	return g
}

func instructions(function *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range function.Blocks {
			for _, instruction := range block.Instrs {
				if !yield(instruction) {
					return
				}
			}
		}
	}
}

func (g *graph) enliven(function *ssa.Function) {
	if function != nil && function.Blocks != nil && !g.isLive[function] {
		g.isLive[function], g.live = true, append(g.live, function)
	}
}

// findLive takes in each function that a live one names, and each method of a boxed type that an interface may ask for.
func (g *graph) findLive() {
	g.enliven(g.main.Func("init"))
	g.enliven(g.main.Func("main"))

	asked := g.libraryMethods()
	for next := 0; next < len(g.live); {
		for ; next < len(g.live); next++ {
			for instruction := range instructions(g.live[next]) {
				g.index(instruction, asked)
			}
		}

		var seen typeutil.Map
		for _, box := range g.boxes {
			if seen.Set(box.X.Type(), true) != nil {
				continue
			}
			for _, method := range g.unmarshalers(box.X.Type()) {
				g.enliven(method)
			}
			for method := range g.MethodSets.MethodSet(box.X.Type()).Methods() {
				if name := method.Obj().Name(); asked[name] || isHookName(name) {
					g.enliven(g.MethodValue(method))
				}
			}
		}
	}
}

// libraryMethods returns the names of the methods in the libraries' interfaces.
func (g *graph) libraryMethods() map[string]bool {
	names := map[string]bool{"Error": true}
	for _, library := range g.libraries {
		for _, name := range library.Scope().Names() {
			if declared, ok := library.Scope().Lookup(name).(*types.TypeName); ok {
				addMethods(names, declared.Type())
			}
		}
	}
	return names
}

func addMethods(names map[string]bool, t types.Type) {
	if methods, ok := t.Underlying().(*types.Interface); ok {
		for method := range methods.Methods() {
			names[method.Name()] = true
		}
	}
}

func (g *graph) index(instruction ssa.Instruction, asked map[string]bool) {
	switch i := instruction.(type) {
	case *ssa.DebugRef:
		if constant, ok := i.X.(*ssa.Const); ok && (g.constants[constant] == nil || i.Pos() < g.constants[constant].Pos()) {
			g.constants[constant] = i
		}
		return
	case *ssa.MakeInterface:
		if g.isOwn(i.X.Type()) && len(uses(i)) > 0 {
			g.boxes = append(g.boxes, i)
			if t := named(i.Type()); t != nil && !g.declares(t.Obj()) {
				addMethods(asked, t)
			}
		}
	case *ssa.FieldAddr:
		field, _ := fieldOf(i.X.Type(), i.Field)
		g.fields[field] = append(g.fields[field], i)
	case *ssa.MakeClosure:
		g.closures[i.Fn.(*ssa.Function)] = append(g.closures[i.Fn.(*ssa.Function)], i)
	case ssa.CallInstruction:
		if i.Common().IsInvoke() {
			asked[i.Common().Method.Name()] = true
		}
		for _, method := range g.unmarshalersOf(i) {
			g.enliven(method)
		}
	}

	var space [8]*ssa.Value
	for _, operand := range instruction.Operands(space[:0]) {
		switch value := (*operand).(type) {
		case *ssa.Function:
			g.enliven(value)
		case *ssa.Global:
			g.globals[value] = append(g.globals[value], instruction)
		}
	}
}

// isOwn reports whether a type, or what it points to, is declared in a parsed package.
func (g *graph) isOwn(t types.Type) bool {
	name := named(t)
	return name != nil && g.declares(name.Obj())
}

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
					g.callees[call], g.callers[callee] = append(g.callees[call], callee), append(g.callers[callee], call)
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
func (g *graph) below(roots []*ssa.Function, follow func(ssa.CallInstruction, *ssa.Function) bool) map[*ssa.Function]bool {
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
	functions := g.unmarshalersOf(call)
	for _, argument := range call.Common().Args {
		if function := functionOf(argument); g.isLive[function] {
			functions = append(functions, function)
		}
	}

	parameter, isPassed := call.Common().Value.(*ssa.Parameter)
	if isPassed && !inRoot && !call.Common().IsInvoke() && g.isAlwaysWritten(parameter) {
		return functions
	}
	return append(functions, g.callees[call]...)
}

func (g *graph) isAlwaysWritten(parameter *ssa.Parameter) bool {
	callers := g.callers[parameter.Parent()]
	return len(callers) > 0 && !slices.ContainsFunc(callers, func(call ssa.CallInstruction) bool {
		return functionOf(argumentFor(call, parameter)) == nil
	})
}
