package hunt

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec/hunt/internal/aim"
	"github.com/unhook/unhook/spec/hunt/internal/generate"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
	"github.com/unhook/unhook/spec/hunt/internal/triage"
)

const (
	// batchSize requests are made before their answers are learnt from, in order.
	// It is fixed, so that the number of cores changes nothing but the speed.
	batchSize = 64
	// maxRepeats requests in a row that were all made before mean that there is no other.
	maxRepeats = 20000
)

// search is one hunt.
type search struct {
	options   Options
	targets   *targets
	world     *shape.World
	generator *generate.Generator
	// aimer is nil until the corpus has been asked.
	aimer  *aim.Aimer
	ledger *triage.Ledger

	// deadline is zero if the options set no time.
	deadline time.Time
	// made holds the requests that are not to be made again.
	made map[probe.ID]bool
	// hunted are the kinds that the hunt must say something of.
	hunted []*shape.Kind

	health   health
	evidence evidence
	trails   trails
	shrinks  atomic.Int64
	report   Report
}

func newSearch(targets *targets, world *shape.World, options Options) *search {
	s := &search{
		options:   options,
		targets:   targets,
		world:     world,
		generator: generate.New(world, options.Seed, targets.suite.Method),
		ledger:    triage.NewLedger(targets.names),
		made:      map[probe.ID]bool{},
		evidence:  evidence{reachedRules: map[*shape.Kind]bool{}},
		report:    Report{Suite: targets.suite.File, Seed: options.Seed},
	}
	if options.Time > 0 {
		s.deadline = time.Now().Add(options.Time)
	}

	return s
}

func (s *search) run(ctx context.Context) {
	s.seed(ctx)
	s.fill(ctx)

	for s.mayGoOn(ctx) {
		batch := s.nextBatch()
		if len(batch) == 0 {
			break
		}
		s.try(ctx, batch)
	}

	s.report.Stopped = ctx.Err() != nil
}

// mayGoOn is asked between batches, so the batch in hand is still answered and shrunk when the time is up.
func (s *search) mayGoOn(ctx context.Context) bool {
	isTimeUp := !s.deadline.IsZero() && time.Now().After(s.deadline)
	return !isTimeUp && s.mayAsk(ctx)
}

func (s *search) mayAsk(ctx context.Context) bool { return ctx.Err() == nil && !s.health.gaveUp }

// startAiming plans how to reach the baseline's rejections, less those that the seeds have shown.
func (s *search) startAiming(seeds []triage.Witness) {
	s.aimer = aim.New(s.targets.first.Targets()[0].Source.Catalog, s.generator, s.options.Seed)
	for _, w := range seeds {
		s.aimer.Learn(w.Answered)
	}
}

// fill seeks a valid object for each field that has none. After an eighth of the tries, that goes on beside the rest.
func (s *search) fill(ctx context.Context) {
	budget := cmp.Or(s.options.Tries, DefaultTries) / 8

	for s.mayGoOn(ctx) {
		probes := s.generator.Fill(min(batchSize, budget-s.report.Tries))
		if len(probes) == 0 {
			return
		}
		s.try(ctx, s.claimAll(probes))
	}
}

// claim notes a probe as made, and reports whether it is new and safe to ask.
func (s *search) claim(p probe.Probe) bool {
	id := p.ID()
	isNew := !s.made[id]
	s.made[id] = true

	return isNew && !s.health.avoids(p)
}

func (s *search) claimAll(probes []probe.Probe) []probe.Probe { return lists.Filter(probes, s.claim) }

// nextBatch is empty when the tries are used up, or the generator has nothing new.
func (s *search) nextBatch() []probe.Probe {
	size := batchSize
	if s.options.Tries > 0 {
		size = min(size, s.options.Tries-s.report.Tries)
	}

	// Aiming takes up to half of the tries, for as long as it has rejections to reach.
	batch := s.aimer.Next(size/2, func(p probe.Probe) bool { return !generate.HasBareFinalizer(p) && s.claim(p) })

	for repeats := 0; len(batch) < size && repeats < maxRepeats; repeats++ {
		p, ok := s.generator.Next()
		if !ok {
			break
		}

		if !generate.HasBareFinalizer(p) && s.claim(p) {
			batch = append(batch, p)
			repeats = 0
		}
	}
	return batch
}

// try asks about a batch of made-up requests, and learns from the answers.
func (s *search) try(ctx context.Context, batch []probe.Probe) {
	answers := s.answer(ctx, batch)
	for _, w := range answers {
		s.countTry(w)
		s.generator.Learn(w.Answered)
		s.aimer.Learn(w.Answered)
	}

	s.triage(ctx, answers)
}

// answer returns the answers that can be learnt from. It leaves out those that a stop or a dead target spoilt.
func (s *search) answer(ctx context.Context, batch []probe.Probe) []triage.Witness {
	answers := s.recheckFailures(ctx, s.targets.askAll(ctx, batch))
	for _, w := range answers {
		s.evidence.add(w)
		s.trails.add(s.targets, w)
	}
	return answers
}

func (s *search) countTry(w triage.Witness) {
	s.report.Tries++

	switch {
	case !w.Complete():
		s.report.Unanswered++
		s.evidence.addUnanswered(w, s.targets.names)
	case !w.Result.SchemaOnly:
		s.report.Reached++
	}
}

// triage shrinks and keeps the new symptoms among the answers.
func (s *search) triage(ctx context.Context, answers []triage.Witness) {
	s.ledger.Add(answers, s.generator.Base, func(p probe.Probe) (triage.Witness, bool) {
		if !s.mayAsk(ctx) {
			return triage.Witness{}, false
		}

		s.shrinks.Add(1)
		return s.targets.recall(ctx, p), true
	})

	if s.options.Progress != nil {
		s.options.Progress(s.report.Tries, s.ledger.Count())
	}
}
