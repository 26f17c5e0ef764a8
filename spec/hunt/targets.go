package hunt

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// targets asks a suite's targets about probes.
type targets struct {
	// suite is as it was given. In general, the gaps that name cases apply to nothing.
	suite, general *spec.Suite
	engine         spec.Engine
	session        *spec.Session
	names          []string
	setups         []spec.TargetReport
	// cases holds the names under which the corpus has each request.
	cases map[probe.ID][]string
}

func open(ctx context.Context, suite *spec.Suite, engine spec.Engine) (*targets, error) {
	general := *suite
	general.Gaps = slices.Clone(suite.Gaps)
	for i, gap := range general.Gaps {
		if len(gap.Cases) > 0 {
			general.Gaps[i].Cases = []string{"no made-up request has a name"}
		}
	}
	t := &targets{suite: suite, general: &general, engine: engine, cases: map[probe.ID][]string{}}
	for _, target := range suite.Targets {
		t.names = append(t.names, target.Name)
	}
	return t, t.restart(ctx)
}

// restart starts the targets, after stopping any that run.
func (t *targets) restart(ctx context.Context) (err error) {
	_ = t.close() // one has died, which is known
	if t.session, err = spec.Open(ctx, t.general, t.engine); err == nil {
		t.setups = t.session.Targets()
	}
	return err
}

func (t *targets) close() error {
	session := t.session
	if t.session = nil; session == nil {
		return nil
	}
	t.setups = session.Targets()
	return session.Close()
}

func (t *targets) ask(ctx context.Context, p probe.Probe) triage.Witness {
	c, suite := spec.Case{Request: p.Request()}, t.general
	a := probe.Answered{Probe: p, Result: t.session.Try(ctx, c)}
	judge := func(outcomes map[string]spec.Outcome) spec.Result {
		return suite.Judge(c, outcomes, t.setups[0].Kubernetes)
	}
	if a.Result.Status == spec.StatusFail {
		for _, c.Name = range t.cases[probe.IDOf(c.Request)] {
			suite = t.suite
			if a.Result = judge(a.Result.Outcomes); a.Result.Status.Holds() {
				break
			}
		}
	}
	for _, name := range t.names {
		a.Outcomes = append(a.Outcomes, a.Result.Outcomes[name])
	}
	return triage.Examine(a, t.names, judge)
}

// askAll asks side by side. There are more workers than cores, since many of them wait on another process.
func (t *targets) askAll(ctx context.Context, probes []probe.Probe, workers int) []triage.Witness {
	answers := make([]triage.Witness, len(probes))
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(len(probes), workers) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(probes); i = int(next.Add(1)) - 1 {
				answers[i] = t.ask(ctx, probes[i])
			}
		})
	}
	group.Wait()
	return answers
}
