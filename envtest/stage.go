package envtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// stage is the server for the length of one request.
type stage struct {
	*server
	// undo restores what the request wrote, last first.
	undo []func(context.Context) error
}

var namespaces = manifest.Resource{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("namespaces"), Kind: "Namespace"}

func (s *stage) ask(ctx context.Context, request spec.Request) spec.Outcome {
	if name := namespaceIn(request); name != "" && name != metav1.NamespaceDefault {
		if err := s.vacate(ctx, name); err != nil {
			return admit.Errored(err)
		}
	}
	call, err := s.asker.Prepare(ctx, s, request)
	if err == nil && call.User != nil {
		err = s.grant(ctx, call)
	}
	if err != nil {
		return admit.Errored(err)
	}
	outcome := s.asker.Send(ctx, s, call)
	// No signal says that a program's cache has taken in what it was sent, so an
	// answer that may rest on one counts only when it is given twice.
	const tries = 5
	for try := 0; len(request.Given) > 0 && s.gateway.isUsed(); try++ {
		time.Sleep(s.gateway.lag)
		again := s.asker.Send(ctx, s, call)
		if reflect.DeepEqual(again, outcome) {
			break
		}
		if outcome = again; try == tries {
			return admit.Errored(errors.New("the webhook's answer keeps changing; if its cache is slow, raise cacheLag"))
		}
	}
	return outcome
}

func (s *stage) clear(ctx context.Context) error {
	for _, undo := range slices.Backward(s.undo) {
		if err := undo(ctx); err != nil {
			return fmt.Errorf("the objects of a case could not be removed: %w", err)
		}
	}
	return nil
}

func (s *stage) Resolve(ctx context.Context, kind schema.GroupVersionKind, _ bool) (manifest.Resource, error) {
	custom := s.bundle.Resources()
	if resource, err := manifest.Find(custom, kind); err == nil {
		return resource, nil
	}
	builtIn, err := s.builtIn(ctx, kind.GroupVersion())
	if err != nil {
		return manifest.Resource{}, err
	}
	return manifest.Find(append(custom, builtIn...), kind)
}

func (s *stage) EnsureNamespace(ctx context.Context, name string) error {
	s.namespaces.Lock()
	defer s.namespaces.Unlock()
	if _, known := s.namespaces.known[name]; known {
		return nil
	}
	object := admit.Object{Resource: namespaces, Name: name}
	response, err := s.call(ctx, http.MethodGet, object.Path(name), nil)
	if err == nil && !response.OK() {
		// It goes past admission, since the target's own rules may refuse a bare namespace.
		if _, _, err = s.write(ctx, object, bareNamespace(name, corev1.NamespaceActive)); err == nil {
			err = s.awaitNamespaces(ctx)
		}
	}
	if err == nil {
		s.namespaces.known[name] = !response.OK()
	}
	return err
}

// namespaceIn returns the name of the Namespace that a request is about, if it is about one.
func namespaceIn(request spec.Request) string {
	for _, object := range []json.RawMessage{request.Object, request.OldObject} {
		if !bytes.Contains(object, []byte(`"Namespace"`)) {
			continue
		}
		if head := jsonval.HeadOf(object); head.Kind == namespaces.Kind {
			return head.Name
		}
	}
	return ""
}

// vacate removes a namespace that was made for another case.
func (s *stage) vacate(ctx context.Context, name string) error {
	if !s.namespaces.known[name] {
		return nil
	}
	delete(s.namespaces.known, name)
	if _, _, err := s.write(ctx, admit.Object{Resource: namespaces, Name: name}, nil); err != nil {
		return err
	}
	return s.awaitNamespaces(ctx)
}

func bareNamespace(name string, phase corev1.NamespacePhase) json.RawMessage {
	return fmt.Appendf(nil, `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":%q,"uid":%q,"creationTimestamp":"2020-01-01T00:00:00Z"},`+
		`"spec":{"finalizers":["kubernetes"]},"status":{"phase":%q}}`, name, uuid.NewString(), phase)
}

func (s *stage) Give(ctx context.Context, object admit.Object) error {
	_, err := s.Store(ctx, object)
	return err
}

func (s *stage) Store(ctx context.Context, object admit.Object) (string, error) {
	if slices.Contains([]string{"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io"}, object.Resource.Group) {
		return "", admit.CaseError(fmt.Errorf("a %s would change the target itself; put it in the target's manifests", object.Resource.Kind))
	}
	s.gateway.forget()
	version, earlier, err := s.write(ctx, object, object.JSON)
	if err != nil {
		return "", err
	}
	s.undo = append(s.undo, func(ctx context.Context) error {
		s.gateway.forget()
		version, _, err := s.write(ctx, object, earlier)
		if object.Resource.GroupResource() == namespaces.GroupResource() && earlier == nil {
			delete(s.namespaces.known, object.Name) // a request that stores runs alone
		}
		if err != nil {
			return err
		}
		return s.awaitCaches(ctx, object, version)
	})
	if !object.Resource.Custom {
		// An object that cannot be decoded would stall every cache of its kind.
		if _, err := exchange[json.RawMessage](ctx, s.plane, http.MethodGet, object.Path(object.Name), nil); err != nil {
			return "", admit.CaseError(fmt.Errorf("it cannot be read back: %w", err))
		}
	}
	return version, s.awaitCaches(ctx, object, version)
}

func (s *stage) Send(ctx context.Context, call admit.Call) (admit.Response, error) {
	if !call.Preparing {
		return s.sendTraced(ctx, call)
	}
	if call.Given && call.Object.Resource.GroupResource() == corev1.Resource("services") {
		// An export has addresses from its own cluster's range.
		if fields, ok := jsonval.Object(call.Object.JSON)["spec"].(map[string]any); ok && fields["clusterIP"] != corev1.ClusterIPNone {
			call.Object.JSON, _ = jsonval.Merge(call.Object.JSON, []byte(`{"spec":{"clusterIP":null,"clusterIPs":null}}`)) // both are JSON
		}
	}
	response, err := s.send(ctx, call)
	if call.Given && response.Code == http.StatusConflict {
		return s.sendAsUpdate(ctx, call)
	}
	return response, err
}

// sendAsUpdate is for a given object that takes the place of one that exists.
func (s *stage) sendAsUpdate(ctx context.Context, call admit.Call) (admit.Response, error) {
	current, err := exchange[struct{ Metadata map[string]json.RawMessage }](ctx, s.plane, http.MethodGet, call.Object.Path(call.Object.Name), nil)
	if err != nil {
		return admit.Response{}, err
	}
	call.Operation = spec.Update
	call.Object.JSON = jsonval.EditMetadata(call.Object.JSON, func(metadata map[string]json.RawMessage) {
		metadata["resourceVersion"] = current.Metadata["resourceVersion"]
	})
	return s.send(ctx, call)
}
