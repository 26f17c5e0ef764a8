package webhook_test

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

const (
	hookName = "vats.dye.example.com"
	allowed  = `{"response":{"allowed":true}}`
	denied   = `{"response":{"allowed":false,"status":{"code":403,"message":"too deep"}}}`
)

func patching(patch string) string {
	return `{"response":{"allowed":true,"patch":"` + base64.StdEncoding.EncodeToString([]byte(patch)) + `"}}`
}

func answering(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

// connected returns a relay to the webhook, which is closed with the test.
func connected(t *testing.T, w *spec.Webhook) *webhook.Relay {
	t.Helper()

	backend, err := webhook.Start(t.Context(), spec.Target{Webhook: w}, webhook.Cluster{})
	if err != nil {
		t.Fatal(err)
	}

	relay := &webhook.Relay{}
	relay.Connect(backend)
	t.Cleanup(func() {
		if err := relay.Close(); err != nil {
			t.Error(err)
		}
	})
	return relay
}

// reach makes a handler a target's webhook.
type reach func(*testing.T, http.Handler) *spec.Webhook

func directly(_ *testing.T, handler http.Handler) *spec.Webhook {
	return &spec.Webhook{Handler: handler}
}

func eachWay(t *testing.T, test func(*testing.T, reach)) {
	t.Run("a handler", func(t *testing.T) { test(t, directly) })
	t.Run("a URL", func(t *testing.T) { test(t, overTLS) })
}

func route(relay *webhook.Relay, kind spec.EnforcerKind, name, path string) string {
	return relay.Route(kind, name, admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Path: &path}})
}

// post calls the relay as the API server does, for a user with one piece of extra
// information. The value is also the uid.
func post(ctx context.Context, relay http.Handler, path, key, value string) *httptest.ResponseRecorder {
	// In v1beta1, an answer needs no uid and no kind.
	review := fmt.Sprintf(`{"apiVersion":"admission.k8s.io/v1beta1","kind":"AdmissionReview",`+
		`"request":{"uid":%[2]q,"userInfo":{"extra":{%[1]q:[%[2]q]}}}}`, key, value)

	recorder := httptest.NewRecorder()
	relay.ServeHTTP(recorder, httptest.NewRequestWithContext(ctx, http.MethodPost, path, strings.NewReader(review)))
	return recorder
}

// ask makes one traced call of a mutating webhook at a path of the backend.
func ask(ctx context.Context, relay *webhook.Relay, path string) (webhook.Summary, *httptest.ResponseRecorder) {
	trace := relay.Begin(ctx)
	response := post(ctx, relay, route(relay, spec.MutatingWebhook, hookName, path), webhook.TraceKey, trace.ID)
	return relay.End(trace), response
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()

	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestAnswers(t *testing.T) {
	const roundTrip = `[{"op":"add","path":"/a","value":null},{"op":"add","path":"/status","value":{}},{"op":"test"}]`

	for name, test := range map[string]struct {
		answer            string
		changed, objected bool
		denials           int
	}{
		"allowed":                 {answer: allowed},
		"a warning":               {answer: `{"response":{"allowed":true,"warnings":["old"]}}`, objected: true},
		"denied":                  {answer: denied, objected: true, denials: 1},
		"denied with no status":   {answer: `{"response":{}}`, objected: true, denials: 1},
		"a patch":                 {answer: patching(`[{"op":"add","path":"/spec","value":{}}]`), changed: true},
		"a patch that nulls":      {answer: patching(`[{"op":"replace","path":"/a","value":null}]`), changed: true},
		"a patch of empty values": {answer: patching(roundTrip)},
	} {
		t.Run(name, func(t *testing.T) {
			summary, response := ask(t.Context(), connected(t, directly(t, answering(test.answer))), "/")

			want := spec.Call{Kind: spec.MutatingWebhook, Name: hookName}
			want.Changed, want.Objected = test.changed, test.objected
			if !slices.Equal(summary.Calls, []spec.Call{want}) || len(summary.Denials) != test.denials {
				t.Errorf("got %+v", summary)
			}
			if summary.Failure != nil || response.Body.String() != test.answer {
				t.Errorf("the server got %q, and the failure is %v", response.Body, summary.Failure)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	const closed = "it closed the connection with no answer"

	for name, test := range map[string]struct {
		handler http.HandlerFunc
		// overTLS is the failure at a URL, where that differs.
		want, overTLS string
	}{
		"a wrong path": {handler: http.NotFound, want: `it answered HTTP 404 at /check: "404 page not found"`},
		"a redirect": {
			handler: http.RedirectHandler("/check/", http.StatusPermanentRedirect).ServeHTTP, want: "10 times",
		},
		"no JSON":     {handler: answering("<html>"), want: `its answer is no AdmissionReview: "<html>"`},
		"no response": {handler: answering("{}"), want: "its answer is no AdmissionReview"},
		"a denial for an internal error": {
			handler: answering(`{"response":{"status":{"code":500,"message":"no database"}}}`),
			want:    "it denied the request with code 500: no database",
		},
		"too long an answer": {
			handler: answering(strings.Repeat(" ", webhook.MaxAnswerSize) + allowed), want: "the limit of 16 MiB",
		},
		"a panic": {
			handler: func(http.ResponseWriter, *http.Request) { panic("oh") }, want: "it panicked: oh", overTLS: closed,
		},
		"an exit of its goroutine": {
			handler: func(http.ResponseWriter, *http.Request) { runtime.Goexit() },
			want:    "its goroutine exited", overTLS: closed,
		},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(w *spec.Webhook, want string) {
				summary, _ := ask(t.Context(), connected(t, w), "/check")

				wantError(t, summary.Failure, `failed calling webhook "`+hookName+`": `)
				wantError(t, summary.Failure, want)
				if errors.Is(summary.Failure, webhook.ErrNoAnswer) {
					t.Error("the failure passes for a timeout")
				}
			}

			check(directly(t, test.handler), test.want)
			check(overTLS(t, test.handler), cmp.Or(test.overTLS, test.want))
		})
	}
}

// hanging returns a handler that hangs at /hang until the test ends, and allows elsewhere.
// It calls onHang first.
func hanging(t *testing.T, onHang func()) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/hang" {
			onHang()
			<-t.Context().Done()
		}
		answering(allowed)(w, request)
	}
}

func TestTimeoutsLeaveTheRelayWorking(t *testing.T) {
	eachWay(t, func(t *testing.T, webhookOf reach) {
		// The server gives up as soon as the webhook has the call.
		giveUp := make(chan context.CancelFunc, 1)
		relay := connected(t, webhookOf(t, hanging(t, func() { (<-giveUp)() })))

		for range 5 {
			ctx, cancel := context.WithCancel(t.Context())
			giveUp <- cancel

			summary, response := ask(ctx, relay, "/hang")
			if !errors.Is(summary.Failure, webhook.ErrNoAnswer) || response.Code != http.StatusBadGateway {
				t.Errorf("got %+v, and HTTP %d", summary, response.Code)
			}
		}

		if summary, _ := ask(t.Context(), relay, "/"); summary.Failure != nil {
			t.Errorf("after the timeouts, got %v", summary.Failure)
		}
	})
}

// The server may tell its client of a denial while another webhook still hangs.
func TestADenialDoesNotHideAHungCall(t *testing.T) {
	hung := make(chan struct{})
	mux := http.NewServeMux()
	mux.Handle("/hang", hanging(t, func() { close(hung) }))
	mux.Handle("/deny", answering(denied))
	relay := connected(t, directly(t, mux))

	ctx, giveUp := context.WithCancel(t.Context())
	trace := relay.Begin(ctx)
	go post(ctx, relay, route(relay, spec.ValidatingWebhook, "slow", "/hang"), webhook.TraceKey, trace.ID)
	<-hung
	post(t.Context(), relay, route(relay, spec.ValidatingWebhook, "strict", "/deny"), webhook.TraceKey, trace.ID)
	giveUp()
	summary := relay.End(trace)

	wantError(t, summary.Failure, `"slow": it did not answer`)
	if len(summary.Denials) != 1 || summary.Denials[0].Webhook != "strict" || summary.Denials[0].Message != "too deep" {
		t.Errorf("got the denials %+v", summary.Denials)
	}
}

func TestASummaryHasEachWebhookOnceAndInOrder(t *testing.T) {
	answers := []string{allowed, patching(`[{"op":"remove","path":"/a"}]`), allowed, denied}
	relay := connected(t, directly(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		answer := answers[0]
		answers = answers[1:]
		answering(answer)(w, request)
	})))

	trace, mutator := relay.Begin(t.Context()), route(relay, spec.MutatingWebhook, "z", "/")
	for _, path := range []string{
		route(relay, spec.ValidatingWebhook, "b", "/"),
		mutator, mutator,
		route(relay, spec.ValidatingWebhook, "a", "/"),
	} {
		post(t.Context(), relay, path, webhook.TraceKey, trace.ID)
	}

	want := []spec.Call{
		{Kind: spec.MutatingWebhook, Name: "z", Changed: true},
		{Kind: spec.ValidatingWebhook, Name: "a", Objected: true},
		{Kind: spec.ValidatingWebhook, Name: "b"},
	}
	if got := relay.End(trace).Calls; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestConcurrentRequestsKeepTheirOwnTraces(t *testing.T) {
	eachWay(t, func(t *testing.T, webhookOf reach) {
		const requests = 16

		// No call is answered until all have arrived.
		var arrived sync.WaitGroup
		arrived.Add(requests)
		relay := connected(t, webhookOf(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			arrived.Done()
			arrived.Wait()
			_, _ = fmt.Fprintf(w, `{"response":{"status":{"message":%q}}}`, request.URL.Path)
		})))

		var group sync.WaitGroup
		for i := range requests {
			group.Go(func() {
				path := "/" + strconv.Itoa(i)
				summary, _ := ask(t.Context(), relay, path)
				if len(summary.Denials) != 1 || summary.Denials[0].Message != path {
					t.Errorf("at %s, got %+v", path, summary)
				}
			})
		}
		group.Wait()
	})
}

func TestWhatTheRelayAnswersItself(t *testing.T) {
	relay := connected(t, directly(t, answering(denied)))
	mutator, validator := route(relay, spec.MutatingWebhook, "m", "/"), route(relay, spec.ValidatingWebhook, "v", "/")
	const repeat = webhook.TraceProbe + "|1"

	for name, test := range map[string]struct {
		path, probe string
		own         bool
		warnings    []string
	}{
		"a request with no trace":   {path: validator},
		"a system probe":            {path: mutator, probe: webhook.SystemProbe, own: true},
		"a repeat, to be validated": {path: validator, probe: repeat, own: true},
		"a repeat, to be mutated":   {path: mutator, probe: repeat},
		"an echo":                   {path: "/echo/a", own: true, warnings: []string{"/echo/a"}},
	} {
		t.Run(name, func(t *testing.T) {
			body := post(t.Context(), relay, test.path, webhook.ProbeKey, test.probe).Body
			var answer struct {
				Response struct {
					UID      string
					Allowed  bool
					Warnings []string
				}
			}
			if err := json.Unmarshal(body.Bytes(), &answer); err != nil {
				t.Fatal(err)
			}

			got := answer.Response
			if got.Allowed != test.own || (test.own && got.UID != test.probe) ||
				!slices.Equal(got.Warnings, test.warnings) {
				t.Errorf("got %s", body)
			}
		})
	}
}

func TestARelayWithNowhereToGoFails(t *testing.T) {
	relay := &webhook.Relay{}

	summary, _ := ask(t.Context(), relay, "/")
	wantError(t, summary.Failure, "no webhook behind this registration")

	if response := post(t.Context(), relay, "/7", webhook.TraceKey, ""); response.Code != http.StatusBadGateway {
		t.Errorf("at an unknown path, got HTTP %d", response.Code)
	}
}

func TestRedirectCallsTheBackendAndFailsClosed(t *testing.T) {
	for name, test := range map[string]struct {
		config admissionv1.WebhookClientConfig
		want   string
	}{
		"a service": {
			admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Path: new("a")}}, "/a?timeout=10s",
		},
		"no path":     {admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{}}, "/?timeout=10s"},
		"an own host": {admissionv1.WebhookClientConfig{URL: new("https://hook.invalid:8443/b")}, "/b?timeout=10s"},
	} {
		t.Run(name, func(t *testing.T) {
			relay := connected(t, overTLS(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				_, _ = fmt.Fprintf(w, `{"response":{"warnings":[%q]}}`, request.RequestURI)
			})))
			registration := &admissionv1.MutatingWebhookConfiguration{
				Webhooks: []admissionv1.MutatingWebhook{
					{ClientConfig: test.config, FailurePolicy: new(admissionv1.Ignore)},
				},
			}

			bundle := &manifest.Bundle{}
			bundle.MutatingWebhooks = []manifest.Typed[admissionv1.MutatingWebhookConfiguration]{{Value: registration}}
			relay.Redirect(bundle, "https://relay.invalid", nil)

			hook := registration.Webhooks[0]
			if *hook.FailurePolicy != admissionv1.Fail || *hook.ClientConfig.URL != "https://relay.invalid/0" {
				t.Errorf("got %s", &hook)
			}
			got := post(t.Context(), relay, *hook.ClientConfig.URL, "", "").Body.String()
			if !strings.Contains(got, strconv.Quote(test.want)) {
				t.Errorf("the webhook was called at %s", got)
			}
		})
	}
}

func TestARepeatCountsOnlyIfItFails(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/deny", answering(denied))
	relay := connected(t, directly(t, mux))

	repeat := func(path string) webhook.Summary {
		trace := relay.Begin(t.Context())
		review := fmt.Sprintf(
			`{"apiVersion":"admission.k8s.io/v1beta1","request":{"userInfo":{"extra":{%q:[%q],%q:[%q]}}}}`,
			webhook.TraceKey, trace.ID, webhook.ProbeKey, webhook.TraceProbe)

		own := route(relay, spec.MutatingWebhook, hookName, path)
		relay.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, own, strings.NewReader(review)))
		return relay.End(trace)
	}

	if summary := repeat("/deny"); len(summary.Calls)+len(summary.Denials) > 0 {
		t.Errorf("got %+v", summary)
	}
	wantError(t, repeat("/missing").Failure, "HTTP 404")
}
