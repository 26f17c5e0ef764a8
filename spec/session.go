package spec

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Session keeps a suite's targets running, for cases that are made up along the
// way. It is safe for concurrent use.
type Session struct {
	suite      *Suite
	servers    []Server
	calls      []callCounter
	kubernetes string
}

// Open starts every target of the suite. The caller must close the session.
func Open(ctx context.Context, suite *Suite, engine Engine) (*Session, error) {
	if err := suite.validate(); err != nil {
		return nil, err
	}
	ports := map[int]string{}
	for _, target := range suite.Targets {
		if w := target.Webhook; w != nil && w.Port != 0 {
			if other, taken := ports[w.Port]; taken {
				return nil, target.errorf("targets %s and %s must run at once, and both need port %d; give one another port", other, target.Name, w.Port)
			}
			ports[w.Port] = target.Name
		}
	}
	s := &Session{suite: suite, servers: make([]Server, len(suite.Targets)), calls: make([]callCounter, len(suite.Targets))}
	errs := make([]error, len(suite.Targets))
	var group sync.WaitGroup
	for i, target := range suite.Targets {
		group.Go(func() {
			if server, err := start(ctx, engine, target); err != nil {
				errs[i] = fmt.Errorf("target %s: %w", target.Name, err)
			} else {
				s.servers[i] = server
			}
		})
	}
	group.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.kubernetes = liveVersion(s.Targets())
	return s, nil
}

// Targets describes the targets and their calls so far, in the suite's order.
func (s *Session) Targets() []TargetReport {
	targets := make([]TargetReport, len(s.servers))
	for i, server := range s.servers {
		targets[i] = TargetReport{Name: s.suite.Targets[i].Name, Setup: server.Setup(), Calls: s.calls[i].counts(server.Setup())}
	}
	return targets
}

// Try asks every target about one case, and compares the answers.
func (s *Session) Try(ctx context.Context, c Case) Result {
	outcomes := make(map[string]Outcome, len(s.servers))
	for i, server := range s.servers {
		outcome := s.suite.ask(ctx, server, c)
		outcomes[s.suite.Targets[i].Name] = outcome
		s.calls[i].add(outcome)
	}
	return s.suite.Judge(c, outcomes, s.kubernetes)
}

// Close stops the targets.
func (s *Session) Close() error {
	errs := make([]error, len(s.servers))
	inParallel(len(s.servers), func(i int) {
		if s.servers[i] != nil {
			errs[i] = s.servers[i].Close()
		}
	})
	return errors.Join(errs...)
}
