package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// Echo starts the paths at which the relay allows a request, and warns with the path.
// By them an engine sees that the server has begun to call its registrations.
const Echo = "/echo/"

// Relay is the webhook that the API server calls. It passes calls on to a [Backend].
// The zero value is ready, and safe for concurrent use.
type Relay struct {
	backend atomic.Pointer[Backend]

	mutex sync.RWMutex
	// routes are by the relay's own path.
	routes map[string]route
	// traces are by ID, and traceCount makes those.
	traces     map[string]*Trace
	traceCount int
}

// route is one registered webhook, and its path on the backend.
type route struct {
	kind         spec.EnforcerKind
	registration string
	name         string
	path         string
}

// Connect says where calls go.
func (r *Relay) Connect(backend *Backend) { r.backend.Store(backend) }

// Close stops the backend, if there is one.
func (r *Relay) Close() error { return r.backend.Load().Close() }

// Route returns the path at which the relay stands for a webhook. Only the path
// of config is used: no address in a manifest is ever called.
func (r *Relay) Route(kind spec.EnforcerKind, name string, config admissionv1.WebhookClientConfig) string {
	return r.add(route{kind: kind, name: name, path: pathOf(config)})
}

func (r *Relay) add(to route) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	if r.routes == nil {
		r.routes = map[string]route{}
	}

	own := "/" + strconv.Itoa(len(r.routes))
	to.path = "/" + strings.TrimPrefix(to.path, "/")
	r.routes[own] = to

	return own
}

func pathOf(config admissionv1.WebhookClientConfig) string {
	if config.Service != nil && config.Service.Path != nil {
		return *config.Service.Path
	}
	if config.URL == nil {
		return ""
	}

	address, err := url.Parse(*config.URL)
	if err != nil {
		return ""
	}
	return address.EscapedPath()
}

// Redirect points the bundle's registrations at the relay, which is served at
// base. They are made to fail closed, so that a dead webhook is never an acceptance.
func (r *Relay) Redirect(bundle *manifest.Bundle, base string, authority []byte) {
	for _, hook := range bundle.Hooks() {
		address := base + r.add(route{hook.Kind, hook.Object.Name, hook.Name, pathOf(*hook.ClientConfig)})
		*hook.ClientConfig = admissionv1.WebhookClientConfig{URL: &address, CABundle: authority}
		*hook.FailurePolicy = new(admissionv1.Fail)
	}
}

func (r *Relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	serve(w, request, func(body []byte) ([]byte, error) { return r.answer(request.Context(), request.URL.Path, body) })
}

func (r *Relay) answer(ctx context.Context, path string, body []byte) ([]byte, error) {
	var asked review
	if err := json.Unmarshal(body, &asked); err != nil {
		return nil, err
	}
	if strings.HasPrefix(path, Echo) {
		return asked.allow(path), nil
	}

	r.mutex.RLock()
	to, routed := r.routes[path]
	trace := r.traces[asked.extra(TraceKey)]
	r.mutex.RUnlock()

	switch {
	case !routed:
		return nil, errors.New("no such webhook")
	case asked.bypasses(to.kind):
		return asked.allow(), nil
	case trace == nil:
		return r.forward(ctx, to.path, body)
	}

	call := trace.beginCall(to)
	answer, err := r.forward(ctx, to.path, body)

	// If the server has given up, the call stays unanswered, whatever came later.
	if ctx.Err() == nil {
		trace.endCall(call, answer, err)
	}
	return answer, err
}

func (r *Relay) forward(ctx context.Context, path string, body []byte) ([]byte, error) {
	backend := r.backend.Load()
	if backend == nil {
		return nil, errors.New("the target has no webhook behind this registration")
	}
	return backend.call(ctx, path, body)
}
