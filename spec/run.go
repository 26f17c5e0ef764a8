package spec

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/unhook/unhook/internal/parallel"
)

// RunOption changes how [Run] works.
type RunOption func(*runOptions)

type runOptions struct{ progress func(done, total int) }

// WithProgress has progress called, one call at a time, as answers arrive.
func WithProgress(progress func(done, total int)) RunOption {
	return func(options *runOptions) { options.progress = progress }
}

// Run asks every target about every case, and compares the answers.
//
// The error is for a suite that cannot be run at all. What goes wrong later,
// such as a target that does not start or a ctx that ends, is in the report, and
// makes its status an error.
func Run(ctx context.Context, suite *Suite, engine Engine, options ...RunOption) (*Report, error) {
	if err := suite.validate(); err != nil {
		return nil, err
	}
	if len(suite.Cases) == 0 {
		return nil, errors.New("the suite has no cases, so a run would prove nothing")
	}

	answered := countProgress(len(suite.Cases)*len(suite.Targets), options)
	runners := make([]*runner, len(suite.Targets))
	outcomes := make([][]Outcome, len(suite.Targets))
	times := make([]atomic.Int64, len(suite.Cases))

	// A target stops as soon as it is done, so two that need one port take turns.
	parallel.Limited(len(suite.Targets), len(suite.Targets), func(t int) {
		runners[t] = suite.start(ctx, engine, suite.Targets[t])
		outcomes[t] = make([]Outcome, len(suite.Cases))

		parallel.Each(len(suite.Cases), func(i int) {
			start := time.Now()
			outcomes[t][i] = runners[t].ask(ctx, suite.Cases[i])
			times[i].Add(int64(time.Since(start)))
			answered()
		})

		// By now most bases are known from the cases themselves.
		for i, c := range suite.Cases {
			runners[t].askAboutBase(ctx, c, outcomes[t][i])
		}

		_ = runners[t].close() // the report has the error
	})

	kubernetes := liveVersion(runners)
	results := make([]Result, len(suite.Cases))
	parallel.Each(len(suite.Cases), func(i int) {
		byTarget := make(map[string]Outcome, len(suite.Targets))
		for t, target := range suite.Targets {
			byTarget[target.Name] = outcomes[t][i]
		}
		results[i] = suite.Judge(suite.Cases[i], byTarget, kubernetes)
	})

	report := suite.report(runners, results, !suite.Partial)
	for i := range times {
		report.Times = append(report.Times, time.Duration(times[i].Load()))
		report.Asked = append(report.Asked, &suite.Cases[i])
	}
	return report, nil
}

// countProgress returns the function to call after each of total answers.
func countProgress(total int, options []RunOption) func() {
	chosen := runOptions{progress: func(int, int) {}}
	for _, option := range options {
		option(&chosen)
	}

	var mutex sync.Mutex
	done := 0

	return func() {
		mutex.Lock()
		defer mutex.Unlock()

		done++
		chosen.progress(done, total)
	}
}
