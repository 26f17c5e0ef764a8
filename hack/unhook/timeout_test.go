package main_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

const retryAdvice = "timed out, and was answered when it was retried alone"

// hangingWebhook is the kilns' webhook, but that it never answers the calls that hangs picks.
// hangs is given a text that is the same each time that a case is sent.
func hangingWebhook(t *testing.T, hangs func(request string) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the caller has given up
		}

		var review struct {
			Request struct {
				Operation string
				Object    struct{ Spec json.RawMessage }
			}
		}
		if err := json.Unmarshal(body, &review); err != nil {
			t.Error(err)
		}

		if hangs(review.Request.Operation + string(review.Request.Object.Spec)) {
			<-r.Context().Done()
			return
		}

		r.Body = io.NopCloser(bytes.NewReader(body))
		fixture.Webhook(1300).ServeHTTP(w, r)
	}
}

// The second answer counts, so a webhook that hangs now and then would otherwise go unnoticed.
func TestARetryIsReported(t *testing.T) {
	t.Parallel()

	unanswered := edit{kilnCases, "cases:\n", "cases:\n  - {name: a new case}\n"}

	for name, test := range map[string]struct {
		args  []string
		edits []edit
		want  string
	}{
		"check":  {args: []string{"check"}, want: retryAdvice},
		"update": {args: []string{"check", "--update"}, edits: []edit{unanswered}, want: retryAdvice},
		"record": {args: []string{"record", "--to", "webhook.json"}, want: retryAdvice},
		"cover":  {args: []string{"cover"}, want: retryAdvice},
		"hunt":   {args: []string{"hunt", "--tries", "10"}, want: "1 request had to be retried"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			var calls atomic.Int32
			onFirstCall := func(string) bool { return calls.Add(1) == 1 }

			edits := append(test.edits, webhookTimeout(1), withoutCEL, withoutPolicy)
			dir := kilnsServedBy(t, hangingWebhook(t, onFirstCall), edits...)
			unhook(t, dir, test.args...).want(t, 0, test.want)
		})
	}
}

// A webhook that is slow to warm up stalls the first calls together. That must not be taken for a hung one.
func TestRequestsThatTimeOutTogetherAreRetried(t *testing.T) {
	t.Parallel()

	// An update's case first creates its old object, so it would hang twice if both its calls did.
	var seen sync.Map
	onFirstTry := func(request string) bool {
		_, isRetry := seen.LoadOrStore(request, true)
		return !isRetry && strings.HasPrefix(request, "CREATE")
	}

	dir := kilnsServedBy(t, hangingWebhook(t, onFirstTry), webhookTimeout(1), withoutCEL, withoutPolicy)
	unhook(t, dir, "check").want(t, 0, retryAdvice, "5 pass")
}
