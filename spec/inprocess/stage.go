package inprocess

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// stage is the server as one request sees it. It implements [admit.Stage].
type stage struct {
	*server
	// objects are the request's own, which no other request sees.
	objects objects
	// undo takes back what the request put in the caches.
	undo []func()
}

func (s *stage) Resolve(_ context.Context, kind schema.GroupVersionKind, given bool) (manifest.Resource, error) {
	resource, err := manifest.Find(s.resources, kind)
	if err == nil || !isBuiltIn(kind) {
		return resource, err
	}

	resource, err = manifest.Find(dataResources, kind)
	if err != nil || !given {
		return resource, unsupported("built-in kinds, such as %s", kind.Kind)
	}
	return resource, nil
}

func (s *stage) EnsureNamespace(_ context.Context, name string) error {
	return s.caches.ensureNamespace(name)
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

	// A built-in object does not pass through the chain, so a mutation of it would be missed.
	for _, enforcer := range s.setup.Enforcers {
		if s.chain != nil && mayMutate(enforcer, object.Resource) {
			return admit.CaseError(unsupported("built-in kinds through %s %s, which may change a given %s",
				enforcer.Kind, enforcer.Name, object.Resource.Kind))
		}
	}

	typed, err := decodeData(object)
	if err != nil {
		return admit.CaseError(err)
	}
	return s.cache(object.Resource.GVK(), typed)
}

func mayMutate(enforcer spec.Enforcer, resource manifest.Resource) bool {
	if enforcer.Kind != spec.MutatingWebhook && enforcer.Kind != spec.MutatingPolicy {
		return false
	}

	return slices.ContainsFunc(enforcer.Scopes, func(scope spec.Scope) bool {
		plural, _ := scope.Split()
		return (scope.Group == resource.Group || scope.Group == "*") && (plural == resource.Resource || plural == "*")
	})
}

// publish shows a stored object to the policies that take its kind for parameters.
func (s *stage) publish(ctx context.Context, object admit.Object) error {
	for _, kind := range s.caches.versionsOf(object.Resource.GVK().GroupKind()) {
		resource, err := manifest.Find(s.resources, kind)
		if err != nil {
			continue // the version is not served, which the policy that names it reports
		}

		// A policy sees a parameter as it is served: defaulted, and in the policy's version.
		object.Resource = resource
		param, err := s.get(ctx, object)
		if err != nil {
			return err
		}
		if err := s.cache(kind, param); err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) get(ctx context.Context, object admit.Object) (*unstructured.Unstructured, error) {
	response, err := s.serve(httptest.NewRequestWithContext(ctx, http.MethodGet, object.Path(object.Name), nil))
	if err != nil {
		return nil, err
	}

	served := &unstructured.Unstructured{}
	if !response.OK() || served.UnmarshalJSON(response.Body) != nil {
		return nil, admit.CaseError(fmt.Errorf("it cannot be read back: %s", response.Status().Message))
	}
	return served, nil
}

// cache shows an object to admission until the stage is cleared.
func (s *stage) cache(kind schema.GroupVersionKind, object runtime.Object) error {
	undo, err := s.caches.put(kind, object)
	if err != nil {
		return err
	}

	s.undo = append(s.undo, undo)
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
	ctx := context.WithValue(req.Context(), exchangeKey{}, exchange)
	ctx = logr.NewContext(ctx, logr.Discard())
	ctx = request.WithUser(ctx, &user.DefaultInfo{Name: admit.Admin.Name, Groups: admit.Admin.Groups})

	recorder := httptest.NewRecorder()
	s.handler.ServeHTTP(recorder, req.WithContext(ctx))

	response = admit.NewResponse(recorder.Code, recorder.Header(), recorder.Body.Bytes())
	response.Policies = exchange.trace()
	return response, nil
}
