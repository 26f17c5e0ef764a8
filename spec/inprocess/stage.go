package inprocess

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// stage is the server as one request sees it.
type stage struct {
	*server
	objects objects
	undo    []func()
}

// exchange is one call, which the server's code carries in its context.
type exchange struct {
	stage *stage
	// mutex guards policies, since the handler may give up on a call that still runs.
	mutex    sync.Mutex
	policies admit.PolicyTrace
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

func (e *exchange) note(kind spec.EnforcerKind, policy string, failures ...admit.PolicyFailure) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.policies.Reach(kind, policy)
	e.policies.Failures = append(e.policies.Failures, failures...)
}

func (s *stage) Resolve(_ context.Context, kind schema.GroupVersionKind, given bool) (manifest.Resource, error) {
	resource, err := manifest.Find(s.resources, kind)
	if err == nil || !isBuiltIn(kind) {
		return resource, err
	}
	if resource, err = manifest.Find(dataResources, kind); err != nil || !given {
		return resource, unsupported("built-in kinds, such as " + kind.Kind)
	}
	return resource, nil
}

func (s *stage) EnsureNamespace(_ context.Context, name string) error {
	return s.world.ensureNamespace(name)
}

func (s *stage) Store(ctx context.Context, object admit.Object) (string, error) {
	s.objects[keyOf(object)] = object.JSON
	return strconv.Itoa(storedVersion), s.publish(ctx, object)
}

func (s *stage) Give(ctx context.Context, object admit.Object) error {
	if object.Resource.Custom {
		_, err := s.Store(ctx, object)
		return err
	}
	for _, enforcer := range s.setup.Enforcers {
		mutates := s.chain != nil && (enforcer.Kind == spec.MutatingWebhook || enforcer.Kind == spec.MutatingPolicy)
		if mutates && slices.ContainsFunc(enforcer.Scopes, func(scope spec.Scope) bool {
			name, _, _ := strings.Cut(scope.Resource, "/")
			return (scope.Group == "" || scope.Group == "*") && (name == object.Resource.Resource || name == "*")
		}) {
			return admit.CaseError(unsupported(fmt.Sprintf("built-in kinds through %s %s, which may change a given %s", enforcer.Kind, enforcer.Name, object.Resource.Kind)))
		}
	}
	typed, err := decodeData(object)
	if err != nil {
		return admit.CaseError(err)
	}
	return s.world.put(object.Resource.GVK(), typed, &s.undo)
}

// publish shows a stored object to the policies that take its kind for parameters.
func (s *stage) publish(ctx context.Context, object admit.Object) error {
	for kind := range s.world.informers {
		if kind.GroupKind() != object.Resource.GVK().GroupKind() {
			continue
		}
		resource, err := manifest.Find(s.resources, kind)
		if err != nil {
			continue // the policy that names it says so
		}
		// A policy sees a parameter as it is served: defaulted, and in its own version.
		object.Resource = resource
		response, err := s.serve(httptest.NewRequestWithContext(ctx, http.MethodGet, object.Path(object.Name), nil))
		if err != nil {
			return err
		}
		param := &unstructured.Unstructured{}
		if !response.OK() || param.UnmarshalJSON(response.Body) != nil {
			return admit.CaseError(fmt.Errorf("it cannot be read back: %s", response.Status().Message))
		}
		if err := s.world.put(kind, param, &s.undo); err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) clear() {
	for _, undo := range slices.Backward(s.undo) {
		undo()
	}
}

func (s *stage) Send(ctx context.Context, call admit.Call) (admit.Response, error) {
	if !call.Object.Resource.Custom {
		return admit.Response{Code: http.StatusOK, Body: call.Object.JSON}, nil // a given object, which Give checks
	}
	req, err := call.Request(ctx, "")
	if err != nil {
		return admit.Response{}, err
	}
	response, err := s.serve(req)
	if call.Given && response.Code == http.StatusConflict {
		return s.Send(ctx, call.AsUpdate(strconv.Itoa(storedVersion)))
	}
	return response, err
}

func (s *stage) serve(req *http.Request) (response admit.Response, err error) {
	defer func() {
		if reason := recover(); reason != nil {
			err = fmt.Errorf("the API server's code panicked: %.500v", fmt.Sprint(reason))
		}
	}()
	exchange := &exchange{stage: s}
	ctx := logr.NewContext(context.WithValue(req.Context(), exchangeKey{}, exchange), logr.Discard())
	ctx = request.WithUser(ctx, &user.DefaultInfo{Name: admit.Admin.Name, Groups: admit.Admin.Groups})
	recorder := httptest.NewRecorder()
	s.handler.ServeHTTP(recorder, req.WithContext(ctx))
	response = admit.NewResponse(recorder.Code, recorder.Header(), recorder.Body.Bytes())
	exchange.mutex.Lock()
	defer exchange.mutex.Unlock()
	response.Policies = exchange.policies
	return response, nil
}
