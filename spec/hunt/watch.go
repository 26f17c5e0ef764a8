package hunt

import (
	"context"
	"slices"
	"strings"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// mostDeaths bounds how often a webhook may die or hang before the hunt gives up.
const mostDeaths = 8

// watch tells a request that a target fails on from a target that has died.
type watch struct {
	// canary is a request that reached the rules and had every answer.
	canary *probe.Probe
	deaths int
	// fatal holds the nodes whose change killed a webhook or made it hang.
	fatal []*shape.Node
	// broken says that the hunt cannot go on.
	broken bool
	// serverFailures counts the tries on which every target's server failed.
	serverFailures             int
	serverFailure, lastFailure string
}

func (w *watch) avoids(p probe.Probe) bool { return slices.Contains(w.fatal, p.Change.Node) }

func faulted(w triage.Witness, faults ...spec.Fault) int {
	return slices.IndexFunc(w.Outcomes, func(o spec.Outcome) bool { return slices.Contains(faults, o.Fault) })
}

// confirm asks again, by itself, each request on which a target failed: it may
// only have been beside the one that killed the webhook. It returns the answers
// that can be learnt from.
func (s *search) confirm(ctx context.Context, answers []triage.Witness) (sound []triage.Witness) {
	for _, w := range answers {
		if s.canary == nil && w.Complete() && w.Outcomes[0].Verdict == spec.Accepted && w.Old == nil {
			s.canary = &w.Probe
		}
	}
	failing := func(w triage.Witness) bool {
		return faulted(w, spec.FaultWebhook, spec.FaultServer, spec.FaultTarget) >= 0
	}
	first := slices.IndexFunc(answers, failing)
	if first < 0 || ctx.Err() != nil {
		return slices.DeleteFunc(answers, failing)
	}
	died, killers := !s.alive(ctx, answers[first]), s.deaths
	if died {
		s.revive(ctx)
	}
	for _, w := range answers {
		if failing(w) {
			if s.broken || ctx.Err() != nil || s.avoids(w.Probe) {
				continue
			}
			if w = s.ask(ctx, w.Probe); failing(w) && !s.survives(ctx, w) {
				continue
			}
		}
		sound = append(sound, w)
	}
	if died && killers == s.deaths && ctx.Err() == nil {
		i := faulted(answers[first], spec.FaultWebhook, spec.FaultServer, spec.FaultTarget)
		s.problem("%s stopped answering, and no one request brings that about: %s", s.names[i], answers[first].Outcomes[i].Message)
		s.broken = true
	}
	return sound
}

// alive reports whether the targets still answer, after one failed on w. Before
// any request has had an answer, a panic is the only sign of life.
func (s *search) alive(ctx context.Context, w triage.Witness) bool {
	if s.canary != nil {
		return s.ask(ctx, *s.canary).Complete()
	}
	i := faulted(w, spec.FaultWebhook, spec.FaultTarget)
	return i < 0 || strings.Contains(w.Outcomes[i].Message, "panic")
}

// survives reports whether the targets got over a request that one failed on.
// If not, the request is a finding as it stands, since each step of shrinking
// would cost a restart or a timeout.
func (s *search) survives(ctx context.Context, w triage.Witness) bool {
	i := faulted(w, spec.FaultWebhook, spec.FaultServer, spec.FaultTarget)
	hung, alive := strings.Contains(w.Outcomes[i].Message, "did not answer within"), s.alive(ctx, w)
	switch {
	case ctx.Err() != nil:
		return false
	case w.Outcomes[i].Fault == spec.FaultTarget:
		s.problem("%s failed: %s", s.names[i], w.Outcomes[i].Message)
		s.broken = true
		return false
	case alive && !hung:
		return true
	}
	for _, symptom := range w.Symptoms {
		s.ledger.Enter(triage.Entry{Symptom: symptom, Witness: w, Base: s.generator.Base(w.Kind)})
	}
	if w.Change.Node != nil {
		s.fatal = append(s.fatal, w.Change.Node)
	}
	if s.deaths++; s.deaths == 1 {
		s.problem("%s died or hung, so the search has holes: %s", s.names[i], w.Outcomes[i].Message)
	}
	if s.broken = s.deaths >= mostDeaths || s.canary == nil; !alive {
		s.revive(ctx)
	}
	return false
}

func (s *search) revive(ctx context.Context) {
	if s.broken {
		return
	}
	if err := s.restart(ctx); err != nil {
		if s.broken = true; ctx.Err() == nil {
			s.problem("the targets did not start again: %v", err)
		}
	} else if s.canary != nil && !s.ask(ctx, *s.canary).Complete() {
		s.broken = true
	}
}
