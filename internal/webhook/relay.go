package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/pace"
	"github.com/unhook/unhook/spec"
)

// Echo starts the paths at which the relay allows a request, and warns with the path.
// By them an engine sees that the server has begun to call its registrations.
const Echo = "/echo/"

// ErrChooseDryRun is the failure of a call that is not made, since the suite has not said what to tell the webhook.
var ErrChooseDryRun = errors.New("it declares sideEffects: NoneOnDryRun, so it may skip work on unhook's dry runs; " +
	"give the target's webhook `dryRun: false` to tell it that they are real, side effects and all, " +
	"or `dryRun: true` to test only what it does on a dry run")

// Relay is the webhook that the API server calls. It passes calls on to a [Backend].
// The zero value is ready, and safe for concurrent use.
type Relay struct {
	backend atomic.Pointer[Backend]
	// anySideEffects says that one of the routes has side effects.
	anySideEffects atomic.Bool

	mutex sync.RWMutex
	// routes are by the relay's own path.
	routes map[string]route
	// traces are by ID, and traceCount makes those.
	traces     map[string]*Trace
	traceCount int
}

// Connect says where calls go.
func (r *Relay) Connect(backend *Backend) { r.backend.Store(backend) }

// Source is [Backend.Source].
func (r *Relay) Source() gosource.Source { return r.backend.Load().Source() }

// Close stops the backend, if there is one.
func (r *Relay) Close() error { return r.backend.Load().Close() }

// Route returns the path at which the relay stands for a webhook. No address in a manifest is ever called.
func (r *Relay) Route(kind spec.EnforcerKind, name string, config admissionv1.WebhookClientConfig) string {
	return r.add(newRoute(kind, name, config))
}

func (r *Relay) add(to route) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	if r.routes == nil {
		r.routes = map[string]route{}
	}
	if to.hasSideEffects {
		r.anySideEffects.Store(true)
	}

	own := "/" + strconv.Itoa(len(r.routes))
	r.routes[own] = to
	return own
}

// Redirect points the bundle's registrations at the relay, which is served at base.
// They are made to fail closed, so that a dead webhook is never an acceptance. The
// relay keeps their time limits itself, so that a wait of its own does not count.
func (r *Relay) Redirect(bundle *manifest.Bundle, base string, authority []byte) {
	for _, hook := range bundle.Hooks() {
		address := base + r.add(routeOf(hook))
		*hook.ClientConfig = admissionv1.WebhookClientConfig{URL: &address, CABundle: authority}
		*hook.FailurePolicy = new(admissionv1.Fail)
		*hook.TimeoutSeconds = new(int32(maxTimeoutSeconds))
	}
}

// ServeHTTP writes the answer to a review, or its failure as a bad gateway.
func (r *Relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	answer, err := r.answer(request)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}

	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(answer) // the caller sees a short answer as a failure
}

func (r *Relay) answer(request *http.Request) ([]byte, error) {
	asked, err := readReview(io.LimitReader(request.Body, MaxAnswerSize))
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(request.URL.Path, Echo) {
		return asked.allow(request.URL.Path), nil
	}

	r.mutex.RLock()
	to, routed := r.routes[request.URL.Path]
	r.mutex.RUnlock()

	switch {
	case !routed:
		return nil, errors.New("no such webhook")
	case asked.bypasses(to.kind):
		return asked.allow(), nil
	}

	trace := r.join(asked.extra(TraceKey))
	if trace == nil {
		given, err := r.forward(request.Context(), to, asked, foreign)
		return given.body, err
	}
	defer trace.running.Done()

	as := aside
	if trace.UnderTest && !asked.isRepeat() {
		as = underTest
	}

	given, err := r.forward(trace.ctx, to, asked, as)
	if request.Context().Err() != nil {
		given, err = verdict{}, ErrNoAnswer // the server has given up, whatever came later
	}

	// What a webhook does with a repeat is no news, unless it fails.
	if err != nil || !asked.isRepeat() {
		trace.note(to, given, err)
	}
	return given.body, err
}

// forward calls the webhook, once.
func (r *Relay) forward(ctx context.Context, to route, asked review, as role) (given verdict, err error) {
	backend := r.backend.Load()
	if backend == nil {
		return verdict{}, errors.New("the target has no webhook behind this registration")
	}
	body, err := r.bodyFor(to, asked, backend.settings.DryRun)
	if err != nil {
		return verdict{}, err
	}

	var panics *panicWatch
	var inTime bool
	ran := backend.count(ctx, to, as, func() (abandoned bool) {
		ctx, panics = backend.watchPanics(ctx, string(asked.Request.UID))
		inTime = pace.FromContext(ctx, 0).Call(ctx, to.timeout, func(ctx context.Context) {
			given, err = backend.ask(ctx, to, asked, body)
		})
		return err != nil
	})

	if !inTime {
		return verdict{}, ErrNoAnswer
	}
	given.ran = ran
	return given, panics.withStack(ctx, err)
}

// bodyFor returns what a webhook is sent. chosen is the suite's dryRun, which is meant for the
// webhooks with side effects. Only where there is none of those can it be meant for the others.
func (r *Relay) bodyFor(to route, asked review, chosen *bool) ([]byte, error) {
	switch {
	case !to.admits():
		return asked.body, nil
	case to.hasSideEffects && chosen == nil:
		return nil, ErrChooseDryRun
	}

	isMeant := to.hasSideEffects || !r.anySideEffects.Load()
	return json.Marshal(asked.asFromClient(chosen != nil && *chosen && isMeant))
}
