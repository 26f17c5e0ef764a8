package hunt

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/generate"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

const (
	// batchSize requests are made before their answers are learnt from, in order.
	// It is fixed, so that the number of cores changes nothing but the speed.
	batchSize = 64
	// mostRepeats requests in a row that were all made before mean that there is no other.
	mostRepeats = 20000
)

// search is one hunt.
type search struct {
	*targets
	options   Options
	world     *shape.World
	generator *generate.Generator
	ledger    *triage.Ledger
	report    Report
	shrinks   atomic.Int64
	made      map[probe.ID]bool
	// hunted are the kinds that are sought in, and reached those of which a request got past the schema.
	hunted  []*shape.Kind
	reached map[*shape.Kind]bool
	watch
}

func newSearch(targets *targets, world *shape.World, options Options) *search {
	return &search{
		targets: targets, options: options, world: world, generator: generate.New(world, options.Seed), ledger: triage.NewLedger(),
		report: Report{Suite: targets.suite.File, Seed: options.Seed}, made: map[probe.ID]bool{}, reached: map[*shape.Kind]bool{},
	}
}

func (s *search) problem(format string, args ...any) {
	s.report.Problems = append(s.report.Problems, fmt.Sprintf(format, args...))
}

func (s *search) run(caller context.Context) {
	// When the time is up, the batch in hand is still answered and shrunk.
	clock := caller
	if s.options.Time > 0 {
		var cancel context.CancelFunc
		clock, cancel = context.WithTimeout(caller, s.options.Time)
		defer cancel()
	}
	defer func() { s.report.Stopped = caller.Err() != nil }()
	going := func() bool { return clock.Err() == nil && !s.broken }
	s.sow(caller, going)
	// Filling may take a third of a small budget, and no more.
	for round := 0; round < generate.FillRounds; round++ {
		for batch := range slices.Chunk(s.fresh(s.generator.Fill(round)), batchSize) {
			if going() && (s.options.Tries == 0 || s.report.Tries+len(batch) <= s.options.Tries/3) {
				s.try(caller, batch)
			} else {
				s.forget(batch)
			}
		}
	}
	for going() {
		batch := s.nextBatch()
		if len(batch) == 0 {
			return
		}
		s.try(caller, batch)
	}
}

// fresh returns the probes that were not made before, and can be.
func (s *search) fresh(probes []probe.Probe) []probe.Probe {
	return slices.DeleteFunc(probes, func(p probe.Probe) bool {
		id := probe.IDOf(p.Request())
		repeat := s.made[id]
		s.made[id] = true
		return repeat || s.avoids(p)
	})
}

func (s *search) forget(probes []probe.Probe) {
	for _, p := range probes {
		delete(s.made, probe.IDOf(p.Request()))
	}
}

func (s *search) nextBatch() (batch []probe.Probe) {
	size := batchSize
	if s.options.Tries > 0 {
		size = min(size, s.options.Tries-s.report.Tries)
	}
	for repeats := 0; len(batch) < size && repeats < mostRepeats; repeats++ {
		p, ok := s.generator.Next()
		if !ok {
			break
		}
		if !generate.Idle(p) && len(s.fresh([]probe.Probe{p})) > 0 {
			batch, repeats = append(batch, p), 0
		}
	}
	return batch
}

func (s *search) try(ctx context.Context, batch []probe.Probe) {
	answers := s.answer(ctx, batch)
	for _, w := range answers {
		s.count(w)
		s.generator.Learn(w.Answered)
	}
	s.triage(ctx, answers)
}

// answer returns the answers that came before the hunt was stopped.
func (s *search) answer(ctx context.Context, batch []probe.Probe) []triage.Witness {
	answers := s.askAll(ctx, batch, max(8, runtime.GOMAXPROCS(0)))
	answers = s.confirm(ctx, answers)
	for _, w := range answers {
		s.reached[w.Kind] = s.reached[w.Kind] || (w.Complete() && !w.Result.SchemaOnly)
	}
	return answers
}

func (s *search) count(w triage.Witness) {
	s.report.Tries++
	switch failed := slices.IndexFunc(w.Outcomes, func(o spec.Outcome) bool { return o.Verdict == spec.Errored }); {
	case failed >= 0:
		s.report.Unanswered++
		s.lastFailure = s.names[failed] + ": " + w.Outcomes[failed].Message
		// The server's own plugins fail on some objects of built-in kinds, which says nothing of a target.
		if len(w.Symptoms) == 0 && w.Outcomes[failed].Fault == spec.FaultServer && w.Kind.Resource != "" {
			s.serverFailures++
			s.serverFailure = s.lastFailure
		}
	case !w.Result.SchemaOnly:
		s.report.Reached++
	}
}

func (s *search) triage(ctx context.Context, answers []triage.Witness) {
	for _, w := range answers {
		s.ledger.Agree(w.Answered, s.names)
	}
	s.ledger.Add(answers, s.generator.Base, func(p probe.Probe) triage.Witness {
		if s.broken || ctx.Err() != nil {
			return triage.Witness{Answered: probe.Answered{Outcomes: make([]spec.Outcome, 1)}}
		}
		s.shrinks.Add(1)
		return s.ask(ctx, p)
	})
	if s.options.Progress != nil {
		s.options.Progress(s.report.Tries, s.ledger.Count(s.names[0]))
	}
}
