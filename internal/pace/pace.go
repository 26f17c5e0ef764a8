// Package pace keeps a run from overloading a webhook.
//
// A cluster sends a webhook few requests at once, and a run as many as it has workers. A sound
// webhook that answers one at a time would let the last of those time out. So requests wait at a
// [Gate], before any clock starts, and the gate learns from each call how many to let through.
package pace

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// firstLimit is how many requests a gate lets through before it has seen a call.
const firstLimit = 4

// Gate stands before one webhook. It is safe for concurrent use.
type Gate struct {
	// slots holds the calls in flight. It is nil unless the limit is fixed.
	slots chan struct{}

	mutex sync.Mutex
	limit int
	// requests have entered, and not left. Each may make several calls, or none.
	requests int
	// overdue calls are in flight, and past their timeout.
	overdue int
	// answers counts the calls that have had one.
	answers    int
	lastAnswer time.Time
	// changed is closed, and replaced, when a request that waits may be able to enter.
	changed chan struct{}
}

// NewGate returns a gate for so many calls at once. With zero, it finds the number by itself.
func NewGate(concurrency int) *Gate {
	g := &Gate{limit: cmp.Or(concurrency, firstLimit), changed: make(chan struct{})}
	if concurrency > 0 {
		g.slots = make(chan struct{}, concurrency)
	}
	return g
}

type gateKey struct{}

// NewContext returns a context that takes the gate through an engine, to where the webhook is called.
func NewContext(ctx context.Context, gate *Gate) context.Context {
	return context.WithValue(ctx, gateKey{}, gate)
}

// FromContext returns the context's gate, or else a new one for that concurrency.
func FromContext(ctx context.Context, concurrency int) *Gate {
	if gate, ok := ctx.Value(gateKey{}).(*Gate); ok {
		return gate
	}
	return NewGate(concurrency)
}

// Enter waits for a request's turn, which lasts until [Gate.Leave]. It fails only if ctx ends.
func (g *Gate) Enter(ctx context.Context) error {
	for {
		entered, changed := g.tryEnter()
		if entered {
			return nil
		}

		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (g *Gate) tryEnter() (entered bool, changed <-chan struct{}) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	if g.requests >= g.limit || g.overdue > 0 {
		return false, g.changed
	}
	g.requests++
	return true, nil
}

// Leave ends a request's turn.
func (g *Gate) Leave() { g.update(func() { g.requests-- }) }

// update changes the gate, and wakes the requests that wait.
func (g *Gate) update(change func()) {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	change()
	close(g.changed)
	g.changed = make(chan struct{})
}

// Call makes one call of the webhook, and reports whether it ended within the timeout.
// The clock starts once the call has a slot. call must return when its context ends.
func (g *Gate) Call(ctx context.Context, timeout time.Duration, call func(context.Context)) (inTime bool) {
	if g.slots != nil {
		select {
		case g.slots <- struct{}{}:
			defer func() { <-g.slots }()
		case <-ctx.Done():
			return false
		}
	}

	var answersBefore int
	g.update(func() { answersBefore = g.answers })
	start := time.Now()

	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		call(ctx)
	}()

	inTime = endsWithin(ended, timeout)
	answered := inTime || g.awaitOverdue(ended, timeout)
	hangUp()
	<-ended

	g.update(func() {
		together := g.answers - answersBefore + 1
		if answered {
			g.answers, g.lastAnswer = g.answers+1, time.Now()
		}
		if g.slots == nil {
			g.limit = nextLimit(g.limit, together, time.Since(start), timeout)
		}
	})
	return inTime
}

// awaitOverdue waits for a call that has timed out, for as long as the webhook answers others. The
// call may only be in the webhook's own queue, where it would stay, ahead of its retry, if it were
// dropped. No request enters meanwhile, so the others come to an end.
func (g *Gate) awaitOverdue(ended <-chan struct{}, timeout time.Duration) (answered bool) {
	g.update(func() { g.overdue++ })
	defer g.update(func() { g.overdue-- })

	for silence := g.silence(); silence < timeout; silence = g.silence() {
		if endsWithin(ended, timeout-silence) {
			return true
		}
	}
	return false
}

// silence returns how long ago the webhook last answered.
func (g *Gate) silence() time.Duration {
	g.mutex.Lock()
	defer g.mutex.Unlock()

	return time.Since(g.lastAnswer)
}

func endsWithin(ended <-chan struct{}, limit time.Duration) bool {
	select {
	case <-ended:
		return true
	case <-time.After(limit):
		return false
	}
}

// nextLimit learns from a call that was the last of so many to be answered while it was in flight. It assumes
// that they were worked on in turn, and allows as many as would take half the timeout. It rises by one at most.
func nextLimit(limit, together int, took, timeout time.Duration) int {
	each := max(took/time.Duration(together), time.Microsecond)
	return max(1, min(limit+1, int(timeout/2/each)))
}
