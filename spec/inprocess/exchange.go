package inprocess

import (
	"context"
	"sync"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/spec"
)

// exchange is one call of the handler. The server's code carries it in its context,
// down to the storage and the policies.
type exchange struct {
	stage *stage

	// mutex guards policies, since the handler may give up on a call that still runs.
	mutex    sync.Mutex
	policies admit.PolicyTrace
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

// note records that the call reached a policy, and how the policy failed.
func (e *exchange) note(kind spec.EnforcerKind, policy string, failures ...admit.PolicyFailure) {
	e.mutex.Lock()
	defer e.mutex.Unlock()

	e.policies.Reach(kind, policy)
	e.policies.Failures = append(e.policies.Failures, failures...)
}

// trace returns what has been noted so far.
func (e *exchange) trace() admit.PolicyTrace {
	e.mutex.Lock()
	defer e.mutex.Unlock()

	return e.policies
}
