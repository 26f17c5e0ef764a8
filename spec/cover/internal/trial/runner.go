package trial

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/internal/variant"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover/internal/rules"
	"github.com/unhook/unhook/spec/cover/internal/screen"
)

const (
	// inProcess is the name that the in-process engine gives itself in a [spec.Setup].
	inProcess = "inprocess"
	// maxRealServers bounds the API servers that run at once, since each takes hundreds of megabytes.
	maxRealServers = 4
)

// Runner tries weakenings against a suite that holds. It is good for one run.
type Runner struct {
	Suite  *spec.Suite
	Engine spec.Engine
	// Check is the suite's run with nothing weakened.
	Check *spec.Report
	// Progress, if set, is called one call at a time as rules are settled.
	Progress func(done, total int)
	// Exhaustive tries each change alone on every case, with no screen and no expression
	// left out. It is what the faster way is tested against.
	Exhaustive bool

	// setup describes the engine.
	setup spec.Setup
	// kinds holds the kinds of the objects in each case.
	kinds [][]string
	// inputs holds the cases as a target saw them, the smallest first.
	inputs   map[*variant.Base][]*screen.CaseInput
	progress *progress
}

// Run tries every weakening of the groups' rules, and returns the results in their order.
func (r *Runner) Run(ctx context.Context, groups []*RuleGroup) (_ []*Result, err error) {
	var targets []*variant.Base
	for _, group := range groups {
		targets = lists.Distinct(append(targets, group.targets...))
	}

	ran, _ := r.Check.Target(nameOf(targets[0]))
	r.setup = ran.Setup
	r.kinds = lists.Map(r.Suite.Cases, func(c spec.Case) []string { return variant.KindsOf(c.Request) })
	r.progress = newProgress(groups, r.Progress)

	// That the suite held in process shows that its webhooks need no cluster. On a
	// real server a webhook may read the cluster, so it starts anew with each server.
	if r.setup.Engine == inProcess {
		defer func() { err = errors.Join(err, errors.Join(lists.Map(targets, (*variant.Base).Close)...)) }()
		if err := variant.ShareWebhooks(ctx, targets); err != nil {
			return nil, err
		}
	}

	workers := r.workers(targets)
	if err := r.captureAllInputs(ctx, groups, workers); err != nil {
		return nil, err
	}

	results := make([][]*Result, len(groups))
	err = parallel.UntilError(ctx, len(groups), workers, func(ctx context.Context, i int) (err error) {
		results[i], err = r.runGroup(ctx, groups[i])
		return err
	})
	return slices.Concat(results...), err
}

// workers returns how many servers may run at once.
func (r *Runner) workers(targets []*variant.Base) int {
	switch {
	case slices.ContainsFunc(targets, (*variant.Base).StartsWebhook):
		return 1 // a program may hold a fixed port, or anything else that a second copy would want
	case r.setup.Engine == inProcess:
		return runtime.GOMAXPROCS(0)
	}
	return min(runtime.GOMAXPROCS(0), maxRealServers)
}

// captureAllInputs fills in the inputs of each target that is the first to have a group. Only those screen cases.
func (r *Runner) captureAllInputs(ctx context.Context, groups []*RuleGroup, workers int) error {
	targets := lists.Distinct(lists.Map(groups, func(g *RuleGroup) *variant.Base { return g.targets[0] }))

	captured := make([][]*screen.CaseInput, len(targets))
	err := parallel.UntilError(ctx, len(targets), workers, func(ctx context.Context, i int) (err error) {
		captured[i], err = r.captureInputs(ctx, targets[i])
		return err
	})

	r.inputs = map[*variant.Base][]*screen.CaseInput{}
	for i, target := range targets {
		r.inputs[target] = captured[i]
	}
	return err
}

// runGroup tries the changes to one group's rules.
func (r *Runner) runGroup(ctx context.Context, group *RuleGroup) ([]*Result, error) {
	results := group.Untried()

	var trials []*Trial
	for _, result := range results {
		if err := ctx.Err(); err != nil {
			return nil, err
		}

		result.measureCost(r.inputs[group.targets[0]])
		result.Trials = lists.Map(result.Changes(), func(change *rules.Change) *Trial { return &Trial{Change: change} })
		trials = append(trials, result.Trials...)
	}

	// Most changes show in the first target. The rest are tried in all that share the rule.
	if len(group.targets) > 1 && !r.Exhaustive {
		if err := r.runPass(ctx, group, group.targets[:1], trials); err != nil {
			return nil, err
		}
		trials = lists.Filter(trials, func(t *Trial) bool { return t.asked })
	}

	return results, r.runPass(ctx, group, group.targets, trials)
}

func (r *Result) measureCost(inputs []*screen.CaseInput) {
	if r.Cost == nil {
		return
	}

	for _, in := range inputs {
		if cost := r.Cost(in); cost > r.Highest {
			r.Highest, r.Costliest = cost, in.Case
		}
	}
}
