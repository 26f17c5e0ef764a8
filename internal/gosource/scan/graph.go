package scan

import (
	"go/types"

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

	// decoded are the fields that the program fills from JSON, and those of its Kubernetes objects.
	decoded map[*types.Var]bool

	callees map[ssa.CallInstruction][]*ssa.Function
	callers map[*ssa.Function][]ssa.CallInstruction

	// These are the uses that package ssa does not index.
	globals   map[*ssa.Global][]ssa.Instruction
	fields    map[*types.Var][]*ssa.FieldAddr
	closures  map[*ssa.Function][]*ssa.MakeClosure
	constants map[*ssa.Const]*ssa.DebugRef
	panics    []*ssa.Panic
}

func newGraph(p *program) *graph {
	g := &graph{
		program:   p,
		isLive:    map[*ssa.Function]bool{},
		decoded:   map[*types.Var]bool{},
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
			if member(box.X.Type(), "metadata", "objectmeta", "spec") != nil {
				g.decode(g.within(box.X.Type()))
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
		// The first mention of a constant is where it is assigned.
		constant, ok := i.X.(*ssa.Const)
		if first := g.constants[constant]; ok && (first == nil || i.Pos() < first.Pos()) {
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
	case *ssa.Panic:
		g.panics = append(g.panics, i)
	case *ssa.MakeClosure:
		g.closures[i.Fn.(*ssa.Function)] = append(g.closures[i.Fn.(*ssa.Function)], i)
	case ssa.CallInstruction:
		if i.Common().IsInvoke() {
			asked[i.Common().Method.Name()] = true
		}

		g.decode(g.decodedBy(i))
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

// decode notes types that are filled from JSON.
func (g *graph) decode(filled []types.Type) {
	for _, method := range g.unmarshalers(filled) {
		g.enliven(method)
	}
	for _, t := range filled {
		for _, field := range fieldsOf(t) {
			g.decoded[field] = true
		}
	}
}

// isOwn reports whether a type, or what it points to, is declared in a parsed package.
func (g *graph) isOwn(t types.Type) bool {
	name := named(t)
	return name != nil && g.declares(name.Obj())
}
