package spec

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/unhook/unhook/internal/pace"
)

// maxTimeouts is how many requests in a row may time out in a webhook, before the rest fail at once.
const maxTimeouts = 3

// runner runs one target, under [Run] and [Session] alike. It is safe for concurrent use.
type runner struct {
	suite  *Suite
	target Target
	setup  Setup
	tally  tally

	// server is nil if the target did not start, and startErr says why.
	server   Server
	startErr error

	// gate keeps requests from piling up in the target's webhook. It is nil if there is none.
	gate *pace.Gate
	// turn is shared by requests, and held alone by a retry or by close.
	turn     sync.RWMutex
	timeouts atomic.Int32
	hung     bool
	closed   bool
	closeErr error
}

// start starts a target. If it cannot, the runner answers every request with an error.
func (s *Suite) start(ctx context.Context, engine Engine, target Target) *runner {
	r := &runner{suite: s, target: target}
	if target.Webhook != nil {
		// The context has a gate if several servers share the webhook.
		r.gate = pace.FromContext(ctx, target.Webhook.Concurrency)
	}

	var server Server
	if target.Recording != "" {
		server, r.startErr = replay(target.Recording)
	} else {
		server, r.startErr = engine.Start(ctx, s.withSource(target))
	}

	if r.startErr == nil {
		r.server, r.setup = server, server.Setup()
	}
	return r
}

// ask makes a case's request, and counts what it reached.
func (r *runner) ask(ctx context.Context, c Case) Outcome {
	outcome := r.askUncounted(ctx, c)
	r.tally.add(c, outcome)
	return outcome
}

// askUncounted waits until the webhook can take a request, and then makes it.
func (r *runner) askUncounted(ctx context.Context, c Case) Outcome {
	if r.gate != nil {
		if err := r.gate.Enter(ctx); err != nil {
			return stopped()
		}
		defer r.gate.Leave()
		ctx = pace.NewContext(ctx, r.gate)
	}

	r.turn.RLock()
	outcome := r.askOnce(ctx, c)
	r.turn.RUnlock()

	if outcome.TimedOut {
		return r.retry(ctx, c, outcome)
	}
	return outcome
}

// retry gives a request that timed out a turn alone, since the run's own load may
// have starved it. The answer says so, and becomes a finding.
func (r *runner) retry(ctx context.Context, c Case, first Outcome) Outcome {
	r.turn.Lock()
	defer r.turn.Unlock()

	second := r.askOnce(ctx, c)
	if second.Answered() {
		second.Retried = true
		return second
	}

	// A webhook that hangs even when it is idle would cost every other case its timeout.
	if second.TimedOut && r.timeouts.Load() >= maxTimeouts {
		r.hung = true
	}
	return first
}

func (r *runner) askOnce(ctx context.Context, c Case) Outcome {
	switch {
	case r.server == nil:
		return errored(FaultTarget, "the target did not start")
	case ctx.Err() != nil || r.closed:
		return stopped()
	case r.hung:
		return errored(FaultWebhook,
			fmt.Sprintf("the webhook hung on %d calls in a row, and is no longer called", maxTimeouts))
	}

	request := c.Request.complete(r.suite)
	if err := request.validate(); err != nil {
		return errored(FaultCase, err.Error())
	}
	if recorded, ok := r.server.(*replayer); ok {
		return recorded.answer(c.Name, request)
	}

	outcome := r.server.Ask(ctx, request)
	switch {
	case !outcome.Answered() && ctx.Err() != nil:
		return stopped()
	case outcome.TimedOut && outcome.Fault == FaultWebhook:
		r.timeouts.Add(1)
	case slices.ContainsFunc(outcome.Calls, func(call Call) bool { return call.Kind.isWebhook() }):
		r.timeouts.Store(0)
	}

	return outcome
}

func stopped() Outcome { return errored(FaultTarget, "the run was stopped") }

func errored(fault Fault, message string) Outcome {
	return Outcome{Verdict: Errored, Fault: fault, Message: message}
}

// close stops the target, once the requests in flight have ended.
func (r *runner) close() error {
	r.turn.Lock()
	defer r.turn.Unlock()

	if r.server != nil && !r.closed {
		r.closeErr = r.server.Close()
	}
	r.closed = true

	return r.closeErr
}

// failures returns why the target did not start, or did not stop cleanly.
func (r *runner) failures() []error {
	r.turn.RLock()
	defer r.turn.RUnlock()

	return slices.DeleteFunc([]error{r.startErr, r.closeErr}, func(err error) bool { return err == nil })
}

func (r *runner) isReplay() bool { return r.target.Recording != "" }

// report describes the target so far. everyCase says that no case of the corpus was left out.
func (r *runner) report(everyCase bool) TargetReport {
	report := TargetReport{Name: r.target.Name, Setup: r.setup, Err: r.startErr}
	if !r.isReplay() {
		report.Calls = r.tally.counts(r.setup.Enforcers)
	}
	report.Doubts = r.doubts(report, everyCase)

	return report
}

// liveVersion returns the version of Kubernetes that ran, in preference to one that was recorded.
func liveVersion(runners []*runner) string {
	var kubernetes string
	for _, r := range runners {
		if r.setup.Kubernetes != "" && (kubernetes == "" || !r.isReplay()) {
			kubernetes = r.setup.Kubernetes
		}
	}
	return kubernetes
}
