package corpus_test

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/unhook/unhook/spec"
)

// rememberingEngine asks each question once. The specs and the comparison of the
// engines ask the same ones, in whichever order Ginkgo runs them.
type rememberingEngine struct {
	spec.Engine
	setups   memory[string, spec.Setup]
	outcomes memory[question, spec.Outcome]
}

type question struct{ target, request string }

func remember(engine spec.Engine) *rememberingEngine { return &rememberingEngine{Engine: engine} }

// Start starts a target that has run before only once it gets a new question.
func (e *rememberingEngine) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	server := &rememberingServer{engine: e, target: target}
	if _, hasRun := e.setups.get(target.Name); hasRun {
		return server, nil
	}

	if err := server.start(ctx); err != nil {
		return nil, err
	}
	e.setups.set(target.Name, server.live.Setup())

	return server, nil
}

type rememberingServer struct {
	engine *rememberingEngine
	target spec.Target

	once     sync.Once
	live     spec.Server
	startErr error
}

func (s *rememberingServer) start(ctx context.Context) error {
	s.once.Do(func() { s.live, s.startErr = s.engine.Engine.Start(ctx, s.target) })
	return s.startErr
}

func (s *rememberingServer) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	asked := question{s.target.Name, encode(request)}
	if outcome, known := s.engine.outcomes.get(asked); known {
		return outcome
	}

	if err := s.start(ctx); err != nil {
		return spec.Outcome{Verdict: spec.Errored, Message: err.Error()}
	}

	outcome := s.live.Ask(ctx, request)
	if outcome.Answered() {
		s.engine.outcomes.set(asked, outcome)
	}

	return outcome
}

func (s *rememberingServer) Setup() spec.Setup {
	setup, _ := s.engine.setups.get(s.target.Name)
	return setup
}

func (s *rememberingServer) Close() error {
	if s.live == nil {
		return nil
	}
	return s.live.Close()
}

// memory is a map that is safe for concurrent use.
type memory[K comparable, V any] struct{ entries sync.Map }

func (m *memory[K, V]) set(key K, value V) { m.entries.Store(key, value) }

func (m *memory[K, V]) get(key K) (V, bool) {
	entry, _ := m.entries.Load(key)
	value, found := entry.(V)
	return value, found
}

func encode[T spec.Request | spec.Outcome](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
