package pace_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/pace"
)

// floodInTurns is flood for calls that take turns. It also returns how long the slowest took, with its wait.
func floodInTurns(t *testing.T, gate *pace.Gate, requests int, call func(context.Context)) (int, time.Duration) {
	var late atomic.Int32
	var group sync.WaitGroup
	turns, took := pace.NewTurns(), make(chan time.Duration, requests)

	for range requests {
		group.Go(func() {
			NewWithT(t).Expect(gate.Enter(t.Context())).To(Succeed())
			defer gate.Leave()

			start, release := time.Now(), turns.Take(t.Context())
			defer release()
			if !gate.Call(t.Context(), timeout, call) {
				late.Add(1)
			}
			took <- time.Since(start)
		})
	}
	group.Wait()

	var slowest time.Duration
	for range requests {
		slowest = max(slowest, <-took)
	}
	return int(late.Load()), slowest
}

func TestAWaitForATurnIsNotTimed(t *testing.T) {
	for _, work := range []time.Duration{timeout / 100, timeout / 5, timeout / 2} {
		synctest.Test(t, func(t *testing.T) {
			g, w := NewWithT(t), newWebhook(t, 1000)

			late, _ := floodInTurns(t, pace.NewGate(0), 256, w.taking(work))
			g.Expect(late).To(BeZero(), "at %s a call", work)
			g.Expect(w.peak).To(Equal(1), "at %s a call", work)
		})
	}
}

func TestTurnsNeverOutlastTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)

		late, slowest := floodInTurns(t, pace.NewGate(64), 256, newWebhook(t, 1000).taking(timeout*9/10))
		g.Expect(late).To(BeZero())
		g.Expect(slowest).To(BeNumerically("<", 30*time.Second))
	})
}

func TestNestedCallsHardlyHoldUpTheirCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, start := pace.NewTurns(), time.Now()
		defer turns.Take(t.Context())()

		for range 1000 {
			turns.TakeNested(t.Context())()
		}
		NewWithT(t).Expect(time.Since(start)).To(BeNumerically("<=", 100*time.Millisecond))
	})
}

func TestACallThatMayBeNestedWaitsBehindQuickOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, w := pace.NewTurns(), newWebhook(t, 1000)

		var calls sync.WaitGroup
		for _, take := range []func(context.Context) func(){turns.Take, turns.TakeNested} {
			for range 20 {
				calls.Go(func() {
					defer take(t.Context())()
					w.taking(30 * time.Millisecond)(t.Context())
				})
			}
		}

		calls.Wait()
		NewWithT(t).Expect(w.peak).To(Equal(1))
	})
}

func TestAStoppedRunDoesNotWaitForATurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, start := pace.NewTurns(), time.Now()
		defer turns.Take(t.Context())()

		ctx, stop := context.WithCancel(t.Context())
		stop()
		turns.Take(ctx)()
		turns.TakeNested(ctx)()
		NewWithT(t).Expect(time.Since(start)).To(BeZero())
	})
}
