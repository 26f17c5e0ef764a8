package trial

import (
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/cover/internal/screen"
)

// attempt is a trial within one pass, with the queue of cases that have yet to be asked about
// it. Cases are screened as they are needed, since the first usually settles the trial.
type attempt struct {
	*Trial
	// alone keeps the attempt out of batches, to learn whether its own change is what caused an error.
	alone bool
	// started says that a server has taken the change.
	started bool

	// The queue is ready, and then those of unscreened that the screen picks.
	ready, unscreened []*screen.CaseInput
	screen            screen.Func
	screened          map[*screen.CaseInput]bool
	// taken counts the cases that have left the queue.
	taken int
}

func newAttempt(t *Trial, inputs []*screen.CaseInput) *attempt {
	if t.Likely != nil {
		isUnlikely := func(in *screen.CaseInput) bool { return !t.Likely(in) }
		inputs = slices.Concat(lists.Filter(inputs, t.Likely), lists.Filter(inputs, isUnlikely))
	}

	return &attempt{Trial: t, unscreened: inputs, screen: t.MayAlter, screened: map[*screen.CaseInput]bool{}}
}

// mayAlter screens a case, and remembers the answer: each batch asks again about the cases of the others in it.
func (a *attempt) mayAlter(in *screen.CaseInput) bool {
	picked, known := a.screened[in]
	if !known {
		picked = in.Unseen || a.screen(in)
		a.screened[in] = picked
	}
	return picked
}

// peek returns the next n cases, or as many as there are.
func (a *attempt) peek(n int) []*screen.CaseInput {
	for len(a.ready) < n && len(a.unscreened) > 0 {
		if next := a.unscreened[0]; a.mayAlter(next) {
			a.ready = append(a.ready, next)
		}
		a.unscreened = a.unscreened[1:]
	}
	return lists.First(a.ready, n)
}

// take removes the next case from the queue.
func (a *attempt) take() {
	a.ready = a.ready[1:]
	a.taken++
	a.asked = true
}

// giveUp ends an attempt about which no case can be asked. Its change is valid, so it counts as a survivor.
func (a *attempt) giveUp(reason string) {
	a.Unanswered = reason
	a.started, a.ready, a.unscreened = true, nil, nil
}

// needsStart reports whether anything is left to learn. A change that alters no
// case still needs one start, to tell a survivor from a change that is refused.
func (a *attempt) needsStart() bool {
	return a.isOpen() && (!a.started || len(a.peek(1)) > 0)
}

// nextCases returns the cases to ask in the next batch. The fewer they are, the more attempts fit in one.
func (a *attempt) nextCases() []*screen.CaseInput {
	const (
		// growth makes each round without a witness ask many more cases than the one before.
		growth = 15
		// headStart is for an attempt that can hardly share a start, and so should make the most of its own.
		headStart = 63
	)

	size := 1 + growth*a.taken
	if a.Likely != nil || a.alone {
		size += headStart
	}
	return a.peek(size)
}
