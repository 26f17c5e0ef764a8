package hookmain

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// role is what a step is for.
type role int

const (
	// setup is a statement that is kept only if something needs it.
	setup role = iota
	// binding gives a parameter of an opened function its argument.
	binding
	// registration gives webhooks to controller-runtime. It is a statement, a call, or a function to call.
	registration
	// constructor is a function that makes one of knative's webhooks, or a call of one.
	constructor
)

// step is one piece of the operator's start.
type step struct {
	node      ast.Node
	role      role
	parameter *types.Var
	// tolerant says that the operator goes on after this step's error.
	tolerant bool
	// isOpened says that the statements of what it calls are steps too.
	isOpened bool
	// run tells apart the subcommands, each of which may start its own manager.
	run int
}

func (s *step) makesWebhooks() bool { return s.role == registration || s.role == constructor }

// trace is the operator's start, laid flat.
type trace struct {
	source
	// wanted is the effect by which the operator's framework is given a webhook.
	wanted code.Effect
	steps  []*step
	// aliases has the parameters that are just another name for a variable.
	aliases map[types.Object]types.Object
	// mentionOf has an argument that names each of those variables.
	mentionOf map[types.Object]ast.Node
	// scheme gives the manager its scheme. Its node is nil if the default one is used.
	scheme *step
	// assumed has a line for each condition on webhooks that is not asked.
	assumed []string

	opened map[ast.Node]bool
	// later has the closures and functions that were handed on, to be called after the code that
	// names them. Each is a run, counted from 1.
	later []ast.Node
	run   int
}

func newTrace(s source) *trace {
	t := &trace{
		source: s, wanted: code.Registers, opened: map[ast.Node]bool{},
		aliases: map[types.Object]types.Object{}, mentionOf: map[types.Object]ast.Node{},
	}

	main := s.main.Types.Scope().Lookup("main")
	if s.EffectsOf(main).Has(code.Admits) {
		t.wanted = code.Admits
	}

	t.open(s.Body(main))
	for t.run < len(t.later) {
		t.run++
		t.open(t.later[t.run-1])
	}
	t.keepOneRun()

	// Init functions come first, but only now are the packages known.
	started := t.steps
	t.steps, t.run = nil, 0
	for p := range packages.Postorder([]*packages.Package{s.main}) {
		if slices.ContainsFunc(started, func(step *step) bool { return s.Owner(step.node.Pos()) == p }) {
			t.walkInits(p)
		}
	}
	t.steps = append(t.steps, started...)
	t.scheme = &step{node: t.findScheme()}
	return t
}

func (t *trace) add(node ast.Node, role role) *step {
	added := &step{node: node, role: role, run: t.run}
	t.steps = append(t.steps, added)
	return added
}

// walkInits adds what the new main would not get by importing a package: the setting of variables that it must copy.
func (t *trace) walkInits(p *packages.Package) {
	isCopied := func(place code.Place) bool { return code.IsGlobal(place.Object) && !t.canImport(place.Object) }

	t.walk(lists.Filter(code.Inits(p), func(statement ast.Stmt) bool {
		return !t.opened[statement] && (p == t.main || slices.ContainsFunc(t.Writes(statement), isCopied))
	}))
}

// open adds the steps of a function's body, or of a variable's value.
func (t *trace) open(node ast.Node) {
	if t.opened[node] {
		return
	}
	t.opened[node] = true

	if body, ok := node.(*ast.BlockStmt); ok {
		t.walk(body.List)
	} else {
		t.search(node)
	}
}

func (t *trace) walk(statements []ast.Stmt) {
	for i, statement := range statements {
		if t.isDetour(statement) && t.leadsToWebhooks(statements[i+1:]) {
			t.assumed = append(t.assumed, "the condition at "+t.Where(statement.Pos())+" is false")
			continue
		}

		before := len(t.steps)
		t.walkStatement(statement)

		if i+1 < len(statements) && len(t.steps) > before && t.toleratesError(statements[i+1]) {
			t.steps[len(t.steps)-1].tolerant = true
		}
	}
}

func (t *trace) walkStatement(statement ast.Stmt) {
	if check, ok := t.fatalErrorCheck(statement); ok {
		if statement = check.Init; statement == nil {
			return
		}
	}

	if t.Effects(statement).Has(t.wanted) {
		t.walkWebhooks(statement)
		return
	}

	switch statement := statement.(type) {
	case *ast.GoStmt, *ast.DeferStmt:
	case *ast.ReturnStmt:
		for _, result := range statement.Results {
			if wholeCall(result) != nil {
				t.addSetup(result)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
			t.add(spec, setup)
		}
	default:
		t.addSetup(statement)
	}
}

func (t *trace) addSetup(node ast.Node) {
	if call := wholeCall(node); call != nil && t.isWorthOpening(call) {
		t.openCall(call)
	} else {
		t.add(node, setup)
	}
}

// isWorthOpening finds a call that would bring in far more than any webhook needs, such as
// one that defines all the flags, and one that hides the scheme or an index among controllers.
func (t *trace) isWorthOpening(call *ast.CallExpr) bool {
	callee, results := t.Named(call.Fun), t.Results(call)
	body := t.Body(callee)

	switch {
	case body == nil || t.opened[body]:
		return false
	case t.EffectsOf(callee).Has(code.Manages):
		return slices.ContainsFunc(results, isManager)
	case t.EffectsOf(callee).Has(code.Controls):
		return t.EffectsOf(callee).Has(code.Indexes) || !t.canImport(callee)
	}
	return !t.canImport(callee) && !slices.ContainsFunc(results, isValue) && !t.returnsEarly(body)
}

// walkWebhooks adds a statement that leads to webhooks. A condition on them is dropped: a
// webhook that is served does no harm, since only those that the manifests register are called.
func (t *trace) walkWebhooks(statement ast.Stmt) {
	if t.wanted == code.Registers && t.needsItsControlFlow(statement) && !t.startsOthers(statement) {
		t.add(statement, registration)
		return
	}

	if arms := armsOf(statement); arms != nil {
		if branching, ok := statement.(*ast.IfStmt); ok {
			t.passOver(branching)
		}
		for _, arm := range lists.Filter(arms, t.leadsToWebhooks) {
			t.walk(arm)
		}
		return
	}

	if call := wholeCall(statement); call != nil && t.isRegistration(call) {
		t.add(statement, registration)
		return
	}

	t.search(statement)
	if _, ok := statement.(*ast.AssignStmt); ok {
		t.add(statement, setup).isOpened = true // it is refused if it is wanted, and what it gives is zero
	}
}
