package hunt

import (
	"context"
	"slices"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

// This file tells a request that a target fails on, as by a panic, from a target that has died.
// The first is a symptom like any other. The second spoils every answer until the targets are restarted.

// maxDeaths bounds how often a webhook may die or hang before the hunt gives up.
const maxDeaths = 8

// health is what is known of the targets' failures.
type health struct {
	// check is a create that the baseline accepted and every target answered. Targets that
	// no longer answer it have died. It is nil until there has been one.
	check  *probe.Probe
	deaths int
	// fatal holds the nodes whose change killed a webhook or made it hang.
	fatal []*shape.Node
	// gaveUp says that the hunt cannot go on.
	gaveUp bool
}

func (h *health) avoids(p probe.Probe) bool { return slices.Contains(h.fatal, p.Change.Node) }

func (h *health) chooseCheck(answers []triage.Witness) {
	for _, w := range answers {
		if h.check == nil && w.Old == nil && w.Complete() && w.Baseline().Verdict == spec.Accepted {
			h.check = &w.Probe
		}
	}
}

// failure is a target that gave no answer to a request which could be made.
type failure struct {
	target string
	spec.Outcome
}

func isFailure(outcome spec.Outcome) bool {
	return !outcome.Answered() && outcome.Fault != spec.FaultCase
}

func hasFailure(w triage.Witness) bool { return slices.ContainsFunc(w.Outcomes, isFailure) }

// failureOf returns the first failure of a witness that has one.
func (s *search) failureOf(w triage.Witness) failure {
	i := slices.IndexFunc(w.Outcomes, isFailure)
	return failure{s.targets.names[i], w.Outcomes[i]}
}

// recheckFailures asks again, by itself, each request on which a target failed: it may
// only have been beside the one that killed the webhook. It returns the answers that can be learnt from.
func (s *search) recheckFailures(ctx context.Context, answers []triage.Witness) []triage.Witness {
	s.health.chooseCheck(answers)

	first := slices.IndexFunc(answers, hasFailure)
	if first < 0 || ctx.Err() != nil {
		return slices.DeleteFunc(answers, hasFailure)
	}

	failed, deathsBefore := s.failureOf(answers[first]), s.health.deaths
	died := !s.stillAnswer(ctx, failed)
	if died {
		s.restart(ctx)
	}

	var usable []triage.Witness
	for _, w := range answers {
		if confirmed, ok := s.recheck(ctx, w); ok {
			usable = append(usable, confirmed)
		}
	}

	if died && s.health.deaths == deathsBefore && ctx.Err() == nil {
		s.giveUp("%s stopped answering, and no one request brings that about: %s", failed.target, failed.Message)
	}
	return usable
}

// recheck returns the answer to w's request, and whether it can be learnt from.
func (s *search) recheck(ctx context.Context, w triage.Witness) (triage.Witness, bool) {
	if !hasFailure(w) {
		return w, true
	}
	if !s.mayAsk(ctx) || s.health.avoids(w.Probe) {
		return w, false
	}

	w = s.targets.ask(ctx, w.Probe)
	if !hasFailure(w) {
		return w, true
	}

	failed := s.failureOf(w)
	alive := s.stillAnswer(ctx, failed)
	switch {
	case ctx.Err() != nil:
	case failed.Fault == spec.FaultTarget:
		s.giveUp("%s failed: %s", failed.target, failed.Message)
	case alive && !failed.TimedOut:
		return w, true
	default:
		s.recordDeath(w, failed)
		if !alive {
			s.restart(ctx)
		}
	}
	return w, false
}

// stillAnswer reports whether the targets are alive after a failure.
//
// With no check to ask, a webhook that failed at once is taken to be alive, since it may
// only have panicked. If its program has in fact ended, that is reported when it is stopped.
func (s *search) stillAnswer(ctx context.Context, failed failure) bool {
	if s.health.check == nil {
		return !failed.TimedOut && failed.Fault != spec.FaultTarget
	}
	return s.targets.ask(ctx, *s.health.check).Complete()
}

// recordDeath keeps a request that killed a webhook or made it hang. The request is
// not shrunk, since each step would cost a restart or a timeout.
func (s *search) recordDeath(w triage.Witness, failed failure) {
	for _, symptom := range w.Symptoms {
		s.ledger.Enter(triage.Entry{Symptom: symptom, Witness: w, Base: s.generator.Base(w.Kind)})
	}
	s.generator.Disband(w.Probe)
	if w.Change.Node != nil {
		s.health.fatal = append(s.health.fatal, w.Change.Node)
	}

	s.health.deaths++
	if s.health.deaths == 1 {
		s.problem("%s died or hung, so the search has holes: %s", failed.target, failed.Message)
	}
	if s.health.deaths >= maxDeaths || s.health.check == nil {
		s.health.gaveUp = true
	}
}

func (s *search) restart(ctx context.Context) {
	if s.health.gaveUp {
		return
	}

	err := s.targets.restart(ctx)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.giveUp("the targets did not start again: %v", err)
	case s.health.check != nil && !s.targets.ask(ctx, *s.health.check).Complete():
		s.health.gaveUp = true // the caller reports the death
	}
}

func (s *search) giveUp(format string, args ...any) {
	s.problem(format, args...)
	s.health.gaveUp = true
}

// stopTargets closes the session that is open. How the first one ended is among its doubts.
func (s *search) stopTargets() {
	err := s.targets.session.Close()
	if err != nil && s.targets.session != s.targets.first {
		s.problem("%v", err)
	}
}
