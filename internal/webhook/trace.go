package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/spec"
)

// ErrNoAnswer is the failure of a call that timed out.
var ErrNoAnswer = errors.New("it did not answer within its timeoutSeconds")

// Trace is what the webhooks did with one request. The API server calls the
// validating ones at once and tells of one, which would hide another's failure.
type Trace struct {
	ID string
	// UnderTest has the calls counted, for [Relay.Trail]. It must be set before the request is made.
	UnderTest bool

	// ctx is that of the request's maker. It has the gate, and outlasts the server's patience.
	ctx     context.Context
	running sync.WaitGroup

	// mutex guards calls while any is running.
	mutex sync.Mutex
	calls []tracedCall
}

// tracedCall is one call of one webhook.
type tracedCall struct {
	spec.Call
	failure error
	denial  *metav1.Status
	// auditKeys are in no order.
	auditKeys []string
	// ran is nil unless the call was counted.
	ran *gosource.Call
}

// Summary is a finished trace, in the order of the webhooks' kinds and names.
type Summary struct {
	// Calls has one entry for each webhook that was called. They have no scopes.
	Calls   []spec.Call
	Denials []Denial
	// AuditKeys are the keys of the audit annotations that the answers had, sorted.
	// They are as in the server's audit log: the webhook's name, a slash and its own key.
	AuditKeys []string
	// Failure is that of the first call to fail.
	Failure error

	// counted is what ran in the calls, and uncounted says that this is not known of one.
	counted   []gosource.Call
	uncounted bool
}

// Denial is a webhook's refusal.
type Denial struct {
	Webhook string
	metav1.Status
}

// Begin starts a trace, whose ID the request must carry under [TraceKey].
func (r *Relay) Begin(ctx context.Context) *Trace {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	if r.traces == nil {
		r.traces = map[string]*Trace{}
	}

	r.traceCount++
	trace := &Trace{ID: strconv.Itoa(r.traceCount), ctx: ctx}
	r.traces[trace.ID] = trace
	return trace
}

// End finishes a trace, once its calls have been answered or given up.
func (r *Relay) End(trace *Trace) Summary {
	r.mutex.Lock()
	delete(r.traces, trace.ID)
	r.mutex.Unlock()

	trace.running.Wait()
	slices.SortStableFunc(trace.calls, func(a, b tracedCall) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Registration, b.Registration))
	})

	var summary Summary
	for _, call := range trace.calls {
		summary.add(call)
	}

	slices.Sort(summary.AuditKeys)
	summary.AuditKeys = slices.Compact(summary.AuditKeys)
	return summary
}

func (s *Summary) add(call tracedCall) {
	if call.failure != nil && s.Failure == nil {
		s.Failure = fmt.Errorf("failed calling webhook %q: %w", call.Name, call.failure)
	}
	if call.denial != nil {
		s.Denials = append(s.Denials, Denial{Webhook: call.Name, Status: *call.denial})
	}
	s.AuditKeys = append(s.AuditKeys, call.auditKeys...)
	s.addCounts(call)

	// A mutating webhook may be called again, which is still one case.
	i := slices.IndexFunc(s.Calls, func(c spec.Call) bool {
		return c.Kind == call.Kind && c.Registration == call.Registration && c.Name == call.Name
	})
	if i < 0 {
		s.Calls = append(s.Calls, call.Call)
		return
	}

	s.Calls[i].Changed = s.Calls[i].Changed || call.Changed
	s.Calls[i].Objected = s.Calls[i].Objected || call.Objected
}

// join returns the trace with an ID, or nil. The trace does not end before the caller is done with running.
func (r *Relay) join(id string) *Trace {
	r.mutex.RLock()
	defer r.mutex.RUnlock()

	trace := r.traces[id]
	if trace != nil {
		trace.running.Add(1)
	}
	return trace
}

// note adds a call that has ended.
func (t *Trace) note(to route, given verdict, failure error) {
	call := tracedCall{
		Call: spec.Call{Kind: to.kind, Registration: to.registration, Name: to.name}, failure: failure, ran: given.ran,
	}

	if response := given.response; response != nil {
		call.Changed = changesObject(response.Patch)
		call.Objected = !response.Allowed || len(response.Warnings) > 0
		if !response.Allowed {
			call.denial = response.Result
		}
		for key := range response.AuditAnnotations {
			call.auditKeys = append(call.auditKeys, to.name+"/"+key)
		}
	}

	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.calls = append(t.calls, call)
}
