package corpus_test

import (
	"context"
	"encoding/json"
	"sync"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/parallel"
	"github.com/unhook/unhook/spec"
)

// rememberingEngine keeps the answers that it gives, so that the comparison of the
// engines need not run the corpus again.
type rememberingEngine struct {
	spec.Engine

	mutex    sync.Mutex
	outcomes map[question]spec.Outcome
}

type question struct{ target, request string }

func questionOf(target spec.Target, request spec.Request) question {
	encoded, err := json.Marshal(request)
	Expect(err).NotTo(HaveOccurred())

	return question{target.Name, string(encoded)}
}

func remember(engine spec.Engine) *rememberingEngine {
	return &rememberingEngine{Engine: engine, outcomes: map[question]spec.Outcome{}}
}

func (e *rememberingEngine) Start(ctx context.Context, target spec.Target) (spec.Server, error) {
	server, err := e.Engine.Start(ctx, target)
	if err != nil {
		return nil, err
	}

	return rememberingServer{server, e, target}, nil
}

// answers returns a target's outcome for each case. It asks about those that no spec
// has run in this process, as under --focus or -p.
func (e *rememberingEngine) answers(ctx context.Context, target spec.Target, cases []spec.Case) []spec.Outcome {
	outcomes := make([]spec.Outcome, len(cases))

	var missing []int
	for i, c := range cases {
		outcomes[i] = e.outcomes[questionOf(target, c.Request)]
		if !outcomes[i].Answered() {
			missing = append(missing, i)
		}
	}
	if len(missing) == 0 {
		return outcomes
	}

	server, err := e.Engine.Start(ctx, target)
	Expect(err).NotTo(HaveOccurred())
	parallel.Each(len(missing), func(i int) { outcomes[missing[i]] = server.Ask(ctx, cases[missing[i]].Request) })
	Expect(server.Close()).To(Succeed())

	return outcomes
}

type rememberingServer struct {
	spec.Server
	engine *rememberingEngine
	target spec.Target
}

func (s rememberingServer) Ask(ctx context.Context, request spec.Request) spec.Outcome {
	outcome, asked := s.Server.Ask(ctx, request), questionOf(s.target, request)

	s.engine.mutex.Lock()
	defer s.engine.mutex.Unlock()
	s.engine.outcomes[asked] = outcome

	return outcome
}
