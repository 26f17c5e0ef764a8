package scan

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/lists"
)

// making is an expression that makes something, or a denial.
type making struct {
	value  ssa.Value
	denial denial
	at     ssa.Instruction
}

// siteKey tells sites apart: by their making and its helpers' calls, or by the words of one that was moved,
// or by the place that hands on a library's error.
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
	// isMoved says that start-up made it, as it does a sentinel or the texts of a table.
	isMoved bool
	// isRow says that it is the text of a table's row, which is told only if the row's own test says so.
	isRow bool
	// extends is the text so far, if the site adds to one.
	extends ssa.Value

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
		s.extends = extended(m.value)
		if s.extends != nil {
			s.text = s.text[len(speller{flow: f}.spell(ref{s.extends, in})):]
		}
	} else {
		s.maker = speller{flow: f}.denialMaker(m.denial, in)
	}

	if last := len(through) - 1; last >= 0 {
		inner := f.siteOf(m, through[:last])
		s.at, s.madeAt = through[last], inner.madeAt
		s.wraps = s.wraps || inner.wraps || inner.needsError()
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
		words := lists.Map(made.text, func(p part) part { return part{shown: p.shown, aside: p.aside || p.isHole()} })
		f.known[key] = &site{maker: maker{kind: made.kind, text: words}, at: at, isMoved: true}
	}
	return f.known[key]
}

func (s *site) isReason() bool { return s.kind == reason }

// precedes reports whether a site has been made whenever another is: earlier in its function, or at start-up.
func (s *site) precedes(other *site) bool {
	isEarlier := s.at.Parent() == other.at.Parent() && s.at.Block().Dominates(other.at.Block())
	return !s.isRow && (s.isMoved && s.isReason() || isEarlier)
}

// needsError reports whether a site tells an error that its function is given, and runs only if there is one.
func (s *site) needsError() bool {
	return slices.ContainsFunc(s.text.holes(), func(hole ref) bool {
		return is[*ssa.Parameter](hole.value) && holdsErrors(hole.value.Type()) && isChecked(hole.value, s.at.Block())
	})
}

// isSpokenFor reports whether a site is a bare verdict or a sentinel, whose block has another that says what is wrong.
func (s *site) isSpokenFor(others []*site) bool {
	isMark := len(s.text) == 0 && s.failed == nil || s.isMoved && !s.isReason()
	return isMark && slices.ContainsFunc(others, func(other *site) bool {
		return other.at.Block() == s.at.Block() && other.text.hasWords() &&
			!other.isMoved && other.madeAt == nil && !other.isShared()
	})
}

// isWordless reports whether all that a site has to say is in its holes.
func (s *site) isWordless() bool { return s.kind != fieldError && !s.text.hasWords() }

// isUndecided reports whether a site is a response whose verdict is worked out at run time.
func (s *site) isUndecided() bool { return s.allowed.value != nil && !is[*ssa.Const](s.allowed.value) }
