package scan

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// frame is the call through which a function was entered, so that its parameters lead back to that call alone.
type frame struct {
	call   ssa.CallInstruction
	callee *ssa.Function
	up     *frame
}

// ref is a value in one call of its function, or in any if it has no frame.
type ref struct {
	value ssa.Value
	frame *frame
}

func (r ref) to(value ssa.Value) ref { return ref{value, r.frame} }

func refs(values []ssa.Value, in *frame) []ref {
	return lists.Map(values, func(value ssa.Value) ref { return ref{value, in} })
}

const (
	maxFrames = 6
	// maxEntries is how often one walk enters a function with all the calls that led there.
	maxEntries = 16
	// maxSteps is a hundred times what the largest operators take.
	maxSteps = 10_000_000
)

// descend returns the frame in which a walk follows a call. Validators that call each other from many
// places have more paths than can be followed, so after a while it keeps only the call itself.
func (w *walk) descend(up *frame, call ssa.CallInstruction, callee *ssa.Function) *frame {
	if w.entries[callee]++; w.entries[callee] > maxEntries {
		up = nil
	}
	return w.enter(up, call, callee)
}

// enter returns the one frame for a call. One that is too deep forgets how it came about.
func (f *flow) enter(up *frame, call ssa.CallInstruction, callee *ssa.Function) *frame {
	depth := 0
	for outer := up; outer != nil; outer = outer.up {
		if depth++; depth >= maxFrames || outer.callee == callee {
			up = nil
		}
	}

	key := frame{call, callee, up}
	if f.frames[key] == nil {
		f.frames[key] = &key
	}
	return f.frames[key]
}

// origins are what a value may have come from.
type origins struct {
	sites   []*site
	foreign []foreign
	// verdicts are where it is set to a constant bool.
	verdicts map[verdict]ssa.Instruction
	// opaque says that it may be something else too, such as a part of the request.
	opaque bool
	// optional says that it may be nil or empty.
	optional bool
}

// foreign is an error that code outside the source makes.
type foreign struct {
	call ssa.CallInstruction
	to   string
	// checked is the first use of it in a block that runs only if there is one, or nil.
	checked ssa.Instruction
	// gathered says that it is put in a list with others.
	gathered bool
}

type verdict struct {
	block *ssa.BasicBlock
	truth bool
}

// walk follows one value back to its origins.
type walk struct {
	*flow
	origins
	// seen are the values that were followed back, and filled those whose contents were.
	seen, filled map[step]bool
	entries      map[*ssa.Function]int
}

// step is a value on the way back.
type step struct {
	ref
	// user takes the value. If start-up made it, entry is where a request gets hold of it.
	user, entry ssa.Instruction
	checked     ssa.Instruction
	gathered    bool
}

func (s step) to(value ssa.Value, user ssa.Instruction) step {
	s.value, s.user = value, user
	return s
}

func (s step) in(f *frame) step {
	s.frame = f
	return s
}

// originsOf returns the origins of a value that is part of what a site makes.
func (f *flow) originsOf(r ref, user ssa.Instruction) origins {
	w := f.newWalk()
	w.expand(step{ref: r, user: user})
	return w.origins
}

// from goes on from one step to the next.
func (w *walk) from(last, next step) {
	if next.entry == nil && !w.reached[next.user.Parent()] {
		next.entry = last.user
	}
	if next.entry == nil && w.counts(next.user.Parent()) && isChecked(next.value, next.user.Block()) {
		next.checked = next.user
	}
	w.expand(next)
}

func (w *walk) operand(s step, value ssa.Value) { w.from(s, s.to(value, s.value.(ssa.Instruction))) }

func (w *walk) expand(s step) {
	key := s
	if !is[*ssa.Const](s.value) && !is[*ssa.Global](s.value) {
		key.user = nil
	}
	if w.steps++; w.seen[key] || w.steps > maxSteps || w.isCanceled() {
		return
	}
	w.seen[key] = true

	if w.made(s) {
		return
	}

	switch v := s.value.(type) {
	case *ssa.Const:
		w.optional = w.optional || isBlank(v)
		if isBool(v, true) || isBool(v, false) {
			w.verdicts[verdict{w.writer(s).Block(), isBool(v, true)}] = w.writer(s)
		}
	case *ssa.Phi:
		for i, edge := range v.Edges {
			w.from(s, s.to(edge, lastOf(v.Block().Preds[i])))
		}
	case *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType, *ssa.Convert, *ssa.TypeAssert, *ssa.Slice,
		*ssa.Index, *ssa.IndexAddr, *ssa.Lookup, *ssa.Range, *ssa.Next:
		w.operand(s, *v.(ssa.Instruction).Operands(nil)[0])
	case *ssa.Extract:
		if call, ok := v.Tuple.(*ssa.Call); ok {
			w.result(s, call, v.Index)
		} else {
			w.operand(s, v.Tuple)
		}
	case *ssa.Call:
		w.result(s, v, 0)
	case *ssa.UnOp:
		w.unary(s, v)
	case *ssa.Field:
		w.field(s, v.X, v.Field)
	case *ssa.FieldAddr:
		w.field(s, v.X, v.Field)
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan:
		w.contents(s, uses(v))
	case *ssa.Global:
		w.global(s, v)
	case *ssa.Parameter:
		w.parameter(s, v)
	case *ssa.FreeVar:
		for _, closure := range w.closures[v.Parent()] {
			w.from(s, s.to(closure.Bindings[slices.Index(v.Parent().FreeVars, v)], closure).in(nil))
		}
	case *ssa.MakeClosure, *ssa.Function:
		w.returned(s, functionOf(v), nil, -1)
	default:
		w.opaque = true
	}
}

func (w *walk) unary(s step, v *ssa.UnOp) {
	variable, isLocal := v.X.(*ssa.Alloc)
	switch {
	case v.Op == token.MUL && isLocal && literalOf(variable) == nil:
		w.contents(s.to(variable, v), usesBefore(variable, v))
	case v.Op == token.MUL || v.Op == token.ARROW:
		w.operand(s, v.X)
	default:
		w.opaque = true
	}
}

func (w *walk) parameter(s step, parameter *ssa.Parameter) {
	if s.frame != nil {
		w.from(s, s.to(argumentFor(s.frame.call, parameter), s.frame.call).in(s.frame.up))
		return
	}

	callers := w.reachedCallers(parameter.Parent())
	w.opaque = w.opaque || len(callers) == 0
	for _, call := range callers {
		w.from(s, s.to(argumentFor(call, parameter), call))
	}
}

// result follows one of a call's results.
func (w *walk) result(s step, call *ssa.Call, index int) {
	callees := w.callees[call]
	if _, name := calledName(call); len(callees) == 0 || name == "Error" && isError(argumentsOf(call)[0].Type()) {
		w.library(s, call)
		return
	}

	if passed := functionOf(speller{flow: w.flow}.resolve(s.ref.to(call.Call.Value)).value); slices.Contains(callees, passed) {
		callees = []*ssa.Function{passed}
	}
	for _, callee := range callees {
		if w.reached[callee] || !w.reached[call.Parent()] {
			w.returned(s, callee, w.descend(s.frame, call, callee), index)
		}
	}
}

// returned follows one of a function's results, or all if index is negative.
func (w *walk) returned(s step, function *ssa.Function, in *frame, index int) {
	for _, exit := range returnsOf(function) {
		for i, result := range exit.Results {
			if i == index || index < 0 && w.carries(result.Type()) {
				w.from(s, s.to(result, exit).in(in))
			}
		}
	}
}

// library follows the result of a call whose code is not read. Given errors, it is taken to hand them on.
func (w *walk) library(s step, call *ssa.Call) {
	from, name := calledName(call)
	arguments, result := argumentsOf(call), s.value.Type()

	callee := call.Call.StaticCallee()
	isGeneric := is[*ssa.Builtin](call.Call.Value) || callee != nil && len(callee.TypeArgs()) > 0
	handed := lists.Filter(arguments, func(argument ssa.Value) bool {
		t := unboxed(argument).Type()
		return holdsErrors(t) || isGeneric && w.carries(t) || functionOf(argument) != nil && holdsErrors(result)
	})
	if len(arguments) > 0 && (from == "strings" || isBuffer(arguments[0].Type()) || from == "encoding/json" && name == "Marshal" && !isError(result)) {
		handed = arguments[:1]
	}

	for _, argument := range handed {
		next := s.to(argument, call)
		next.gathered = s.gathered || len(arguments) > 1
		w.from(s, next)
	}

	if isError(result) {
		for _, method := range w.unmarshalersOf(call) {
			w.unmarshaled(method)
		}
	}

	isList := types.Identical(result.Underlying(), types.NewSlice(types.Typ[types.String]))
	switch {
	case len(handed) > 0:
	case from != "" && (holdsErrors(result) || isList) && s.entry == nil:
		w.foreign = append(w.foreign, foreign{call, from, s.checked, s.gathered})
	default:
		w.opaque = true
	}
}

// isBuffer reports whether a type is one of the libraries' that give back what they were given.
func isBuffer(t types.Type) bool {
	return slices.Contains([]string{"strings.Builder", "bytes.Buffer", "errgroup.Group", "sets.Set", "sets.String"}, nameOf(t))
}

// carries reports whether a value of a type may hold an error or a reason.
func (f *flow) carries(t types.Type) bool {
	return holds(t, func(t types.Type) bool {
		switch t.Underlying().(type) {
		case *types.Interface:
			return isError(t) || named(t) == nil
		case *types.Signature:
			return true
		case *types.Struct:
			isRecord := f.isOwn(t) && member(t, "metadata") == nil
			return isError(t) || isRecord || isBuffer(t) || member(t, "message", "causes") != nil
		}
		return isString(t) || isError(t)
	})
}

// made notes the sites of a value that is made on the spot, and reports whether it is one.
func (w *walk) made(s step) bool {
	m, ok := speller{flow: w.flow}.makerOf(ref{value: s.value})
	if !ok {
		return false
	}
	if earlier := accumulated(s.value); earlier != nil {
		w.operand(s, earlier)
	}

	at := w.writer(s)
	for _, found := range w.sitesOf(making{value: s.value, at: at}, nil, s.frame) {
		switch {
		case m.kind == reason && !found.text.hasWords():
			w.through(s, found)
		case !w.reached[found.at.Parent()] && s.entry != nil:
			w.sites = append(w.sites, w.moved(found, s.entry))
		case !w.counts(found.at.Parent()) && w.leave(s, found):
		default:
			w.sites = append(w.sites, found)
		}
	}
	return true
}

// writer returns the instruction at which a step's value is written.
func (w *walk) writer(s step) ssa.Instruction {
	if constant, ok := s.value.(*ssa.Const); ok && w.constants[constant] != nil {
		return w.constants[constant]
	}
	if instruction, ok := s.value.(ssa.Instruction); ok {
		return instruction
	}
	return s.user
}

// through follows the holes of a text that only joins others, as "%s: %s" does.
func (w *walk) through(s step, joint *site) {
	if w.open[joint] {
		return
	}
	w.open[joint] = true
	defer delete(w.open, joint)

	isTelling := false
	for _, hole := range joint.text.holes() {
		inner := w.newWalk()
		inner.from(s, s.to(hole.value, joint.at).in(hole.frame))

		if found := inner.telling(); len(found.sites)+len(found.foreign) > 0 {
			w.sites, w.foreign = append(w.sites, found.sites...), append(w.foreign, found.foreign...)
			isTelling = true
		}
	}
	w.opaque = w.opaque || !isTelling
}

// leave notes a site outside the patterns as a library's error, if code within them called it.
func (w *walk) leave(s step, outside *site) bool {
	for f := s.frame; f != nil && outside.kind != reason; f = f.up {
		if w.counts(f.call.Parent()) {
			to := w.fileAt(positionOf(outside.at)).owner.ImportPath
			w.foreign = append(w.foreign, foreign{f.call, to, s.checked, s.gathered})
			return true
		}
	}
	return false
}

// accumulated returns the text so far, if a value adds to one as problems += "…" does.
func accumulated(value ssa.Value) ssa.Value {
	first := leftmost(value)
	if first == value {
		return nil
	}

	isStoredBack := slices.ContainsFunc(uses(value), func(use ssa.Instruction) bool {
		store, ok := use.(*ssa.Store)
		return ok && addressOf(first) != nil && same(store.Addr, addressOf(first))
	})
	if isStoredBack || startsBlank(first, map[ssa.Value]bool{}) {
		return first
	}
	return nil
}

func leftmost(value ssa.Value) ssa.Value {
	if sum, ok := value.(*ssa.BinOp); ok {
		return leftmost(sum.X)
	}
	return value
}

func startsBlank(value ssa.Value, seen map[ssa.Value]bool) bool {
	choice, ok := value.(*ssa.Phi)
	if !ok || seen[value] {
		return false
	}
	seen[value] = true

	return slices.ContainsFunc(choice.Edges, func(edge ssa.Value) bool {
		return isBlank(edge) || startsBlank(leftmost(edge), seen)
	})
}

func (f *flow) newWalk() *walk {
	return &walk{f, origins{verdicts: map[verdict]ssa.Instruction{}}, map[step]bool{}, map[step]bool{}, map[*ssa.Function]int{}}
}
