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
	ID      string
	mutex   sync.Mutex
	entries []*entry
}

type entry struct {
	call    spec.Call
	failure error
	denial  *metav1.Status
}

// Summary is a finished trace, in the order of the webhooks' names.
type Summary struct {
	// Calls have no scopes.
	Calls   []spec.Call
	Denials []Denial
	// Failure is that of the first call to fail.
	Failure error
}

// Denial is a webhook's refusal.
type Denial struct {
	Webhook string
	metav1.Status
}

// Begin starts a trace, whose ID the request must carry under TraceKey.
func (r *Relay) Begin() *Trace {
	trace := &Trace{ID: strconv.FormatInt(r.lastID.Add(1), 10)}
	r.traces.Store(trace.ID, trace)
	return trace
}

// End finishes a trace.
func (r *Relay) End(trace *Trace) (summary Summary) {
	r.traces.Delete(trace.ID)
	trace.mutex.Lock()
	defer trace.mutex.Unlock()
	slices.SortStableFunc(trace.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.call.Kind, b.call.Kind), cmp.Compare(a.call.Name, b.call.Name))
	})
	for _, each := range trace.entries {
		if each.failure != nil && summary.Failure == nil {
			summary.Failure = fmt.Errorf("failed calling webhook %q: %w", each.call.Name, each.failure)
		}
		if each.denial != nil {
			summary.Denials = append(summary.Denials, Denial{each.call.Name, *each.denial})
		}
		// A mutating webhook may be called again, which is still one case.
		if last := len(summary.Calls) - 1; last >= 0 && summary.Calls[last].Kind == each.call.Kind && summary.Calls[last].Name == each.call.Name {
			summary.Calls[last].Changed = summary.Calls[last].Changed || each.call.Changed
			summary.Calls[last].Objected = summary.Calls[last].Objected || each.call.Objected
		} else {
			summary.Calls = append(summary.Calls, each.call)
		}
	}
	return summary
}

// begin notes a call as unanswered, and returns what notes its answer.
func (t *Trace) begin(to route) (finish func(answer []byte, err error)) {
	e := &entry{call: spec.Call{Kind: to.kind, Name: to.name}, failure: ErrNoAnswer}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.entries = append(t.entries, e)
	return func(answer []byte, err error) {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if e.failure = err; err == nil {
			e.failure = e.read(answer)
		}
	}
}

func (e *entry) read(answer []byte) error {
	var review admissionv1.AdmissionReview
	if json.Unmarshal(answer, &review) != nil || review.Response == nil {
		return fmt.Errorf("its answer is no AdmissionReview: %.200q", answer)
	}
	response := review.Response
	e.call.Changed, e.call.Objected = changes(response.Patch), !response.Allowed || len(response.Warnings) > 0
	if response.Allowed {
		return nil
	}
	if e.denial = cmp.Or(response.Result, &metav1.Status{}); e.denial.Code >= http.StatusInternalServerError {
		return fmt.Errorf("it denied the request with code %d: %s", e.denial.Code, e.denial.Message)
	}
	return nil
}

// changes reports whether a patch adds more than the empty values that a round
// trip through Go types does.
func changes(patch []byte) bool {
	var operations []struct {
		Op, Path string
		Value    json.RawMessage
	}
	if json.Unmarshal(patch, &operations) != nil {
		return false // there is no patch, or the server will refuse it
	}
	for _, operation := range operations {
		empty := operation.Op == "add" && (string(operation.Value) == "null" || (operation.Path == "/status" && string(operation.Value) == "{}"))
		if !empty && operation.Op != "test" {
			return true
		}
	}
	return false
}
