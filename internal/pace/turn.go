package pace

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// maxWait leaves a call the default timeout, of the 30 seconds for which the API server waits.
	maxWait = 18 * time.Second
	// nestedAfter is how long a call may take before it is suspected of waiting for another.
	nestedAfter = 100 * time.Millisecond
)

// Turns has calls go one at a time, as far as that changes no answer: a call that cannot wait goes out of turn.
// A turn is taken before [Gate.Call], so the wait is on no clock of the webhook's, and the gate keeps it short.
type Turns struct {
	turn chan struct{}
	// taken is when the turn last changed hands.
	taken atomic.Pointer[time.Time]
}

// NewTurns returns turns for one process. They are safe for concurrent use.
func NewTurns() *Turns {
	t := &Turns{turn: make(chan struct{}, 1)}
	t.taken.Store(new(time.Now()))
	return t
}

// Take waits for a call's turn, which lasts until release.
func (t *Turns) Take(ctx context.Context) (release func()) {
	release, _ = t.takeWithin(ctx, maxWait)
	return release
}

// TakeNested is [Turns.Take] for a call that the one in progress may have caused, and be waiting for.
// However many of those there are, they hold it up for nestedAfter at most.
func (t *Turns) TakeNested(ctx context.Context) (release func()) {
	for {
		taken := t.taken.Load()
		release, inTurn := t.takeWithin(ctx, nestedAfter-time.Since(*taken))
		if inTurn || ctx.Err() != nil || t.taken.Load() == taken {
			return release
		}
	}
}

func (t *Turns) takeWithin(ctx context.Context, limit time.Duration) (release func(), inTurn bool) {
	// A turn that is free is taken even if the limit has passed.
	select {
	case t.turn <- struct{}{}:
		return t.hold(), true
	default:
	}

	select {
	case t.turn <- struct{}{}:
		return t.hold(), true
	case <-time.After(limit):
	case <-ctx.Done():
	}
	return func() {}, false
}

func (t *Turns) hold() (release func()) {
	t.taken.Store(new(time.Now()))
	return func() { <-t.turn }
}
