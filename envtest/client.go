package envtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
)

const (
	// patience bounds every wait for the server to catch up. Most take under a second.
	patience = time.Minute
	// callTimeout is beyond the server's own limit on a request.
	callTimeout = 90 * time.Second
)

var errLost = errors.New("the API server has stopped")

// do sends a request, and again while the answer is a passing 503.
func (p *plane) do(ctx context.Context, build func(context.Context) (*http.Request, error)) (response admit.Response, err error) {
	passing := false
	err = p.await(ctx, "an answer other than 503", func() (bool, error) {
		response, err = p.once(ctx, build)
		// A webhook's own 503 will not pass, nor will one that has already outlasted a wait.
		passing = response.Code == http.StatusServiceUnavailable && !strings.HasPrefix(response.Status().Message, "admission webhook") && !p.unavailable.Load()
		return !passing, err
	})
	if passing && ctx.Err() == nil {
		p.unavailable.Store(true)
		return response, nil
	}
	return response, err
}

func (p *plane) once(ctx context.Context, build func(context.Context) (*http.Request, error)) (admit.Response, error) {
	if p.lost.Load() {
		return admit.Response{}, errLost
	}
	limited, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	request, err := build(limited)
	if err != nil {
		return admit.Response{}, err
	}
	answer, err := p.client.Do(request)
	var body []byte
	if err == nil {
		defer func() { _ = answer.Body.Close() }()
		body, err = io.ReadAll(answer.Body)
	}
	suspect := err != nil || answer.StatusCode == http.StatusInternalServerError || answer.StatusCode == http.StatusGatewayTimeout
	if suspect && !p.isAlive(ctx) && ctx.Err() == nil {
		p.lost.Store(true)
		err = errLost
	}
	if err != nil {
		return admit.Response{}, err
	}
	return admit.NewResponse(answer.StatusCode, answer.Header, body), nil
}

// isAlive keeps a dead server from costing every further case a timeout.
func (p *plane) isAlive(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.host+"/healthz/ping", nil)
	if err != nil {
		return false
	}
	answer, err := p.client.Do(request)
	if err == nil {
		_ = answer.Body.Close()
		_, err = p.etcd.Get(ctx, "/")
	}
	return err == nil
}

// call makes a request of unhook's own. body is nil, or marshals as JSON.
func (p *plane) call(ctx context.Context, method, path string, body any) (admit.Response, error) {
	var content []byte
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return admit.Response{}, err
		}
	}
	return p.do(ctx, func(ctx context.Context) (*http.Request, error) {
		request, err := http.NewRequestWithContext(ctx, method, p.host+path, bytes.NewReader(content))
		if err == nil {
			request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}, "User-Agent": {"unhook"}}
		}
		return request, err
	})
}

// refusedError is a server's answer that is no success.
type refusedError struct{ admit.Response }

func (r refusedError) Error() string {
	status := r.Status()
	if r.Code != http.StatusUnprocessableEntity || len(status.Details.Causes) == 0 {
		return status.Message
	}
	var reasons []string
	for _, cause := range status.Details.Causes {
		reasons = append(reasons, strings.TrimPrefix(cause.Field+": "+cause.Message, ": "))
	}
	return manifest.Reasons(reasons).Error()
}

// exchange makes a call that must succeed, and decodes its answer.
func exchange[T any](ctx context.Context, p *plane, method, path string, body *T) (*T, error) {
	var sent any
	if body != nil {
		sent = body
	}
	response, err := p.call(ctx, method, path, sent)
	if err != nil {
		return nil, err
	}
	if !response.OK() {
		return nil, refusedError{response}
	}
	answer := new(T)
	return answer, json.Unmarshal(response.Body, answer)
}

func (p *plane) send(ctx context.Context, call admit.Call) (admit.Response, error) {
	return p.do(ctx, func(ctx context.Context) (*http.Request, error) { return call.Request(ctx, p.host) })
}

// await polls until done reports true.
func (p *plane) await(ctx context.Context, what string, done func() (bool, error)) error {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the API server did not give %s within %s", what, patience)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// builtIn returns the resources that the server has in a group and version.
func (p *plane) builtIn(ctx context.Context, groupVersion schema.GroupVersion) ([]manifest.Resource, error) {
	if known, ok := p.discovered.Load(groupVersion); ok {
		return known.([]manifest.Resource), nil
	}
	path := "/apis/" + groupVersion.String()
	if groupVersion.Group == "" {
		path = "/api/" + groupVersion.Version
	}
	list, err := exchange[metav1.APIResourceList](ctx, p, http.MethodGet, path, nil)
	if _, unknown := errors.AsType[refusedError](err); unknown {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var resources []manifest.Resource
	for _, each := range list.APIResources {
		if !strings.Contains(each.Name, "/") {
			resources = append(resources, manifest.Resource{
				GroupVersionResource: groupVersion.WithResource(each.Name), Kind: each.Kind, Namespaced: each.Namespaced,
				Status: slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == each.Name+"/status" }),
			})
		}
	}
	p.discovered.Store(groupVersion, resources)
	return resources, nil
}
