package scan

import (
	"context"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// flow finds the sites whose errors get into a response.
type flow struct {
	*admission
	frames map[frame]*frame
	known  map[siteKey]*site
	// open are the joints that are being followed, and decoding the unmarshalers.
	open       map[*site]bool
	decoding   map[*ssa.Function]bool
	steps      int
	isCanceled func() bool
}

func newFlow(ctx context.Context, a *admission) *flow {
	return &flow{
		admission:  a,
		frames:     map[frame]*frame{},
		known:      map[siteKey]*site{},
		open:       map[*site]bool{},
		decoding:   map[*ssa.Function]bool{},
		isCanceled: func() bool { return ctx.Err() != nil },
	}
}

// making is an expression that makes something, or a denial.
type making struct {
	value  ssa.Value
	denial denial
	at     ssa.Instruction
}

type siteKey struct {
	making
	frame *frame
	moved string
	bare  token.Pos
}

// site is a place that makes an error, a refusal or a reason: an expression, or a call of a helper that has it.
type site struct {
	maker
	at ssa.Instruction
	// madeAt is where a helper makes the error, if it does so only sometimes.
	madeAt ssa.Instruction

	// The rest is filled in by explain.
	explained bool
	// failed is a library's call whose error it tells, or nil.
	failed ssa.CallInstruction
	// passes says that it only hands on its causes, and is no rejection itself.
	passes bool
	// causes are the sites that lead to it, and others those whose errors it only carries along.
	causes, others []*site
	handoffs       []foreign
}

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

func (f *flow) siteOf(m making, through []ssa.CallInstruction) *site {
	var in *frame
	for _, call := range slices.Backward(through) {
		in = f.enter(in, call, f.callees[call][0])
	}

	key := siteKey{making: m, frame: in}
	if f.known[key] != nil {
		return f.known[key]
	}

	s := &site{at: m.at}
	if m.value != nil {
		s.maker, _ = speller{flow: f}.makerOf(ref{m.value, in})
		if earlier := accumulated(m.value); earlier != nil && len(s.text) > 0 {
			s.text = s.text[1:]
		}
	} else {
		s.maker = speller{flow: f}.denialMaker(m.denial, in)
	}

	if last := len(through) - 1; last >= 0 {
		inner := f.siteOf(m, through[:last])
		s.at, s.madeAt = through[last], inner.madeAt
		if s.madeAt == nil && !inner.isUnconditional(m) && !isBool(s.allowed.value, false) {
			s.madeAt = inner.at
		}
	}
	f.known[key] = s
	return s
}

// moved returns a site that makes at a place what another made at start-up, as the use of a sentinel does.
func (f *flow) moved(made *site, at ssa.Instruction) *site {
	key := siteKey{making: making{at: at}, moved: made.text.String()}
	if f.known[key] == nil {
		words := lists.Map(made.text, func(p part) part { return part{shown: p.shown, aside: p.aside || p.hole.value != nil} })
		f.known[key] = &site{maker: maker{kind: made.kind, text: words}, at: at}
	}
	return f.known[key]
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

// dependsOnCaller reports whether a site's words or verdict are among its function's parameters.
func (s *site) dependsOnCaller() bool {
	return slices.ContainsFunc(append(s.text.holes(), s.allowed), func(r ref) bool {
		parameter, ok := r.value.(*ssa.Parameter)
		return ok && isBasic(parameter.Type(), types.IsString|types.IsBoolean)
	})
}

// telling returns the origins without texts that are mere names or values, and so no reasons.
func (o origins) telling() origins {
	isProse := func(s *site) bool { return s.isReason() && s.text.isProse() }
	if !slices.ContainsFunc(o.sites, isProse) {
		return o.without((*site).isReason)
	}

	// A word among reasons is one too, unless it only labels another, as a field's name does.
	o.sites = lists.Filter(o.sites, func(s *site) bool {
		isLabelled := func(other *site) bool { return isProse(other) && other.at.Block() == s.at.Block() }
		return !s.isReason() || isProse(s) || !slices.ContainsFunc(o.sites, isLabelled)
	})
	return o
}

func (s *site) isReason() bool { return s.kind == reason }

func (o origins) without(drop func(*site) bool) origins {
	o.opaque = o.opaque || slices.ContainsFunc(o.sites, drop)
	o.sites = slices.DeleteFunc(slices.Clone(o.sites), drop)
	return o
}

func (o origins) overlaps(other origins) bool {
	return slices.ContainsFunc(o.sites, func(s *site) bool { return slices.Contains(other.sites, s) }) ||
		slices.ContainsFunc(o.foreign, func(a foreign) bool {
			return slices.ContainsFunc(other.foreign, func(b foreign) bool { return a.call == b.call })
		})
}

// condition is a guard, with what it looks at.
type condition struct {
	guard
	examined origins
	verdicts map[verdict]ssa.Instruction
}

// decides reports whether a condition is about these origins: it tests them, or a flag that is set with them.
func (c condition) decides(o origins) bool {
	return o.overlaps(c.examined) ||
		slices.ContainsFunc(o.sites, func(s *site) bool { return c.isSetBeside(s, c.truth) })
}

func (c condition) isSetBeside(s *site, truth bool) bool {
	return c.verdicts[verdict{s.at.Block(), truth}] != nil
}

// excludes reports whether a text goes with the flag's other value, as "fine" does in return true, "fine".
func (c condition) excludes(s *site) bool {
	return s.isReason() && c.isSetBeside(s, !c.truth) && !c.isSetBeside(s, c.truth)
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

// explain works out what leads to a site, and so whether it is a rejection.
func (f *flow) explain(s *site) {
	if s.explained {
		return
	}
	s.explained = true

	conditions := f.conditionsOf(s)
	var causes origins
	for _, hole := range s.text.holes() {
		if !f.carries(hole.value.Type()) {
			continue
		}

		found := f.originsOf(hole, s.at)
		for _, c := range conditions {
			found.sites = slices.DeleteFunc(found.sites, c.excludes)
		}
		// What is all of a response's message is its reason, however terse.
		if s.kind != response || len(s.text) > 1 || found.opaque {
			found = found.telling()
		}

		isCause := s.wraps || s.kind != fieldError && !s.text.hasWords() ||
			slices.ContainsFunc(conditions, func(c condition) bool { return c.decides(found) })
		if !isCause {
			found = found.without((*site).isReason)
			isCause = is[*ssa.Parameter](hole.value) || !found.optional
		}

		switch {
		case len(found.sites)+len(found.foreign) == 0:
		case isCause:
			causes.sites, causes.foreign = append(causes.sites, found.sites...), append(causes.foreign, found.foreign...)
			causes.opaque = causes.opaque || found.opaque
		default:
			s.others = append(s.others, found.sites...)
		}
	}

	if len(s.text) == 0 && s.allowed.value != nil && !is[*ssa.Const](s.allowed.value) {
		causes = f.refusals(s)
	}

	isOwnRule := f.settle(s, causes)
	s.passes = !isOwnRule && s.kind != fieldError

	// An error that is replaced by the site's leads to it as much as one that is wrapped.
	for _, c := range conditions {
		if c.nearest && c.present() != nil && !s.passes && !c.examined.overlaps(causes) {
			f.settle(s, c.examined)
		}
	}
}

// refusals returns the places that make a response with no message refuse, such as each return false.
func (f *flow) refusals(s *site) origins {
	g := newGuard(s.allowed.value, false, true)
	found := f.originsOf(s.allowed.to(g.condition), s.at)

	for v, at := range found.verdicts {
		if v.truth == g.truth {
			found.sites = append(found.sites, f.moved(&site{}, at))
		}
	}
	return found
}

// settle gives a site its causes, and reports whether it is the only place that stands for some fault.
func (f *flow) settle(s *site, causes origins) (isOwnRule bool) {
	sites, unchecked := f.withBare(causes)
	if len(causes.foreign) > 0 {
		s.failed = causes.foreign[0].call
	}

	// One failed call in a helper needs no place of its own beside a site that has words for it.
	if len(causes.sites) == 0 && (len(sites) == 0 || len(sites) == 1 && len(unchecked) == 0 && s.text.hasWords()) {
		return true
	}

	s.causes = append(s.causes, sites...)
	for _, failure := range unchecked {
		if s.kind == fieldError || !failure.gathered && failure.call.Parent() == s.at.Parent() {
			isOwnRule = true
		} else {
			s.handoffs = append(s.handoffs, failure)
		}
	}
	return isOwnRule || causes.opaque
}

// withBare returns the origins' sites, with one for each block that hands on a library's error, and the errors left over.
func (f *flow) withBare(o origins) (sites []*site, unchecked []foreign) {
	sites = slices.Clone(o.sites)
	for _, failure := range o.foreign {
		if failure.checked != nil && slices.ContainsFunc(o.sites, func(s *site) bool { return s.at.Block() == failure.checked.Block() }) {
			continue // the block has words of its own for it, as in errors.Join(err, errors.New("…"))
		}
		if failure.checked == nil || f.isMixed(failure.checked) {
			unchecked = append(unchecked, failure)
			continue
		}

		key := siteKey{bare: positionOf(failure.checked)}
		if f.known[key] == nil {
			f.known[key] = &site{at: failure.checked, failed: failure.call, explained: true}
		}
		sites = append(sites, f.known[key])
	}
	return lists.Distinct(sites), unchecked
}

// isMixed reports whether the block that hands on a library's error runs for the program's own errors too.
func (f *flow) isMixed(use ssa.Instruction) bool {
	for _, g := range guardsOf(use.Block()) {
		if value := g.present(); value != nil && f.carries(value.Type()) {
			return len(f.originsOf(ref{value: value}, use).telling().sites) > 0
		}
	}
	return false
}

// describe names what a call calls, such as "time.ParseDuration" or "Client.Get".
func describe(call ssa.CallInstruction) string {
	target := targetOf(call)
	if target == nil || target.Pkg() == nil {
		return "a call"
	}
	if call.Common().Signature().Recv() != nil && named(argumentsOf(call)[0].Type()) != nil {
		return named(argumentsOf(call)[0].Type()).Obj().Name() + "." + target.Name()
	}
	return target.Pkg().Name() + "." + target.Name()
}
