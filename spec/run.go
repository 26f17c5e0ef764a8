package spec

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// RunOption changes how [Run] works.
type RunOption func(*runner)

// WithProgress has progress called, one call at a time, as answers arrive.
func WithProgress(progress func(done, total int)) RunOption {
	return func(r *runner) { r.progress = progress }
}

type runner struct {
	suite    *Suite
	engine   Engine
	progress func(done, total int)
	mutex    sync.Mutex
	done     int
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
	r := &runner{suite: suite, engine: engine, progress: func(int, int) {}}
	for _, option := range options {
		option(r)
	}
	runs := make([]targetRun, len(suite.Targets))
	var group sync.WaitGroup
	for i, target := range suite.Targets {
		// A target stops as soon as it is done, so two that need one port take turns.
		group.Go(func() { runs[i] = r.target(ctx, target) })
	}
	group.Wait()
	return suite.report(runs), nil
}

// targetRun is everything that one target answered.
type targetRun struct {
	TargetReport
	outcomes []Outcome
	closeErr error
}

func (r *runner) target(ctx context.Context, target Target) (run targetRun) {
	run.Name, run.outcomes = target.Name, make([]Outcome, len(r.suite.Cases))
	running, err := start(ctx, r.engine, target)
	if err != nil {
		run.Err = err
		for i := range run.outcomes {
			run.outcomes[i] = Outcome{Verdict: Errored, Fault: FaultTarget, Message: "the target did not start"}
		}
		return run
	}
	defer func() { run.closeErr = running.Close() }()
	inParallel(len(r.suite.Cases), func(i int) {
		run.outcomes[i] = r.suite.ask(ctx, running, r.suite.Cases[i])
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.done++
		r.progress(r.done, len(r.suite.Cases)*len(r.suite.Targets))
	})
	// The run's own requests may have starved one that is heavy, so it gets a turn alone.
	for i, outcome := range run.outcomes {
		if outcome.TimedOut {
			if run.outcomes[i] = r.suite.ask(ctx, running, r.suite.Cases[i]); run.outcomes[i].Verdict == Errored {
				run.outcomes[i] = outcome
				break
			}
		}
	}
	run.Setup = running.Setup()
	return run
}

func start(ctx context.Context, engine Engine, target Target) (Server, error) {
	if target.Recording != "" {
		return replay(target)
	}
	return engine.Start(ctx, target)
}

func (s *Suite) ask(ctx context.Context, server Server, c Case) Outcome {
	stopped := Outcome{Verdict: Errored, Fault: FaultTarget, Message: "the run was stopped"}
	if ctx.Err() != nil {
		return stopped
	}
	request := c.Request.complete(s.FieldValidation)
	if err := request.validate(); err != nil {
		return Outcome{Verdict: Errored, Fault: FaultCase, Message: err.Error()}
	}
	if recorded, ok := server.(*replayer); ok {
		return recorded.answer(c.Name, request)
	}
	outcome := server.Ask(ctx, request)
	if outcome.Verdict == Errored && ctx.Err() != nil {
		return stopped
	}
	return outcome
}

// inParallel calls work for each index below n. There are more workers than
// cores, since many of them wait on another process.
func inParallel(n int, work func(i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(n, 2*runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	group.Wait()
}

func (s *Suite) report(runs []targetRun) *Report {
	report := &Report{Suite: s.File, Cases: make([]Result, len(s.Cases))}
	for _, run := range runs {
		var calls callCounter
		for _, outcome := range run.outcomes {
			calls.add(outcome)
		}
		run.Calls = calls.counts(run.Setup)
		report.Targets = append(report.Targets, run.TargetReport)
	}
	kubernetes := liveVersion(report.Targets)
	inParallel(len(s.Cases), func(i int) {
		outcomes := make(map[string]Outcome, len(runs))
		for _, run := range runs {
			outcomes[run.Name] = run.outcomes[i]
		}
		report.Cases[i] = s.Judge(s.Cases[i], outcomes, kubernetes)
	})
	report.Gaps = s.gapUses(report.Cases)
	report.Findings = s.findings(report, runs, kubernetes)
	return report
}

// liveVersion returns the version of Kubernetes that ran, in preference to one that was recorded.
func liveVersion(targets []TargetReport) (kubernetes string) {
	for _, setup := range targets {
		if setup.Kubernetes != "" && (kubernetes == "" || setup.Engine != replayEngine) {
			kubernetes = setup.Kubernetes
		}
	}
	return kubernetes
}
