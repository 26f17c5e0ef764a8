package hunt

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// targets asks a suite's targets about probes. It may be asked from several goroutines, except while it restarts.
type targets struct {
	suite  *spec.Suite
	engine spec.Engine
	// names holds the baseline's first.
	names      []string
	kubernetes string
	// catalog is that of the baseline's source, or nil.
	catalog *gosource.Catalog

	// session is the one that runs now. first adopts the outcomes of those after it, although
	// it is closed, so that its report and its trust cover the whole hunt.
	session, first *spec.Session

	// cases holds the corpus's cases, by their request.
	cases map[probe.ID][]spec.Case
	// retried counts the requests that some target answered only when it was asked again.
	retried atomic.Int64

	// answers and oldObjects spare the targets what they have done before.
	answers    *answers
	oldObjects *admit.OldObjects
}

func startTargets(ctx context.Context, suite *spec.Suite, engine spec.Engine) (*targets, error) {
	// The session gets no cases, so that its report judges the hunt's own requests as a full run.
	bare := *suite
	bare.Cases = nil

	session, err := spec.Open(ctx, &bare, engine)
	if err != nil {
		return nil, err
	}

	return &targets{
		suite:      suite,
		engine:     engine,
		names:      lists.Map(suite.Targets, func(target spec.Target) string { return target.Name }),
		kubernetes: session.Targets()[0].Kubernetes,
		catalog:    session.Targets()[0].Source.Catalog,
		session:    session,
		first:      session,
		cases:      map[probe.ID][]spec.Case{},
		answers:    newAnswers(),
		oldObjects: admit.NewOldObjects(),
	}, nil
}

// restart stops the targets and starts them again. After an error, they answer nothing.
func (t *targets) restart(ctx context.Context) error {
	_ = t.session.Close() // a target has died, which the caller reports

	session, err := spec.Open(ctx, t.suite, t.engine)
	if err != nil {
		return err
	}

	t.session = session
	return nil
}

// ask has the targets do all of a request's work, so it also shows whether they are alive.
func (t *targets) ask(ctx context.Context, p probe.Probe) triage.Witness {
	c := caseOf(p)
	return t.traceRoundTrip(ctx, t.examine(p, c, t.session.Try(ctx, c)))
}

// recall is ask for a request that may have been made lately, as those that shrink a finding often have.
func (t *targets) recall(ctx context.Context, p probe.Probe) triage.Witness {
	return t.traceRoundTrip(ctx, t.recallOne(ctx, p))
}

func (t *targets) traceRoundTrip(ctx context.Context, w triage.Witness) triage.Witness {
	return w.TraceRoundTrip(func(p probe.Probe) triage.Witness { return t.recallOne(ctx, p) })
}

func (t *targets) recallOne(ctx context.Context, p probe.Probe) triage.Witness {
	c := caseOf(p)
	return t.examine(p, c, t.answers.try(t.oldObjects.In(ctx), t.session, c))
}

// askAll recalls side by side, and returns the answers in order.
func (t *targets) askAll(ctx context.Context, probes []probe.Probe) []triage.Witness {
	witnesses := make([]triage.Witness, len(probes))
	parallel.Each(len(probes), func(i int) { witnesses[i] = t.recall(ctx, probes[i]) })
	return witnesses
}

// caseOf gives the case no name, so that no gap with cases applies to it.
func caseOf(p probe.Probe) spec.Case { return spec.Case{Request: p.Request()} }

func (t *targets) examine(p probe.Probe, c spec.Case, result spec.Result) triage.Witness {
	if t.session != t.first {
		t.first.Adopt(c, result.Outcomes)
	}

	// A request that the corpus has is excused by a gap that names any of its cases.
	if result.Status == spec.StatusFail {
		for _, named := range t.cases[probe.IDOf(c.Request)] {
			c.Name, c.Position = named.Name, named.Position
			result = t.suite.Judge(c, result.Outcomes, t.kubernetes)
			if result.Status.Holds() {
				break
			}
		}
	}

	outcomes := lists.Map(t.names, func(name string) spec.Outcome { return result.Outcomes[name] })
	if slices.ContainsFunc(outcomes, func(outcome spec.Outcome) bool { return outcome.Retried }) {
		t.retried.Add(1)
	}

	excuses := func(difference spec.Difference, cause spec.Cause) bool {
		return t.suite.Excuses(c, difference, cause, t.kubernetes)
	}
	return triage.Examine(probe.Answered{Probe: p, Result: result, Outcomes: outcomes}, t.names, t.catalog, excuses)
}
