package spec

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/parallel"
)

// Session keeps a suite's targets running, for cases that are asked one by one or
// made up along the way. It is safe for concurrent use.
type Session struct {
	suite      *Suite
	runners    []*runner
	kubernetes string
}

// ErrSamePort is wrapped by [Open] if two webhooks have one fixed port. [Run] lets them take turns.
var ErrSamePort = errors.New("give one another port")

// Open starts every target of the suite. The caller must close the session.
func Open(ctx context.Context, suite *Suite, engine Engine) (*Session, error) {
	if err := suite.validate(); err != nil {
		return nil, err
	}
	if err := suite.checkPorts(); err != nil {
		return nil, err
	}

	s := &Session{suite: suite, runners: make([]*runner, len(suite.Targets))}
	groups := suite.startGroups()
	parallel.Limited(len(groups), len(groups), func(g int) {
		for _, i := range groups[g] {
			s.runners[i] = suite.start(ctx, engine, suite.Targets[i])
		}
	})
	s.kubernetes = liveVersion(s.runners)

	var errs []error
	for _, r := range s.runners {
		if r.startErr != nil {
			errs = append(errs, fmt.Errorf("target %s: %w", r.target.Name, r.startErr))
		}
	}
	if errs != nil {
		return nil, errors.Join(append(errs, s.Close())...)
	}

	return s, nil
}

// startGroups returns the targets' indexes, in groups that may start at once. Those with fixed ports
// start in the order of their ports, or two sessions could each hold one that the other waits for.
func (s *Suite) startGroups() [][]int {
	var groups [][]int
	var fixed []int
	for i, target := range s.Targets {
		if target.fixedPort() == 0 {
			groups = append(groups, []int{i})
		} else {
			fixed = append(fixed, i)
		}
	}

	slices.SortFunc(fixed, func(a, b int) int { return s.Targets[a].fixedPort() - s.Targets[b].fixedPort() })
	return append(groups, fixed)
}

func (t Target) fixedPort() int {
	if t.Webhook == nil {
		return 0
	}
	return t.Webhook.Port
}

// checkPorts refuses targets that cannot run at once. The second would wait for ever for the first's port.
func (s *Suite) checkPorts() error {
	owners := map[int]string{}
	for _, target := range s.Targets {
		port := target.fixedPort()
		if owner, taken := owners[port]; taken && port != 0 {
			return target.errorf("targets %s and %s must run at once, and both need port %d; %w",
				owner, target.Name, port, ErrSamePort)
		}
		owners[port] = target.Name
	}

	return nil
}

// Try asks every target about one case, and compares the answers.
func (s *Session) Try(ctx context.Context, c Case) Result {
	outcomes := make(map[string]Outcome, len(s.runners))
	for _, r := range s.runners {
		outcomes[r.target.Name] = r.ask(ctx, c)
		r.askAboutBase(ctx, c, outcomes[r.target.Name])
	}

	return s.suite.Judge(c, outcomes, s.kubernetes)
}

// TryAll tries the cases side by side, and returns their results in order.
func (s *Session) TryAll(ctx context.Context, cases []Case) []Result {
	results := make([]Result, len(cases))
	parallel.Each(len(cases), func(i int) { results[i] = s.Try(ctx, cases[i]) })

	return results
}

// Adopt counts and compares the outcomes that a case got in another session of
// the same suite, so that one report can cover work that was shared out.
func (s *Session) Adopt(c Case, outcomes map[string]Outcome) Result {
	for _, r := range s.runners {
		r.tally.add(c, outcomes[r.target.Name])
		if recorded, ok := r.server.(*replayer); ok {
			recorded.answer(c.Name, c.Request.complete(s.suite)) // so that it counts as asked
		}
	}

	return s.suite.Judge(c, outcomes, s.kubernetes)
}

// Targets describes the targets and their calls so far, in the suite's order.
// Unless the suite is partial, their trust is judged as if every case had run.
func (s *Session) Targets() []TargetReport {
	return lists.Map(s.runners, func(r *runner) TargetReport { return r.report(!s.suite.Partial) })
}

// Report returns the report of results that the session gave. What needs a full
// run, such as a stale gap, is judged only if each of the suite's cases is among
// them. After Close, it also says if a target did not stop cleanly.
func (s *Session) Report(results []Result) *Report {
	return s.suite.report(s.runners, results, !s.suite.Partial && coverAll(results, s.suite.Cases))
}

func coverAll(results []Result, cases []Case) bool {
	ran := map[caseID]int{}
	for _, result := range results {
		ran[result.id()]++
	}

	for _, c := range cases {
		if ran[c.id()] == 0 {
			return false
		}
		ran[c.id()]--
	}

	return true
}

// Close stops the targets.
func (s *Session) Close() error {
	errs := make([]error, len(s.runners))
	parallel.Each(len(s.runners), func(i int) { errs[i] = s.runners[i].close() })

	return errors.Join(errs...)
}
