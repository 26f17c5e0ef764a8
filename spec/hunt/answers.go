package hunt

import (
	"context"
	"sync"

	"k8s.io/utils/lru"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/probe"
)

const (
	maxAnswers = 4096
	// maxAnswerSize bounds the objects of a request whose answer is kept.
	maxAnswerSize = 32 << 10
)

// answers remembers the targets' latest answers. It is safe for concurrent use.
type answers struct {
	mutex  sync.Mutex
	recent *lru.Cache
}

func newAnswers() *answers { return &answers{recent: lru.New(maxAnswers)} }

// answer is what the targets said to one request.
type answer struct {
	// mutex is held while they are asked, since findings that shrink side by side often take the same steps.
	mutex sync.Mutex
	// outcomes is nil until every target has answered at the first try.
	outcomes map[string]spec.Outcome
}

// try is [spec.Session.Try]. The session counts a remembered answer like a new one,
// so that no report shows what was remembered, which varies with the number of cores.
func (a *answers) try(ctx context.Context, session *spec.Session, c spec.Case) spec.Result {
	if len(c.Request.Object)+len(c.Request.OldObject) > maxAnswerSize {
		return session.Try(ctx, c)
	}

	known := a.answerTo(probe.IDOf(c.Request))
	known.mutex.Lock()
	defer known.mutex.Unlock()

	if known.outcomes != nil {
		return session.Adopt(c, known.outcomes)
	}

	result := session.Try(ctx, c)
	if isSettled(result) {
		known.outcomes = result.Outcomes
	}
	return result
}

func (a *answers) answerTo(id probe.ID) *answer {
	a.mutex.Lock()
	defer a.mutex.Unlock()

	if known, found := a.recent.Get(id); found {
		return known.(*answer)
	}

	fresh := &answer{}
	a.recent.Add(id, fresh)
	return fresh
}

// isSettled reports whether no target failed or was slow, which may be otherwise the next time.
func isSettled(result spec.Result) bool {
	for _, outcome := range result.Outcomes {
		if !outcome.Answered() || outcome.Retried {
			return false
		}
	}
	return true
}
