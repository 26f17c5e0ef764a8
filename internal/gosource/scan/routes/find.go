package routes

import (
	"context"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
)

// Program is what a scan knows of a program.
type Program struct {
	// Hooks are the functions that a framework calls with an object or a request.
	Hooks   []*ssa.Function
	Callees map[ssa.CallInstruction][]*ssa.Function
	Callers map[*ssa.Function][]ssa.CallInstruction

	// These are the uses that package ssa does not index.
	Globals  map[*ssa.Global][]ssa.Instruction
	Fields   map[*types.Var][]*ssa.FieldAddr
	Closures map[*ssa.Function][]*ssa.MakeClosure

	// Initial returns the constants with which a library's variable is declared, under a field or as keys.
	Initial func(variable types.Object, field string, ofKeys bool) []constant.Value
	// Counter returns the index of a place that runs only if a block does, or [gosource.NoBlock].
	Counter func(*ssa.BasicBlock) int
}

// Target is a place to get to.
type Target struct {
	At ssa.Instruction
	// Within is where the helper that At calls must get to, or nil.
	Within ssa.Instruction
	// Fails is a call that must return an error, and Allowed a verdict that must be false. Either may be nil.
	Fails   ssa.CallInstruction
	Allowed ssa.Value
	// Message tells which row of a table it is for, if its words are in one.
	Message string
}

const (
	// maxDepth is how many calls deep a frame may be, and maxEntries how many frames a function gets on the way down.
	maxDepth   = 24
	maxEntries = 96
	// maxEffort is how many values are worked out for one condition before its helpers are no longer entered.
	maxEffort = 4_000
	// maxSteps is eight times the work that the largest operators take. maxNesting bounds the stack,
	// whose overflow nothing could recover.
	maxSteps   = 3_000_000
	maxNesting = 1_000
)

// Finder finds routes in one program.
type Finder struct {
	Program
	*formulas
	isCanceled func() bool

	frames           map[frameKey]*frame
	entries          map[*ssa.Function][]*frame
	cells            map[cellKey]*cell
	values, fillings map[ref][]term
	truths           map[claim]*formula
	ways             map[way]*formula

	// steps counts the work so far, and patience is the count at which the condition at hand has had its share.
	steps, patience int
	nesting         int
}

// NewFinder follows the calls from a program's hooks to the functions of the targets.
func NewFinder(ctx context.Context, program Program, targets []Target) *Finder {
	f := &Finder{
		Program: program, formulas: newFormulas(), isCanceled: func() bool { return ctx.Err() != nil },
		frames: map[frameKey]*frame{}, entries: map[*ssa.Function][]*frame{}, cells: map[cellKey]*cell{},
		values: map[ref][]term{}, fillings: map[ref][]term{}, truths: map[claim]*formula{}, ways: map[way]*formula{},
	}

	leads := map[*ssa.Function]bool{}
	for _, target := range targets {
		f.markAbove(target.At.Parent(), leads)
	}
	for _, hook := range program.Hooks {
		if leads[hook] {
			attempt(func() { f.descend(f.hookFrame(hook), leads) })
		}
	}
	return f
}

// attempt runs what may panic at code of a shape that nobody foresaw. That only loses routes.
func attempt(work func()) {
	defer func() { _ = recover() }()
	work()
}

// begin counts a piece of work that may recur, and gives up the attempt if that is too much. Its end is to be deferred.
func (f *Finder) begin() {
	f.steps++
	if f.steps > maxSteps || f.nesting > maxNesting {
		panic("too much work")
	}
	f.nesting++
}

func (f *Finder) end() { f.nesting-- }

func (f *Finder) isSpent() bool { return f.steps > maxSteps || f.isCanceled() }

// markAbove marks a function, and all that may call it or have it called.
func (f *Finder) markAbove(function *ssa.Function, leads map[*ssa.Function]bool) {
	if function == nil || leads[function] {
		return
	}
	leads[function] = true

	f.markAbove(function.Parent(), leads)
	for _, call := range f.Callers[function] {
		f.markAbove(call.Parent(), leads)
	}
	for _, made := range f.Closures[function] {
		f.markAbove(made.Parent(), leads)
	}
}

// descend notes a frame, and those below it that lead to a target.
func (f *Finder) descend(in *frame, leads map[*ssa.Function]bool) {
	if len(f.entries[in.function]) >= maxEntries || f.isSpent() {
		return
	}
	f.entries[in.function] = append(f.entries[in.function], in)

	for _, call := range callsIn(in.function) {
		if !f.mayLead(call, leads) {
			continue
		}

		f.patience = f.steps + maxEffort
		for _, in := range f.turns(call, in) {
			for _, below := range slices.Concat(f.called(call, in), f.callbacks(call, in)) {
				if leads[below.function] {
					f.descend(below, leads)
				}
			}
		}
	}
}

func (f *Finder) mayLead(call ssa.CallInstruction, leads map[*ssa.Function]bool) bool {
	return slices.ContainsFunc(f.Callees[call], func(callee *ssa.Function) bool { return leads[callee] }) ||
		slices.ContainsFunc(call.Common().Args, func(argument ssa.Value) bool { return isFunction(argument.Type()) })
}

// Routes returns a few routes to any of the targets, which stand for one rejection.
func (f *Finder) Routes(targets []Target) []gosource.Route {
	var drafts []draft
	for _, target := range targets {
		frames := f.entries[target.At.Parent()]
		if len(frames) == 0 {
			frames = []*frame{f.looseFrame(target.At.Parent())}
		}

		for _, in := range frames {
			if f.isSpent() {
				break
			}
			attempt(func() {
				for _, in := range f.namedIn(target.Message, f.turns(target.At, in)) {
					drafts = append(drafts, f.draft(target, in))
				}
			})
		}
	}

	var routes []gosource.Route
	attempt(func() { routes = f.choose(drafts) })
	return routes
}
