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
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/envtest/internal/policytrace"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// targetGroups hold the kinds that configure the server itself.
var targetGroups = []string{"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io"}

// stage is the server for the length of one request. It implements [admit.Stage].
type stage struct {
	*server
	// overwritten holds each address that the request wrote to, with what was there before or nil.
	overwritten []admit.Object
}

func (s *stage) ask(ctx context.Context, request spec.Request) spec.Outcome {
	// A case may create a Namespace that was made for another case's objects.
	if name := namespaceUnderTest(request); name != "" && name != metav1.NamespaceDefault {
		if err := s.plane.RemoveNamespace(ctx, name); err != nil {
			return admit.Errored(err)
		}
	}

	// A case may be about a sample that the manifests hold too, and that is no sibling of itself.
	sibling, hidesSibling := s.siblingUnderTest(request)
	if hidesSibling {
		if err := s.hide(ctx, sibling); err != nil {
			return admit.Errored(err)
		}
	}

	call, err := s.asker.Prepare(ctx, s, request)
	if err != nil {
		return admit.Errored(err)
	}
	if err := s.grant(ctx, call); err != nil {
		return admit.Errored(err)
	}

	if len(request.Given) == 0 && !hidesSibling {
		return s.asker.Send(ctx, s, call)
	}
	return s.sendUntilSteady(ctx, call)
}

// namespaceUnderTest returns the name of the Namespace that a request is about, if it is about one.
func namespaceUnderTest(request spec.Request) string {
	for _, object := range []json.RawMessage{request.Object, request.OldObject} {
		// Most objects need not be parsed.
		if !bytes.Contains(object, []byte(`"Namespace"`)) {
			continue
		}
		if head := jsonval.HeadOf(object); head.Kind == "Namespace" {
			return head.Name
		}
	}
	return ""
}

// sendUntilSteady takes an answer that may rest on a program's cache only when
// it is given twice, since nothing says that the cache has taken in what it was sent.
func (s *stage) sendUntilSteady(ctx context.Context, call admit.Call) spec.Outcome {
	const repeats = 6

	outcome := s.asker.Send(ctx, s, call)
	if !s.gateway.IsUsed() {
		return outcome
	}

	for range repeats {
		time.Sleep(s.gateway.CacheLag)
		again := s.asker.Send(ctx, s, call)
		if reflect.DeepEqual(again, outcome) {
			return outcome
		}
		outcome = again
	}
	return admit.Errored(errors.New("the webhook's answer keeps changing; if its cache is slow, raise cacheLag"))
}

func (s *stage) Resolve(ctx context.Context, kind schema.GroupVersionKind, _ bool) (manifest.Resource, error) {
	return s.plane.Resolve(ctx, s.bundle.Resources(), kind)
}

func (s *stage) EnsureNamespace(ctx context.Context, name string) error {
	return s.plane.EnsureNamespace(ctx, name)
}

func (s *stage) Give(ctx context.Context, object admit.Object) error {
	_, err := s.Store(ctx, object)
	return err
}

func (s *stage) Store(ctx context.Context, object admit.Object) (string, error) {
	resourceVersion, err := s.put(ctx, object)
	if err != nil {
		return "", err
	}
	return resourceVersion, s.awaitCaches(ctx, object, resourceVersion)
}

// put writes an object, and notes what it replaced.
func (s *stage) put(ctx context.Context, object admit.Object) (string, error) {
	if slices.Contains(targetGroups, object.Resource.Group) {
		return "", admit.CaseError(fmt.Errorf(
			"a %s would change the target itself; put it in the target's manifests", object.Resource.Kind))
	}

	s.gateway.Reset()
	resourceVersion, earlier, err := s.plane.Put(ctx, object)
	if err != nil {
		return "", err
	}
	object.JSON = earlier
	s.overwritten = append(s.overwritten, object)

	if !object.Resource.Custom {
		// An object that cannot be decoded would stall every cache of its kind.
		if _, err := plane.Get[metav1.PartialObjectMetadata](ctx, s.plane, object); err != nil {
			return "", admit.CaseError(fmt.Errorf("it cannot be read back: %w", err))
		}
	}
	return resourceVersion, nil
}

// clear restores what the request wrote, last first.
func (s *stage) clear(ctx context.Context) error {
	for _, earlier := range slices.Backward(s.overwritten) {
		if err := s.restore(ctx, earlier); err != nil {
			return fmt.Errorf("the objects of a case could not be removed: %w", err)
		}
	}
	return nil
}

func (s *stage) restore(ctx context.Context, earlier admit.Object) error {
	s.gateway.Reset()

	if earlier.JSON == nil {
		if err := s.plane.Delete(ctx, earlier); err != nil {
			return err
		}
		return s.awaitCaches(ctx, earlier, policytrace.Gone)
	}

	resourceVersion, _, err := s.plane.Put(ctx, earlier)
	if err != nil {
		return err
	}
	return s.awaitCaches(ctx, earlier, resourceVersion)
}

// awaitCaches returns once the server, the policies and the webhook's program all see a write.
func (s *stage) awaitCaches(ctx context.Context, object admit.Object, resourceVersion string) error {
	if err := s.plane.AwaitCacheOf(ctx, object.Resource); err != nil {
		return err
	}
	if err := s.tracer.AwaitParam(ctx, object, resourceVersion); err != nil {
		return err
	}

	s.gateway.AwaitDelivery(ctx, object)
	return nil
}

func (s *stage) Send(ctx context.Context, call admit.Call) (admit.Response, error) {
	if call.Given {
		return s.sendGiven(ctx, call)
	}
	return s.tracer.Send(ctx, call)
}

// sendGiven tries a given object as a create, or as an update if it takes the place of one that exists.
func (s *stage) sendGiven(ctx context.Context, call admit.Call) (admit.Response, error) {
	send := s.tracer.Send
	if call.Object.Resource.GroupResource() == corev1.Resource("services") {
		send = s.sendService
	}

	response, err := send(ctx, call)
	if err != nil || response.Status().Reason != metav1.StatusReasonAlreadyExists || response.DeniedByWebhook() {
		return response, err
	}

	current, err := plane.Get[metav1.PartialObjectMetadata](ctx, s.plane, call.Object)
	if err != nil {
		return admit.Response{}, err
	}
	return send(ctx, call.AsUpdate(current.ResourceVersion))
}

// sendService lets the server choose a Service's address, since an export has one from its own cluster's range.
func (s *stage) sendService(ctx context.Context, call admit.Call) (admit.Response, error) {
	fields, ok := jsonval.Object(call.Object.JSON)["spec"].(map[string]any)
	if ok && fields["clusterIP"] != corev1.ClusterIPNone {
		const noAddress = `{"spec":{"clusterIP":null,"clusterIPs":null}}`
		call.Object.JSON, _ = jsonval.Merge(call.Object.JSON, []byte(noAddress)) // both are JSON
	}

	// A server that has just started is healthy before it has read its range of addresses.
	var response admit.Response
	err := plane.Await(ctx, "an address for a Service", func() (_ bool, err error) {
		response, err = s.tracer.Send(ctx, call)
		lacksRange := response.Code == http.StatusInternalServerError &&
			strings.Contains(response.Status().Message, "failed to allocate a serviceIP")
		return !lacksRange, err
	})
	return response, err
}
