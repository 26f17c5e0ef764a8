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

// These tests run on synctest's clock, which no load on the machine can disturb.

const timeout = 10 * time.Second

// webhook works on so many calls at once, and the others wait. As in most
// programs, a call whose caller has hung up is still worked on.
type webhook struct {
	workers chan struct{}
	work    sync.WaitGroup

	mutex      sync.Mutex
	held, peak int
}

func newWebhook(t *testing.T, workers int) *webhook {
	w := &webhook{workers: make(chan struct{}, workers)}
	t.Cleanup(w.work.Wait)
	return w
}

func (w *webhook) hold(calls int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()

	w.held += calls
	w.peak = max(w.peak, w.held)
}

// taking returns a call that needs so much work.
func (w *webhook) taking(work time.Duration) func(context.Context) {
	return func(ctx context.Context) {
		answered := make(chan struct{})
		w.hold(1)
		w.work.Go(func() {
			w.workers <- struct{}{}
			time.Sleep(work)
			<-w.workers
			w.hold(-1)
			close(answered)
		})

		select {
		case <-answered:
		case <-ctx.Done():
		}
	}
}

func hang(ctx context.Context) { <-ctx.Done() }

// flood starts the requests at once, each with one call, and returns how many timed out.
func flood(t *testing.T, gate *pace.Gate, requests int, call func(context.Context)) int {
	var late atomic.Int32
	var group sync.WaitGroup
	for range requests {
		group.Go(func() {
			NewWithT(t).Expect(gate.Enter(t.Context())).To(Succeed())
			defer gate.Leave()

			if !gate.Call(t.Context(), timeout, call) {
				late.Add(1)
			}
		})
	}

	group.Wait()
	return int(late.Load())
}

func TestASerialWebhookNeverTimesOut(t *testing.T) {
	for _, work := range []time.Duration{timeout / 100, timeout / 20, timeout / 5} {
		synctest.Test(t, func(t *testing.T) {
			late := flood(t, pace.NewGate(0), 256, newWebhook(t, 1).taking(work))
			NewWithT(t).Expect(late).To(BeZero(), "at %s a call", work)
		})
	}
}

func TestAVerySlowWebhookTimesOutOnlyAtFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		late := flood(t, pace.NewGate(0), 256, newWebhook(t, 1).taking(timeout*9/10))
		NewWithT(t).Expect(late).To(Equal(3), "those that set out beside the first")
	})
}

func TestAParallelWebhookIsNotHeldBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWebhook(t, 1000)
		flood(t, pace.NewGate(0), 1000, w.taking(timeout/20))
		NewWithT(t).Expect(w.peak).To(BeNumerically(">", 128))
	})
}

func TestARetryDoesNotQueueBehindCallsThatTimedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, gate, w := NewWithT(t), pace.NewGate(0), newWebhook(t, 1)

		// Quick answers open the gate wide.
		g.Expect(flood(t, gate, 256, w.taking(time.Millisecond))).To(BeZero())
		g.Expect(flood(t, gate, 128, w.taking(time.Second))).To(BeNumerically(">", 100))

		g.Expect(flood(t, gate, 128, w.taking(time.Second))).To(BeZero())
	})
}

func TestAHungWebhookCostsOneTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, start := NewWithT(t), time.Now()

		g.Expect(flood(t, pace.NewGate(0), 4, hang)).To(Equal(4))
		g.Expect(time.Since(start)).To(Equal(timeout))
	})
}

func TestOneHungCallIsGivenUpThoughOthersAreAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, gate, start := NewWithT(t), pace.NewGate(2), time.Now()

		var others sync.WaitGroup
		defer others.Wait()
		g.Expect(gate.Enter(t.Context())).To(Succeed())
		defer gate.Leave()
		others.Go(func() { flood(t, gate, 1000, func(context.Context) { time.Sleep(time.Second) }) })

		g.Expect(gate.Call(t.Context(), timeout, hang)).To(BeFalse())
		g.Expect(time.Since(start)).To(BeNumerically("<=", 2*timeout+time.Second))
	})
}

// The server calls all the validating webhooks of one request at once.
func TestAFixedLimitHoldsForCallsAndItsWaitIsNotTimed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, gate, w := NewWithT(t), pace.NewGate(1), newWebhook(t, 1)

		var calls sync.WaitGroup
		for range 3 {
			calls.Go(func() { g.Expect(gate.Call(t.Context(), timeout, w.taking(timeout*9/10))).To(BeTrue()) })
		}
		calls.Wait()

		g.Expect(flood(t, gate, 64, w.taking(time.Millisecond))).To(BeZero())
		g.Expect(w.peak).To(Equal(1))
	})
}

func TestAStoppedRunDoesNotWait(t *testing.T) {
	g, gate := NewWithT(t), pace.NewGate(1)
	g.Expect(gate.Enter(t.Context())).To(Succeed())

	ctx, stop := context.WithCancel(t.Context())
	stop()
	g.Expect(gate.Enter(ctx)).To(MatchError(context.Canceled))
}
