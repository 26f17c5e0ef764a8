package webhook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/spec"
)

// ErrNoAnswer is the failure of a call that the API server gave up on.
var ErrNoAnswer = errors.New("it did not answer within its timeoutSeconds")

// Trace is what the webhooks did with one request. The API server calls the
// validating ones at once and tells of one, which would hide another's failure.
type Trace struct {
	ID string

	// mutex guards calls, and what they point to.
	mutex sync.Mutex
	calls []*tracedCall
}

// tracedCall is one call of one webhook.
type tracedCall struct {
	spec.Call
	failure error
	denial  *metav1.Status
	// auditKeys are in no order.
	auditKeys []string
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
}

// Denial is a webhook's refusal.
type Denial struct {
	Webhook string
	metav1.Status
}

// Begin starts a trace, whose ID the request must carry under [TraceKey].
func (r *Relay) Begin() *Trace {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	if r.traces == nil {
		r.traces = map[string]*Trace{}
	}

	r.traceCount++
	trace := &Trace{ID: strconv.Itoa(r.traceCount)}
	r.traces[trace.ID] = trace
	return trace
}

// End finishes a trace. A call that is still running has failed with [ErrNoAnswer].
func (r *Relay) End(trace *Trace) Summary {
	r.mutex.Lock()
	delete(r.traces, trace.ID)
	r.mutex.Unlock()

	trace.mutex.Lock()
	defer trace.mutex.Unlock()

	slices.SortStableFunc(trace.calls, func(a, b *tracedCall) int {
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

func (s *Summary) add(call *tracedCall) {
	if call.failure != nil && s.Failure == nil {
		s.Failure = fmt.Errorf("failed calling webhook %q: %w", call.Name, call.failure)
	}
	if call.denial != nil {
		s.Denials = append(s.Denials, Denial{Webhook: call.Name, Status: *call.denial})
	}
	s.AuditKeys = append(s.AuditKeys, call.auditKeys...)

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

// beginCall notes a call, as unanswered until endCall.
func (t *Trace) beginCall(to route) *tracedCall {
	t.mutex.Lock()
	defer t.mutex.Unlock()

	call := &tracedCall{
		Call: spec.Call{Kind: to.kind, Registration: to.registration, Name: to.name}, failure: ErrNoAnswer,
	}
	t.calls = append(t.calls, call)
	return call
}

func (t *Trace) endCall(call *tracedCall, answer []byte, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()

	if err == nil {
		err = call.read(answer)
	}
	call.failure = err
}

// read notes what an answer does, and returns an error if it is no verdict.
func (c *tracedCall) read(answer []byte) error {
	var review admissionv1.AdmissionReview
	if json.Unmarshal(answer, &review) != nil || review.Response == nil {
		return fmt.Errorf("its answer is no AdmissionReview: %.200q", answer)
	}

	response := review.Response
	c.Changed = changesObject(response.Patch)
	c.Objected = !response.Allowed || len(response.Warnings) > 0
	for key := range response.AuditAnnotations {
		c.auditKeys = append(c.auditKeys, c.Name+"/"+key)
	}
	if response.Allowed {
		return nil
	}

	// Frameworks turn a panic, or a failure to reach something else, into a denial with such a code.
	c.denial = cmp.Or(response.Result, &metav1.Status{})
	if c.denial.Code >= http.StatusInternalServerError {
		return fmt.Errorf("it denied the request with code %d: %s", c.denial.Code, c.denial.Message)
	}
	return nil
}
