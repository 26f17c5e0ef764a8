package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"io"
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

// Keys in the requester's extra information, by which the relay knows a request.
const (
	// TraceKey holds the id of a Trace.
	TraceKey = "unhook/trace"
	// ProbeKey marks a request that unhook makes for its own ends.
	ProbeKey = "unhook/probe"
	// SystemProbe, under ProbeKey, marks one that no rule of the target may touch.
	SystemProbe = "system"
	// TraceProbe starts the value under ProbeKey of a repeat that only policies need judge.
	TraceProbe = "trace"
)

// Relay is the webhook that the API server calls. It passes calls on to a Backend.
type Relay struct {
	backend atomic.Pointer[Backend]
	lastID  atomic.Int64
	traces  sync.Map // of id to *Trace

	mutex  sync.RWMutex
	routes []route
}

type route struct {
	kind       spec.EnforcerKind
	name, path string
}

// Connect says where calls go.
func (r *Relay) Connect(backend *Backend) { r.backend.Store(backend) }

// Close stops the backend, if there is one.
func (r *Relay) Close() error { return r.backend.Load().Close() }

// Route returns the path at which the relay stands for a webhook. Only the path
// of config is used: no address in a manifest is ever called.
func (r *Relay) Route(kind spec.EnforcerKind, name string, config admissionv1.WebhookClientConfig) string {
	var path string
	if config.Service != nil && config.Service.Path != nil {
		path = *config.Service.Path
	} else if config.URL != nil {
		if address, err := url.Parse(*config.URL); err == nil {
			path = address.EscapedPath()
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.routes = append(r.routes, route{kind, name, "/" + strings.TrimPrefix(path, "/")})
	return "/" + strconv.Itoa(len(r.routes)-1)
}

// Redirect points the bundle's registrations at the relay, which is served at
// base. They are made to fail closed, so that a dead webhook is never an acceptance.
func (r *Relay) Redirect(bundle *manifest.Bundle, base string, authority []byte) {
	for _, hook := range bundle.Hooks() {
		*hook.ClientConfig = admissionv1.WebhookClientConfig{URL: new(base + r.Route(hook.Kind, hook.Name, *hook.ClientConfig)), CABundle: authority}
		*hook.FailurePolicy = new(admissionv1.Fail)
	}
}

// review is what the relay reads of an AdmissionReview.
type review struct {
	APIVersion string `json:"apiVersion"`
	Request    struct {
		UID      string `json:"uid"`
		UserInfo struct {
			Extra map[string][]string `json:"extra"`
		} `json:"userInfo"`
	} `json:"request"`
}

func (v review) extra(key string) string { return strings.Join(v.Request.UserInfo.Extra[key], "") }

// allow answers in place of the webhook.
func (v review) allow(warnings ...string) []byte {
	answer, _ := json.Marshal(map[string]any{ // strings always marshal
		"apiVersion": v.APIVersion, "kind": "AdmissionReview",
		"response": map[string]any{"uid": v.Request.UID, "allowed": true, "warnings": warnings},
	})
	return answer
}

// Echo starts the paths at which the relay allows a request, and warns with the path.
const Echo = "/echo/"

func (r *Relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(io.LimitReader(request.Body, MaxAnswerSize))
	if err == nil {
		body, err = r.answer(request.Context(), request.URL.Path, body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(body) // the server reports an answer that it did not get
}

func (r *Relay) answer(ctx context.Context, path string, body []byte) ([]byte, error) {
	var asked review
	if err := json.Unmarshal(body, &asked); err != nil {
		return nil, err
	}
	if strings.HasPrefix(path, Echo) {
		return asked.allow(path), nil
	}
	index, err := strconv.Atoi(strings.TrimPrefix(path, "/"))
	r.mutex.RLock()
	routes := r.routes
	r.mutex.RUnlock()
	if err != nil || index < 0 || index >= len(routes) {
		return nil, errors.New("no such webhook")
	}
	to := routes[index]
	if probe := asked.extra(ProbeKey); probe == SystemProbe || (strings.HasPrefix(probe, TraceProbe) && to.kind == spec.ValidatingWebhook) {
		return asked.allow(), nil
	}
	finish := func([]byte, error) {}
	if trace, ok := r.traces.Load(asked.extra(TraceKey)); ok {
		finish = trace.(*Trace).begin(to)
	}
	answer, err := r.forward(ctx, to.path, body)
	if ctx.Err() == nil {
		finish(answer, err)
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
