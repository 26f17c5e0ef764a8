package trial

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/rules"
)

const inProcess = "inprocess"

// Bench tries weakenings against a suite that holds.
type Bench struct {
	Suite  *spec.Suite
	Engine spec.Engine
	// Report is the suite's run, with nothing weakened.
	Report *spec.Report
	// Progress is called, one call at a time, as rules are settled.
	Progress func(done, total int)
	// Exhaustive tries each change alone on every case, with nothing screened or
	// trimmed. It is what the faster way is tested against.
	Exhaustive bool

	kubernetes  string
	mutex       sync.Mutex
	done, total int
}

// Result is what came of one rule.
type Result struct {
	*rules.Rule
	Targets []string
	Trials  []*Trial
	// Highest is the cost of the rule's dearest evaluation, which was in the case Dearest.
	Highest uint64
	Dearest *spec.Case
}

// Trial is what came of one change. It survived if it has no Witness and no Refusal.
type Trial struct {
	*rules.Change
	// Witness is a case that held before the change, and fails with it.
	Witness *spec.Case
	// Unanswered is an error that a case got in place of an answer, which is no evidence.
	Unanswered string

	queue
	// alone keeps the trial out of batches, to learn whether it is what spoiled one.
	alone bool
	// started says that a server has taken the change.
	started bool
}

// Run tries every weakening of the subjects, and returns the results in their order.
func (b *Bench) Run(ctx context.Context, subjects []*Subject) (all []*Result, err error) {
	workers, isReal := runtime.GOMAXPROCS(0), false
	for _, ran := range b.Report.Targets {
		if i := slices.IndexFunc(b.Suite.Targets, func(t spec.Target) bool { return t.Name == ran.Name }); b.Suite.Targets[i].Recording == "" {
			b.kubernetes, isReal = ran.Kubernetes, ran.Engine != inProcess
		}
	}
	if isReal {
		workers = min(workers, 4) // each server takes hundreds of megabytes
	}
	var targets []*target
	for _, subject := range subjects {
		b.total += len(subject.Rules)
		for _, t := range subject.targets {
			if !slices.Contains(targets, t) {
				targets = append(targets, t)
			}
		}
	}
	fixedPorts := 0
	for _, t := range targets {
		if t.Webhook != nil && t.Webhook.Port != 0 {
			fixedPorts++
		}
	}
	for _, t := range targets {
		if t.Webhook == nil || len(t.Webhook.Command) == 0 {
			continue
		}
		if isReal || fixedPorts > 1 {
			workers = 1 // the webhook starts with each server, whose cluster it may read
			continue
		}
		backend, startErr := t.keepWebhook(ctx)
		if startErr != nil {
			return nil, fmt.Errorf("target %s: %w", t.Name, startErr)
		}
		defer func() { err = errors.Join(err, backend.Close()) }()
	}
	// Only the first target that has a rule screens its cases.
	targets = slices.DeleteFunc(targets, func(t *target) bool {
		return !slices.ContainsFunc(subjects, func(s *Subject) bool { return s.targets[0] == t })
	})
	if err := inParallel(ctx, workers, len(targets), func(ctx context.Context, i int) error { return b.look(ctx, targets[i]) }); err != nil {
		return nil, err
	}
	results := make([][]*Result, len(subjects))
	err = inParallel(ctx, workers, len(subjects), func(ctx context.Context, i int) (err error) {
		results[i], err = b.subject(ctx, subjects[i])
		return err
	})
	return slices.Concat(results...), err
}

func inParallel(ctx context.Context, workers, n int, work func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i := range n {
		group.Go(func() error { return work(ctx, i) })
	}
	return group.Wait()
}

func (b *Bench) subject(ctx context.Context, s *Subject) ([]*Result, error) {
	views := s.targets[0].views
	var results []*Result
	var trials []*Trial
	for _, rule := range s.Rules {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		result := &Result{Rule: rule, Targets: s.Targets()}
		for _, change := range rule.Changes() {
			result.Trials = append(result.Trials, &Trial{Change: change})
		}
		for i := 0; i < len(views) && rule.Peak != nil; i++ {
			if cost := rule.Peak(views[i]); cost > result.Highest {
				result.Highest, result.Dearest = cost, views[i].Case
			}
		}
		results, trials = append(results, result), append(trials, result.Trials...)
	}
	reported := 0
	progress := func(open []*Trial) {
		unsettled := map[*rules.Rule]bool{}
		for _, t := range open {
			unsettled[t.Rule] = true
		}
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if settled := len(s.Rules) - len(unsettled); settled > reported {
			b.done, reported = b.done+settled-reported, settled
			b.Progress(b.done, b.total)
		}
	}
	// Most changes show in the first target. The rest are tried in all that share the rule.
	first := &pass{Bench: b, subject: s, targets: s.targets[:1], progress: progress}
	if b.Exhaustive {
		first.targets = s.targets
	}
	if err := first.run(ctx, trials); err != nil || len(first.targets) == len(s.targets) {
		return results, err
	}
	left := slices.DeleteFunc(trials, func(t *Trial) bool { return t.settled() || t.taken == 0 })
	return results, (&pass{Bench: b, subject: s, targets: s.targets, progress: progress}).run(ctx, left)
}

func (t *Trial) settled() bool { return t.Witness != nil || t.Refusal != "" }
